//! Puts a backup in service without reviving work.
//!
//! Whatever could still go ahead when the backup was made may have done so since, and the backup
//! does not know the marks that were spent on it. So it becomes `unknown`, which no mark can move.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign_client::home::{self, Home};
use countersign_client::system;
use countersign_core::SigningKey;
use countersign_core::audit::{Head, Verified};
use tokio::sync::watch;

use super::{
    DATABASE, draft_beside, gate_key, read_keys, rename, signed_by, sync, verify_file, write_keys,
};
use crate::anchor::SavedHead;
use crate::audit::Log;
use crate::store::copies::Disarmed;
use crate::store::{self, Database, Location, lock_file, with_suffix};
use crate::{Code, Error, Result};

pub struct Restored {
    /// The log as the backup had it.
    pub backup: Verified,
    /// How many actions became `unknown`.
    pub unknown: usize,
    /// The backup's paired operators, who are revoked unless they were to be kept.
    pub operators: Vec<String>,
    /// The files that were replaced, under their new names.
    pub set_aside: Vec<PathBuf>,
}

/// Nothing that exists is touched until the copy is verified and safe to serve.
pub async fn restore(
    folder: &Path,
    home: &Home,
    database: Option<&str>,
    replace: bool,
    keep_operators: bool,
) -> Result<Restored> {
    let Location::File(target) = store::locate(home, database)? else {
        return Err(Code::Settings
            .because("restore PostgreSQL with pg_restore, then run `restore --in-place`"));
    };
    let (source, file) = (Home::at(folder), folder.join(DATABASE));
    let mut original = File::open(&file).map_err(Error::own_file(&file))?;
    let (key, keys) = (gate_key(&source)?, read_keys(&source)?);
    home.create().map_err(Error::own_file(home.path()))?;
    let target = target.canonicalize().unwrap_or(target);
    let _no_gate_runs = lock_file(&target)?;
    if !replace && let Some(path) = [&target, &home.gate_key()].iter().find(|it| it.exists()) {
        return Err(Code::Settings.because(format!(
            "{} exists; give --replace to set it aside and restore",
            path.display()
        )));
    }

    let draft = draft_beside(&target)?;
    let copy = draft.path().join(DATABASE);
    home::create_private(&copy, b"")
        .and_then(|()| io::copy(&mut original, &mut File::create(&copy)?))
        .map_err(Error::own_file(&copy))?;
    let backup = verify_file(&source, &copy, &key).await?;
    let their_head = SavedHead::new(&source, &backup.gate, backup.key);
    fs::metadata(their_head.path()).map_err(Error::own_file(their_head.path()))?;
    let (head, Disarmed { unknown, operators }) =
        disarm(Database::open_file(&copy).await?, &key, &backup, keep_operators).await?;
    // Closing has moved the write-ahead log into the file, unless the disk is full.
    if with_suffix(&copy, "-wal").exists() {
        return Err(Code::Storage.because("the restored database could not be written in full"));
    }
    sync(&copy)?;

    let saved = SavedHead::new(home, &backup.gate, backup.key);
    let mark = format!(".replaced-{}", system::now().millis());
    let mut set_aside = Vec::new();
    // SQLite finds a file's write-ahead log by its name.
    let database = ["", "-wal", "-shm", "-journal"].map(|suffix| (target.clone(), suffix));
    let others = keys.iter().map(|(name, _)| home.path().join(name)).chain([saved.path().into()]);
    for (path, suffix) in database.into_iter().chain(others.map(|path| (path, ""))) {
        let old = with_suffix(&path, suffix);
        let new = with_suffix(&path, &format!("{mark}{suffix}"));
        if old.exists() {
            rename(&old, &new)?;
            set_aside.push(new);
        }
    }
    write_keys(home, &keys)?;
    saved.write(&key, head)?;
    rename(&copy, &target)?;
    Ok(Restored { backup, unknown, operators, set_aside })
}

/// For a database that was put back by other means: `pg_restore`, or a snapshot of a disk.
pub async fn restore_in_place(
    home: &Home,
    database: Option<&str>,
    keep_operators: bool,
) -> Result<Restored> {
    let (log, key) = (Log::open(home, database).await?, gate_key(home)?);
    let mut database = Database::open(&store::locate(home, database)?).await?;
    database.check_unused().await?;
    let backup = log.verify_chain().await;
    log.close().await;
    let backup = signed_by(backup?, &key)?;
    let (head, Disarmed { unknown, operators }) =
        disarm(database, &key, &backup, keep_operators).await?;
    SavedHead::new(home, &backup.gate, backup.key).write(&key, head)?;
    Ok(Restored { backup, unknown, operators, set_aside: Vec::new() })
}

async fn disarm(
    database: Database,
    key: &SigningKey,
    backup: &Verified,
    keep_operators: bool,
) -> Result<(Head, Disarmed)> {
    let store = database.start(key.clone(), watch::channel(Arc::default()).1).await?;
    let disarmed = store.disarm(backup.head, keep_operators).await;
    let head = *store.heads().borrow();
    store.close().await;
    Ok((head, disarmed?))
}
