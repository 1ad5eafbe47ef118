//! Git's binary patches: a whole file or a delta, deflated and in base 85.

use countersign_core::Digest;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use sha1::{Digest as _, Sha1};

use super::reader::Reader;
use super::{MAX_RESULT_BYTES, Result, too_large};

const DIGITS: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// A line starts with the letter for how many bytes it holds.
const LENGTHS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const SHA1_DIGITS: usize = 40;
const SHA256_DIGITS: usize = 64;

pub struct Binary {
    is_delta: bool,
    deflated: Vec<u8>,
    /// Once inflated.
    pub size: usize,
    /// Git's ids of the content before and after.
    ids: [String; 2],
}

impl Binary {
    /// Reads the block that leads forwards. The one that leads back then passes as prose.
    pub fn read(reader: &mut Reader, index: Option<&[u8]>) -> Result<Self> {
        let is_full = |id: &str| matches!(id.len(), SHA1_DIGITS | SHA256_DIGITS);
        let ids = index.and_then(|index| str::from_utf8(index).ok()?.split_once(".."));
        let ids = ids.filter(|(old, new)| is_full(old) && is_full(new));
        let (old, new) = ids.ok_or("a binary patch needs an `index` line with full ids")?;
        let is_delta = reader.at("delta ");
        let size = reader.field(if is_delta { "delta " } else { "literal " });
        let size = size.and_then(|size| str::from_utf8(size).ok()?.parse().ok());
        let size = size.ok_or("a binary patch must start with `literal` or `delta` and a size")?;
        let mut deflated = Vec::new();
        while let Some(line) = reader.peek().filter(|line| !line.is_empty()) {
            let number = reader.number;
            decode(line, &mut deflated).ok_or_else(|| format!("line {number} is not base 85"))?;
            reader.next();
        }
        Ok(Self { is_delta, deflated, size, ids: [old.into(), new.into()] })
    }

    pub fn apply(&self, before: &[u8]) -> Result<Vec<u8>> {
        let damaged = || "its binary data is damaged, or not of the size that it states".to_owned();
        if !is_named(before, &self.ids[0]) {
            return Err("the binary patch was made from other content than the file has".into());
        }
        let inflated = decompress_to_vec_zlib_with_limit(&self.deflated, self.size + 1).ok();
        let mut after = inflated.filter(|data| data.len() == self.size).ok_or_else(damaged)?;
        if self.is_delta {
            let mut delta = &after[..];
            let sizes = varint(&mut delta).zip(varint(&mut delta));
            let (_, size) = sizes.filter(|(base, _)| *base == before.len()).ok_or_else(damaged)?;
            if size > MAX_RESULT_BYTES {
                return Err(too_large());
            }
            after = expand(delta, before, size).ok_or_else(damaged)?;
        }
        if is_named(&after, &self.ids[1]) { Ok(after) } else { Err(damaged()) }
    }
}

/// The `index` line and the data. `None` is a side on which there is no file.
pub fn write(before: Option<&[u8]>, after: Option<&[u8]>) -> String {
    let id = |side: Option<&[u8]>| side.map_or("0".repeat(SHA1_DIGITS), |it| id(it, SHA1_DIGITS));
    let (old, new, content) = (id(before), id(after), after.unwrap_or_default());
    let mut text = format!("index {old}..{new}\nGIT binary patch\nliteral {}\n", content.len());
    for line in compress_to_vec_zlib(content, 6).chunks(LENGTHS.len()) {
        text.push(LENGTHS[line.len() - 1].into());
        for group in line.chunks(4) {
            let value = u32::from_be_bytes(std::array::from_fn(|at| *group.get(at).unwrap_or(&0)));
            let digit = |place| char::from(DIGITS[(value / 85u32.pow(place) % 85) as usize]);
            text.extend((0..5).rev().map(digit));
        }
        text.push('\n');
    }
    text + "\n"
}

fn id(content: &[u8], digits: usize) -> String {
    let object = [format!("blob {}\0", content.len()).as_bytes(), content].concat();
    match digits {
        SHA1_DIGITS => hex::encode(Sha1::digest(object)),
        _ => Digest::of(object).to_string(),
    }
}

/// An id of zeros stands for no file.
fn is_named(content: &[u8], name: &str) -> bool {
    content.is_empty() && name.bytes().all(|digit| digit == b'0') || id(content, name.len()) == name
}

fn decode(line: &[u8], bytes: &mut Vec<u8>) -> Option<()> {
    const VALUES: [Option<u8>; 256] = {
        let (mut values, mut value) = ([None; 256], 0);
        while value < DIGITS.len() {
            values[DIGITS[value] as usize] = Some(value as u8);
            value += 1;
        }
        values
    };
    let (letter, digits) = line.split_first()?;
    let length = LENGTHS.iter().position(|known| known == letter)? + 1;
    if digits.len() != length.div_ceil(4) * 5 {
        return None;
    }
    let end = bytes.len() + length;
    for group in digits.chunks(5) {
        let value = group.iter().try_fold(0u32, |value, &digit| {
            value.checked_mul(85)?.checked_add(VALUES[usize::from(digit)]?.into())
        });
        bytes.extend(value?.to_be_bytes());
    }
    bytes.truncate(end);
    Some(())
}

fn varint(delta: &mut &[u8]) -> Option<usize> {
    let mut value = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let byte = *delta.split_off_first()?;
        value |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

/// Follows a delta's instructions, each of which copies from `base` or brings its own bytes.
fn expand(mut delta: &[u8], base: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut result = Vec::with_capacity(size);
    while let Some(&instruction) = delta.split_off_first() {
        let piece = match instruction {
            0 => return None,
            1..0x80 => delta.split_off(..usize::from(instruction))?,
            _ => {
                // Its low bits say which bytes of the offset and of the length follow.
                let mut number = |bits: std::ops::Range<usize>| {
                    let present = bits.enumerate().filter(|(_, bit)| instruction >> bit & 1 == 1);
                    let bytes = present
                        .map(|(at, _)| Some(usize::from(*delta.split_off_first()?) << (8 * at)));
                    bytes.sum::<Option<usize>>()
                };
                let (offset, length) = (number(0..4)?, number(4..7)?);
                base.get(offset..)?.get(..if length == 0 { 0x10000 } else { length })?
            }
        };
        if result.len() + piece.len() > size {
            return None;
        }
        result.extend(piece);
    }
    (result.len() == size).then_some(result)
}
