//! One stretch of a document: a file's diff, a command's text or a call's fields.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::diff::words::{self, Marks};
use crate::diff::{self, Hunk};
use crate::fields::Branch;
use crate::source::Source;
use crate::syntax::{Colours, Painter};

/// Unchanged lines shown on each side of a change.
pub const CONTEXT: usize = 3;
/// A larger hunk has its words compared line against line, and only where it is looked at.
const WHOLE_HUNK_BYTES: usize = 8 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Side {
    Before,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum LineChange {
    Same,
    Removed,
    Added,
}

pub enum Form {
    Diff,
    /// Text with nothing to compare it to. It is the side after, and is never folded.
    Listing,
    /// A listing with one [`Branch`] for each line.
    Tree(Vec<Branch>),
}

pub enum Stretch {
    /// Lines that both sides share. `before` is where they start on the side before.
    Same {
        before: usize,
        after: Range<usize>,
    },
    Changed(Hunk),
}

pub struct Section {
    pub form: Form,
    pub hunks: Vec<Hunk>,
    sources: [Source; 2],
    painters: [Painter; 2],
    /// Both sides end every line with CRLF, so there is nothing to point out.
    always_crlf: bool,
    /// By the first line compared on each side.
    words: Mutex<HashMap<[usize; 2], Arc<Marks>>>,
}

impl Section {
    /// `path` chooses the syntax.
    pub fn diff(path: &str, before: Source, after: Source) -> Self {
        let hunks = diff::compare(before.lines(), after.lines());
        let is_crlf = |line: &[u8]| line.ends_with(b"\r\n") || !line.ends_with(b"\n");
        let always_crlf = before.lines().next().is_some_and(|line| line.ends_with(b"\r\n"))
            && before.lines().chain(after.lines()).all(is_crlf);
        Self { hunks, always_crlf, ..Self::new(Form::Diff, path, [before, after]) }
    }

    /// `path` chooses the syntax.
    pub fn listing(path: &str, text: &[u8]) -> Self {
        Self::new(Form::Listing, path, [Source::default(), Source::new(text.into())])
    }

    pub fn tree(source: Source, branches: Vec<Branch>) -> Self {
        Self::new(Form::Tree(branches), "", [Source::default(), source])
    }

    fn new(form: Form, path: &str, sources: [Source; 2]) -> Self {
        let painters = [Painter::new(path), Painter::new(path)];
        let words = Mutex::default();
        Self { form, hunks: Vec::new(), sources, painters, always_crlf: false, words }
    }

    pub fn source(&self, side: Side) -> &Source {
        &self.sources[side as usize]
    }

    pub fn is_diff(&self) -> bool {
        matches!(self.form, Form::Diff)
    }

    pub fn branch(&self, line: usize) -> Option<&Branch> {
        match &self.form {
            Form::Tree(branches) => branches.get(line),
            _ => None,
        }
    }

    /// Every line of both sides, in reading order.
    pub fn stretches(&self) -> impl Iterator<Item = Stretch> {
        let end = self.source(Side::After).line_count();
        (0..=self.hunks.len()).flat_map(move |index| {
            let above = index.checked_sub(1).map(|above| &self.hunks[above]);
            let (before, start) = above.map_or((0, 0), |hunk| (hunk.before.end, hunk.after.end));
            let hunk = self.hunks.get(index);
            let after = start..hunk.map_or(end, |hunk| hunk.after.start);
            let same = (!after.is_empty()).then_some(Stretch::Same { before, after });
            same.into_iter().chain(hunk.cloned().map(Stretch::Changed))
        })
    }

    /// The bytes of a line that are drawn. The CR of a CRLF is among them where it is news.
    pub fn content(&self, side: Side, line: usize, change: LineChange) -> Range<usize> {
        let span = self.source(side).line(line);
        let quiet_cr = self.is_diff() && (self.always_crlf || change == LineChange::Same);
        match self.source(side).bytes()[span.clone()] {
            [.., b'\r', b'\n'] if quiet_cr => span.start..span.end - 2,
            [.., b'\n'] => span.start..span.end - 1,
            _ => span,
        }
    }

    /// Whether this is the last line of a file that does not end in a line break.
    pub fn is_unterminated(&self, side: Side, line: usize) -> bool {
        let source = self.source(side);
        self.is_diff() && source.bytes()[source.line(line).end - 1] != b'\n'
    }

    /// The changed words in and around a changed line.
    pub fn words(&self, side: Side, line: usize) -> Arc<Marks> {
        let sides = |hunk: &Hunk| [hunk.before.clone(), hunk.after.clone()];
        let index = self.hunks.partition_point(|hunk| sides(hunk)[side as usize].end <= line);
        let mut lines = sides(&self.hunks[index]);
        let bytes = |side: usize| self.sources[side].span(lines[side].clone()).len();
        if bytes(0) + bytes(1) > WHOLE_HUNK_BYTES {
            let nth = line - lines[side as usize].start;
            lines = lines.map(|all| all.start + nth..all.end.min(all.start + nth + 1));
        }
        if lines.iter().any(Range::is_empty) {
            return Arc::default();
        }
        let mut known = self.words.lock().expect("comparing words does not panic");
        let marks = known.entry([lines[0].start, lines[1].start]);
        marks.or_insert_with(|| Arc::new(words::changed(self.sources.each_ref(), lines))).clone()
    }

    /// The syntax colours in and around a line. Unless `wait`, only if they are known already.
    pub fn colours(&self, side: Side, line: usize, wait: bool) -> Option<Arc<Colours>> {
        match self.branch(line) {
            Some(branch) => Some(Arc::new(branch.colours(self.source(side).line(line)))),
            None => self.painters[side as usize].colours(self.source(side), line, wait),
        }
    }
}
