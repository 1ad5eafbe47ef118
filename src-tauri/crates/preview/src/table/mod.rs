//! A JSON file's change field by field, and a CSV file's cell by cell, a page at a time.

mod align;
mod by_cell;
mod by_field;

use std::path::Path;

use countersign_core::text::Piece;
use serde::Serialize;
use ts_rs::TS;

use crate::excerpt;

const PAGE_ROWS: usize = 100;
const MAX_VALUE_CHARS: usize = 1000;

/// Something on the side before, and on the side after.
type Pair<T> = [Option<T>; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "TableFormat")]
pub enum Format {
    Json,
    Csv,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        match Path::new(path).extension()?.to_ascii_lowercase().to_str()? {
            "json" | "geojson" | "webmanifest" => Some(Self::Json),
            "csv" | "tsv" => Some(Self::Csv),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "TableChange")]
pub enum Change {
    Same,
    Added,
    Removed,
    Changed,
}

#[derive(Debug, Serialize, TS)]
#[ts(export, rename = "TablePage")]
pub struct Page {
    /// What stands above a CSV file's header.
    pub title: Option<Value>,
    /// A CSV file's header. A JSON file has none.
    pub columns: Vec<Value>,
    pub rows: Vec<Row>,
    pub first: usize,
    pub page_rows: usize,
    pub total: usize,
    pub counts: Counts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[ts(export, rename = "TableCounts")]
pub struct Counts {
    pub added: usize,
    pub removed: usize,
    pub changed: usize,
}

#[derive(Debug, Serialize, TS)]
#[ts(export, rename = "TableRow")]
pub struct Row {
    pub change: Change,
    /// A field's path, or the line that a record starts on.
    pub label: Vec<Piece>,
    /// Unchanged rows left out just above this one.
    pub skipped: usize,
    pub values: Vec<Value>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export, rename = "TableValue")]
pub struct Value {
    pub change: Change,
    pub before: Option<Vec<Piece>>,
    pub after: Option<Vec<Piece>>,
}

impl Change {
    fn of<T: PartialEq>(pair: &Pair<T>) -> Self {
        match pair {
            [before, after] if before == after => Self::Same,
            [None, _] => Self::Added,
            [_, None] => Self::Removed,
            _ => Self::Changed,
        }
    }
}

impl Value {
    fn new(pair: Pair<&[u8]>) -> Self {
        let [before, after] = pair.map(|side| Some(excerpt::bytes(side?, MAX_VALUE_CHARS)));
        Self { change: Change::of(&pair), before, after }
    }
}

impl Counts {
    fn of(changes: impl Iterator<Item = Change>) -> Self {
        let mut counts = Self::default();
        changes.for_each(|change| match change {
            Change::Same => {}
            Change::Added => counts.added += 1,
            Change::Removed => counts.removed += 1,
            Change::Changed => counts.changed += 1,
        });
        counts
    }
}

pub enum Table {
    Fields(by_field::Fields),
    Cells(Box<by_cell::Cells>),
}

impl Table {
    /// An empty side stands for no file. `None` when a side is not of that format.
    pub fn new(format: Format, sides: [&[u8]; 2]) -> Option<Self> {
        match format {
            Format::Json => by_field::Fields::new(sides).map(Self::Fields),
            Format::Csv => by_cell::Cells::new(sides).map(Box::new).map(Self::Cells),
        }
    }

    pub fn page(&self, first: usize) -> Page {
        match self {
            Self::Fields(fields) => fields.page(first),
            Self::Cells(cells) => cells.page(first),
        }
    }
}

/// Reads each side that there is.
fn read_sides<T>(sides: [&[u8]; 2], read: impl Fn(&[u8]) -> Option<T>) -> Option<Pair<T>> {
    let [before, after] =
        sides.map(|it| if it.is_empty() { Some(None) } else { read(it).map(Some) });
    Some([before?, after?]).filter(|pair| pair.iter().any(Option::is_some))
}
