//! Every place where some text occurs in a document, in reading order.

use std::collections::HashMap;
use std::ops::Range;

use regex::RegexBuilder;

use super::layout::Spot;
use crate::section::{Section, Side, Stretch};

const MAX_MATCHES: usize = 10_000;

/// The bytes of a match, and its number.
type Match = (Range<usize>, usize);

#[derive(Default)]
pub struct Matches {
    /// There are more than were kept.
    pub more: bool,
    spots: Vec<Spot>,
    ranges: HashMap<(usize, Side), Vec<Match>>,
}

impl Matches {
    pub fn new(sections: &[Section], text: &str) -> Self {
        let mut matches = Self::default();
        // An escaped pattern fails only by being far longer than anyone types.
        let pattern = RegexBuilder::new(&regex::escape(text)).case_insensitive(true).build();
        let Some(pattern) = pattern.ok().filter(|_| !text.is_empty()) else { return matches };
        for (index, section) in sections.iter().enumerate() {
            let parts = section.stretches().flat_map(|stretch| match stretch {
                Stretch::Same { after, .. } => [(Side::Before, 0..0), (Side::After, after)],
                Stretch::Changed(hunk) => [(Side::Before, hunk.before), (Side::After, hunk.after)],
            });
            for (side, lines) in parts {
                let span = section.source(side).span(lines);
                for found in pattern.find_iter(&section.source(side).text()[span.clone()]) {
                    if matches.count() == MAX_MATCHES {
                        return Self { more: true, ..matches };
                    }
                    let range = span.start + found.start()..span.start + found.end();
                    let number = matches.count();
                    matches.spots.push(Spot { section: index, side, offset: range.start });
                    matches.ranges.entry((index, side)).or_default().push((range, number));
                }
            }
        }
        matches
    }

    pub fn count(&self) -> usize {
        self.spots.len()
    }

    pub fn spot(&self, index: usize) -> Option<Spot> {
        self.spots.get(index).copied()
    }

    pub fn on(&self, section: usize, side: Side) -> &[Match] {
        self.ranges.get(&(section, side)).map_or(&[], Vec::as_slice)
    }
}
