//! An operator's edit of a file action: what can be left out or retyped, and the arguments of the
//! action that results. Files are numbered as the preview lists them, and hunks from 0 in each.

pub(crate) mod typed;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use countersign_core::text::{self, Piece};
use countersign_core::{Blobs, Json, Proposal};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::diff::{self, Hunk};
use crate::plan::{self, Entry, FileChange, FileRequest, Version};
use crate::source::{self, Source};
use crate::{Request, RequestError};

const HUNKS_PER_PAGE: usize = 100;
const LINES_PER_SIDE: usize = 20;
const CHARS_PER_LINE: usize = 200;

pub struct Editor {
    request: Arc<dyn FileRequest>,
    changes: Vec<FileChange>,
    files: Vec<File>,
}

struct File {
    entry: Entry,
    /// Both are empty if either is binary.
    before: Source,
    after: Source,
    hunks: Vec<Hunk>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct EditableFile {
    pub hunks: usize,
    /// Whether it will exist and be UTF-8 text, so that it can be retyped.
    pub has_text: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct EditableHunk {
    pub index: usize,
    pub removed: Excerpt,
    pub added: Excerpt,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "HunkExcerpt")]
pub struct Excerpt {
    /// From 1. With no lines, that of the line that follows.
    pub first_line: usize,
    pub count: usize,
    /// The first few, without their endings. A cut line ends in `…`.
    pub lines: Vec<Vec<Piece>>,
}

/// A file that no choice names stays as proposed.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[ts(export, rename = "EditChoice")]
pub enum Choice {
    LeaveOut { file: usize },
    LeaveOutHunks { file: usize, hunks: Vec<usize> },
    Retype { file: usize, text: String },
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error("only a file action that was checked against its files can be edited this way")]
    NotFiles,
    #[error("the edit changes nothing; approve the action as it is")]
    Unchanged,
    #[error("the edit leaves nothing to do; discard the action instead")]
    Empty,
    #[error("the action has no file {0}")]
    NoFile(usize),
    #[error("{path} has no hunk {hunk}")]
    NoHunk { path: String, hunk: usize },
    #[error("{0} would not be UTF-8 text, so it cannot be retyped")]
    NoText(String),
    #[error("the edit has two choices for {0}")]
    Twice(String),
    #[error("the form has no field {0} that can be changed in this way")]
    NoField(usize),
    #[error("the field {path} holds {typed:?}, but must be {expected}")]
    WrongType { path: String, typed: String, expected: &'static str },
}

impl Editor {
    /// Takes what [`crate::Document::derive`] takes.
    pub fn of(proposal: &Proposal, before: &Blobs) -> Result<Self, EditError> {
        let request = Request::parse(&proposal.kind, &proposal.args)?;
        let request = request.checked_files(proposal).cloned().ok_or(EditError::NotFiles)?;
        let changes = plan::plan(&*request, proposal.files(), before)?;
        let files = plan::entries(&changes).into_iter().map(|it| File::new(it, &changes)).collect();
        Ok(Self { request, changes, files })
    }

    pub fn files(&self) -> Vec<EditableFile> {
        let describe = |file: &File| EditableFile {
            hunks: file.hunks.len(),
            has_text: self.proposed(file).is_ok(),
        };
        self.files.iter().map(describe).collect()
    }

    /// A page of a file's hunks, from the one numbered `first`.
    pub fn hunks(&self, file: usize, first: usize) -> Result<Vec<EditableHunk>, EditError> {
        let file = self.file(file)?;
        let page = file.hunks.iter().enumerate().skip(first).take(HUNKS_PER_PAGE);
        let describe = |(index, hunk): (usize, &Hunk)| EditableHunk {
            index,
            removed: excerpt(&file.before, hunk.before.clone()),
            added: excerpt(&file.after, hunk.after.clone()),
        };
        Ok(page.map(describe).collect())
    }

    /// A file's proposed content for a textarea: with LF alone, and no byte order mark.
    pub fn text(&self, file: usize) -> Result<String, EditError> {
        Ok(typed::for_typing(self.proposed(self.file(file)?)?))
    }

    /// The arguments of an action of the same kind that does what was chosen.
    pub fn args(&self, choices: &[Choice]) -> Result<Json, EditError> {
        let mut edited = self.changes.clone();
        let mut seen = HashSet::new();
        for choice in choices {
            let (Choice::LeaveOut { file: number }
            | Choice::LeaveOutHunks { file: number, .. }
            | Choice::Retype { file: number, .. }) = choice;
            let file = self.file(*number)?;
            if !seen.insert(number) {
                return Err(EditError::Twice(self.path(file)));
            }
            let Entry { file: index, source, is_rename } = file.entry;
            match (self.chosen(file, choice)?, &mut edited[index].after) {
                (Chosen::AsProposed, _) => {}
                (Chosen::Content(bytes), Some(after)) => after.bytes = bytes.into(),
                _ => {
                    for index in source.filter(|_| is_rename).into_iter().chain([index]) {
                        edited[index].after = edited[index].before.clone();
                    }
                }
            }
        }
        if edited.iter().zip(&self.changes).all(|(edited, proposed)| edited.after == proposed.after)
        {
            return Err(EditError::Unchanged);
        }
        let has_work = edited.iter().any(|change| change.before != change.after);
        has_work.then(|| self.request.args_for(&edited)).flatten().ok_or(EditError::Empty)
    }

    fn chosen(&self, file: &File, choice: &Choice) -> Result<Chosen, EditError> {
        Ok(match choice {
            Choice::LeaveOut { .. } => Chosen::LeftOut,
            Choice::Retype { text, .. } => {
                Chosen::Content(typed::merge(self.proposed(file)?, text).into_bytes())
            }
            Choice::LeaveOutHunks { hunks, .. } => {
                if let Some(&hunk) = hunks.iter().find(|&&hunk| hunk >= file.hunks.len()) {
                    return Err(EditError::NoHunk { path: self.path(file), hunk });
                }
                match file.entry.sides(&self.changes) {
                    _ if hunks.is_empty() => Chosen::AsProposed,
                    [Some(_), Some(_)] => Chosen::Content(file.without(hunks)),
                    // A file that comes or goes is one hunk.
                    _ => Chosen::LeftOut,
                }
            }
        })
    }

    fn file(&self, number: usize) -> Result<&File, EditError> {
        self.files.get(number).ok_or(EditError::NoFile(number))
    }

    fn path(&self, file: &File) -> String {
        self.changes[file.entry.file].target.path.clone()
    }

    fn proposed(&self, file: &File) -> Result<&str, EditError> {
        let after = self.changes[file.entry.file].after.as_ref();
        let text = after.filter(|after| !source::is_binary(&after.bytes));
        let text = text.and_then(|after| str::from_utf8(&after.bytes).ok());
        text.ok_or_else(|| EditError::NoText(self.path(file)))
    }
}

enum Chosen {
    AsProposed,
    LeftOut,
    Content(Vec<u8>),
}

impl File {
    fn new(entry: Entry, changes: &[FileChange]) -> Self {
        let sides = entry.sides(changes);
        let is_text = !sides.iter().flatten().any(|side| source::is_binary(&side.bytes));
        let read = |side: Option<&Version>| {
            side.filter(|_| is_text).map(|it| Source::new(it.bytes.clone())).unwrap_or_default()
        };
        let [before, after] = sides.map(read);
        let hunks = diff::compare(before.lines(), after.lines());
        Self { entry, before, after, hunks }
    }

    fn without(&self, left_out: &[usize]) -> Vec<u8> {
        let left_out: HashSet<_> = left_out.iter().collect();
        let (mut content, mut next) = (Vec::new(), 0);
        for (_, hunk) in self.hunks.iter().enumerate().filter(|(at, _)| left_out.contains(at)) {
            content.extend(&self.after.bytes()[self.after.span(next..hunk.after.start)]);
            content.extend(&self.before.bytes()[self.before.span(hunk.before.clone())]);
            next = hunk.after.end;
        }
        content.extend(&self.after.bytes()[self.after.span(next..self.after.line_count())]);
        content
    }
}

fn excerpt(source: &Source, lines: Range<usize>) -> Excerpt {
    let draw = |line| {
        let line = source.text()[source.line(line)].lines().next().unwrap_or_default();
        text::reveal(&text::clip(line, CHARS_PER_LINE))
    };
    let (first_line, count) = (lines.start + 1, lines.len());
    Excerpt { first_line, count, lines: lines.take(LINES_PER_SIDE).map(draw).collect() }
}
