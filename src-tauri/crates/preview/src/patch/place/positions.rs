//! Where a file's lines have moved to, after hunks that may come in any order.

use std::ops::Range;

/// A Fenwick tree of the shifts that start at each line, and at the end of the file.
pub struct Positions(Vec<i32>);

impl Positions {
    pub fn new(lines: usize) -> Self {
        Self(vec![0; lines + 1])
    }

    /// Lines that were replaced all count as being where their replacement starts.
    pub fn replace(&mut self, old: Range<usize>, new_lines: usize) {
        old.clone().for_each(|line| self.shift(line + 1, -1));
        self.shift(old.end, new_lines as i32);
    }

    fn shift(&mut self, mut from: usize, by: i32) {
        while let Some(sum) = self.0.get_mut(from) {
            *sum += by;
            from |= from + 1;
        }
    }

    pub fn of(&self, line: usize) -> usize {
        let ends = std::iter::successors(Some(line + 1), |end| Some(end & end.checked_sub(1)?));
        let shift: i32 = ends.take_while(|&end| end > 0).map(|end| self.0[end - 1]).sum();
        line.saturating_add_signed(shift as isize)
    }

    /// The first line that is now at `position` or later, or else the end of the file.
    pub fn line_at(&self, position: usize) -> usize {
        let mut range = 0..self.0.len() - 1;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            if self.of(middle) < position {
                range.start = middle + 1;
            } else {
                range.end = middle;
            }
        }
        range.start
    }
}
