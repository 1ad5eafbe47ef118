//! A file's lines, indexed so that a hunk is tried only where its rarest line occurs.

use std::ops::Range;

use foldhash::HashMap;

use crate::patch::apply::Budget;
use crate::patch::hunk::Hunk;
use crate::patch::{Result, cite, lines};

/// What trying one place costs, counted in lines compared.
const TRY_COST: usize = 16;
/// The token of every line that no hunk looks for.
const OTHER: u32 = 0;

pub struct Index<'a> {
    bytes: &'a [u8],
    /// Where each line starts, and where the last one ends.
    offsets: Vec<u32>,
    /// A number for each line, the same for equal lines.
    tokens: Vec<u32>,
    /// The tokens of the lines that hunks look for.
    known: HashMap<&'a [u8], u32>,
    /// Every line's number, by token and then in order.
    places: Vec<u32>,
    /// Where each token's places start, and where the last one's end.
    starts: Vec<u32>,
}

/// Lines to look for, each of which is somewhere in the file.
pub struct Pattern {
    tokens: Vec<u32>,
    rarest: usize,
}

impl Pattern {
    pub fn len(&self) -> usize {
        self.tokens.len()
    }
}

impl<'a> Index<'a> {
    pub fn new(bytes: &'a [u8], hunks: &'a [Hunk]) -> Self {
        let mut known = HashMap::default();
        for line in hunks.iter().flat_map(|hunk| lines(&hunk.old)) {
            let next = known.len() as u32 + 1;
            known.entry(line).or_insert(next);
        }
        let (mut offsets, mut tokens) = (vec![0], Vec::new());
        for line in lines(bytes) {
            offsets.push(offsets[tokens.len()] + line.len() as u32);
            tokens.push(known.get(line).copied().unwrap_or(OTHER));
        }

        let mut starts = vec![0; known.len() + 2];
        tokens.iter().for_each(|&token| starts[token as usize + 1] += 1);
        (1..starts.len()).for_each(|token| starts[token] += starts[token - 1]);
        let (mut places, mut next) = (vec![0; tokens.len()], starts.clone());
        for (number, &token) in tokens.iter().enumerate() {
            places[next[token as usize] as usize] = number as u32;
            next[token as usize] += 1;
        }
        Self { bytes, offsets, tokens, known, places, starts }
    }

    /// The lines that have this token, in order.
    fn places(&self, token: u32) -> &[u32] {
        &self.places[self.starts[token as usize] as usize..self.starts[token as usize + 1] as usize]
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn bytes(&self, lines: Range<usize>) -> &'a [u8] {
        &self.bytes[self.offsets[lines.start] as usize..self.offsets[lines.end] as usize]
    }

    /// The first `count` lines of `text`.
    pub fn pattern(&self, text: &[u8], count: usize) -> Result<Pattern> {
        let token = |line| {
            let token = self.known.get(line).filter(|token| !self.places(**token).is_empty());
            token.copied().ok_or_else(|| self.absence(line))
        };
        let tokens = lines(text).take(count).map(token).collect::<Result<Vec<_>>>()?;
        let rarest = (0..tokens.len()).min_by_key(|&at| self.places(tokens[at]).len());
        Ok(Pattern { tokens, rarest: rarest.unwrap_or(0) })
    }

    /// The lines where a match could start: those before `line`, going back, and the others.
    pub fn candidates(
        &self,
        pattern: &Pattern,
        line: usize,
    ) -> (impl Iterator<Item = usize>, impl Iterator<Item = usize>) {
        let rarest = pattern.rarest;
        let places = pattern.tokens.get(rarest).map_or(&[][..], |&it| self.places(it));
        let before = |line: usize| places.partition_point(|&it| (it as usize) < line + rarest);
        let start = move |place: &u32| *place as usize - rarest;
        let (behind, ahead) = (&places[before(0)..before(line)], &places[before(line)..]);
        (behind.iter().rev().map(start), ahead.iter().map(start))
    }

    pub fn matches(&self, pattern: &Pattern, at: usize, budget: &mut Budget) -> Result<bool> {
        let equal = self.equal_lines(pattern, at);
        budget.compare(TRY_COST + equal)?;
        Ok(equal == pattern.len())
    }

    pub fn first_matches(
        &self,
        pattern: &Pattern,
        count: usize,
        budget: &mut Budget,
    ) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for at in self.candidates(pattern, 0).1 {
            found.extend(self.matches(pattern, at, budget)?.then_some(at));
            if found.len() == count {
                break;
            }
        }
        Ok(found)
    }

    fn equal_lines(&self, pattern: &Pattern, at: usize) -> usize {
        self.tokens[at..]
            .iter()
            .zip(&pattern.tokens)
            .take_while(|(is, wanted)| is == wanted)
            .count()
    }

    /// Why a pattern matches nowhere, going by the likeliest place. The agent reads this with no
    /// approval, so it quotes only lines that the patch itself holds.
    pub fn mismatch(&self, pattern: &Pattern, likeliest: Option<usize>) -> String {
        if pattern.len() == 0 {
            return "has no context, and so does not fit a file that has other lines".into();
        }
        let Some(at) = likeliest else {
            return "does not match: the file does not have its lines in that order".into();
        };
        let equal = self.equal_lines(pattern, at);
        let same_line = self.places(pattern.tokens[equal])[0] as usize;
        let wanted = cite(self.bytes(same_line..same_line + 1));
        match at + equal {
            line if line == self.len() => format!("does not match: the file ends before {wanted}"),
            line => format!("does not match: it expects {wanted} at line {}", line + 1),
        }
    }

    fn absence(&self, wanted: &[u8]) -> String {
        let alike = lines(self.bytes).position(|line| line.trim_ascii() == wanted.trim_ascii());
        let hint = alike
            .map(|line| format!("; line {} differs only in whitespace or line ending", line + 1));
        format!("does not match: the file has no line {}{}", cite(wanted), hint.unwrap_or_default())
    }
}
