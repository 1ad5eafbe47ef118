//! Finds, locks, opens and migrates the database file.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign_client::home::Home;
use countersign_core::{PublicKey, SigningKey};
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, SqliteConnection, SqlitePool};

use super::{Store, log};
use tokio::sync::watch::Receiver;

use crate::{Code, Error, Result, Settings};

const READERS: u32 = 4;

pub struct Database {
    path: PathBuf,
    connection: SqliteConnection,
    /// Recovery treats whatever is `applying` as dead, which is true only for a sole gate.
    lock: File,
}

pub struct Identity {
    pub gate: String,
    pub key: PublicKey,
}

pub fn locate(home: &Home, url: Option<&str>) -> Result<PathBuf> {
    let Some(url) = url else { return Ok(home.database()) };
    if url.contains("://") && !url.starts_with("sqlite:") || url.contains(":memory:") {
        return Err(Code::Settings.because("the database must be a SQLite file: sqlite:PATH"));
    }
    let options: SqliteConnectOptions = url.parse()?;
    Ok(options.get_filename().to_owned())
}

pub fn readers(path: &Path) -> SqlitePool {
    let options = SqliteConnectOptions::new().filename(path).read_only(true);
    SqlitePoolOptions::new()
        .max_connections(READERS)
        .test_before_acquire(false)
        .connect_lazy_with(options.disable_statement_logging())
}

impl Database {
    pub async fn open(path: &Path) -> Result<Self> {
        // SQLite would create it readable by all, and gives its other files the same permissions.
        // Closing a handle drops the process's locks on that file, so an existing one is left alone.
        if !path.exists() {
            open_private(path)?;
        }
        let path = path.canonicalize().map_err(Error::own_file(path))?;
        let lock = open_private(&with_suffix(&path, ".lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Code::AlreadyRunning
                .because(format!("another Countersign is already using {}", path.display())),
            TryLockError::Error(error) => Error::own_file(&path)(error),
        })?;

        let mut connection = SqliteConnectOptions::new()
            .filename(&path)
            .journal_mode(SqliteJournalMode::Wal)
            // Anything less can bring a spent mark back after a power cut.
            .synchronous(SqliteSynchronous::Full)
            .pragma("fullfsync", "ON")
            .pragma("temp_store", "MEMORY")
            // Purged payloads are overwritten, not only unlinked.
            .pragma("secure_delete", "ON")
            .disable_statement_logging()
            .connect()
            .await?;
        let migrator = sqlx::migrate!("../../../migrations");
        migrator.run_direct(None, &mut connection, false).await.map_err(|error| {
            Code::Storage.because(match error {
                MigrateError::VersionMissing(_) => {
                    format!(
                        "{} was written by a newer Countersign; upgrade to open it",
                        path.display()
                    )
                }
                error => format!("cannot prepare {}: {error}", path.display()),
            })
        })?;
        Ok(Self { path, connection, lock })
    }

    pub fn connection(&mut self) -> &mut SqliteConnection {
        &mut self.connection
    }

    pub fn files(&self) -> [PathBuf; 5] {
        ["", "-wal", "-shm", "-journal", ".lock"].map(|suffix| with_suffix(&self.path, suffix))
    }

    /// From the log's first entry. `None` for a new database.
    pub async fn identity(&mut self) -> Result<Option<Identity>> {
        let Some((entry, _)) = log::entry(&mut self.connection, 1).await? else { return Ok(None) };
        let key = entry.record.key.ok_or_else(|| log::unreadable("it names no gate"))?;
        Ok(Some(Identity { gate: entry.record.actor, key }))
    }

    pub async fn start(self, key: SigningKey, settings: Receiver<Arc<Settings>>) -> Result<Store> {
        Store::start(self.connection, readers(&self.path), key, settings, self.lock).await
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn open_private(path: &Path) -> Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path).map_err(Error::own_file(path))
}
