//! Where a line that is wider than the window continues on the next row.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use crate::source::Source;

const TAB_STOP: usize = 4;
/// How far from the edge a row may end in order to keep a word whole.
const WORD_COLUMNS: usize = 16;

/// The offsets at which the second and later rows of `content` start.
pub fn breaks(source: &Source, content: Range<usize>, columns: usize) -> Vec<usize> {
    let mut breaks = Vec::new();
    let mut start = content.start;
    while let Some(next) = row_end(source, start..content.end, columns) {
        breaks.push(next);
        start = next;
    }
    breaks
}

/// `None` when all the rest fits.
fn row_end(source: &Source, rest: Range<usize>, columns: usize) -> Option<usize> {
    let mut used = 0;
    let mut after_space = None;
    for (offset, character) in source.text()[rest.clone()].char_indices() {
        let at = rest.start + offset;
        used += match character {
            ' '..='~' => 1,
            '\t' => TAB_STOP - used % TAB_STOP,
            // Even a combining character counts, or a row could hold any number of them.
            _ => match source.mark(at, character) {
                Some(name) => name.len() + 1,
                None => character.width().unwrap_or(1).max(1),
            },
        };
        if used > columns && offset > 0 {
            return Some(after_space.unwrap_or(at));
        }
        if character == ' ' && used + WORD_COLUMNS > columns {
            after_space = Some(at + 1);
        }
    }
    None
}
