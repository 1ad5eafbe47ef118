//! An agent's text in a place that has room for only so much. A cut always ends in `…`.

use countersign_core::text::{self, Piece};

/// A mark costs the window far more than a letter does.
const MAX_PIECES: usize = 2000;

pub fn block(text: &str, max_chars: usize) -> Vec<Piece> {
    bounded(text::reveal(&text::clip(text, max_chars)))
}

/// For where a line break or a tab would be a disguise.
pub fn line(text: &str, max_chars: usize) -> Vec<Piece> {
    bounded(crate::overview::reveal_path(&text::clip(text, max_chars)))
}

/// A byte that is not UTF-8 is drawn as a mark.
pub fn bytes(bytes: &[u8], max_chars: usize) -> Vec<Piece> {
    let pieces = bytes.utf8_chunks().flat_map(|chunk| {
        let stray = |byte| Piece { text: format!("0x{byte:02X}"), hidden: true };
        block(chunk.valid(), max_chars).into_iter().chain(chunk.invalid().iter().map(stray))
    });
    bounded(pieces.take(MAX_PIECES + 1).collect())
}

fn bounded(mut pieces: Vec<Piece>) -> Vec<Piece> {
    if pieces.len() > MAX_PIECES {
        pieces.truncate(MAX_PIECES);
        pieces.push(Piece { text: "…".into(), hidden: false });
    }
    pieces
}
