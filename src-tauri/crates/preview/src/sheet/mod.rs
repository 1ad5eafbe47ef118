//! A document as rows of equal height, of which the window asks for the few that are on screen.
//!
//! Lines are wrapped here, at the width that the window measured, so a row's number is its place.

mod draw;
mod entry;
mod layout;
mod row;
mod search;
mod wrap;

use std::sync::{Arc, Mutex};

use layout::Layout;
pub use row::{Cell, Glyph, Part, Row, Span};
use search::Matches;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use crate::section::LineChange;
use crate::section::{Form, Section, Side};
pub use crate::syntax::Token;

const MAX_WINDOW_ROWS: usize = 1000;

/// What the window must know to size a sheet's rows, before it has any.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "SheetShape")]
pub struct Shape {
    /// The highest line number on any row.
    pub last_line: usize,
    /// Which line numbers a unified row has.
    pub numbers: Vec<Side>,
    /// Whether there is anything to put side by side.
    pub two_sides: bool,
}

/// Everything that decides which row holds what.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[ts(export, rename = "SheetView")]
pub struct View {
    /// How many characters fit on a row, or on each half of it when `split`.
    pub columns: usize,
    pub split: bool,
    /// Unchanged lines to show, though they are far from any change.
    pub unfolded: Vec<Lines>,
}

/// Lines `start..end` of a section's side after, counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, rename = "SheetLines")]
pub struct Lines {
    pub section: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(export, rename = "SheetRequest")]
pub struct WindowRequest {
    pub first: usize,
    pub count: usize,
    /// Text to mark wherever it occurs.
    pub search: Option<Search>,
    /// Whether to work out syntax colours that are not known yet, which can take a while.
    pub wait_for_colours: bool,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(export, rename = "SheetSearch")]
pub struct Search {
    /// Matched literally, in any case.
    pub text: String,
    /// The match to go to, counted from zero.
    pub index: usize,
}

#[derive(Debug, Serialize, TS)]
#[ts(export, rename = "SheetWindow")]
pub struct Window {
    /// How many rows the whole sheet has.
    pub total: usize,
    pub first: usize,
    pub rows: Vec<Row>,
    /// Whether asking again with `wait_for_colours` would add nothing.
    pub coloured: bool,
}

/// Somewhere to scroll to.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export, rename = "SheetPlace")]
pub enum Place {
    Section {
        section: usize,
    },
    ChangeAfter {
        row: usize,
    },
    ChangeBefore {
        row: usize,
    },
    /// Whatever `row` holds in another view.
    SameAs {
        view: View,
        row: usize,
    },
}

#[derive(Debug, Serialize, TS)]
#[ts(export, rename = "SheetMatch")]
pub struct Found {
    pub count: usize,
    /// Counting stopped at `count`.
    pub more: bool,
    /// Lines that were folded, and that `row` takes to be added to the view's `unfolded`.
    pub unfold: Option<Lines>,
    pub row: usize,
}

pub struct Sheet {
    sections: Vec<Section>,
    layout: Latest<View, Layout>,
    matches: Latest<String, Matches>,
}

impl Sheet {
    pub(crate) fn new(sections: Vec<Section>) -> Self {
        Self { sections, layout: Latest(Mutex::default()), matches: Latest(Mutex::default()) }
    }

    pub(crate) fn sections(&self) -> &[Section] {
        &self.sections
    }

    pub(crate) fn shape(&self) -> Shape {
        const SIDES: [Side; 2] = [Side::Before, Side::After];
        let lines = |section: &Section, side| section.source(side).line_count();
        let all = || self.sections.iter();
        let is_numbered =
            |&side: &Side| all().any(|it| !matches!(it.form, Form::Tree(_)) && lines(it, side) > 0);
        Shape {
            last_line: all().flat_map(|it| SIDES.map(|side| lines(it, side))).max().unwrap_or(0),
            numbers: SIDES.into_iter().filter(is_numbered).collect(),
            two_sides: all()
                .any(|it| !it.hunks.is_empty() && SIDES.iter().all(|&side| lines(it, side) > 0)),
        }
    }

    pub fn window(&self, view: &View, request: &WindowRequest) -> Window {
        let layout = self.layout(view);
        let matches = request.search.as_ref().map(|it| (self.matches(&it.text), it.index));
        let mut pen = draw::Pen {
            sections: &self.sections,
            layout: &layout,
            matches: matches.as_ref().map(|(matches, index)| (&**matches, *index)),
            wait_for_colours: request.wait_for_colours,
            coloured: true,
        };
        let rows = (request.first..layout.total).take(request.count.min(MAX_WINDOW_ROWS));
        let rows = rows.map(|row| pen.row(row)).collect();
        Window { total: layout.total, first: request.first, rows, coloured: pen.coloured }
    }

    /// The row that a place is on, if there is such a place.
    pub fn locate(&self, view: &View, place: &Place) -> Option<usize> {
        match place {
            Place::Section { section } => self.layout(view).section_start(*section),
            Place::ChangeAfter { row } => {
                self.layout(view).changes.iter().copied().find(|change| change > row)
            }
            Place::ChangeBefore { row } => {
                self.layout(view).changes.iter().copied().rfind(|change| change < row)
            }
            Place::SameAs { view: other, row } => {
                let spot = self.layout(other).spot(&self.sections, *row)?;
                Some(self.layout(view).row_of(&self.sections, spot))
            }
        }
    }

    /// Looks in folded lines too. `None` when there is no such match.
    pub fn find(&self, view: &View, search: &Search) -> Option<Found> {
        let matches = self.matches(&search.text);
        let spot = matches.spot(search.index)?;
        let unfold = self.layout(view).folded_around(&self.sections, spot);
        let mut view = view.clone();
        view.unfolded.extend(unfold);
        let row = self.layout(&view).row_of(&self.sections, spot);
        Some(Found { count: matches.count(), more: matches.more, unfold, row })
    }

    fn layout(&self, view: &View) -> Arc<Layout> {
        self.layout.get(view, || Layout::new(&self.sections, view))
    }

    fn matches(&self, text: &String) -> Arc<Matches> {
        self.matches.get(text, || Matches::new(&self.sections, text))
    }
}

/// Remembers the value for the last key, since scrolling asks for the same one over and over.
struct Latest<K, V>(Mutex<Option<(K, Arc<V>)>>);

impl<K: Clone + PartialEq, V> Latest<K, V> {
    fn get(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut latest = self.0.lock().expect("laying out and searching do not panic");
        latest.take_if(|(known, _)| known != key);
        latest.get_or_insert_with(|| (key.clone(), Arc::new(make()))).1.clone()
    }
}
