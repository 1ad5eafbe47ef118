//! Copies a running gate into a folder: its database, its keys and the signed end of its log.

mod restore;

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use countersign_client::home::{self, Home};
use countersign_client::platform;
use countersign_core::SigningKey;
use countersign_core::audit::Verified;
pub use restore::{Restored, restore, restore_in_place};
use tempfile::TempDir;

use crate::anchor::SavedHead;
use crate::audit::Log;
use crate::gate::signing_key;
use crate::store::{self, Location};
use crate::{Code, Error, Result};

/// Not a gate's own name for it, so that `serve` cannot be started on a backup.
const DATABASE: &str = "backup.db";

/// `folder` must be new. It appears whole and verified, or not at all.
pub async fn back_up(home: &Home, database: Option<&str>, folder: &Path) -> Result<Verified> {
    let Location::File(source) = store::locate(home, database)? else {
        return Err(Code::Settings.because(
            "back up PostgreSQL with pg_dump, and keep a copy of gate.key with the dump",
        ));
    };
    Log::open(home, database).await?;
    if folder.symlink_metadata().is_ok() {
        let folder = folder.display();
        return Err(Code::Settings.because(format!("{folder} exists; name a new folder")));
    }
    let key = gate_key(home)?;
    let draft = draft_beside(folder)?;
    let (backup, copy) = (Home::at(draft.path()), draft.path().join(DATABASE));
    home::create_private(&copy, b"").map_err(Error::own_file(&copy))?;
    store::copies::snapshot(&source, &copy).await?;
    sync(&copy)?;

    let verified = verify_file(&backup, &copy, &key).await?;
    write_keys(&backup, &read_keys(home)?)?;
    SavedHead::new(&backup, &verified.gate, verified.key).write(&key, verified.head)?;
    rename(draft.path(), folder)?;
    let _ = draft.keep();
    Ok(verified)
}

/// Checks the file, every entry of its log, and the head that `home` has saved, if any.
async fn verify_file(home: &Home, file: &Path, key: &SigningKey) -> Result<Verified> {
    let log = Log::at(home, &Location::File(file.to_owned()));
    let checked = async { log.check_integrity().await.and(log.verify().await) }.await;
    log.close().await;
    signed_by(checked?, key)
}

fn gate_key(home: &Home) -> Result<SigningKey> {
    let missing = || Code::NotFound.because(format!("{} is missing", home.gate_key().display()));
    signing_key(home, false)?.ok_or_else(missing)
}

fn signed_by(log: Verified, key: &SigningKey) -> Result<Verified> {
    match log.key == key.public() {
        true => Ok(log),
        false => Err(Code::Tampered.because("gate.key is not the key that signed this log")),
    }
}

/// What operators have pinned, by file name: the gate's key, and each certificate of its own making.
fn read_keys(home: &Home) -> Result<Vec<(OsString, Vec<u8>)>> {
    let mut paths = vec![home.gate_key()];
    for entry in fs::read_dir(home.path()).map_err(Error::own_file(home.path()))? {
        let path = entry.map_err(Error::own_file(home.path()))?.path();
        if path.extension().is_some_and(|it| it == "crt") && path.with_extension("key").exists() {
            paths.extend([path.with_extension("key"), path]);
        }
    }
    let read = |path: &PathBuf| {
        let bytes = fs::read(path).map_err(Error::own_file(path))?;
        Ok((path.file_name().unwrap_or_default().to_owned(), bytes))
    };
    paths.iter().map(read).collect()
}

fn write_keys(home: &Home, keys: &[(OsString, Vec<u8>)]) -> Result<()> {
    keys.iter().try_for_each(|(name, bytes)| {
        let path = home.path().join(name);
        home::write_private(&path, bytes).map_err(Error::own_file(&path))
    })
}

/// A folder that only its owner can enter, from which things can be renamed to `path`.
fn draft_beside(path: &Path) -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    if let Some(private) = platform::permissions(0o700) {
        builder.permissions(private);
    }
    let parent = home::parent(path);
    builder.prefix(".countersign-").tempdir_in(parent).map_err(Error::own_file(parent))
}

fn sync(path: &Path) -> Result<()> {
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.sync_all()).map_err(Error::own_file(path))
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).and_then(|()| home::sync_parent(to)).map_err(Error::own_file(to))
}
