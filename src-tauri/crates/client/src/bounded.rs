//! Reads files and streams up to a limit, so that an endless one cannot take all memory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// `max_bytes` is a whole number of MiB, which is how an error names it.
pub fn bytes(source: impl Read, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        return Err(io::Error::other(format!("it is larger than {} MiB", max_bytes >> 20)));
    }
    Ok(bytes)
}

pub fn text(source: impl Read, max_bytes: usize) -> io::Result<String> {
    String::from_utf8(bytes(source, max_bytes)?).map_err(|_| io::Error::other("it must be UTF-8"))
}

/// Only a plain file: opening a named pipe would wait for its writer.
pub fn open(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    File::open(path)
}

pub fn text_file(path: &Path, max_bytes: usize) -> io::Result<String> {
    text(open(path)?, max_bytes)
}
