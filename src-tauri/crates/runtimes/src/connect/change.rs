//! One file before and after: its diff, and writing it without losing its mode or its link.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use countersign_client::bounded;
use countersign_client::home::{self, Home};
use countersign_core::text;
use countersign_preview::LineChange;
use countersign_preview::diff::{self, Hunk, unified};
use serde::Serialize;
use ts_rs::TS;

use super::secrets::Masks;

const MAX_BYTES: usize = 64 << 20;
/// A file that is all on one line would otherwise fill the screen with what does not change.
const MAX_CONTEXT_CHARS: usize = 200;

/// `None` is no file.
pub(super) struct Change {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct FileDiff {
    pub path: String,
    pub is_new: bool,
    pub is_removed: bool,
    pub lines: Vec<DiffLine>,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct DiffLine {
    /// `None` for the heading of a run of lines.
    pub change: Option<LineChange>,
    pub text: String,
}

pub(crate) fn read(path: &Path) -> Result<Option<String>> {
    match bounded::text_file(path, MAX_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

pub(super) fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

pub(super) fn compare(before: &[&str], after: &[&str]) -> Vec<Hunk> {
    diff::compare(before.iter().map(|it| it.as_bytes()), after.iter().map(|it| it.as_bytes()))
}

impl Change {
    pub fn to(path: PathBuf, after: Option<String>) -> Result<Self> {
        Ok(Self { before: read(&path)?, path, after })
    }

    pub fn is_real(&self) -> bool {
        self.before != self.after
    }

    pub fn diff(&self, masks: &Masks) -> FileDiff {
        let [before, after] =
            [&self.before, &self.after].map(|text| lines(text.as_deref().unwrap_or_default()));
        let mut shown = Vec::new();
        for block in unified::blocks(&compare(&before, &after), after.len()) {
            shown.push(DiffLine { change: None, text: block.header });
            for (change, run) in block.runs {
                let side = if change == LineChange::Removed { &before } else { &after };
                for line in &side[run] {
                    let line = line.trim_end_matches(['\r', '\n']).trim_start_matches('\u{feff}');
                    let masked = masks.hide(line);
                    let text = match change {
                        LineChange::Same => text::clip(&masked, MAX_CONTEXT_CHARS),
                        _ => masked,
                    };
                    shown.push(DiffLine { change: Some(change), text: text::plain(&text) });
                }
            }
        }
        FileDiff {
            path: text::one_line(&self.path.to_string_lossy()),
            is_new: self.before.is_none(),
            is_removed: self.after.is_none(),
            lines: shown,
        }
    }

    pub fn check(&self) -> Result<()> {
        let path = self.path.display();
        ensure!(
            read(&self.path)? == self.before,
            "{path} has changed since the diff was made; try again"
        );
        let is_locked = fs::metadata(&self.path).is_ok_and(|it| it.permissions().readonly());
        ensure!(
            !is_locked,
            "{path} is read-only; make it writable, or make the change at its source"
        );
        Ok(())
    }

    pub fn apply(&self) -> Result<()> {
        self.write(self.after.as_deref())
    }

    pub fn revert(&self) -> Result<()> {
        self.write(self.before.as_deref())
    }

    fn write(&self, text: Option<&str>) -> Result<()> {
        let write = || {
            let path = behind_links(&self.path)?;
            let Some(text) = text else { return fs::remove_file(path) };
            path.parent().map_or(Ok(()), |folder| Home::at(folder).create())?;
            let permissions = fs::metadata(&path).map(|it| it.permissions());
            home::write_private(&path, text.as_bytes())?;
            permissions.map_or(Ok(()), |permissions| fs::set_permissions(&path, permissions))
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// A link may lead to a file that is yet to be made. Reading has already refused a loop.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    if !path.is_symlink() {
        return Ok(path.to_owned());
    }
    behind_links(&path.with_file_name("").join(fs::read_link(path)?))
}
