//! File effects. Every kind that changes files comes here as a plan of whole new contents.

mod commit;
mod place;
mod resolve;
mod temporary;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use countersign_core::canonical::{FileTarget, Target};
use countersign_core::lifecycle::Ending;
use countersign_core::{Blobs, Performer, Proposal};
use countersign_preview::plan::{self, FileChange, FileRequest};
use futures_util::future::BoxFuture;
use place::Place;
use resolve::{Resolved, resolve};
pub use resolve::{is_misleading, resolve_folder};

use super::{Comparison, Effect, Inspection, Outcome, Run};
use crate::scope::Scope;
use crate::{Code, Result, blocking};

/// For all the files of one action together, since they are held in memory and stored.
const MAX_TARGET_BYTES: u64 = 64 * 1024 * 1024;
/// Above one file. Each is listed with its whole path.
const MAX_NEW_FOLDERS: usize = 32;

impl Effect for Arc<dyn FileRequest> {
    fn inspect(&self, performer: Performer, scope: &Scope) -> Result<Inspection> {
        let (mut paths, mut can_look) =
            (Vec::new(), self.has_plan() || performer == Performer::Gate);
        for path in self.paths() {
            match (resolve(&path, self.follows_links(), scope)?, performer) {
                (Resolved::Inside(path), _) => paths.push(path),
                (Resolved::Outside(_), Performer::Agent) => can_look = false,
                (Resolved::Outside(error), Performer::Gate) => return Err(error),
            }
        }
        if !can_look {
            return Ok(Inspection::default());
        }
        if let Some(root) = self.root() {
            resolve::refuse_links_below(root, &self.paths(), &paths, scope)?;
        }
        let mut seen = HashSet::new();
        if let Some(path) = paths.iter().find(|path| !seen.insert(*path)) {
            return Err(Code::BadTarget.because(format!("two of the paths lead to {path}")));
        }

        let (mut before, mut budget) = (Blobs::default(), MAX_TARGET_BYTES);
        let mut files = Vec::new();
        for path in paths {
            files.push(look(path, scope, &mut before, &mut budget)?);
        }
        for change in plan::plan(self.as_ref(), &files, &before)? {
            let FileTarget { path, before: state, .. } = change.target;
            if change.before != change.after && state.is_some_and(|it| it.mode & 0o222 == 0) {
                return Err(Code::BadTarget.because(format!("{path} is read-only")));
            }
        }
        Ok(Inspection { target: Some(Target::Files(files)), before })
    }

    fn compare(&self, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
        let (mut before, mut budget) = (Blobs::default(), MAX_TARGET_BYTES);
        for (path, shown) in self.paths().iter().zip(proposal.files()) {
            confine(shown, scope)?;
            let resolved = match resolve(path, self.follows_links(), scope) {
                Ok(Resolved::Inside(resolved)) if resolved == shown.path => resolved,
                Err(error) if error.code == Code::TargetUnreachable => return Err(error),
                _ => {
                    return Ok(Comparison::Moved(format!(
                        "{path} no longer leads to the same place"
                    )));
                }
            };
            let moved = match look(resolved, scope, &mut before, &mut budget) {
                Ok(now) => difference(shown, &now),
                Err(error) if error.code == Code::BadTarget => Some(error.to_string()),
                Err(error) => return Err(error),
            };
            if let Some(reason) = moved {
                return Ok(Comparison::Moved(reason));
            }
        }
        Ok(Comparison::Same(before))
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome> {
        let request = self.clone();
        Box::pin(async move {
            let applied = blocking(move || {
                Ok(match changes(&request, &run) {
                    Ok(changes) => commit::apply(run.permit, &changes),
                    Err(error) => Outcome::new(Ending::Failed, error),
                })
            });
            applied.await.unwrap_or_else(|fault| Outcome::new(Ending::Unknown, fault))
        })
    }

    fn evidence(&self, run: Run) -> Result<Option<Outcome>> {
        let changes = changes(self, &run)?;
        Ok(Some(commit::evidence(run.permit, &changes)))
    }
}

fn changes(request: &Arc<dyn FileRequest>, run: &Run) -> Result<Vec<FileChange>> {
    run.proposal.files().iter().try_for_each(|file| confine(file, &run.scope))?;
    let mut changes = plan::plan(request.as_ref(), run.proposal.files(), &run.before)?;
    let holds_workspace = |path: &str| run.scope.workspaces().iter().any(|it| it.starts_with(path));
    for change in &mut changes {
        change.vacated_folders.retain(|folder| !holds_workspace(folder));
    }
    Ok(changes)
}

/// Of the file that is now at a resolved path, if there is one.
pub fn content_of(path: &str) -> Result<Option<Arc<[u8]>>> {
    Ok(Place::open(path)?.bytes(MAX_TARGET_BYTES)?.map(|(bytes, _)| bytes))
}

fn confine(file: &FileTarget, scope: &Scope) -> Result<()> {
    let path = Path::new(&file.path);
    if scope.reaches(path) && !scope.is_protected(path) {
        return Ok(());
    }
    Err(Code::OutOfScope.because(format!("{} is no longer in the agent's workspaces", file.path)))
}

/// Reads the file at a resolved path into `contents`, and takes its size off `budget`.
fn look(path: String, scope: &Scope, contents: &mut Blobs, budget: &mut u64) -> Result<FileTarget> {
    let place = Place::open(&path)?;
    let new_folders = place.missing_folders();
    // Making it again could write to the disk under a drive that is not mounted.
    if let Some(gone) =
        new_folders.iter().find(|folder| scope.workspaces().iter().any(|known| known == *folder))
    {
        return Err(Code::TargetUnreachable.because(format!("the workspace {gone} does not exist")));
    }
    let listed = new_folders.iter().map(String::len).sum::<usize>() as u64;
    if new_folders.len() > MAX_NEW_FOLDERS || listed > *budget {
        let limit = format!("at most {MAX_NEW_FOLDERS} above one file");
        return Err(Code::BadTarget.because(format!("{path} needs too many new folders: {limit}")));
    }
    *budget -= listed;
    let before = place.read(*budget, contents)?;
    *budget -= before.map_or(0, |state| state.size);
    Ok(FileTarget { path, before, new_folders })
}

/// How the target differs from what was shown. A folder that has appeared meanwhile is no
/// difference, since several waiting actions often fill the same new folder.
fn difference(shown: &FileTarget, now: &FileTarget) -> Option<String> {
    let what = match (shown.before, now.before) {
        (None, Some(_)) => "has been created",
        (Some(_), None) => "has been removed",
        (Some(then), Some(now)) if then.sha256 != now.sha256 => "has other content",
        (Some(then), Some(now)) if then.mode != now.mode => "has other permissions",
        _ if now.new_folders.len() > shown.new_folders.len() => "has lost its folder",
        _ => return None,
    };
    Some(format!("{} {what}", shown.path))
}
