//! Finds what differs between two sequences, in time that grows with their length alone.
//!
//! Every diff algorithm has inputs that make it quadratic, and an agent chooses the input. So long
//! sequences are first cut into pieces of bounded size, where possible at items that both share.

pub mod unified;
pub mod words;

use std::ops::Range;

use imara_diff::{Algorithm, Diff, IndentHeuristic, IndentLevel, InternedInput, Token};

/// The most items, of both sides together, that are compared in one go.
const PIECE: usize = 8192;

/// `before` was replaced by `after`. Either may be empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Hunk {
    pub before: Range<usize>,
    pub after: Range<usize>,
}

/// A position in both sequences.
type Cut = (usize, usize);

pub fn compare<'a>(
    before: impl Iterator<Item = &'a [u8]>,
    after: impl Iterator<Item = &'a [u8]>,
) -> Vec<Hunk> {
    let (before, after): (Vec<_>, Vec<_>) = (before.collect(), after.collect());
    // Short ones stay whole, so that a hunk can slide to where it reads best.
    let is_long = before.len() + after.len() > PIECE;
    let (head, tail) = if is_long { equal_ends(&before, &after) } else { (0, 0) };
    let mut input = InternedInput::default();
    input.update_before(before[head..before.len() - tail].iter().copied());
    input.update_after(after[head..after.len() - tail].iter().copied());

    let mut hunks: Vec<Hunk> = Vec::new();
    for pair in cuts(&input).windows(2) {
        for hunk in compare_piece(&input, pair[0], pair[1], head) {
            match hunks.last_mut() {
                Some(last) if last.before.end == hunk.before.start => {
                    (last.before.end, last.after.end) = (hunk.before.end, hunk.after.end);
                }
                _ => hunks.push(hunk),
            }
        }
    }
    hunks
}

fn equal_ends(before: &[&[u8]], after: &[&[u8]]) -> (usize, usize) {
    let head = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    let tails = before[head..].iter().rev().zip(after[head..].iter().rev());
    (head, tails.take_while(|(old, new)| old == new).count())
}

/// `head` items come before `whole`.
fn compare_piece(whole: &InternedInput<&[u8]>, from: Cut, to: Cut, head: usize) -> Vec<Hunk> {
    // Numbered afresh, because the library's tables are as large as the highest number.
    let mut piece = InternedInput::<u32>::default();
    piece.update_before(whole.before[from.0..to.0].iter().map(|token| token.0));
    piece.update_after(whole.after[from.1..to.1].iter().map(|token| token.0));
    let mut diff = Diff::compute(Algorithm::Myers, &piece);
    let indent = |token| {
        let item: &[u8] = whole.interner[Token(piece.interner[token])];
        IndentLevel::for_ascii_line(item.iter().copied().take(256), 4)
    };
    diff.postprocess_with_heuristic(&piece, IndentHeuristic::new(indent));
    let shift =
        |range: Range<u32>, by| head + by + range.start as usize..head + by + range.end as usize;
    diff.hunks()
        .map(|hunk| Hunk { before: shift(hunk.before, from.0), after: shift(hunk.after, from.1) })
        .collect()
}

/// The edges of the pieces, in order.
fn cuts(input: &InternedInput<&[u8]>) -> Vec<Cut> {
    let (before, after) = (&input.before[..], &input.after[..]);
    let end = (before.len(), after.len());
    if end.0 + end.1 <= PIECE {
        return vec![(0, 0), end];
    }
    let shared = anchors(before, after, input.interner.num_tokens());

    let size = |from: Cut, to: Cut| to.0 - from.0 + to.1 - from.1;
    let (mut cuts, mut previous) = (vec![(0, 0)], (0, 0));
    for next in shared.into_iter().chain([end]) {
        if size(cuts[cuts.len() - 1], next) > PIECE {
            // With nothing shared to go by, a long stretch is cut evenly.
            let parts = size(previous, next).div_ceil(PIECE);
            let along = |from: usize, to: usize, part| from + (to - from) * part / parts;
            cuts.extend(
                (0..parts)
                    .map(|part| (along(previous.0, next.0, part), along(previous.1, next.1, part))),
            );
        }
        previous = next;
    }
    cuts.push(end);
    cuts
}

/// The longest run, in the same order on both sides, of items that occur once on each.
fn anchors(before: &[Token], after: &[Token], distinct: u32) -> Vec<Cut> {
    let mut counts = vec![[0u8; 2]; distinct as usize];
    let mut place = vec![0; distinct as usize];
    for (side, tokens) in [before, after].into_iter().enumerate() {
        for (at, token) in tokens.iter().enumerate() {
            let count = &mut counts[token.0 as usize][side];
            *count = count.saturating_add(1);
            place[token.0 as usize] = at;
        }
    }
    let unique = before.iter().enumerate().filter(|(_, token)| counts[token.0 as usize] == [1, 1]);
    let unique: Vec<Cut> = unique.map(|(at, token)| (at, place[token.0 as usize])).collect();

    // Patience sorting: `tops[n]` ends the best run of length n + 1.
    let mut tops: Vec<usize> = Vec::new();
    let mut links = Vec::with_capacity(unique.len());
    for (index, &(_, at)) in unique.iter().enumerate() {
        let pile = tops.partition_point(|&top| unique[top].1 < at);
        links.push(pile.checked_sub(1).map(|left| tops[left]));
        match tops.get_mut(pile) {
            Some(top) => *top = index,
            None => tops.push(index),
        }
    }
    let run = std::iter::successors(tops.last().copied(), |&index| links[index]);
    let mut run: Vec<Cut> = run.map(|index| unique[index]).collect();
    run.reverse();
    run
}
