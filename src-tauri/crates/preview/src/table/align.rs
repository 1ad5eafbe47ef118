//! Says which item of one list became which of another, so that an insertion shifts nothing.

use std::ops::Range;

use super::Pair;
use crate::diff;

/// Tells items apart. It takes a side and an index.
pub type Key<'a> = &'a dyn Fn(usize, usize) -> Vec<u8>;

/// Pairs items with equal keys, trying each key on what the one before it left over. The rest are
/// paired in order where they are `alike`.
pub fn align(
    [before, after]: [Range<usize>; 2],
    keys: &[Key],
    alike: &dyn Fn(usize, usize) -> bool,
    pairs: &mut Vec<Pair<usize>>,
) {
    let Some((key, coarser)) =
        keys.split_first().filter(|_| !before.is_empty() && !after.is_empty())
    else {
        let (mut before, mut after) = (before, after);
        while !(before.is_empty() && after.is_empty()) {
            let (old, new) = (before.clone().next(), after.clone().next());
            pairs.push(match old.zip(new) {
                Some((old, new)) if alike(old, new) => [before.next(), after.next()],
                _ if before.len() >= after.len() => [before.next(), None],
                _ => [None, after.next()],
            });
        }
        return;
    };
    let old: Vec<_> = before.clone().map(|index| key(0, index)).collect();
    let new: Vec<_> = after.clone().map(|index| key(1, index)).collect();
    let hunks = diff::compare(old.iter().map(Vec::as_slice), new.iter().map(Vec::as_slice));
    let equal = |old: Range<usize>, new: usize| old.zip(new..).map(|it| [Some(it.0), Some(it.1)]);
    let mut next = [before.start, after.start];
    for hunk in hunks {
        let old = before.start + hunk.before.start..before.start + hunk.before.end;
        let new = after.start + hunk.after.start..after.start + hunk.after.end;
        pairs.extend(equal(next[0]..old.start, next[1]));
        next = [old.end, new.end];
        align([old, new], coarser, alike, pairs);
    }
    pairs.extend(equal(next[0]..before.end, next[1]));
}
