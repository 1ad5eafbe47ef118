//! Where each cell of a record lies in the text, which CSV libraries do not tell.

use std::borrow::Cow;
use std::ops::Range;

pub struct Record<'a> {
    text: &'a str,
    delimiter: u8,
    /// With their quotes, and without the spaces around them.
    cells: Vec<Range<usize>>,
    /// Where its line break is, or the text ends.
    end: usize,
}

/// A quote that opens here and is never closed.
#[derive(Debug)]
pub struct OpenQuote(pub usize);

impl<'a> Record<'a> {
    pub fn at(text: &'a str, start: usize, delimiter: u8) -> Result<Self, OpenQuote> {
        let bytes = text.as_bytes();
        let is_padding = |byte: u8| matches!(byte, b' ' | b'\t') && byte != delimiter;
        let (mut cells, mut at) = (Vec::new(), start);
        loop {
            while at < bytes.len() && is_padding(bytes[at]) {
                at += 1;
            }
            let first = at;
            while bytes.get(at) == Some(&b'"') {
                at += 2 + text[at + 1..].find('"').ok_or(OpenQuote(first))?;
            }
            while at < bytes.len() && bytes[at] != delimiter && !matches!(bytes[at], b'\r' | b'\n')
            {
                at += 1;
            }
            let mut last = at;
            while last > first && is_padding(bytes[last - 1]) {
                last -= 1;
            }
            cells.push(first..last);
            if bytes.get(at) != Some(&delimiter) {
                return Ok(Self { text, delimiter, cells, end: at });
            }
            at += 1;
        }
    }

    /// The records from `start` on. An error is the last.
    pub fn all(
        text: &'a str,
        start: usize,
        delimiter: u8,
    ) -> impl Iterator<Item = Result<Self, OpenQuote>> {
        let mut next = Some(start);
        std::iter::from_fn(move || {
            let rest = text[next?..].trim_start_matches(['\r', '\n']);
            let start = Some(text.len() - rest.len()).filter(|_| !rest.is_empty())?;
            let record = Self::at(text, start, delimiter);
            next = record.as_ref().ok().map(Self::end);
            Some(record)
        })
    }

    pub fn start(&self) -> usize {
        self.cells[0].start
    }

    pub fn end(&self) -> usize {
        self.end
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// Empty past the end of a short record.
    pub fn value(&self, column: usize) -> Cow<'a, str> {
        let raw = self.cells.get(column).map_or("", |cell| &self.text[cell.clone()]);
        match raw.strip_prefix('"').and_then(|rest| rest.rsplit_once('"')) {
            Some((inside, "")) if !inside.contains('"') => inside.into(),
            Some((inside, after)) => (inside.replace("\"\"", "\"") + after).into(),
            None => raw.into(),
        }
    }

    /// What to replace, in order, so that these columns hold these values.
    pub fn splices(&self, mut values: Vec<(usize, &str)>) -> Vec<(Range<usize>, String)> {
        values.sort_unstable();
        let mut width = self.width();
        let splice = |(column, value): (usize, &str)| {
            let cell = self.cells.get(column).cloned().unwrap_or(self.end..self.end);
            let missing = (column + 1).saturating_sub(width);
            width += missing;
            let mut written = char::from(self.delimiter).to_string().repeat(missing);
            let needs_quotes = value.contains([char::from(self.delimiter), '"', '\r', '\n'])
                || value.trim() != value;
            if needs_quotes || self.text[cell.clone()].starts_with('"') {
                written += &format!("\"{}\"", value.replace('"', "\"\""));
            } else {
                written += value;
            }
            (cell, written)
        };
        values.into_iter().map(splice).collect()
    }
}

/// From 1, as an editor counts.
pub fn line_of(text: &str, offset: usize) -> usize {
    let before = &text[..offset];
    1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count()
}
