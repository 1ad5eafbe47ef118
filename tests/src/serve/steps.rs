//! The steps that most tests of a `serve` gate are made of.

use std::fs;
use std::time::Duration;

use countersign_core::audit::Entry;
use countersign_core::mark::{Decision, Subject};
use countersign_core::{Action, PublicKey, Reply, State};
use sqlx::{Connection, SqliteConnection};

use super::Serve;
use crate::{file_write, wait_for};

impl Serve {
    pub async fn stage_write(&self, path: &str, content: &str) -> Action {
        self.agent.stage(&file_write(path, content)).await.unwrap().action
    }

    /// The oldest action that waits, once there is one.
    pub async fn waiting(&self) -> Action {
        let oldest = async || {
            self.operator.list(&[State::Staged], None).await.unwrap().actions.into_iter().next()
        };
        wait_for("an action to be staged", oldest).await
    }

    pub fn approval(&self, action: &Action) -> String {
        let subject =
            Subject { gate: &self.operator.gate().id, action: &action.id, hash: action.hash };
        self.signer.mark(subject, Decision::Approve, None)
    }

    pub async fn approve(&self, action: &Action) -> Reply {
        self.operator.decide(&action.id, action.hash, Decision::Approve, None).await.unwrap()
    }

    pub async fn discard(&self, action: &Action, reason: &str) -> Reply {
        self.operator
            .decide(&action.id, action.hash, Decision::Discard, Some(reason))
            .await
            .unwrap()
    }

    /// The action as its agent now sees it.
    pub async fn latest(&self, action: &Action) -> Action {
        self.agent.get(&action.id, Duration::ZERO).await.unwrap().action
    }

    /// A file of the workspace, if it exists.
    pub fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.workspace().join(path)).ok()
    }

    pub fn write(&self, path: &str, content: &str) {
        fs::write(self.workspace().join(path), content).unwrap();
    }

    pub async fn audit(&self) -> Vec<Entry> {
        self.sandbox.audit(&[]).await
    }

    /// Checks the exported log against a key that was pinned earlier, and gives the summary.
    pub async fn verify_audit(&self, pinned: PublicKey) -> String {
        let export = self.command(&["audit", "export"]).output().await.unwrap();
        assert!(export.status.success(), "{}", String::from_utf8_lossy(&export.stderr));
        fs::write(self.sandbox.path().join("audit.jsonl"), export.stdout).unwrap();
        let verify = ["audit", "verify", "audit.jsonl", "--key", &pinned.to_string()];
        let verified = self.command(&verify).output().await.unwrap();
        assert!(verified.status.success(), "{verified:?}");
        String::from_utf8(verified.stdout).unwrap()
    }

    /// Changes the stored data behind the gate's back.
    pub async fn alter_database(&self, sql: &'static str) {
        assert!(self.has_rows(&format!("{sql} RETURNING 1")).await);
    }

    pub async fn has_rows(&self, sql: &str) -> bool {
        if let Some(url) = &self.sandbox.database {
            return !crate::postgres::sql(url, sql).is_empty();
        }
        let url = format!("sqlite:{}", self.home().join("gate.db").display());
        let mut database = SqliteConnection::connect(&url).await.unwrap();
        let rows = sqlx::query(sqlx::AssertSqlSafe(sql)).fetch_all(&mut database).await.unwrap();
        database.close().await.unwrap();
        !rows.is_empty()
    }
}
