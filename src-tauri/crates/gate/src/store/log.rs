//! The audit table. Its sequence numbers also order actions and the event stream.

use std::fmt::Display;

use countersign_core::audit::{self, Entry, Head, Record};
use futures_util::stream::BoxStream;

use super::sql::{self, Db, Readers};
use super::{Store, Tx};
use crate::monitor::Logged;
use crate::{Code, Error, Result};

#[derive(Clone, Debug)]
pub enum Actor {
    Gate,
    Agent(String),
    Operator(String),
}

impl Actor {
    pub fn did(&self, event: &str) -> Record {
        let actor = match self {
            Self::Gate => "gate".to_owned(),
            Self::Agent(name) => format!("agent:{name}"),
            Self::Operator(name) => format!("operator:{name}"),
        };
        Record { event: event.to_owned(), actor, ..Record::default() }
    }
}

impl Tx {
    /// Signs the next entry. The caller stores its line under `self.head.seq` in the same job.
    pub(super) fn next_line(&mut self, record: Record) -> (i64, String) {
        self.logged.push(Logged::new(self.head.seq + 1, &record));
        let line = self.head.append(record, self.now, &self.key);
        (self.head.seq.cast_signed(), line)
    }

    /// Logs something that changes no action's state.
    pub async fn log(&mut self, record: Record) -> Result<()> {
        let (seq, line) = self.next_line(record);
        let insert = sql::query("INSERT INTO audit (seq, line) VALUES ($1, $2)");
        self.write(insert.bind(seq).bind(line)).await
    }
}

impl Store {
    /// Fails unless the database can be read.
    pub async fn probe(&self) -> Result<()> {
        let select = sql::query("SELECT seq FROM audit WHERE seq = 1");
        select.fetch_one::<i64>(self.readers()).await?;
        Ok(())
    }

    /// Fails unless a SQLite file can be written. It rewrites one page, and changes nothing.
    pub async fn try_writing(&self) -> Result<()> {
        self.write(|tx| Box::pin(tx.write(sql::query("PRAGMA user_version = 0")))).await
    }

    pub async fn log(&self, record: Record) -> Result<()> {
        self.write(|tx| Box::pin(tx.log(record))).await
    }
}

pub fn unreadable(cause: impl Display) -> Error {
    Code::Tampered.because(format!("the audit log cannot be read: {cause}"))
}

pub async fn entry(database: impl Into<Db<'_>>, seq: u64) -> Result<Option<(Entry, Head)>> {
    let select = sql::query("SELECT line FROM audit WHERE seq = $1");
    let line: Option<String> = select.bind(seq.cast_signed()).fetch_optional(database).await?;
    line.map(|line| audit::read_line(&line).map_err(unreadable)).transpose()
}

pub async fn head_at(database: impl Into<Db<'_>>, seq: u64) -> Result<Option<Head>> {
    Ok(entry(database, seq).await?.map(|(_, head)| head))
}

pub async fn last_head(database: impl Into<Db<'_>>) -> Result<Head> {
    let select = sql::query("SELECT line FROM audit ORDER BY seq DESC LIMIT 1");
    head_in(select.fetch_optional(database).await?)
}

pub(super) fn head_in(last_line: Option<String>) -> Result<Head> {
    last_line.map_or(Ok(Head::EMPTY), |line| Ok(audit::read_line(&line).map_err(unreadable)?.1))
}

pub fn lines(readers: &Readers) -> BoxStream<'_, sqlx::Result<String>> {
    sql::query("SELECT line FROM audit ORDER BY seq").fetch(readers)
}

/// The entries that changed an action's state, oldest first.
pub async fn timeline(readers: &Readers, id: &str) -> Result<Vec<Entry>> {
    let select = sql::query(
        "SELECT line FROM actions JOIN audit ON action = actions.seq WHERE id = $1 ORDER BY audit.seq",
    );
    let lines: Vec<String> = select.bind(id).fetch_all(readers).await?;
    lines.iter().map(|line| Ok(audit::read_line(line).map_err(unreadable)?.0)).collect()
}
