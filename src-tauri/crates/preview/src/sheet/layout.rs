//! Which lines are on which rows in one view.

use std::collections::HashMap;
use std::ops::Range;

use super::entry::{Entry, Item};
use super::{LineChange, Lines, View, wrap};
use crate::diff::Hunk;
use crate::section::{CONTEXT, Section, Side, Stretch};

const MIN_COLUMNS: usize = 8;
const INDENT_COLUMNS: usize = 2;
/// Folding fewer lines than this would save nothing worth a click.
const MIN_FOLD: usize = 4;

/// One byte of a document.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub section: usize,
    pub side: Side,
    pub offset: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LineId {
    pub section: usize,
    pub side: Side,
    pub line: usize,
}

pub struct Layout {
    pub split: bool,
    pub total: usize,
    /// The first row of each hunk that differs.
    pub changes: Vec<usize>,
    columns: usize,
    entries: Vec<Entry>,
    /// For the lines that wrap.
    breaks: HashMap<LineId, Vec<usize>>,
}

impl Layout {
    pub fn new(sections: &[Section], view: &View) -> Self {
        let mut layout = Self {
            split: view.split && sections.iter().all(Section::is_diff),
            total: 0,
            changes: Vec::new(),
            columns: view.columns.max(MIN_COLUMNS),
            entries: Vec::new(),
            breaks: HashMap::new(),
        };
        for (index, section) in sections.iter().enumerate() {
            if sections.len() > 1 {
                layout.push(index, Item::Heading, 1);
            }
            for stretch in section.stretches() {
                match stretch {
                    Stretch::Same { before, after } => {
                        let folds = folds(section, index, before, after.clone(), view);
                        layout.push_same(section, index, before, after, folds);
                    }
                    Stretch::Changed(hunk) => layout.push_hunk(section, index, hunk),
                }
            }
        }
        layout
    }

    fn push(&mut self, section: usize, item: Item, height: usize) {
        let entry = Entry { row: self.total, section, item, count: 1 };
        match self.entries.last_mut() {
            Some(run) if height == 1 && run.leads_to(&entry) => run.count += 1,
            _ => self.entries.push(entry),
        }
        self.total += height;
    }

    fn push_same(
        &mut self,
        section: &Section,
        index: usize,
        before: usize,
        lines: Range<usize>,
        folds: Vec<Range<usize>>,
    ) {
        let mut next = lines.start;
        for Range { start, end } in folds.into_iter().chain(std::iter::once(lines.end..lines.end)) {
            for line in next..start {
                let id = LineId { section: index, side: Side::After, line };
                let height = self.measure(section, id, LineChange::Same);
                let before = before + (line - lines.start);
                self.push(index, Item::Same { before, after: line }, height);
            }
            if start < end {
                self.push(index, Item::Fold { start, end }, 1);
            }
            next = end;
        }
    }

    fn push_hunk(&mut self, section: &Section, index: usize, mut hunk: Hunk) {
        let (top, firsts) = (self.total, [hunk.before.start, hunk.after.start]);
        let replaces = !hunk.before.is_empty() && !hunk.after.is_empty();
        while !(hunk.before.is_empty() && hunk.after.is_empty()) {
            let before = hunk.before.next();
            let after = if self.split || before.is_none() { hunk.after.next() } else { None };
            let mut measure = |side, line: Option<usize>, change| {
                let id = |line| LineId { section: index, side, line };
                line.map_or(0, |line| self.measure(section, id(line), change))
            };
            let removed = measure(Side::Before, before, LineChange::Removed);
            let added = measure(Side::After, after, LineChange::Added);
            self.push(index, Item::Changed { before, after }, removed.max(added));
        }
        let equal_rows = if replaces { self.equal_rows(section, index, firsts) } else { 0 };
        self.changes.push(top + equal_rows);
    }

    /// How many rows a replaced line fills before it first differs from the one that replaces it.
    fn equal_rows(&self, section: &Section, index: usize, [before, after]: [usize; 2]) -> usize {
        let (old, new) = (section.source(Side::Before), section.source(Side::After));
        let pairs = old.bytes()[old.line(before)].iter().zip(&new.bytes()[new.line(after)]);
        let differs = old.line(before).start + pairs.take_while(|(old, new)| old == new).count();
        let breaks = self.breaks(LineId { section: index, side: Side::Before, line: before });
        breaks.partition_point(|&start| start <= differs)
    }

    /// Wraps a line, and gives its height in rows.
    fn measure(&mut self, section: &Section, id: LineId, change: LineChange) -> usize {
        let content = section.content(id.side, id.line, change);
        let columns = self.columns - self.indent(section, id.line);
        let breaks = wrap::breaks(section.source(id.side), content, columns);
        let rows = breaks.len() + 1;
        if rows > 1 {
            self.breaks.insert(id, breaks);
        }
        rows + usize::from(change != LineChange::Same && section.is_unterminated(id.side, id.line))
    }

    /// However deep a field lies, it keeps a quarter of the row.
    pub fn indent(&self, section: &Section, line: usize) -> usize {
        let depth =
            section.branch(line).map_or(0, |it| usize::from(it.depth + u8::from(it.quoted)));
        (depth * INDENT_COLUMNS).min(self.columns - self.columns / 4)
    }

    pub fn breaks(&self, id: LineId) -> &[usize] {
        self.breaks.get(&id).map_or(&[], Vec::as_slice)
    }

    /// `row` must be below `total`.
    pub fn entry(&self, row: usize) -> Entry {
        self.entries[self.entries.partition_point(|entry| entry.row <= row) - 1].at_row(row)
    }

    pub fn section_start(&self, section: usize) -> Option<usize> {
        self.entries_of(section).first().map(|entry| entry.row)
    }

    fn entries_of(&self, section: usize) -> &[Entry] {
        let rest = &self.entries[self.entries.partition_point(|entry| entry.section < section)..];
        &rest[..rest.partition_point(|entry| entry.section == section)]
    }

    /// The first byte on a row, or at the start of the section for its heading.
    pub fn spot(&self, sections: &[Section], row: usize) -> Option<Spot> {
        let Entry { row: top, section, item, .. } = (row < self.total).then(|| self.entry(row))?;
        let on = |side| Some((side, item.lines(side)?.start));
        let Some((side, line)) = on(Side::Before).or(on(Side::After)) else {
            return Some(Spot { section, side: Side::After, offset: 0 });
        };
        let breaks = self.breaks(LineId { section, side, line });
        let wrapped = breaks[..breaks.len().min(row - top)].last().copied();
        let offset = wrapped.unwrap_or(sections[section].source(side).line(line).start);
        Some(Spot { section, side, offset })
    }

    fn holder(&self, sections: &[Section], spot: Spot) -> Option<(Entry, usize)> {
        let line = sections[spot.section].source(spot.side).line_at(spot.offset);
        let mut entries = self.entries_of(spot.section).iter();
        Some((entries.find_map(|entry| entry.at_line(spot.side, line))?, line))
    }

    pub fn row_of(&self, sections: &[Section], spot: Spot) -> usize {
        let Spot { section, side, offset } = spot;
        match self.holder(sections, spot) {
            Some((entry, line)) => {
                let breaks = self.breaks(LineId { section, side, line });
                entry.row + breaks.partition_point(|&start| start <= offset)
            }
            None => self.section_start(section).unwrap_or(0),
        }
    }

    /// The lines to unfold so that a spot is seen in its context, if it is folded away.
    pub fn folded_around(&self, sections: &[Section], spot: Spot) -> Option<Lines> {
        let (entry, line) = self.holder(sections, spot)?;
        let (start, end) = (line.saturating_sub(CONTEXT), line + CONTEXT + 1);
        matches!(entry.item, Item::Fold { .. }).then_some(Lines {
            section: spot.section,
            start,
            end,
        })
    }
}

/// The parts of a stretch of unchanged `lines` to fold, in order.
fn folds(
    section: &Section,
    index: usize,
    before: usize,
    lines: Range<usize>,
    view: &View,
) -> Vec<Range<usize>> {
    if !section.is_diff() || lines.len() < MIN_FOLD {
        return Vec::new();
    }
    let opens_file = lines.start == 0 && before == 0;
    let closes_file = lines.end == section.source(Side::After).line_count()
        && before + lines.len() == section.source(Side::Before).line_count();
    let mut start = lines.start + if opens_file { 0 } else { CONTEXT };
    let end = lines.end - if closes_file { 0 } else { CONTEXT };

    let unfolded = view.unfolded.iter().filter(|shown| shown.section == index);
    let mut shown: Vec<_> = unfolded.map(|shown| (shown.start.min(end), shown.end)).collect();
    shown.push((end, end));
    shown.sort_unstable();
    let mut folds = Vec::new();
    for (from, to) in shown {
        if from >= start.saturating_add(MIN_FOLD) {
            folds.push(start..from);
        }
        start = start.max(from).max(to);
    }
    folds
}
