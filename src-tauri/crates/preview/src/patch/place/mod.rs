//! Finds where in a file each hunk belongs, and makes the changes.
//!
//! A hunk with right counts goes where git puts it: at the match nearest to its line number that no
//! earlier hunk has touched. One with wrong counts goes to its only match.

mod index;
mod positions;

use std::ops::Range;

use index::{Index, Pattern};
use positions::Positions;

use super::apply::Budget;
use super::hunk::{Hunk, Start, is_unterminated};
use super::{Result, lines};

struct Edit<'a> {
    old: Range<usize>,
    new: &'a [u8],
    hunk: usize,
}

struct File<'a> {
    index: Index<'a>,
    /// The lines that earlier hunks changed or had as context.
    touched: Vec<bool>,
    positions: Positions,
    /// It is a `-U0` diff, which git takes with `--unidiff-zero`.
    has_no_context: bool,
    /// One wrong count puts the numbers of every hunk in doubt.
    is_miscounted: bool,
}

fn lack_context(hunks: &[Hunk]) -> bool {
    hunks.iter().all(|hunk| hunk.leading + hunk.trailing == 0)
}

/// Whether only `-U0` explains these hunks. Any diff lacks context where it replaces a whole file.
pub fn need_no_context(hunks: &[Hunk]) -> bool {
    let skips_lines =
        |hunk: &Hunk| hunk.start.is_some_and(|it| it.old > usize::from(!hunk.old.is_empty()));
    lack_context(hunks) && hunks.iter().any(skips_lines)
}

pub fn apply(before: &[u8], hunks: &[Hunk], is_u0: bool, budget: &mut Budget) -> Result<Vec<u8>> {
    let index = Index::new(before, hunks);
    let mut file = File {
        touched: vec![false; index.len()],
        positions: Positions::new(index.len()),
        has_no_context: is_u0 && lack_context(hunks),
        is_miscounted: hunks.iter().any(|hunk| hunk.start.is_none()),
        index,
    };
    let blame = |hunk: usize, why: String| {
        format!("hunk {} (line {} of the patch) {why}", hunk + 1, hunks[hunk].line)
    };
    let mut edits = Vec::new();
    for (number, hunk) in hunks.iter().enumerate() {
        let at = file.find(hunk, budget).map_err(|why| blame(number, why))?;
        edits.push(file.edit(hunk, number, at));
    }

    edits.sort_by_key(|edit| (edit.old.start, edit.old.end));
    if let Some(pair) = edits.windows(2).find(|pair| pair[1].old.start < pair[0].old.end) {
        return Err(blame(pair[1].hunk, format!("overlaps hunk {}", pair[0].hunk + 1)));
    }
    let (mut after, mut next) = (Vec::with_capacity(before.len()), 0);
    for edit in edits {
        after.extend(file.index.bytes(next..edit.old.start));
        after.extend(edit.new);
        next = edit.old.end;
    }
    after.extend(file.index.bytes(next..file.index.len()));
    Ok(after)
}

impl File<'_> {
    fn find(&self, hunk: &Hunk, budget: &mut Budget) -> Result<usize> {
        let whole = lines(&hunk.old).count();
        let Some(start) = hunk.start else { return self.only_match(hunk, budget) };
        let pattern = self.index.pattern(&hunk.old, whole);
        let found = pattern.and_then(|pattern| self.as_git_does(hunk, start, &pattern, budget));
        match found {
            Err(_) if self.is_miscounted || hunk.empty_tail > 0 => {
                // Explaining the failure may have read the whole file.
                budget.compare(self.index.len())?;
                self.only_match(hunk, budget)
            }
            found => found,
        }
    }

    fn as_git_does(
        &self,
        hunk: &Hunk,
        start: Start,
        pattern: &Pattern,
        budget: &mut Budget,
    ) -> Result<usize> {
        let at_start = start.old == 0 || start.old == 1 && !self.has_no_context;
        let at_end = hunk.trailing == 0 && !self.has_no_context || is_unterminated(&hunk.new);
        let wanted = start.new.saturating_sub(1);
        let last = self.index.len().saturating_sub(pattern.len());
        let mut fits = |at: usize| -> Result<bool> {
            Ok(self.index.matches(pattern, at, budget)?
                && !self.touched[at..at + pattern.len()].contains(&true))
        };
        if at_start || at_end {
            let at = if at_start { 0 } else { last };
            if (!at_end || at == last) && fits(at)? {
                return Ok(at);
            }
        } else if pattern.len() == 0 {
            return Ok(self.positions.line_at(wanted));
        } else {
            for at in self.nearest_first(pattern, wanted) {
                if fits(at)? {
                    return Ok(at);
                }
            }
        }

        let Some(&at) = self.index.first_matches(pattern, 1, budget)?.first() else {
            return Err(self.index.mismatch(pattern, self.nearest_first(pattern, wanted).next()));
        };
        let why = if at_start && at > 0 {
            "its header says that it starts the file"
        } else if at_end && at < last {
            "with no context after its change it must end the file; add the lines that follow"
        } else {
            "there it overlaps an earlier hunk"
        };
        Err(format!("matches at line {}, but {why}", at + 1))
    }

    /// Distance is counted in the file as the earlier hunks left it, and a tie goes forwards.
    fn nearest_first(&self, pattern: &Pattern, wanted: usize) -> impl Iterator<Item = usize> {
        let (behind, ahead) = self.index.candidates(pattern, self.positions.line_at(wanted));
        let distance = move |at| (self.positions.of(at).abs_diff(wanted), at);
        let (mut behind, mut ahead) =
            (behind.map(distance).peekable(), ahead.map(distance).peekable());
        std::iter::from_fn(move || match (behind.peek(), ahead.peek()) {
            (Some(back), Some(forth)) if back.0 < forth.0 => behind.next(),
            _ => ahead.next().or_else(|| behind.next()),
        })
        .map(|(_, at)| at)
    }

    fn only_match(&self, hunk: &Hunk, budget: &mut Budget) -> Result<usize> {
        const DOUBT: &str = "has line counts that are wrong or missing, and";
        let count = lines(&hunk.old).count() - hunk.empty_tail;
        if count == 0 {
            let is_empty = self.index.len() == 0;
            return is_empty.then_some(0).ok_or(format!("{DOUBT} no context to place it by"));
        }
        let pattern = self.index.pattern(&hunk.old, count)?;
        match self.index.first_matches(&pattern, 2, budget)?[..] {
            [] => Err(self.index.mismatch(&pattern, self.nearest_first(&pattern, 0).next())),
            [at] if is_unterminated(&hunk.new) && at + count < self.index.len() => {
                Err(format!("ends the file, but matches at line {}, before the end", at + 1))
            }
            [at] => Ok(at),
            [first, second, ..] => Err(format!(
                "{DOUBT} matches in more than one place (lines {} and {}); add context",
                first + 1,
                second + 1
            )),
        }
    }

    /// The change without its context, which hunks with wrong counts may share.
    fn edit<'a>(&mut self, hunk: &'a Hunk, number: usize, at: usize) -> Edit<'a> {
        let end = at + lines(&hunk.old).count();
        let leading: usize = lines(&hunk.new).take(hunk.leading).map(<[u8]>::len).sum();
        let trailing: usize = lines(&hunk.new).rev().take(hunk.trailing).map(<[u8]>::len).sum();
        let new = &hunk.new[leading..hunk.new.len() - trailing];
        let old = at + hunk.leading..end - hunk.trailing;
        self.touched[at..end.min(self.index.len())].fill(true);
        self.positions.replace(old.clone(), lines(new).count());
        Edit { old, new, hunk: number }
    }
}
