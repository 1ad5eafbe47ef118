//! The open transaction. Each call to SQLite crosses to the connection's thread and back, which
//! costs more than most statements, so `BEGIN` rides with the first and `COMMIT` with the last.

use std::sync::Arc;

use countersign_client::system;
use countersign_core::audit::Head;
use countersign_core::{SigningKey, Time};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{AssertSqlSafe, Connection, Execute, Sqlite, SqliteConnection};
use tokio::sync::watch;

use crate::monitor::Logged;
use crate::{Result, Settings};

const BEGIN: &str = "BEGIN IMMEDIATE;";

type Statement<'a> = sqlx::query::Query<'a, Sqlite, SqliteArguments>;

pub struct Tx {
    pub now: Time,
    pub(super) key: SigningKey,
    pub(super) head: Head,
    pub(super) settings: watch::Receiver<Arc<Settings>>,
    /// The ids of actions whose waiters must hear of this commit.
    pub(super) changed: Vec<String>,
    pub(super) logged: Vec<Logged>,
    /// Set when the write-ahead log holds content that must not outlive this commit.
    pub(super) empty_wal: bool,
    connection: SqliteConnection,
    begun: bool,
    unsent: Option<Statement<'static>>,
}

impl Tx {
    pub(super) fn new(
        connection: SqliteConnection,
        key: SigningKey,
        head: Head,
        settings: watch::Receiver<Arc<Settings>>,
    ) -> Self {
        let (now, changed) = (system::now(), Vec::new());
        Self {
            now,
            key,
            head,
            settings,
            changed,
            logged: Vec::new(),
            empty_wal: false,
            connection,
            begun: false,
            unsent: None,
        }
    }

    /// Inside the transaction, with every earlier write made.
    pub async fn connection(&mut self) -> Result<&mut SqliteConnection> {
        self.send_unsent().await?;
        if !std::mem::replace(&mut self.begun, true) {
            sqlx::query(BEGIN).execute(&mut self.connection).await?;
        }
        Ok(&mut self.connection)
    }

    pub(super) async fn row(&mut self, select: Statement<'_>) -> Result<Option<SqliteRow>> {
        self.send_unsent().await?;
        Ok(self.framed(select, "")?.fetch_optional(&mut self.connection).await?)
    }

    /// Makes a write before the next statement or with the commit. If it fails, so does the commit.
    pub(super) async fn write(&mut self, statement: Statement<'static>) -> Result<()> {
        self.send_unsent().await?;
        self.unsent = Some(statement);
        Ok(())
    }

    pub(super) async fn commit(&mut self) -> Result<()> {
        let last = self.unsent.take().unwrap_or_else(|| sqlx::query(""));
        self.framed(last, ";COMMIT")?.execute(&mut self.connection).await?;
        self.begun = false;
        if std::mem::take(&mut self.empty_wal) {
            // A long read can prevent this; the log is then overwritten in the usual course.
            let checkpoint = sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)");
            let _ = checkpoint.execute(&mut self.connection).await;
        }
        Ok(())
    }

    pub(super) async fn roll_back(&mut self, to: Head) {
        // SQLite has already rolled back after some errors, such as a full disk.
        let _ = sqlx::query("ROLLBACK").execute(&mut self.connection).await;
        (self.head, self.begun, self.unsent) = (to, false, None);
        self.changed.clear();
        self.logged.clear();
    }

    pub(super) async fn close(self) {
        let _ = self.connection.close().await;
    }

    async fn send_unsent(&mut self) -> Result<()> {
        if let Some(statement) = self.unsent.take() {
            self.framed(statement, "")?.execute(&mut self.connection).await?;
        }
        Ok(())
    }

    fn framed(&mut self, mut statement: Statement<'_>, end: &str) -> Result<Statement<'static>> {
        let start = if std::mem::replace(&mut self.begun, true) { "" } else { BEGIN };
        let arguments = statement.take_arguments().map_err(sqlx::Error::Encode)?;
        let sql = format!("{start}{}{end}", statement.sql().as_str());
        Ok(sqlx::query_with(AssertSqlSafe(sql), arguments.unwrap_or_default()))
    }
}
