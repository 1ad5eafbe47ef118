//! Detectors of wording: the rules of `phrases.txt`, all matched in one pass.
//!
//! As one regular expression, their gaps would multiply into more states than a DFA can keep.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::Family;
use super::characters::unmask;
use super::words::words;

/// Bounds the bytes that a gap may take, so that checking one takes constant time.
const MAX_WORD_BYTES: usize = 16;

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::parse(include_str!("phrases.txt")));

/// How far a step may lie behind the one before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Link {
    previous: usize,
    max_words: usize,
    crosses_sentences: bool,
}

/// A place in a rule. Rules that begin alike share their first steps.
struct Step {
    link: Option<Link>,
    completes: Vec<Family>,
}

struct Rules {
    phrases: AhoCorasick,
    /// For each phrase, the steps that it can fill, later ones first.
    fills: Vec<Vec<usize>>,
    steps: Vec<Step>,
}

/// Reports each match in `words`, by where it ends.
pub fn find(words: &[u8], mut found: impl FnMut(Family, Range<usize>)) {
    let Rules { phrases, fills, steps } = &*RULES;
    // The latest stretch that matches a rule as far as each step. The text's start is a full stop.
    let mut reached: Vec<Option<Range<usize>>> = vec![None; steps.len()];
    let mut fill = |phrase: usize, place: Range<usize>| {
        for &index in &fills[phrase] {
            let start = match steps[index].link {
                None => place.start,
                Some(link) => match &reached[link.previous] {
                    Some(before) if link.spans(words, before.end..place.start) => before.start,
                    _ => continue,
                },
            };
            reached[index] = Some(start..place.end);
            steps[index].completes.iter().for_each(|&family| found(family, start..place.end));
        }
    };
    phrases.find_overlapping_iter(" . ").for_each(|stop| fill(stop.pattern().as_usize(), 0..0));
    for phrase in phrases.find_overlapping_iter(words) {
        // Its closing space is the next phrase's opening one.
        fill(phrase.pattern().as_usize(), phrase.start()..phrase.end() - 1);
    }
}

impl Link {
    fn spans(self, words: &[u8], gap: Range<usize>) -> bool {
        gap.len() <= (self.max_words + 1) * MAX_WORD_BYTES
            && words.get(gap).is_some_and(|gap| {
                gap.iter().filter(|&&byte| byte == b' ').count() <= self.max_words
                    && (self.crosses_sentences || !gap.contains(&b'.'))
            })
    }
}

impl Rules {
    fn parse(source: &str) -> Self {
        let source = source.replace("\r\n", "\n").replace("\n  ", " ");
        let mut sets: HashMap<&str, Vec<Vec<u8>>> = HashMap::new();
        let mut fills: BTreeMap<Vec<u8>, Vec<usize>> = BTreeMap::new();
        let (mut steps, mut known, mut family) = (Vec::new(), HashMap::new(), None);
        for line in source.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[') {
                family = name.trim_end_matches(']').parse().ok();
            } else if let Some((name, choices)) = line.split_once(" = ") {
                sets.insert(name, spellings(choices, &sets));
            } else {
                let mut last = None;
                for part in line.split(" ~") {
                    let (link, choices) = linked(part, last);
                    last = Some(*known.entry((link, choices)).or_insert_with(|| {
                        for phrase in spellings(choices, &sets) {
                            fills.entry(phrase).or_default().insert(0, steps.len());
                        }
                        steps.push(Step { link, completes: Vec::new() });
                        steps.len() - 1
                    }));
                }
                let (last, family) = last.zip(family).expect("a rule stands under a family");
                steps[last].completes.push(family);
            }
        }
        let phrases = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(fills.keys());
        let phrases = phrases.expect("the phrases are few");
        Self { phrases, fills: fills.into_values().collect(), steps }
    }
}

/// Splits the gap off the front of any step but the first.
fn linked(part: &str, previous: Option<usize>) -> (Option<Link>, &str) {
    let Some(previous) = previous else { return (None, part) };
    let (gap, choices) = part.split_once(' ').expect("a phrase follows a gap");
    let max_words = gap.trim_start_matches('~').parse().expect("a gap is a number");
    (Some(Link { previous, max_words, crosses_sentences: gap.starts_with('~') }), choices)
}

fn spellings(choices: &str, sets: &HashMap<&str, Vec<Vec<u8>>>) -> Vec<Vec<u8>> {
    let spell = |choice: &str| {
        if choice.starts_with('$') {
            return sets[choice].clone();
        }
        let mut phrase = words(&unmask(choice, |_, _| ()), |_, _| ());
        phrase.truncate(phrase.len() - usize::from(choice.ends_with('*')));
        vec![phrase]
    };
    choices.split('|').map(str::trim).flat_map(spell).collect()
}
