//! Reads a gate's audit log without changing it, whether or not the gate is running.

use std::io::Write;

use countersign_client::home::Home;
use countersign_core::audit::{self, Head, Verified, Verifier};
use futures_util::TryStreamExt;

use crate::anchor::{self, SavedHead};
use crate::store::sql::{self, Readers};
use crate::store::{self, Location};
use crate::{Code, Gate, Result};

pub struct Log {
    home: Home,
    readers: Readers,
}

impl Gate {
    pub fn log(&self) -> Log {
        Log { home: self.0.home.clone(), readers: self.0.store.readers().clone() }
    }
}

impl Log {
    pub async fn open(home: &Home, database: Option<&str>) -> Result<Self> {
        let location = store::locate(home, database)?;
        anchor::check_not_gone(home, &location)?;
        let is_there = match &location {
            Location::File(path) => path.exists(),
            Location::Postgres(server) => server.has_a_log().await?,
        };
        if !is_there {
            return Err(Code::NotFound.because(match location {
                Location::File(_) => format!(
                    "there is no database at {location}; set COUNTERSIGN_HOME or give --database"
                ),
                Location::Postgres(_) => format!("no gate has used {location}"),
            }));
        }
        let log = Self::at(home, &location);
        store::check_not_newer(&location, &log.readers).await?;
        Ok(log)
    }

    pub(crate) fn at(home: &Home, location: &Location) -> Self {
        Self { home: home.clone(), readers: location.readers() }
    }

    pub(crate) async fn close(self) {
        self.readers.close().await;
    }

    /// Writes JSON Lines, and returns the head that they end with.
    pub async fn export(&self, out: &mut impl Write) -> Result<Head> {
        let unwritten = |error| Code::Storage.because(format!("cannot write the log: {error}"));
        let mut lines = store::log::lines(&self.readers);
        let mut last = String::new();
        while let Some(line) = lines.try_next().await? {
            writeln!(out, "{line}").map_err(unwritten)?;
            last = line;
        }
        out.flush().map_err(unwritten)?;
        let (_, head) = audit::read_line(&last).map_err(store::log::unreadable)?;
        Ok(head)
    }

    /// Checks every entry, and that the log still reaches the head saved beside it.
    pub async fn verify(&self) -> Result<Verified> {
        let verified = self.verify_chain().await?;
        SavedHead::new(&self.home, &verified.gate, verified.key).check(&self.readers).await?;
        Ok(verified)
    }

    pub(crate) async fn verify_chain(&self) -> Result<Verified> {
        let broken = |found| Code::Tampered.because(format!("the audit log is broken at {found}"));
        let mut verifier = Verifier::new(None, None);
        let mut lines = store::log::lines(&self.readers);
        while let Some(line) = lines.try_next().await? {
            verifier.line(&line).map_err(broken)?;
        }
        verifier.finish().map_err(broken)
    }

    /// SQLite's own check of the file, or that PostgreSQL is set to keep what it commits.
    pub async fn check_integrity(&self) -> Result<()> {
        if self.readers.is_postgres() {
            let fsync: String = sql::query("SHOW fsync").fetch_one(&self.readers).await?;
            let risk = "PostgreSQL runs with fsync off, so a power cut can bring spent marks back";
            return if fsync == "on" { Ok(()) } else { Err(Code::Storage.because(risk)) };
        }
        let finding: String = sql::query("PRAGMA quick_check(1)").fetch_one(&self.readers).await?;
        match finding.as_str() {
            "ok" => Ok(()),
            _ => Err(Code::Storage.because(format!("the gate's database is damaged: {finding}"))),
        }
    }
}
