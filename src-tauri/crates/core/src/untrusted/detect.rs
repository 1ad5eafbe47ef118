//! Runs the detectors, and quotes what they found from the text as it was written.

use std::ops::Range;

use super::characters::unmask;
use super::words::words;
use super::{Family, Finding, phrases, shapes};

const MAX_PER_FAMILY: usize = 3;
/// How far an excerpt reaches from its match towards each end of the paragraph.
const CONTEXT_CHARS: usize = 200;
const MAX_MATCH_CHARS: usize = 300;

/// Matches, as ranges of one form of the text.
#[derive(Default)]
struct Hits(Vec<(Family, Range<usize>)>);

/// The suspect passages of all of `text`, in order: a few of each family at most.
pub fn inspect(text: &str) -> Vec<Finding> {
    let mut hits = Hits::default();
    let unmasked = unmask(text, |_, _| ());
    phrases::find(&words(&unmasked, |_, _| ()), |family, place| hits.add(family, place));
    hits.trace_back(unmasked.len(), |trace| drop(words(&unmasked, trace)));
    shapes::find(&unmasked, |family, place| hits.add(family, place));
    hits.trace_back(text.len(), |trace| drop(unmask(text, trace)));
    shapes::hidden(text).for_each(|place| hits.add(Family::HiddenText, place));

    hits.0.sort_by_key(|(family, place)| (place.start, *family));
    let mut findings = Vec::new();
    for (family, place) in hits.0 {
        let finding = Finding { family, excerpt: excerpt(text, place) };
        if !findings.contains(&finding) {
            findings.push(finding);
        }
    }
    findings
}

impl Hits {
    /// Leaves out a match that the excerpt of an earlier one would show.
    fn add(&mut self, family: Family, place: Range<usize>) {
        let mut kin = self.0.iter().filter(|(other, _)| *other == family);
        if kin.clone().count() < MAX_PER_FAMILY
            && !kin.any(|(_, other)| other.start.abs_diff(place.start) < CONTEXT_CHARS / 4)
        {
            self.0.push((family, place));
        }
    }

    /// Moves every range to the text that its form was made from, by making the form again.
    /// Ordinary text has no hits, so it never pays for a table of offsets.
    fn trace_back(&mut self, source_len: usize, make: impl FnOnce(&mut dyn FnMut(usize, usize))) {
        let mut offsets: Vec<_> =
            self.0.iter_mut().flat_map(|(_, place)| [&mut place.start, &mut place.end]).collect();
        if offsets.is_empty() {
            return;
        }
        offsets.sort_unstable();
        let mut offsets = offsets.into_iter().peekable();
        make(&mut |source, made| {
            while let Some(offset) = offsets.next_if(|offset| **offset <= made) {
                *offset = source;
            }
        });
        offsets.for_each(|offset| *offset = source_len);
    }
}

/// The match with the rest of its paragraph, as far as there is room. `…` marks a cut.
fn excerpt(text: &str, place: Range<usize>) -> String {
    let (start, end) = (text.floor_char_boundary(place.start), text.ceil_char_boundary(place.end));
    let start = end - text[start..end].trim_start_matches(['.', '!', '?', ' ', '\n', '\r']).len();
    let forward = |from: usize, chars: usize| {
        text[from..].char_indices().nth(chars).map_or(text.len(), |(at, _)| from + at)
    };
    let end = (start + text[start..end].trim_end().len()).min(forward(start, MAX_MATCH_CHARS));

    let from = text[..start].char_indices().nth_back(CONTEXT_CHARS).map_or(0, |(at, _)| at);
    let (from, lead) = match text[from..start].rfind("\n\n") {
        Some(blank) => (from + blank, ""),
        None => (from, if from > 0 { "…" } else { "" }),
    };
    let to = forward(end, CONTEXT_CHARS);
    let (to, tail) = match text[end..to].find("\n\n") {
        Some(blank) => (end + blank, ""),
        None => (to, if text[to..].trim_end().is_empty() { "" } else { "…" }),
    };
    format!("{lead}{}{tail}", text[from..to].trim_ascii())
}
