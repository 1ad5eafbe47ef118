//! What the effects' libraries offer on one system only. The rest is in `client::platform`.

use std::io;
use std::path::Path;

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

/// Opens a folder in one step. `None` if a link or anything else is in the way, or the system cannot.
#[cfg(target_os = "linux")]
pub fn open_without_links(folder: &Path) -> Option<Dir> {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};

    let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
    openat2(CWD, folder, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS).ok().map(Dir::from)
}

#[cfg(not(target_os = "linux"))]
pub fn open_without_links(_: &Path) -> Option<Dir> {
    None
}

/// Windows cannot open a folder to flush it.
pub fn sync_folder(folder: &Dir) -> io::Result<()> {
    if cfg!(unix) { folder.open(".")?.sync_all() } else { Ok(()) }
}
