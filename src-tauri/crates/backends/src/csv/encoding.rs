//! A list's bytes as text, and back again without changing one that was not edited.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy)]
pub struct Charset(&'static Encoding);

/// The text keeps its byte order mark.
pub fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Charset), String> {
    // What Excel calls "CSV" has no mark and is in the system's code page.
    let unmarked = || if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let encoding = Encoding::for_bom(bytes).map_or_else(unmarked, |(encoding, _)| encoding);
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) if !text.contains('\0') => Ok((text, Charset(encoding))),
        _ => Err("it is not text; in the spreadsheet, save it as CSV UTF-8".into()),
    }
}

impl Charset {
    pub fn encode(self, text: &str) -> Result<Vec<u8>, String> {
        // encoding_rs reads UTF-16, but does not write it.
        if self.0 == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        } else if self.0 == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        match self.0.encode(text) {
            (bytes, _, false) => Ok(bytes.into_owned()),
            _ => Err(format!(
                "has a character that the file's encoding, {}, cannot hold; leave it out, or have \
                 the list saved as CSV UTF-8",
                self.0.name()
            )),
        }
    }
}
