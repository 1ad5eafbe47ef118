//! The flagged text that an action's agent had read, as its card quotes it.

use std::cmp::Reverse;

use countersign_core::Time;
use countersign_core::text::{self, Piece};
use countersign_core::untrusted::{Family, Passage};
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct FlaggedQuote {
    families: Vec<Family>,
    text: Vec<Piece>,
    source: String,
    read_at: Time,
    other_session: bool,
}

/// A passage that several families flagged is quoted once, and before those that fewer did.
pub fn quotes(passages: &[Passage]) -> Vec<FlaggedQuote> {
    let mut quotes: Vec<FlaggedQuote> = Vec::new();
    for &Passage { family, ref excerpt, ref source, read_at, other_session } in passages {
        let (text, source) = (text::reveal(excerpt), text::one_line(source));
        match quotes.iter_mut().find(|quote| quote.text == text && quote.source == source) {
            Some(quote) => quote.families.push(family),
            None => {
                let families = vec![family];
                quotes.push(FlaggedQuote { families, text, source, read_at, other_session });
            }
        }
    }
    quotes.sort_by_key(|quote| (quote.other_session, Reverse(quote.families.len())));
    quotes
}
