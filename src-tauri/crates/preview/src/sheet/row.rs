//! What one row on screen holds.

use std::ops::Not;

use serde::Serialize;
use ts_rs::TS;

use super::{LineChange, Lines, Token};

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export, rename = "SheetRow")]
pub enum Row {
    /// Opens each file, when there are several.
    Heading {
        section: usize,
    },
    /// Stands for unchanged lines.
    Fold {
        lines: Lines,
    },
    Unified {
        cell: Cell,
    },
    Split {
        before: Option<Cell>,
        after: Option<Cell>,
    },
}

/// As much of one line as fits on a row.
#[derive(Debug, Serialize, TS)]
#[ts(export, rename = "SheetCell")]
pub struct Cell {
    pub change: LineChange,
    /// The line's number on the side before, counted from one.
    pub before: Option<usize>,
    pub after: Option<usize>,
    pub part: Part,
    /// Columns to leave free on the left, in a tree of fields.
    pub indent: usize,
    /// It is a line of a field's text, not a field.
    pub quoted: bool,
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "SheetPart")]
pub enum Part {
    Start,
    Wrapped,
    /// Holds no text: it says that the file ends without a line break.
    NoNewline,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(export, rename = "SheetSpan", optional_fields)]
pub struct Span {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glyph: Option<Glyph>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<Token>,
    /// These words are what differs in the line.
    #[serde(skip_serializing_if = "Not::not")]
    #[ts(as = "Option<bool>")]
    pub changed: bool,
    /// It matches the search. `true` for the match that was gone to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<bool>,
}

/// How to draw text that would otherwise not be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "SheetGlyph")]
pub enum Glyph {
    /// The text is the name of one hidden character. It takes one column more than its length.
    Mark,
    Spaces,
    Tab,
}
