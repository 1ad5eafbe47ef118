//! Opens and migrates the database.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign_client::platform;
use countersign_core::{PublicKey, SigningKey};
use sqlx::ConnectOptions;
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use tokio::sync::watch::Receiver;

use super::postgres::Server;
use super::sql::{self, Connection, Readers};
use super::{Location, Store, log};
use crate::{Code, Error, Result, Settings};

static SQLITE: Migrator = sqlx::migrate!("../../../migrations");
static POSTGRES: Migrator = sqlx::migrate!("../../../migrations/postgres");

pub struct Database {
    location: Location,
    connection: Connection,
    /// A file has one gate.
    lock: Option<File>,
}

pub struct Identity {
    pub gate: String,
    pub key: PublicKey,
}

impl Database {
    pub async fn open(location: &Location) -> Result<Self> {
        match location {
            Location::File(path) => Self::open_file(path).await,
            Location::Postgres(server) => Self::open_server(server).await,
        }
    }

    async fn open_server(server: &Server) -> Result<Self> {
        let location = Location::Postgres(Box::new(server.clone()));
        let mut connection = Connection::Postgres(server.connect().await?);
        let encoding: String =
            sql::query("SHOW server_encoding").fetch_one(&mut connection).await?;
        if encoding != "UTF8" {
            return Err(Code::Settings.because(format!(
                "{server} has the encoding {encoding}; create it with ENCODING 'UTF8'"
            )));
        }
        if let Connection::Postgres(connection) = &mut connection {
            // It holds a lock meanwhile, so processes that start together take turns.
            POSTGRES.run_direct(None, connection, false).await.map_err(unprepared(&location))?;
        }
        Ok(Self { location, connection, lock: None })
    }

    pub async fn open_file(path: &Path) -> Result<Self> {
        // SQLite would create it readable by all, and gives its other files the same permissions.
        // Closing a handle drops the process's locks on that file, so an existing one is left alone.
        if !path.exists() {
            open_private(path)?;
        }
        let path = path.canonicalize().map_err(Error::own_file(path))?;
        let (lock, location) = (lock_file(&path)?, Location::File(path.clone()));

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
            .await
            .map_err(|error| {
                Code::Storage.because(format!("{location}: {}", Error::from(error)))
            })?;
        SQLITE.run_direct(None, &mut connection, false).await.map_err(unprepared(&location))?;
        super::plans::keep(&mut connection).await?;
        Ok(Self { location, connection: Connection::Sqlite(connection), lock: Some(lock) })
    }

    pub fn connection(&mut self) -> &mut Connection {
        &mut self.connection
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let Location::File(path) = &self.location else { return Vec::new() };
        ["", "-wal", "-shm", "-journal", ".lock"].map(|suffix| with_suffix(path, suffix)).into()
    }

    /// From the log's first entry. `None` for a new database.
    pub async fn identity(&mut self) -> Result<Option<Identity>> {
        let Some((entry, _)) = log::entry(&mut self.connection, 1).await? else { return Ok(None) };
        let key = entry.record.key.ok_or_else(|| log::unreadable("it names no gate"))?;
        Ok(Some(Identity { gate: entry.record.actor, key }))
    }

    pub async fn start(self, key: SigningKey, settings: Receiver<Arc<Settings>>) -> Result<Store> {
        Store::start(self.connection, self.location, key, settings, self.lock).await
    }
}

fn unprepared(location: &Location) -> impl FnOnce(MigrateError) -> Error {
    move |error| match error {
        MigrateError::VersionMissing(_) => newer(location),
        MigrateError::Execute(error) => {
            Code::Storage.because(format!("{location}: {}", Error::from(error)))
        }
        error => Code::Storage.because(format!("cannot prepare {location}: {error}")),
    }
}

fn newer(location: &Location) -> Error {
    Code::Storage
        .because(format!("{location} was written by a newer Countersign; upgrade to open it"))
}

/// For commands that use a database without migrating it. One that cannot be read fails them later.
pub async fn check_not_newer(location: &Location, readers: &Readers) -> Result<()> {
    let known = if readers.is_postgres() { &POSTGRES } else { &SQLITE };
    let select = sql::query("SELECT version FROM _sqlx_migrations");
    let applied: Vec<i64> = select.fetch_all(readers).await.unwrap_or_default();
    match applied.into_iter().all(|version| known.version_exists(version)) {
        true => Ok(()),
        false => Err(newer(location)),
    }
}

/// No other gate can use the database at `path` until this is dropped.
pub fn lock_file(path: &Path) -> Result<File> {
    let lock = open_private(&with_suffix(path, ".lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Code::AlreadyRunning.because(format!(
            "another Countersign is already using {}; stop it first",
            path.display()
        )),
        TryLockError::Error(error) => Error::own_file(path)(error),
    })?;
    Ok(lock)
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn open_private(path: &Path) -> Result<File> {
    let mut options = platform::private_file();
    options.write(true).create(true).truncate(false).open(path).map_err(Error::own_file(path))
}
