//! Text to and from a browser's textarea, which knows no line ending but LF.

use countersign_core::{Json, text};

use super::EditError;
use crate::diff;

const BOM: &str = "\u{feff}";
const ENDINGS: [&str; 3] = ["\r\n", "\r", "\n"];

pub fn for_typing(content: &str) -> String {
    with_lf(content.strip_prefix(BOM).unwrap_or(content))
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `content` with the changes that were typed into [`for_typing`]'s form of it. An untouched line
/// keeps its ending, a changed one takes that of the line it replaces, and a new one the commonest.
pub fn merge(content: &str, typed: &str) -> String {
    let shown = for_typing(content);
    // A second byte order mark was shown, and so is part of the text.
    let typed = if shown.starts_with(BOM) { with_lf(typed) } else { for_typing(typed) };
    let endings = endings(content);
    let count = |ending: &&str| endings.iter().filter(|it| *it == ending).count();
    let commonest = ENDINGS.into_iter().max_by_key(count).unwrap_or("\n");

    fn lines(text: &str) -> impl Iterator<Item = &[u8]> {
        text.split_inclusive('\n').map(str::as_bytes)
    }
    let hunks = diff::compare(lines(&shown), lines(&typed));
    let mut merged = String::from(if content.starts_with(BOM) { BOM } else { "" });
    for (number, line) in typed.split_inclusive('\n').enumerate() {
        let was = match hunks[..hunks.partition_point(|it| it.after.start <= number)].last() {
            None => Some(number),
            Some(hunk) if number >= hunk.after.end => {
                Some(hunk.before.end + number - hunk.after.end)
            }
            Some(hunk) => hunk.before.clone().nth(number - hunk.after.start),
        };
        match line.strip_suffix('\n') {
            Some(text) => {
                merged.extend([text, was.and_then(|was| endings.get(was)).unwrap_or(&commonest)]);
            }
            None => merged.push_str(line),
        }
    }
    merged
}

/// `text` with the JSON type of `value`, which is the field `number`.
pub fn retype(
    value: &Json,
    text: &str,
    number: usize,
    path: impl Fn() -> String,
) -> Result<Json, EditError> {
    let wrong =
        |expected| EditError::WrongType { path: path(), typed: text::clip(text, 40), expected };
    match value {
        Json::String(content) => Ok(Json::String(merge(content, text))),
        Json::Number(_) => match Json::parse(text.as_bytes()) {
            Ok(number @ Json::Number(_)) => Ok(number),
            _ => Err(wrong("a number such as 7 or 19.90, with no leading zero")),
        },
        Json::Bool(_) => match Json::parse(text.as_bytes()) {
            Ok(truth @ Json::Bool(_)) => Ok(truth),
            _ => Err(wrong("true or false")),
        },
        _ => Err(EditError::NoField(number)),
    }
}

fn endings(mut content: &str) -> Vec<&'static str> {
    let mut found = Vec::new();
    while let Some(at) = content.find(['\r', '\n']) {
        let ending = ENDINGS.into_iter().find(|it| content[at..].starts_with(it)).unwrap_or("\n");
        found.push(ending);
        content = &content[at + ending.len()..];
    }
    found
}
