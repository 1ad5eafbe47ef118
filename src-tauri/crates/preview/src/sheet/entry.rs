//! The things that a layout puts on rows.

use std::ops::Range;

use crate::section::Side;

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Heading,
    Fold {
        start: usize,
        end: usize,
    },
    Same {
        before: usize,
        after: usize,
    },
    /// Both lines are there only in a split view.
    Changed {
        before: Option<usize>,
        after: Option<usize>,
    },
}

/// One item of any height, or a run of items that are one row each and one line apart. Runs keep
/// the layout of a file with millions of short lines small.
#[derive(Clone, Copy)]
pub struct Entry {
    pub row: usize,
    pub section: usize,
    pub item: Item,
    pub count: usize,
}

impl Item {
    /// The lines of one side that it shows or stands for.
    pub fn lines(self, side: Side) -> Option<Range<usize>> {
        let line = match (self, side) {
            (Self::Fold { start, end }, Side::After) => return Some(start..end),
            (Self::Same { after, .. }, Side::After) => Some(after),
            (Self::Changed { after, .. }, Side::After) => after,
            (Self::Changed { before, .. }, Side::Before) => before,
            _ => None,
        };
        line.map(|line| line..line + 1)
    }

    /// The like item, so many lines further down.
    fn shifted(self, by: usize) -> Self {
        match self {
            Self::Same { before, after } => Self::Same { before: before + by, after: after + by },
            Self::Changed { before, after } => {
                Self::Changed { before: before.map(|it| it + by), after: after.map(|it| it + by) }
            }
            Self::Heading | Self::Fold { .. } => self,
        }
    }
}

impl Entry {
    /// Whether `next`, which is one row high, can join this run.
    pub fn leads_to(&self, next: &Self) -> bool {
        (self.section, self.row + self.count) == (next.section, next.row)
            && self.item.shifted(self.count) == next.item
    }

    /// The one item that covers `row`.
    pub fn at_row(&self, row: usize) -> Self {
        self.nth((row - self.row).min(self.count - 1))
    }

    /// The one item that shows or stands for a line, if any of these does.
    pub fn at_line(&self, side: Side, line: usize) -> Option<Self> {
        let nth = line.checked_sub(self.item.lines(side)?.start)?;
        let entry = self.nth(nth.min(self.count - 1));
        entry.item.lines(side)?.contains(&line).then_some(entry)
    }

    fn nth(&self, nth: usize) -> Self {
        Self { row: self.row + nth, item: self.item.shifted(nth), count: 1, ..*self }
    }
}
