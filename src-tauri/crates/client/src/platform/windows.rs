//! Files and processes on Windows. A new file or folder takes its access rules from its parent.

use std::ffi::{OsStr, OsString};
use std::fs::{DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus};

pub use tokio::signal::windows::{
    CtrlC as Interrupts, CtrlClose as Terminations, ctrl_c as interrupts,
    ctrl_close as terminations,
};

pub fn private_folder() -> DirBuilder {
    DirBuilder::new()
}

pub fn private_file() -> OpenOptions {
    OpenOptions::new()
}

/// A folder cannot be opened to flush or lock it.
pub fn open_folder(_: &Path) -> io::Result<Option<File>> {
    Ok(None)
}

pub fn mode(metadata: &Metadata) -> u32 {
    if metadata.permissions().readonly() { 0o444 } else { 0o644 }
}

pub fn permissions(_mode: u32) -> Option<Permissions> {
    None
}

pub fn is_open_to_others(_: &Metadata) -> bool {
    false
}

pub fn file_number(_: &Metadata) -> Option<u64> {
    None
}

pub fn keep_access(_file: &File, _original: &File) -> io::Result<()> {
    Ok(())
}

/// `cmd` does not undo the usual escaping of quotes, and would run another script than was shown.
pub fn pass_arguments(command: &mut Command, arguments: &[impl AsRef<OsStr>]) {
    match arguments {
        [switch, script] if command.get_program() == "cmd" && switch.as_ref() == "/C" => {
            // With `/S`, it takes off the outer quotes and leaves the rest.
            let quote = OsStr::new("\"");
            let quoted = OsString::from_iter([quote, script.as_ref(), quote]);
            command.args(["/S", "/C"]).raw_arg(quoted)
        }
        _ => command.args(arguments),
    };
}

pub fn ending_signal(_: ExitStatus) -> Option<i32> {
    None
}
