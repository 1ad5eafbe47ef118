//! Which workspaces an action was previewed in. On another machine the same path is another folder,
//! so each workspace has a marker file that names it, and that processes lock to take turns.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use countersign_client::{home, platform, system};
use countersign_core::canonical::Target;
use countersign_core::{Digest, Proposal, State};
use serde::{Deserialize, Serialize};
use tokio::sync::OwnedMutexGuard;

use crate::scope::Scope;
use crate::store::actions;
use crate::{Code, Error, Gate, Result, blocking};

pub const MARKER: &str = ".countersign-workspace";
const MAX_MARKER_BYTES: u64 = 1024;

/// Each workspace with its identity. Sorted, so that all processes lock them in one order.
#[derive(Clone, Serialize, Deserialize)]
pub struct Site(BTreeMap<PathBuf, Digest>);

/// Only one task for each workspace waits for the file's lock, as that takes up a thread.
#[derive(Default)]
pub struct Turns(Mutex<HashMap<PathBuf, Arc<tokio::sync::Mutex<()>>>>);

/// While it lasts, no other process changes files in these workspaces or judges them.
pub struct Turn {
    _locks: Vec<(File, OwnedMutexGuard<()>)>,
}

impl Site {
    /// `None` for a sole process, and for a target that is in no workspace. May block.
    pub fn of(proposal: &Proposal, scope: &Scope) -> Result<Option<Self>> {
        if !scope.gate.0.cluster.is_shared() {
            return Ok(None);
        }
        let paths = match &proposal.target {
            Some(Target::Folder { path }) => vec![path],
            _ => proposal.files().iter().map(|file| &file.path).collect(),
        };
        let mut site = BTreeMap::new();
        for path in paths.into_iter().map(Path::new) {
            let around = scope.settings.workspaces.iter().filter(|it| path.starts_with(it));
            if let Some(outermost) = around.min().filter(|it| !site.contains_key(*it)) {
                site.insert(outermost.clone(), name(outermost).map_err(unusable(outermost))?);
            }
        }
        Ok((!site.is_empty()).then_some(Self(site)))
    }
}

impl Gate {
    /// Refuses unless this process has the very folders that the action was previewed in.
    pub(crate) async fn be_at(&self, site: Option<&Site>) -> Result<()> {
        let Some(Site(site)) = site.cloned() else { return Ok(()) };
        let settings = self.settings();
        blocking(move || {
            let is_here = |folder: &PathBuf, wanted: &Digest| {
                settings.workspaces.iter().any(|known| folder.starts_with(known))
                    && identity(folder).is_ok_and(|found| found == *wanted)
            };
            let Some((folder, _)) = site.iter().find(|(it, wanted)| !is_here(it, wanted)) else {
                return Ok(());
            };
            Err(Code::WrongProcess.because(format!(
                "this process does not have the workspace {} in which the action was staged, and \
                 did nothing; ask a process that has it, or discard the action",
                folder.display()
            )))
        })
        .await
    }

    /// As [`Self::be_at`], for the action `id`.
    pub(crate) async fn be_with(&self, id: &str) -> Result<()> {
        if !self.0.cluster.is_shared() {
            return Ok(());
        }
        self.be_at(actions::whereabouts(self.0.store.readers(), id).await?.1.as_ref()).await
    }

    /// For the files of an action that is `applying`. If this process was taken for dead, another
    /// may have found them unchanged and said so; they must then stay that way.
    pub(crate) async fn turn_to_apply(&self, id: &str) -> Result<Option<Turn>> {
        if !self.0.cluster.is_shared() {
            return Ok(None);
        }
        let readers = self.0.store.readers();
        let (_, Some(site)) = actions::whereabouts(readers, id).await? else { return Ok(None) };
        let turn = self.turn_at(&site).await?;
        match actions::whereabouts(readers, id).await? {
            (State::Applying, _) => Ok(Some(turn)),
            _ => Err(Code::WrongState.because("its process lost its lease before it began")),
        }
    }

    pub(crate) async fn turn_at(&self, Site(site): &Site) -> Result<Turn> {
        let mut locks = Vec::new();
        for folder in site.keys() {
            let own = self.0.cluster.turns.at(folder).lock_owned().await;
            let folder = folder.clone();
            let lock = move || {
                let marker = File::options().read(true).write(true).open(folder.join(MARKER));
                let locked = marker.and_then(|marker| marker.lock().map(|()| (marker, own)));
                locked.map_err(unusable(&folder))
            };
            locks.push(blocking(lock).await?);
        }
        Ok(Turn { _locks: locks })
    }
}

impl Turns {
    fn at(&self, folder: &Path) -> Arc<tokio::sync::Mutex<()>> {
        let mut turns = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        turns.entry(folder.to_owned()).or_default().clone()
    }
}

/// The workspace's identity, which is made if it has none.
fn name(folder: &Path) -> io::Result<Digest> {
    match identity(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        known => return known,
    }
    match home::create_private(&folder.join(MARKER), system::new_id().as_bytes()) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => identity(folder),
    }
}

fn identity(folder: &Path) -> io::Result<Digest> {
    let (marker, mut bytes) = (File::open(folder.join(MARKER))?, Vec::new());
    // A copy of the folder has the marker's text, but not its number on the disk.
    bytes.extend(platform::file_number(&marker.metadata()?).into_iter().flat_map(u64::to_be_bytes));
    marker.take(MAX_MARKER_BYTES).read_to_end(&mut bytes)?;
    Ok(Digest::of(bytes))
}

fn unusable(folder: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| {
        let marker = folder.join(MARKER);
        Code::TargetUnreachable
            .because(format!("cannot use {}, which names the workspace: {error}", marker.display()))
    }
}
