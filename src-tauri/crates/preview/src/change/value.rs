//! The two values of a row, exactly as they are spelt, with the words that differ marked.

use std::borrow::Cow;
use std::ops::Range;

use countersign_core::{Json, text};
use serde::Serialize;
use ts_rs::TS;

use crate::diff::words;
use crate::source::Source;

const MAX_COLUMN_CHARS: usize = 24;
const MAX_CHARS: usize = 20_000;
/// A mark costs the window far more than a letter does.
const MAX_SPANS: usize = 2000;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeValue")]
pub struct Value {
    pub spans: Vec<Span>,
    /// How many characters are left out at its end.
    pub more: usize,
}

/// A [`text::Piece`] that may be among the words which differ.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeSpan")]
pub struct Span {
    pub text: String,
    pub hidden: bool,
    pub changed: bool,
}

pub(super) fn is_prose(value: &Json) -> bool {
    let text = written(value);
    text.contains('\n') || text.chars().nth(MAX_COLUMN_CHARS).is_some()
}

pub(super) fn written(value: &Json) -> Cow<'_, str> {
    super::spelling(value).map_or_else(|| value.to_string().into(), Cow::Borrowed)
}

impl Value {
    /// `None` for null.
    pub(super) fn of(value: &Json) -> Option<Self> {
        (*value != Json::Null).then(|| Self::marked(&written(value), &[]))
    }

    pub(super) fn pair(before: &Json, after: &Json) -> [Option<Self>; 2] {
        let sides = [before, after];
        if sides.contains(&&Json::Null) || !sides.into_iter().any(is_prose) {
            return sides.map(Self::of);
        }
        let [old, new] = sides.map(|side| Source::new(written(side).as_bytes().into()));
        let marks = words::changed([&old, &new], [0..old.line_count(), 0..new.line_count()]);
        [Some(Self::marked(old.text(), &marks[0])), Some(Self::marked(new.text(), &marks[1]))]
    }

    /// Hidden characters are found in the whole text, as a mark may split a word that disguises one.
    fn marked(whole: &str, marks: &[Range<usize>]) -> Self {
        let mut hidden = text::hidden(whole).map(|(at, _)| at).peekable();
        let mut marks = marks.iter().peekable();
        let mut spans: Vec<Span> = Vec::new();
        for (count, (at, character)) in whole.char_indices().enumerate() {
            if count == MAX_CHARS || spans.len() == MAX_SPANS {
                return Self { spans, more: whole[at..].chars().count() };
            }
            while marks.next_if(|mark| mark.end <= at).is_some() {}
            let changed = marks.peek().is_some_and(|mark| mark.start <= at);
            let hidden = hidden.next_if_eq(&at).is_some();
            match spans.last_mut() {
                _ if hidden => spans.push(Span { text: text::name(character), hidden, changed }),
                Some(last) if !last.hidden && last.changed == changed => last.text.push(character),
                _ => spans.push(Span { text: character.into(), hidden, changed }),
            }
        }
        Self { spans, more: 0 }
    }
}
