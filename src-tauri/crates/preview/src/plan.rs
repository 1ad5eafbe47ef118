//! A file action worked out to the byte. The diff is drawn from it and the effect writes it.

use std::sync::Arc;

use countersign_core::canonical::FileTarget;
use countersign_core::{Blobs, Headline, Proposal};

use crate::RequestError;

/// The arguments of a kind that changes files.
pub trait FileRequest: Send + Sync {
    /// The paths to look at, as the agent wrote them.
    fn paths(&self) -> Vec<String>;

    /// Whether a path that is itself a link means the file it points to.
    fn follows_links(&self) -> bool {
        true
    }

    /// `targets` has one entry for each of [`Self::paths`], or none if the gate could not look.
    fn headline(&self, targets: &[FileTarget]) -> Headline;

    /// `files` has one entry for each of [`Self::paths`], with `after` equal to `before`.
    fn change(&self, files: &mut [FileChange]) -> Result<(), RequestError>;
}

#[derive(Clone, Debug)]
pub struct FileChange {
    pub target: FileTarget,
    /// `None` when there is no such file.
    pub before: Option<Version>,
    /// `None` when there will be no such file.
    pub after: Option<Version>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub bytes: Arc<[u8]>,
    /// Unix permission bits. `None` for a new file, which gets the system's usual ones.
    pub mode: Option<u32>,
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

/// Whether the gate keeps what it needs to take the action back once it is applied.
pub fn is_undoable(proposal: &Proposal) -> bool {
    !proposal.files().is_empty() && proposal.kind != crate::kinds::SETTINGS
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
    Ok(FileChange { target: target.clone(), after: before.clone(), before })
}
