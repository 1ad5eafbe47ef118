//! The gate's durable writes with nothing around them: no HTTP, signature, hash or recheck.

use std::fs::{self, File};
use std::io::Write;

use countersign_core::Digest;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, SqliteConnection};
use tempfile::TempDir;

pub struct Bare {
    database: SqliteConnection,
    folder: TempDir,
}

impl Bare {
    pub async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let options = SqliteConnectOptions::new()
            .filename(folder.path().join("bare.db"))
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("fullfsync", "on");
        let mut database = options.connect().await.unwrap();
        sqlx::query("CREATE TABLE log (entry BLOB)").execute(&mut database).await.unwrap();
        Self { database, folder }
    }

    /// One row of about the size of an audit entry.
    pub async fn commit(&mut self) {
        self.store(&[0; 512]).await;
    }

    pub async fn commits(&mut self, count: usize) {
        for _ in 0..count {
            self.commit().await;
        }
    }

    pub async fn store(&mut self, payload: &[u8]) {
        let insert = sqlx::query("INSERT INTO log VALUES (?)").bind(payload);
        insert.execute(&mut self.database).await.unwrap();
    }

    /// Records the intent, replaces a file atomically, and records the outcome.
    pub async fn apply(&mut self, content: &str) {
        self.commit().await;
        self.replace(1, content);
        self.commit().await;
    }

    /// [`Self::apply`], after the least that shows an action and its target to be the reviewed ones:
    /// each is read and hashed, and the target is compared once more.
    pub async fn check_and_apply(&mut self, content: &str) {
        let read = || fs::read(self.folder.path().join("0")).unwrap();
        let (action, target) = (read(), read());
        assert_eq!(Digest::of(action), Digest::of(&target));
        assert!(read() == target);
        self.apply(content).await;
    }

    pub fn replace(&self, files: usize, content: &str) {
        let folder = self.folder.path();
        for number in 0..files {
            let mut file = File::create(folder.join("next")).unwrap();
            file.write_all(content.as_bytes()).unwrap();
            file.sync_all().unwrap();
            fs::rename(folder.join("next"), folder.join(number.to_string())).unwrap();
        }
        if cfg!(unix) {
            File::open(folder).unwrap().sync_all().unwrap();
        }
    }
}

/// Lines of text that differ from one round to the next.
pub fn content(round: usize, bytes: usize) -> String {
    format!("{round:>63}\n").repeat(bytes / 64)
}
