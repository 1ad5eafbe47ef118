//! What differs between Unix and Windows in files, processes and signals. Both files give the same names.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

use std::fs::File;
use std::io;
use std::path::Path;

pub use native::*;

/// Holds a lock on the folder until it is dropped. `None` where a folder cannot be locked.
pub fn lock_folder(path: &Path) -> io::Result<Option<File>> {
    let folder = open_folder(path)?;
    folder.iter().try_for_each(File::lock)?;
    Ok(folder)
}
