//! Groups changes with their context, as a unified diff has them.

use std::ops::Range;

use super::Hunk;
use crate::section::{CONTEXT, LineChange};

/// Changes that are near enough to share their context.
pub struct Block {
    pub header: String,
    /// Removed lines are numbered on the side before, and the others on the side after.
    pub runs: Vec<(LineChange, Range<usize>)>,
}

pub fn blocks(hunks: &[Hunk], lines_after: usize) -> impl Iterator<Item = Block> {
    let is_near = |above: &Hunk, hunk: &Hunk| hunk.after.start - above.after.end <= 2 * CONTEXT;
    hunks.chunk_by(is_near).map(move |hunks| block(hunks, lines_after))
}

fn block(hunks: &[Hunk], lines_after: usize) -> Block {
    let (first, last) = (&hunks[0], &hunks[hunks.len() - 1]);
    let lead = CONTEXT.min(first.after.start);
    let trail = CONTEXT.min(lines_after - last.after.end);
    let extent = |start: usize, end: usize| {
        let count = end + trail - (start - lead);
        format!("{},{count}", start - lead + usize::from(count > 0))
    };
    let header = format!(
        "@@ -{} +{} @@",
        extent(first.before.start, last.before.end),
        extent(first.after.start, last.after.end)
    );
    let (mut runs, mut next) = (Vec::new(), first.after.start - lead);
    for hunk in hunks {
        runs.push((LineChange::Same, next..hunk.after.start));
        runs.push((LineChange::Removed, hunk.before.clone()));
        runs.push((LineChange::Added, hunk.after.clone()));
        next = hunk.after.end;
    }
    runs.push((LineChange::Same, next..next + trail));
    Block { header, runs }
}
