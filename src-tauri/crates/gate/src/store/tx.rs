//! The open transaction.
//!
//! Each call to SQLite crosses to the connection's thread and back, which costs more than most
//! statements, so `BEGIN` rides with the first and `COMMIT` with the last. On PostgreSQL, where
//! other processes write too, it begins by taking the writers' lock and reading the audit head.

use std::mem;
use std::sync::Arc;

use countersign_client::system;
use countersign_core::audit::Head;
use countersign_core::{SigningKey, Time};
use sqlx::{AssertSqlSafe, Executor};
use tokio::sync::watch;

use super::Location;
use super::news::{CHANNEL, News};
use super::postgres::{self, Server};
use super::sql::{self, Connection, Row, Statement, in_time};
use crate::monitor::Logged;
use crate::{Code, Result, Settings};

const BEGIN: &str = "BEGIN IMMEDIATE;";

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
    location: Location,
    /// `None` once a connection to PostgreSQL has failed, until the next transaction.
    connection: Option<Connection>,
    /// The head's `seq` when it began.
    start: u64,
    begun: bool,
    unsent: Option<Statement>,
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
            location,
            connection: Some(connection),
            start: 0,
            begun: false,
            unsent: None,
        }
    }

    /// Inside the transaction, with every earlier write made.
    pub async fn connection(&mut self) -> Result<&mut Connection> {
        self.send_unsent().await?;
        if !mem::replace(&mut self.begun, true) {
            sql::query(BEGIN).execute(self.open()).await?;
        }
        Ok(self.open())
    }

    pub(super) async fn row(&mut self, select: Statement) -> Result<Option<Row>> {
        self.send_unsent().await?;
        Ok(self.framed(select, "").fetch_optional(self.open()).await?)
    }

    /// Makes a write before the next statement or with the commit. If it fails, so does the commit.
    pub(super) async fn write(&mut self, statement: Statement) -> Result<()> {
        self.send_unsent().await?;
        self.unsent = Some(statement);
        Ok(())
    }

    pub(super) async fn take_turn(&mut self) -> Result<()> {
        self.news.check_nothing_lost()?;
        if let Location::Postgres(server) = &self.location {
            let turn = match &mut self.connection {
                Some(Connection::Postgres(connection)) => {
                    postgres::take_turn(connection).await.ok()
                }
                _ => None,
            };
            // Nothing is written yet, so a connection that broke while idle can be replaced.
            self.head = match turn {
                Some(head) => head,
                None => self.reconnect(&server.clone()).await?,
            };
            self.begun = true;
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
        match self.location {
            Location::File(_) => self.commit_to_file().await?,
            Location::Postgres(_) => self.commit_to_server().await?,
        }
        self.begun = false;
        self.logged.drain(..).for_each(Logged::report);
        self.news.publish(self.start, self.head, mem::take(&mut self.changed));
        Ok(())
    }

    async fn commit_to_file(&mut self) -> Result<()> {
        let last = self.unsent.take().unwrap_or_else(|| sql::query(""));
        self.framed(last, ";COMMIT").execute(self.open()).await?;
        if mem::take(&mut self.empty_wal) {
            // A long read can prevent this; the log is then overwritten in the usual course.
            let _ = sql::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(self.open()).await;
        }
        Ok(())
    }

    async fn commit_to_server(&mut self) -> Result<()> {
        self.send_unsent().await?;
        // After an error that a job passed over, a bare COMMIT would roll back and report success.
        // Any command before it fails instead.
        let first = match self.head.seq == self.start {
            true => "SELECT 1".to_owned(),
            false => format!("NOTIFY {CHANNEL}, '{}'", self.news.sender),
        };
        let Connection::Postgres(connection) = self.open() else {
            unreachable!("it is a server's")
        };
        let commit = connection.execute(AssertSqlSafe(format!("{first}; COMMIT")));
        in_time(commit).await.map(drop).map_err(|error| {
            Code::Storage.because(format!(
                "the gate's database did not confirm the write, which may or may not be saved: {error}"
            ))
        })
    }

    pub(super) async fn roll_back(&mut self) {
        match self.location {
            // SQLite has already rolled back after some errors, such as a full disk.
            Location::File(_) => drop(sql::query("ROLLBACK").execute(self.open()).await),
            // Whatever state it is in, hanging up ends the transaction and frees the lock.
            Location::Postgres(_) => self.connection = None,
        }
        (self.head, self.begun, self.unsent) = (self.news.head(), false, None);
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
        matches!(self.location, Location::Postgres(_)).then_some(&self.news.sender)
    }

    fn open(&mut self) -> &mut Connection {
        self.connection.as_mut().expect("a transaction has a connection once it has begun")
    }

    async fn send_unsent(&mut self) -> Result<()> {
        if let Some(statement) = self.unsent.take() {
            self.framed(statement, "").execute(self.open()).await?;
        }
        Ok(())
    }

    fn framed(&mut self, statement: Statement, end: &str) -> Statement {
        statement.between(if mem::replace(&mut self.begun, true) { "" } else { BEGIN }, end)
    }
}
