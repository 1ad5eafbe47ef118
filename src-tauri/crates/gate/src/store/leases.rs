//! Which processes live, by the database's clock, and what those that do not have left behind.
//! Only PostgreSQL is shared, so this is its SQL.

use std::time::Duration;

use sqlx::PgConnection;

use super::postgres::Server;
use super::sql::{self, Readers};
use super::{Location, Store, Tx};
use crate::Result;

/// The lease that only one process has.
const LEAD: &str = "lead";

/// It has a connection of its own, so that no queue of reads or writes holds up a renewal.
pub struct Leases {
    server: Server,
    connection: Option<PgConnection>,
}

impl Store {
    /// `None` for a database that no other process can use.
    pub fn leases(&self) -> Option<Leases> {
        let Location::Postgres(server) = self.location() else { return None };
        Some(Leases { server: Server::clone(server), connection: None })
    }
}

impl Leases {
    /// Also takes or keeps the lead, and says whether it has. `calls` are those whose hooks wait here.
    pub async fn renew(
        &mut self,
        process: &str,
        term: Duration,
        calls: Vec<String>,
    ) -> Result<bool> {
        let upsert = sqlx::query_scalar(
            "INSERT INTO leases AS old
             VALUES ($1, $1, now() + make_interval(secs => $3), $4),
                 ($2, $1, now() + make_interval(secs => $3), '{}')
             ON CONFLICT (name) DO UPDATE
             SET process = $1, expires_at = excluded.expires_at, calls = excluded.calls
             WHERE old.process = $1 OR old.expires_at <= now()
             RETURNING name",
        );
        let upsert = upsert.bind(process).bind(LEAD).bind(term.as_secs_f64()).bind(calls);
        // Only a connection that has answered is kept.
        let mut connection = self.connect().await?;
        let held: Vec<String> = upsert.fetch_all(&mut connection).await?;
        self.connection = Some(connection);
        Ok(held.iter().any(|name| name == LEAD))
    }

    /// Clears away the leases of dead processes too.
    pub async fn give_up(mut self, process: &str) -> Result<()> {
        let delete = sqlx::query("DELETE FROM leases WHERE process = $1 OR expires_at <= now()");
        let mut connection = self.connect().await?;
        delete.bind(process).execute(&mut connection).await?;
        Ok(sqlx::Connection::close(connection).await?)
    }

    async fn connect(&mut self) -> Result<PgConnection> {
        match self.connection.take() {
            Some(connection) => Ok(connection),
            None => Ok(self.server.connect().await?),
        }
    }
}

/// Until it is dropped, no other process reads or writes the log's first entry. Two that start
/// together on a new database would otherwise each found a gate.
pub async fn founding_turn(location: &Location) -> Result<Option<PgConnection>> {
    let Location::Postgres(server) = location else { return Ok(None) };
    let mut connection = server.connect().await?;
    let lock = sqlx::query("SELECT pg_advisory_lock('leases'::regclass::oid::bigint)");
    lock.execute(&mut connection).await?;
    Ok(Some(connection))
}

/// Each action that names `process`, or one without a lease, and the process that it names.
pub async fn unwatched(readers: &Readers, process: &str) -> Result<Vec<(String, String)>> {
    let select = sql::query(
        "SELECT id, process FROM actions WHERE process IS NOT NULL
         AND (process = $1 OR process NOT IN (SELECT name FROM leases WHERE expires_at > now()))",
    );
    Ok(select.bind(process).fetch_all(readers).await?)
}

/// The agent and the action of each call whose hook waits at no living process.
pub async fn unattended(readers: &Readers) -> Result<Vec<(String, String)>> {
    let select = sql::query(
        "SELECT agent, action FROM calls WHERE released_at IS NULL AND action NOT IN
            (SELECT unnest(leases.calls) FROM leases WHERE expires_at > now())",
    );
    Ok(select.fetch_all(readers).await?)
}

impl Tx {
    pub async fn has_lease(&mut self, process: &str) -> Result<bool> {
        // `now()` is when the transaction began, before it waited for its turn.
        let select =
            sql::query("SELECT 1 FROM leases WHERE name = $1 AND expires_at > clock_timestamp()");
        Ok(select.bind(process).exists(self.connection().await?).await?)
    }

    /// An `unknown` action names its process for as long as its workspace has not been looked at.
    pub async fn name_process(&mut self, action: &str, process: Option<String>) -> Result<()> {
        let update = sql::query("UPDATE actions SET process = $2 WHERE id = $1");
        self.write(update.bind(action).bind(process)).await
    }
}
