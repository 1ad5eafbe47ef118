//! Content as lines of text, addressed by byte offset.

use std::ops::Range;
use std::sync::Arc;

use countersign_core::text;

/// Stands in for a byte that is not UTF-8. It is one byte long, so offsets hold in both forms.
const SUBSTITUTE: char = '\u{1a}';

#[derive(Default)]
pub struct Source {
    bytes: Arc<[u8]>,
    text: String,
    /// Where each line ends, after its line break.
    ends: Vec<usize>,
    /// Where the hidden characters outside ASCII are.
    hidden: Vec<usize>,
}

/// One stray byte must not turn a script into "binary" and so keep it from being read.
pub fn is_binary(bytes: &[u8]) -> bool {
    // Without a branch for each byte, so that the compiler can test many at once.
    let is_odd = |&byte: &u8| {
        byte.is_ascii_control() & !matches!(byte, b'\t' | b'\n' | b'\r' | b'\x0c' | b'\x1b')
    };
    let count = |block: &[u8]| block.iter().map(|byte| u8::from(is_odd(byte))).sum::<u8>();
    let controls: usize = bytes.chunks(128).map(count).map(usize::from).sum();
    let invalid = || bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum::<usize>();
    controls > 1 && (controls + invalid()) * 10 > bytes.len()
}

impl Source {
    pub fn new(bytes: Arc<[u8]>) -> Self {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| SUBSTITUTE));
        }
        let ends = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        let ends = ends.collect();
        Self::with_lines(bytes, text, ends)
    }

    /// Content that has no lines.
    pub fn binary(bytes: Arc<[u8]>) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// For text whose lines may themselves hold line breaks, which are then drawn as marks.
    pub fn from_lines(text: String, ends: Vec<usize>) -> Self {
        Self::with_lines(text.as_bytes().into(), text, ends)
    }

    fn with_lines(bytes: Arc<[u8]>, text: String, ends: Vec<usize>) -> Self {
        let mut hidden = Vec::new();
        if !text.is_ascii() {
            let found = text::hidden(&text).filter(|(_, character)| !character.is_ascii());
            hidden.extend(found.map(|(at, _)| at));
        }
        Self { bytes, text, ends, hidden }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.ends.len()
    }

    /// The bytes of these lines, with their line breaks.
    pub fn span(&self, lines: Range<usize>) -> Range<usize> {
        let start = |line: usize| line.checked_sub(1).map_or(0, |above| self.ends[above]);
        start(lines.start)..start(lines.end)
    }

    /// The bytes of one line, with its line break.
    pub fn line(&self, line: usize) -> Range<usize> {
        self.span(line..line + 1)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.ends.partition_point(|&end| end <= offset)
    }

    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.line_count()).map(|line| &self.bytes[self.line(line)])
    }

    /// The name to draw in place of the character at this offset, if it cannot be drawn as it is.
    pub fn mark(&self, at: usize, character: char) -> Option<String> {
        match character {
            ' '..='~' | '\t' => None,
            '\r' if self.bytes.get(at + 1) == Some(&b'\n') => Some("CRLF".into()),
            SUBSTITUTE if !self.bytes[at].is_ascii() => Some(format!("0x{:02X}", self.bytes[at])),
            _ => (character.is_ascii() || self.hidden.binary_search(&at).is_ok())
                .then(|| text::name(character)),
        }
    }
}
