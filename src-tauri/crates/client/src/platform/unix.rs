//! Files and processes on Linux and macOS.

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus};

pub use tokio::signal::unix::{Signal as Interrupts, Signal as Terminations};
use tokio::signal::unix::{SignalKind, signal};
use xattr::FileExt;

/// Makes folders that only their owner can enter.
pub fn private_folder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.mode(0o700);
    builder
}

/// Makes files that only their owner can read.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600);
    options
}

/// To flush or lock it.
pub fn open_folder(path: &Path) -> io::Result<Option<File>> {
    File::open(path).map(Some)
}

pub fn mode(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o7777
}

pub fn permissions(mode: u32) -> Option<Permissions> {
    Some(Permissions::from_mode(mode))
}

pub fn is_open_to_others(metadata: &Metadata) -> bool {
    metadata.mode() & 0o077 != 0
}

/// A file's number on its disk, which a copy does not share.
pub fn file_number(metadata: &Metadata) -> Option<u64> {
    Some(metadata.ino())
}

/// Gives a file the owner, group and attributes of the one that it is about to replace.
/// The caller sets the mode afterwards, as a change of owner clears some of its bits.
pub fn keep_access(file: &File, original: &File) -> io::Result<()> {
    const ACL: &str = "system.posix_acl_access";
    // Only root can give a file away. Losing the group, though, would change who can read it.
    let (was, is) = (original.metadata()?, file.metadata()?);
    if (was.uid(), was.gid()) != (is.uid(), is.gid()) {
        fchown(file, Some(was.uid()), Some(was.gid()))
            .or_else(|_| fchown(file, None, Some(was.gid())))?;
    }
    // The folder may have handed down an ACL that the original does not have.
    let _ = file.remove_xattr(ACL);
    for name in original.list_xattr().into_iter().flatten() {
        // A capability is granted to particular bytes, and the kernel drops it on any write.
        let Some(value) = original.get_xattr(&name)?.filter(|_| name != "security.capability")
        else {
            continue;
        };
        match file.set_xattr(&name, &value) {
            Err(error) if name == ACL => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

pub fn pass_arguments(command: &mut Command, arguments: &[impl AsRef<OsStr>]) {
    command.args(arguments);
}

/// The signal that ended a process, if one did.
pub fn ending_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

pub fn interrupts() -> io::Result<Interrupts> {
    signal(SignalKind::interrupt())
}

pub fn terminations() -> io::Result<Terminations> {
    signal(SignalKind::terminate())
}
