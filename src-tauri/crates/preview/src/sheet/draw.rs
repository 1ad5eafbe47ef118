//! Fills a row: its text, cut into spans wherever colour, change or search match differ.

use std::ops::Range;

use super::entry::{Entry, Item};
use super::layout::{Layout, LineId};
use super::search::Matches;
use super::{Cell, Glyph, LineChange, Lines, Part, Row, Span};
use crate::diff::words::within;
use crate::section::{Form, Section, Side};

pub struct Pen<'a> {
    pub sections: &'a [Section],
    pub layout: &'a Layout,
    /// With the number of the match that was gone to.
    pub matches: Option<(&'a Matches, usize)>,
    pub wait_for_colours: bool,
    /// No row so far lacked its colours.
    pub coloured: bool,
}

impl Pen<'_> {
    pub fn row(&mut self, row: usize) -> Row {
        let Entry { row: top, section, item, .. } = self.layout.entry(row);
        let split = self.layout.split;
        let form = &self.sections[section].form;
        let mut cell =
            |side, line, change| self.cell(LineId { section, side, line }, change, row - top);
        let (before, after) = match item {
            Item::Heading => return Row::Heading { section },
            Item::Fold { start, end } => return Row::Fold { lines: Lines { section, start, end } },
            Item::Same { before, after } => {
                let before = matches!(form, Form::Diff).then_some(before + 1);
                let mut same =
                    || cell(Side::After, after, LineChange::Same).map(|it| Cell { before, ..it });
                (if split { same() } else { None }, same())
            }
            Item::Changed { before, after } => (
                before.and_then(|line| cell(Side::Before, line, LineChange::Removed)),
                after.and_then(|line| cell(Side::After, line, LineChange::Added)),
            ),
        };
        if split {
            return Row::Split { before, after };
        }
        Row::Unified { cell: before.or(after).expect("an entry is as high as its line") }
    }

    /// The `nth` row of a line, if it has that many.
    fn cell(&mut self, id: LineId, change: LineChange, nth: usize) -> Option<Cell> {
        let section = &self.sections[id.section];
        let breaks = self.layout.breaks(id);
        let (part, spans) = if nth <= breaks.len() {
            let content = section.content(id.side, id.line, change);
            let start = nth.checked_sub(1).map_or(content.start, |above| breaks[above]);
            let end = breaks.get(nth).copied().unwrap_or(content.end);
            let part = if nth == 0 { Part::Start } else { Part::Wrapped };
            (part, self.spans(id, change, start..end, content.end))
        } else if nth == breaks.len() + 1 && section.is_unterminated(id.side, id.line) {
            (Part::NoNewline, Vec::new())
        } else {
            return None;
        };
        Some(Cell {
            change,
            before: (id.side == Side::Before).then_some(id.line + 1),
            after: (id.side == Side::After).then_some(id.line + 1),
            part,
            indent: self.layout.indent(section, id.line),
            quoted: section.branch(id.line).is_some_and(|branch| branch.quoted),
            spans,
        })
    }

    fn spans(
        &mut self,
        id: LineId,
        change: LineChange,
        row: Range<usize>,
        end: usize,
    ) -> Vec<Span> {
        let section = &self.sections[id.section];
        let source = section.source(id.side);
        let text = &source.text()[row.clone()];

        let colours = section.colours(id.side, id.line, self.wait_for_colours);
        self.coloured &= colours.is_some();
        let colours = colours.unwrap_or_default();
        let is_changed = change != LineChange::Same;
        let words = if is_changed { section.words(id.side, id.line) } else { Default::default() };
        let words = within(&words[id.side as usize], &row, |word| word);
        let (matches, current) =
            self.matches.map_or((&[][..], 0), |(all, at)| (all.on(id.section, id.side), at));

        // Blanks are drawn where they are the change, trail a line or fill a row of their own.
        let inked = row.start + text.trim_end_matches([' ', '\t', '\r']).len();
        let shows_trail =
            (is_changed || !section.is_diff()) && (row.end == end || inked == row.start);
        let is_blank = |word: &Range<usize>| {
            source.bytes()[word.start.max(row.start)..word.end.min(row.end)].trim_ascii().is_empty()
        };

        let mut spans: Vec<Span> = Vec::new();
        for (offset, character) in text.char_indices() {
            let at = row.start + offset;
            let here = at..at + 1;
            let word = within(words, &here, |word| word).first();
            let shows_blank = || shows_trail && at >= inked || word.is_some_and(is_blank);
            let mark = source.mark(at, character);
            let glyph = match character {
                _ if mark.is_some() => Some(Glyph::Mark),
                ' ' if shows_blank() => Some(Glyph::Spaces),
                '\t' if shows_blank() => Some(Glyph::Tab),
                _ => None,
            };
            let token = within(&colours, &here, |it| &it.0).first().map(|it| it.1);
            let found = within(matches, &here, |it| &it.0).first().map(|it| it.1 == current);
            let changed = word.is_some();
            match spans.last_mut() {
                Some(last)
                    if matches!(glyph, None | Some(Glyph::Spaces))
                        && (last.glyph, last.token, last.changed, last.found)
                            == (glyph, token, changed, found) =>
                {
                    last.text.push(character);
                }
                _ => {
                    let text = mark.unwrap_or_else(|| character.into());
                    spans.push(Span { text, glyph, token, changed, found });
                }
            }
        }
        spans
    }
}
