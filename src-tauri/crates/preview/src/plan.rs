//! A file action worked out to the byte. The diff is drawn from it and the effect writes it.

use std::sync::Arc;

use countersign_core::canonical::FileTarget;
use countersign_core::{Blobs, Headline, Json, Proposal};

use crate::kinds::payload;
use crate::{RequestError, patch};

/// The arguments of a kind that changes files.
pub trait FileRequest: Send + Sync {
    /// The paths to look at, as the agent wrote them.
    fn paths(&self) -> Vec<String>;

    /// The folder that every path starts with, if no link below it may be followed.
    fn root(&self) -> Option<&str> {
        None
    }

    /// Whether a path that is itself a link means the file it points to.
    fn follows_links(&self) -> bool {
        true
    }

    /// Whether [`Self::change`] can tell what the files will hold.
    fn has_plan(&self) -> bool {
        true
    }

    /// `targets` has one entry for each of [`Self::paths`], or none if the gate could not look.
    fn headline(&self, targets: &[FileTarget]) -> Headline;

    /// `files` has one entry for each of [`Self::paths`], with `after` equal to `before`.
    fn change(&self, files: &mut [FileChange]) -> Result<(), RequestError>;

    /// Arguments of this kind whose plan is `files`, an edit of this request's own plan.
    fn args_for(&self, _files: &[FileChange]) -> Option<Json> {
        None
    }
}

#[derive(Clone, Debug)]
pub struct FileChange {
    pub target: FileTarget,
    /// `None` when there is no such file.
    pub before: Option<Version>,
    /// `None` when there will be no such file.
    pub after: Option<Version>,
    /// The index of the file that this one was renamed or copied from.
    pub origin: Option<usize>,
    /// Folders that go with a deleted file if it leaves them empty, outermost first.
    pub vacated_folders: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub bytes: Arc<[u8]>,
    /// Unix permission bits. `None` for a new file, which gets the system's usual ones.
    pub mode: Option<u32>,
}

/// A file as the operator reads of it, where both ends of a rename are one. It indexes a plan.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub file: usize,
    /// What a new file was renamed or copied from.
    pub source: Option<usize>,
    pub is_rename: bool,
}

impl FileChange {
    pub fn new(target: FileTarget, before: Option<Version>, after: Option<Version>) -> Self {
        Self { target, before, after, origin: None, vacated_folders: Vec::new() }
    }
}

impl Entry {
    /// The versions to compare. A copy is compared to nothing, so that all it exposes is read.
    pub fn sides(self, changes: &[FileChange]) -> [Option<&Version>; 2] {
        let earlier = self.source.filter(|_| self.is_rename).unwrap_or(self.file);
        [changes[earlier].before.as_ref(), changes[self.file].after.as_ref()]
    }
}

/// A file that is overwritten has no source here, since what it loses must be shown.
pub(crate) fn entries(changes: &[FileChange]) -> Vec<Entry> {
    let mut is_told = vec![false; changes.len()];
    let mut entries = Vec::new();
    for (file, change) in changes.iter().enumerate() {
        let is_new = change.before.is_none() && change.after.is_some();
        let source = change.origin.filter(|&source| is_new && changes[source].before.is_some());
        let is_rename = source.is_some_and(|it| changes[it].after.is_none() && !is_told[it]);
        if let Some(source) = source {
            is_told[source] |= is_rename || changes[source].before == changes[source].after;
        }
        entries.push(Entry { file, source, is_rename });
    }
    entries.retain(|entry| !is_told[entry.file]);
    entries
}

pub fn plan(
    request: &dyn FileRequest,
    targets: &[FileTarget],
    contents: &Blobs,
) -> Result<Vec<FileChange>, RequestError> {
    if targets.len() != request.paths().len() {
        return Err(RequestError::Inconsistent("its targets are not those of its paths".into()));
    }
    let mut files =
        targets.iter().map(|target| unchanged(target, contents)).collect::<Result<Vec<_>, _>>()?;
    request.change(&mut files)?;
    Ok(files)
}

/// The arguments of a `file.patch` whose plan is `files`. `names` has each one's name below `root`.
pub fn patch_args(root: &str, names: &[String], files: &[FileChange]) -> Json {
    payload::args(("root", root), "patch", &patch::write(names, files))
}

/// Whether the gate keeps what it needs to take the action back once it is applied.
pub fn is_undoable(proposal: &Proposal) -> bool {
    if let Some(described) = proposal.described() {
        return described.undo().is_some();
    }
    !proposal.files().is_empty()
        && proposal.tool().is_none()
        && !proposal.kind.starts_with("settings.")
}

fn unchanged(target: &FileTarget, contents: &Blobs) -> Result<FileChange, RequestError> {
    let before = target.before.map(|state| match contents.get(&state.sha256) {
        Some(bytes) => Ok(Version { bytes: bytes.clone(), mode: Some(state.mode) }),
        None => Err(RequestError::Inconsistent(format!(
            "the earlier content of {} is missing or does not match its digest",
            target.path
        ))),
    });
    let before = before.transpose()?;
    Ok(FileChange::new(target.clone(), before.clone(), before))
}
