//! Limits, signals and the console on Windows.

use std::io;
use std::path::Path;

use tokio::process::Child;

/// Sockets have no such limit here.
pub fn allow_more_open_files() {}

/// A console that closes tells each of its processes itself.
pub fn terminate(_: &Child) {}

/// The console's unfinished line is out of reach, and stays on screen.
pub fn forget_unfinished_line() -> io::Result<()> {
    Ok(())
}

pub fn free_bytes(_: &Path) -> Option<u64> {
    None
}
