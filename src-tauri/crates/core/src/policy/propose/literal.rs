//! An agent's values as CEL literals. Nothing of theirs enters a grant in any other way.

use std::fmt::Write;

use crate::{Json, text};

/// A double holds this many digits exactly.
const EXACT_DIGITS: usize = 15;

/// On one line, with whatever would not show spelt out.
pub fn string(value: &str) -> String {
    let mut hidden = text::hidden(value).map(|(at, _)| at).peekable();
    let mut literal = String::from("'");
    for (at, character) in value.char_indices() {
        match (character, hidden.next_if_eq(&at)) {
            ('\\' | '\'', _) => literal.extend(['\\', character]),
            ('\n', _) => literal.push_str("\\n"),
            ('\r', _) => literal.push_str("\\r"),
            ('\t', _) => literal.push_str("\\t"),
            // YAML, in which a rule is kept, has no room for these two.
            (_, None) if !matches!(character, '\u{fffe}' | '\u{ffff}') => literal.push(character),
            (..='\u{ffff}', _) => _ = write!(literal, "\\u{:04x}", u32::from(character)),
            _ => _ = write!(literal, "\\U{:08x}", u32::from(character)),
        }
    }
    literal + "'"
}

/// `None` if it holds a number that a rule could not tell from its neighbours.
pub fn json(value: &Json) -> Option<String> {
    Some(match value {
        Json::Null | Json::Bool(_) => value.to_string(),
        Json::Number(digits) => number(digits)?,
        Json::String(value) => string(value),
        Json::Array(items) => {
            format!("[{}]", items.iter().map(json).collect::<Option<Vec<_>>>()?.join(", "))
        }
        Json::Object(fields) => {
            let field =
                |(key, value): (&String, _)| Some(format!("{}: {}", string(key), json(value)?));
            let mut fields = fields.iter().map(field).collect::<Option<Vec<_>>>()?;
            fields.sort();
            format!("{{{}}}", fields.join(", "))
        }
    })
}

fn number(digits: &str) -> Option<String> {
    if let Ok(whole) = digits.parse::<i64>() {
        return Some(whole.to_string());
    }
    let is_exact =
        !digits.contains(['e', 'E']) && digits.matches(char::is_numeric).count() <= EXACT_DIGITS;
    is_exact.then(|| digits.to_owned())
}
