//! The open transaction.
//!
//! Each call to SQLite crosses to the connection's thread and back, which costs more than most
//! statements, so `BEGIN` and writes wait, and ride with the next read or the `COMMIT`. On
//! PostgreSQL, where other processes write too, it begins by taking the writers' lock and reading
//! the audit head.

use std::mem;
use std::sync::Arc;

use countersign_client::system;
use countersign_core::audit::Head;
use countersign_core::{SigningKey, Time};
use sqlx::{AssertSqlSafe, Executor, PgConnection};
use tokio::sync::watch;

use super::Location;
use super::news::{CHANNEL, News};
use super::postgres::{self, Server};
use super::sql::{self, Connection, Row, Statement, in_time};
use crate::monitor::Logged;
use crate::{Code, Result, Settings};

/// Each way of joining writes is prepared and kept as a statement of its own, so there must be few.
const MAX_UNSENT: usize = 4;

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
    news: Arc<News>,
    /// Where to connect again. `None` for a file.
    server: Option<Box<Server>>,
    /// `None` once a connection to PostgreSQL has failed, until the next transaction.
    connection: Option<Connection>,
    /// The head's `seq` when it began.
    start: u64,
    unsent: Vec<Statement>,
}

impl Tx {
    pub(super) fn new(
        connection: Connection,
        location: Location,
        key: SigningKey,
        news: Arc<News>,
        settings: watch::Receiver<Arc<Settings>>,
    ) -> Self {
        Self {
            now: system::now(),
            key,
            head: news.head(),
            settings,
            changed: Vec::new(),
            logged: Vec::new(),
            empty_wal: false,
            news,
            server: match location {
                Location::File(_) => None,
                Location::Postgres(server) => Some(server),
            },
            connection: Some(connection),
            start: 0,
            unsent: Vec::new(),
        }
    }

    /// Inside the transaction, with every earlier write made.
    pub async fn connection(&mut self) -> Result<&mut Connection> {
        if let Some(last) = self.unsent.pop() {
            self.after_unsent(last).execute(self.open()?).await?;
        }
        self.open()
    }

    pub(super) async fn row(&mut self, select: Statement) -> Result<Option<Row>> {
        self.make_room().await?;
        Ok(self.after_unsent(select).fetch_optional(self.open()?).await?)
    }

    /// Makes a write before the next read or with the commit. If it fails, so does the commit.
    pub(super) async fn write(&mut self, statement: Statement) -> Result<()> {
        self.make_room().await?;
        self.unsent.push(statement);
        Ok(())
    }

    pub(super) async fn take_turn(&mut self) -> Result<()> {
        self.news.check_nothing_lost()?;
        match self.server.clone() {
            None => self.unsent.push(sql::query("BEGIN IMMEDIATE")),
            Some(server) => {
                let turn = match &mut self.connection {
                    Some(Connection::Postgres(open)) => postgres::take_turn(open).await.ok(),
                    _ => None,
                };
                // Nothing is written yet, so a connection that broke while idle can be replaced.
                self.head = match turn {
                    Some(head) => head,
                    None => self.reconnect(&server).await?,
                };
            }
        }
        self.start = self.head.seq;
        Ok(())
    }

    async fn reconnect(&mut self, server: &Server) -> Result<Head> {
        self.connection = None;
        let known = self.news.head();
        let mut connection = server.connect().await?;
        let head = postgres::take_turn(&mut connection).await?;
        let connection = self.connection.insert(Connection::Postgres(connection));
        self.news.look_for(known, connection).await?;
        Ok(head)
    }

    pub(super) async fn commit(&mut self) -> Result<()> {
        self.make_room().await?;
        match &mut self.connection {
            Some(Connection::Postgres(connection)) => {
                let sender = (self.head.seq > self.start).then_some(self.news.sender.as_str());
                commit_to_server(connection, sender).await?;
            }
            _ => self.commit_to_file().await?,
        }
        self.logged.drain(..).for_each(Logged::report);
        self.news.publish(self.start, self.head, mem::take(&mut self.changed));
        Ok(())
    }

    async fn commit_to_file(&mut self) -> Result<()> {
        self.after_unsent(sql::query("COMMIT")).execute(self.open()?).await?;
        if mem::take(&mut self.empty_wal) {
            // A long read can prevent this; the log is then overwritten in the usual course.
            let _ = sql::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(self.open()?).await;
        }
        Ok(())
    }

    pub(super) async fn roll_back(&mut self) {
        match &mut self.connection {
            // SQLite has already rolled back after some errors, such as a full disk.
            Some(file @ Connection::Sqlite(_)) => drop(sql::query("ROLLBACK").execute(file).await),
            // Whatever state it is in, hanging up ends the transaction and frees the lock.
            _ => self.connection = None,
        }
        self.head = self.news.head();
        self.unsent.clear();
        self.changed.clear();
        self.logged.clear();
    }

    pub(super) async fn close(&mut self) {
        if let Some(connection) = self.connection.take() {
            connection.close().await;
        }
    }

    /// `None` where there is only one.
    pub(super) fn process(&self) -> Option<&str> {
        self.server.as_ref().map(|_| self.news.sender.as_str())
    }

    fn open(&mut self) -> Result<&mut Connection> {
        self.connection.as_mut().ok_or_else(|| Code::Storage.because("the database has hung up"))
    }

    /// PostgreSQL takes one command at a time, so nothing is gained there by joining them.
    async fn make_room(&mut self) -> Result<()> {
        if self.server.is_some() || self.unsent.len() > MAX_UNSENT {
            self.connection().await?;
        }
        Ok(())
    }

    fn after_unsent(&mut self, last: Statement) -> Statement {
        self.unsent.drain(..).rev().fold(last, |later, earlier| earlier.then(later))
    }
}

/// `sender` is this process, if the others have something to hear of.
async fn commit_to_server(connection: &mut PgConnection, sender: Option<&str>) -> Result<()> {
    // After an error that a job passed over, a bare COMMIT would roll back and report success.
    // Any command before it fails instead.
    let first = sender.map_or("SELECT 1".into(), |sender| format!("NOTIFY {CHANNEL}, '{sender}'"));
    let commit = connection.execute(AssertSqlSafe(format!("{first}; COMMIT")));
    in_time(commit).await.map(drop).map_err(|error| {
        Code::Storage.because(format!(
            "the gate's database did not confirm the write, which may or may not be saved: {error}"
        ))
    })
}
