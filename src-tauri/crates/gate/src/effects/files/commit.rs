//! Carries out a plan: write every new version aside, compare once more, then swap them in.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use countersign_core::Json;
use countersign_core::lifecycle::Ending;
use countersign_core::mark::Permit;
use countersign_preview::plan::{FileChange, Version};
use serde::Serialize;

use super::place::Place;
use super::{MAX_TARGET_BYTES, temporary};
use crate::effects::Outcome;
use crate::{Code, Result};

/// Held from the last comparison to the last swap, so that of two approved changes to one file,
/// the second finds it changed.
static SWAPPING: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Found {
    Applied,
    Unchanged,
    Unknown,
}

struct Work<'a> {
    change: &'a FileChange,
    path: &'a str,
    temporary: String,
}

pub fn apply(permit: Permit, changes: &[FileChange]) -> Outcome {
    let works = works(&permit, changes);
    let mut made_folders = Vec::new();
    let prepared =
        works.iter().try_for_each(|work| work.prepare(&work.change.after, &mut made_folders));
    if let Err(error) = prepared.and_then(|()| swap_all(changes, &works)) {
        tidy(&works, made_folders.iter());
        return match (error.code, error) {
            (Code::BadTarget, error) => Outcome::new(Ending::Stale, error),
            (Code::TargetUnreachable, error) => Outcome::new(Ending::Failed, error),
            (_, error) => Outcome { reason: Some(error.to_string()), ..judge(&works) },
        };
    }
    match sync_folders(&works) {
        Ok(()) => {
            remove_vacated(changes);
            report(Ending::Applied, works.iter().map(|work| (work.path, Found::Applied)))
        }
        Err(error) => {
            Outcome::new(Ending::Unknown, format!("it may not have reached the disk: {error}"))
        }
    }
}

pub fn evidence(permit: Permit, changes: &[FileChange]) -> Outcome {
    let works = works(&permit, changes);
    let mut folders: Vec<_> =
        changes.iter().flat_map(|change| &change.target.new_folders).collect();
    folders.sort();
    tidy(&works, folders.into_iter());
    let outcome = judge(&works);
    let shows = match outcome.ending {
        Ending::Applied if sync_folders(&works).is_err() => {
            return Outcome::new(Ending::Unknown, STOPPED);
        }
        Ending::Applied => {
            remove_vacated(changes);
            "the files hold the approved content"
        }
        Ending::Failed => "the files are as they were",
        Ending::Partial => "only some of the files were changed",
        _ => "a file holds neither its earlier nor its approved content",
    };
    Outcome { reason: Some(format!("{STOPPED}, and {shows}")), ..outcome }
}

const STOPPED: &str = "the gate stopped while it was being applied";

fn works<'a>(permit: &Permit, changes: &'a [FileChange]) -> Vec<Work<'a>> {
    let work = |(index, change): (usize, &'a FileChange)| Work {
        change,
        path: &change.target.path,
        temporary: temporary::name(permit.action(), index),
    };
    let changed = changes.iter().filter(|change| change.before != change.after);
    let mut works: Vec<_> = changed.enumerate().map(work).collect();
    // Deletions come last, so that a crash leaves a renamed file under both names, not neither.
    works.sort_by_key(|work| work.change.after.is_none());
    works
}

/// An error leaves every file as it was, unless its code is `Internal`.
fn swap_all(changes: &[FileChange], works: &[Work]) -> Result<()> {
    let _alone = SWAPPING.lock().unwrap_or_else(PoisonError::into_inner);
    for change in changes {
        let path = &change.target.path;
        if !holds(path, &change.before)? {
            return Err(Code::BadTarget.because(format!("{path} changed at the last moment")));
        }
    }
    for (done, work) in works.iter().enumerate() {
        let Err(error) = work.swap(&work.change.after) else { continue };
        let restore = |work: &Work| {
            work.prepare(&work.change.before, &mut Vec::new())?;
            work.swap(&work.change.before)
        };
        // A file that cannot be restored must not keep the others from it.
        let restored: Vec<_> = works[..done].iter().rev().map(restore).collect();
        return Err(match restored.into_iter().chain([sync_folders(&works[..done])]).collect() {
            Ok(()) => error,
            Err(second) => Code::Internal.because(format!("{error}; and while undoing: {second}")),
        });
    }
    Ok(())
}

impl Work<'_> {
    // Each step opens its folder anew: a handle for each file could exceed the process's limit.
    fn prepare(&self, version: &Option<Version>, made_folders: &mut Vec<String>) -> Result<()> {
        let Some(version) = version else { return Ok(()) };
        let mut place = Place::open(self.path)?;
        if place.missing_folders().len() > self.change.target.new_folders.len() {
            return Err(Code::BadTarget.because(format!("{} has lost its folder", self.path)));
        }
        place.make_folders(made_folders)?;
        temporary::write(&place, &self.temporary, version)
    }

    fn swap(&self, version: &Option<Version>) -> Result<()> {
        let place = Place::open(self.path)?;
        if !place.has_folder() {
            return Err(Code::BadTarget.because(format!("{} has lost its folder", self.path)));
        }
        match version {
            Some(_) => place.folder.rename(&self.temporary, &place.folder, place.name),
            None => place.folder.remove_file(place.name),
        }
        .map_err(|error| place.unwritable(error))
    }

    fn found(&self) -> Found {
        match (holds(self.path, &self.change.after), holds(self.path, &self.change.before)) {
            (Ok(true), _) => Found::Applied,
            (_, Ok(true)) => Found::Unchanged,
            _ => Found::Unknown,
        }
    }
}

fn holds(path: &str, version: &Option<Version>) -> Result<bool> {
    Ok(match (Place::open(path)?.bytes(MAX_TARGET_BYTES)?, version) {
        (Some((bytes, mode)), Some(version)) => {
            *bytes == *version.bytes && version.mode.is_none_or(|expected| expected == mode)
        }
        (found, expected) => found.is_none() && expected.is_none(),
    })
}

fn sync_folders(works: &[Work]) -> Result<()> {
    let mut synced = HashSet::new();
    for work in works.iter().filter(|work| synced.insert(Path::new(work.path).parent())) {
        let place = Place::open(work.path)?;
        place.sync().map_err(|error| place.unwritable(error))?;
    }
    Ok(())
}

/// Removes leftover temporary files, and those of `folders` (outermost first) that are empty.
fn tidy<'a>(works: &[Work], folders: impl DoubleEndedIterator<Item = &'a String>) {
    let reach = |path| Place::open(path).ok().filter(Place::has_folder);
    for work in works {
        reach(work.path).map(|place| place.folder.remove_file(&work.temporary));
    }
    remove_empty(folders);
}

fn remove_vacated(changes: &[FileChange]) {
    let folders = changes.iter().flat_map(|change| &change.vacated_folders);
    remove_empty(folders.collect::<BTreeSet<_>>().into_iter());
}

fn remove_empty<'a>(folders: impl DoubleEndedIterator<Item = &'a String>) {
    for place in
        folders.rev().filter_map(|folder| Place::open(folder).ok().filter(Place::has_folder))
    {
        let _ = place.folder.remove_dir(place.name);
    }
}

/// The outcome that the files themselves show.
fn judge(works: &[Work]) -> Outcome {
    let files: Vec<_> = works.iter().map(|work| (work.path, work.found())).collect();
    let any = |wanted| files.iter().any(|(_, found)| *found == wanted);
    let ending = match (any(Found::Applied), any(Found::Unchanged)) {
        _ if any(Found::Unknown) => Ending::Unknown,
        (true, true) => Ending::Partial,
        (false, true) => Ending::Failed,
        (_, false) => Ending::Applied,
    };
    report(ending, files.into_iter())
}

fn report<'a>(ending: Ending, files: impl Iterator<Item = (&'a str, Found)>) -> Outcome {
    let files: Vec<_> =
        files.map(|(path, state)| serde_json::json!({"path": path, "state": state})).collect();
    Outcome { ending, reason: None, result: Some(Json::of(&serde_json::json!({ "files": files }))) }
}
