//! Parses an expression within limits, and finds places in its text.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cel::IdedExpr;
use cel::parser::PrattParser;

const MAX_BYTES: usize = 32 * 1024;
const MAX_NODES: usize = 4000;
pub const MAX_DEPTH: u16 = 48;

/// A mistake in an expression.
pub struct Slip {
    /// In bytes.
    pub offset: usize,
    pub message: String,
}

pub fn parse(text: &str) -> Result<IdedExpr, Slip> {
    if text.len() > MAX_BYTES {
        let message = format!("an expression is at most {MAX_BYTES} bytes long");
        return Err(Slip { offset: 0, message });
    }
    let parser = PrattParser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(MAX_DEPTH)
        .max_expression_node_count(MAX_NODES);
    let parsed = catch_unwind(AssertUnwindSafe(|| parser.parse(text)));
    match parsed.map(|parsed| parsed.map_err(|errors| errors.errors.into_iter().next())) {
        Ok(Ok(expr)) => Ok(expr),
        Ok(Err(Some(error))) => {
            let before = |place: isize| usize::try_from(place - 1).unwrap_or(0);
            let lines = text.split_inclusive('\n').take(before(error.pos.0));
            let offset = lines.map(str::len).sum::<usize>() + before(error.pos.1);
            Err(Slip { offset, message: format!("this is not valid CEL: {}", error.msg) })
        }
        _ => Err(Slip { offset: 0, message: "this is not valid CEL".into() }),
    }
}

/// Where `word` first stands alone, outside quotes if it does. The parser keeps no places.
pub fn place_of(word: &str, text: &str) -> usize {
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    let alone = |at: usize| {
        !(word.starts_with(joins) && text[..at].ends_with(joins)
            || word.ends_with(joins) && text[at + word.len()..].starts_with(joins))
    };
    let (mut quote, mut escaped) = (None, false);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            (None, _) if text[at..].starts_with(word) && alone(at) => return at,
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character && !escaped => quote = None,
            _ => {}
        }
        escaped = character == '\\' && !escaped;
    }
    text.find(word).unwrap_or(0)
}
