//! Making a copy of the database, telling one from the original, and making one safe to serve.

use std::path::Path;

use countersign_core::audit::{Head, Record};
use countersign_core::lifecycle::Event;

use super::sql::{self, Connection};
use super::{Actor, Database, Location, Step, Store, Tx, pairing};
use crate::{Code, Result};

/// A table that `pg_restore` has made anew has another object id.
const THIS_TABLE: &str = "'audit'::regclass::oid::bigint";
const MAY_HAVE_RUN: &str = "the gate was restored from a backup, and this may have run since that \
    was made; check its target, then settle it";

/// Copies one committed state of a SQLite file into the empty file `to`. Writers go on meanwhile.
pub async fn snapshot(from: &Path, to: &Path) -> Result<()> {
    let unnamed = || Code::Settings.because(format!("the name {} is not UTF-8", to.display()));
    let vacuum = sql::query("VACUUM INTO $1").bind(to.to_str().ok_or_else(unnamed)?);
    let readers = Location::File(from.to_owned()).readers();
    let copied = vacuum.execute(&readers).await;
    readers.close().await;
    copied?;
    Ok(())
}

impl Database {
    /// Opening a file has taken its lock. PostgreSQL has a lease for each process.
    pub async fn check_unused(&mut self) -> Result<()> {
        let connection @ Connection::Postgres(_) = self.connection() else { return Ok(()) };
        match sql::query("SELECT 1 FROM leases WHERE expires_at > now()").exists(connection).await?
        {
            false => Ok(()),
            true => Err(Code::AlreadyRunning
                .because("a gate is using this database; stop every process of it first")),
        }
    }

    /// A dump can come back on a machine that has no saved head to notice it by.
    pub async fn check_not_a_dump(&mut self) -> Result<()> {
        let connection @ Connection::Postgres(_) = self.connection() else { return Ok(()) };
        let select = sql::query(format!("SELECT audit_table = {THIS_TABLE} FROM origin"));
        match select.fetch_one(connection).await? {
            true => Ok(()),
            false => Err(Code::Tampered.because(
                "this database was loaded from a dump, so what waits in it may have run already; \
                 run `countersign restore --in-place` first",
            )),
        }
    }
}

pub struct Disarmed {
    /// How many actions became `unknown`.
    pub unknown: usize,
    /// Who was paired when the backup was made.
    pub operators: Vec<String>,
}

impl Store {
    /// Makes `unknown` whatever could still go ahead. `backup` is where the log ends.
    pub async fn disarm(&self, backup: Head, keep_operators: bool) -> Result<Disarmed> {
        let is_postgres = self.readers().is_postgres();
        let detail = Some(format!("from a backup that ends at entry {}", backup.seq));
        let job = async move |tx: &mut Tx| {
            tx.log(Record { detail, ..Actor::Gate.did("restore_backup") }).await?;
            // A stale action could be staged afresh.
            let select = sql::query(
                "SELECT id FROM actions WHERE state IN ('staged', 'approved', 'applying', 'stale')
                 ORDER BY seq",
            );
            let open: Vec<String> = select.fetch_all(tx.connection().await?).await?;
            for id in &open {
                tx.advance(id, Step::new(Event::Restore, Actor::Gate).because(MAY_HAVE_RUN))
                    .await?;
            }
            // Any of them may have been used or withdrawn since.
            tx.write(sql::query("DELETE FROM invitations")).await?;
            let paired = pairing::operators(tx.connection().await?).await?;
            let operators: Vec<String> = paired.into_iter().map(|it| it.name).collect();
            // Any of them may have been revoked since.
            if !keep_operators {
                let now = tx.now;
                for name in &operators {
                    pairing::revoke(tx.connection().await?, name, now).await?;
                }
                tx.log_revocations().await?;
            }
            if is_postgres {
                tx.write(sql::query(format!("UPDATE origin SET audit_table = {THIS_TABLE}")))
                    .await?;
            }
            Ok(Disarmed { unknown: open.len(), operators })
        };
        self.write(|tx| Box::pin(job(tx))).await
    }
}
