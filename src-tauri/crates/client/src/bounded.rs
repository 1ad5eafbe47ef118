//! Reads files and streams up to a limit, so that an endless one cannot take all memory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::iter;
use std::path::Path;
use std::sync::Arc;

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

/// All of `source`, read straight into place if it has `expected` bytes: a `Vec` would be copied.
pub fn shared(mut source: impl Read, expected: usize) -> io::Result<Arc<[u8]>> {
    let mut bytes: Arc<[u8]> = iter::repeat_n(0, expected).collect();
    let (room, mut filled) = (Arc::make_mut(&mut bytes), 0);
    while filled < expected {
        match source.read(&mut room[filled..]) {
            Ok(0) => return Ok(room[..filled].into()),
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    let mut more = Vec::new();
    source.read_to_end(&mut more)?;
    Ok(if more.is_empty() { bytes } else { [&bytes[..], &more].concat().into() })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_of_another_size_than_expected_is_read_whole() {
        for expected in 0..8 {
            let in_pieces = b"ab".as_slice().chain(b"cde".as_slice());
            assert_eq!(&*shared(in_pieces, expected).unwrap(), b"abcde");
        }
    }
}
