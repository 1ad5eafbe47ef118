//! A signed copy of the audit head, outside the database. A chain alone cannot show that its tail
//! was cut, or that an older copy of the database, with its marks unspent, was put back.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use countersign_client::home::{self, Home};
use countersign_core::audit::Head;
use countersign_core::{PublicKey, SigningKey};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use crate::store::Location;
use crate::store::sql::Db;
use crate::{Code, Error, Result, blocking, store};

const PURPOSE: &str = "countersign audit head";

#[derive(Serialize, Deserialize)]
struct SignedHead {
    head: Head,
    sig: String,
}

/// Reads and checks the saved head.
pub struct SavedHead {
    path: PathBuf,
    key: PublicKey,
}

/// Keeps the saved head up to date.
pub struct Anchor {
    path: PathBuf,
    key: SigningKey,
    saved: Mutex<Head>,
}

impl SavedHead {
    pub fn new(home: &Home, gate: &str, key: PublicKey) -> Self {
        Self { path: home.path().join(format!("head-{gate}.json")), key }
    }

    pub async fn check(&self, database: impl Into<Db<'_>>) -> Result<()> {
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            read => read.map_err(Error::own_file(&self.path))?,
        };
        let path = self.path.display();
        let SignedHead { head, .. } = serde_json::from_slice::<SignedHead>(&bytes)
            .ok()
            .filter(|saved| self.key.verifies(PURPOSE, saved.head.hash.as_bytes(), &saved.sig))
            .ok_or_else(|| Code::Tampered.because(format!("{path} is not signed by this gate")))?;
        if store::log::head_at(database, head.seq).await? == Some(head) {
            return Ok(());
        }
        Err(Code::Tampered.because(format!(
            "the audit log no longer holds entry {}: it was cut, rewritten or replaced by an older \
             copy. If you put it back on purpose, run `countersign restore --in-place`",
            head.seq
        )))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whatever was saved before, even a later head.
    pub fn write(&self, key: &SigningKey, head: Head) -> Result<()> {
        write(&self.path, key, head)
    }

    pub fn kept_by(self, key: SigningKey) -> Anchor {
        Anchor { path: self.path, key, saved: Mutex::new(Head::EMPTY) }
    }
}

impl Anchor {
    pub async fn holds(&self, head: Head) -> bool {
        self.saved.lock().await.seq >= head.seq
    }

    /// A failure loses nothing: the saved head stays older until the next try.
    pub async fn save(&self, head: Head) {
        let mut saved = self.saved.lock().await;
        if head.seq <= saved.seq {
            return;
        }
        let (path, key) = (self.path.clone(), self.key.clone());
        match blocking(move || write(&path, &key, head)).await {
            Ok(()) => *saved = head,
            Err(error) => tracing::warn!("the audit head was not saved: {error}"),
        }
    }
}

/// Asked before SQLite opens the file, which would discard the write-ahead log of an empty one.
pub fn check_not_gone(home: &Home, location: &Location) -> Result<()> {
    match std::fs::metadata(home.database()) {
        Ok(file) if file.len() > 0 => Ok(()),
        _ => check_none_saved(home, location),
    }
}

/// A head that was left behind shows that the home's own database is lost, and not new.
pub fn check_none_saved(home: &Home, location: &Location) -> Result<()> {
    if !matches!(location, Location::File(path) if *path == home.database()) {
        return Ok(());
    }
    let is_head = |name: &String| name.starts_with("head-") && name.ends_with(".json");
    let files = std::fs::read_dir(home.path()).into_iter().flatten().flatten();
    let Some(head) = files.filter_map(|file| file.file_name().into_string().ok()).find(is_head)
    else {
        return Ok(());
    };
    Err(Code::Tampered.because(format!(
        "{location} is missing or empty, but {head} beside it shows that there was a history. Put \
         a backup in its place with `countersign restore`, or give --database if it is elsewhere. \
         To start without it, move head-*.json and gate.db* out of that folder"
    )))
}

fn write(path: &Path, key: &SigningKey, head: Head) -> Result<()> {
    let signed = SignedHead { head, sig: key.sign(PURPOSE, head.hash.as_bytes()) };
    let bytes = serde_json::to_vec(&signed).expect("a head serialises");
    home::write_private(path, &bytes).map_err(Error::own_file(path))
}
