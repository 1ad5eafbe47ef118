//! The tool calls of runtimes that are under way.

use countersign_core::call::Call;
use countersign_core::{Digest, Time};
use sqlx::SqlitePool;

use super::{Store, Tx};
use crate::Result;

#[derive(sqlx::FromRow)]
pub struct OpenCall {
    pub action: String,
    pub agent: String,
    pub id: Option<String>,
    pub is_prompt: bool,
    pub released_at: Option<i64>,
    pub prompted: bool,
}

/// Those with the call's id or its digest, oldest first.
pub async fn like(readers: &SqlitePool, agent: &str, call: Call) -> Result<Vec<OpenCall>> {
    let select = sqlx::query_as(
        "SELECT * FROM calls WHERE (digest = $2 OR id = $3) AND agent = $1 ORDER BY rowid",
    );
    let select = select.bind(agent).bind(call.digest.to_string()).bind(call.id.map(String::from));
    Ok(select.fetch_all(readers).await?)
}

pub async fn unreleased(readers: &SqlitePool) -> Result<Vec<OpenCall>> {
    Ok(sqlx::query_as("SELECT * FROM calls WHERE released_at IS NULL").fetch_all(readers).await?)
}

impl Store {
    pub async fn open_call(
        &self,
        action: &str,
        agent: &str,
        call: Call,
        key: Option<String>,
        is_prompt: bool,
    ) -> Result<()> {
        let insert = sqlx::query(
            "INSERT OR IGNORE INTO calls (action, agent, digest, id, key, is_prompt)
             VALUES ($1, $2, $3, $4, $5, $6)",
        )
        .bind(action.to_owned())
        .bind(agent.to_owned())
        .bind(call.digest.to_string())
        .bind(call.id.map(String::from))
        .bind(key)
        .bind(is_prompt);
        self.write(|tx| Box::pin(tx.write(insert))).await
    }

    pub async fn release_call(&self, action: &str, digest: Digest, now: Time) -> Result<()> {
        let update =
            sqlx::query("UPDATE calls SET digest = $2, released_at = $3 WHERE action = $1");
        let update = update.bind(action.to_owned()).bind(digest.to_string()).bind(now.millis());
        self.write(|tx| Box::pin(tx.write(update))).await
    }

    /// True for only one of the prompts that try.
    pub async fn answer_prompt(&self, action: &str) -> Result<bool> {
        let update = sqlx::query(
            "UPDATE calls SET prompted = 1 WHERE action = $1 AND NOT prompted RETURNING 1",
        );
        let update = update.bind(action.to_owned());
        let job = async move |tx: &mut Tx| Ok(tx.row(update).await?.is_some());
        self.write(|tx| Box::pin(job(tx))).await
    }

    /// Some models use a call's id again, so from here on that id is a new call's.
    pub async fn close_call(&self, action: &str) -> Result<()> {
        let delete = sqlx::query(
            "DELETE FROM idempotency_keys
                WHERE (agent, key) IN (SELECT agent, key FROM calls WHERE action = $1);
             DELETE FROM calls WHERE action = $1",
        );
        let delete = delete.bind(action.to_owned());
        self.write(|tx| Box::pin(tx.write(delete))).await
    }
}
