//! What the effects' libraries offer on one system only. The rest is in `client::platform`.

use std::io;

use cap_std::fs::{Dir, OpenOptions};
use process_wrap::tokio::CommandWrap;

/// Lets the command be ended with all that it starts.
pub fn own_group(command: &mut CommandWrap) {
    // A session is also a group, and has no terminal to prompt on.
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessSession);
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
}

/// Makes a file that is not there yet.
pub fn new_file(#[cfg_attr(windows, expect(unused_variables))] mode: u32) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::mode(&mut options, mode);
    options
}

/// Windows cannot open a folder to flush it.
pub fn sync_folder(folder: &Dir) -> io::Result<()> {
    if cfg!(unix) { folder.open(".")?.sync_all() } else { Ok(()) }
}
