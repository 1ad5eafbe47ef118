//! The tool calls of runtimes that are under way.

use countersign_core::call::Call;
use countersign_core::{Digest, Time};

use super::sql::{self, FromRow, Readers, Row};
use super::{Store, Tx};
use crate::Result;

pub struct OpenCall {
    pub action: String,
    pub agent: String,
    /// Of the call as it was released, which an edit changes.
    pub digest: String,
    pub id: Option<String>,
    pub is_prompt: bool,
    pub released_at: Option<i64>,
    pub prompted: bool,
}

impl FromRow for OpenCall {
    fn from_row(row: Row) -> sqlx::Result<Self> {
        Ok(Self {
            action: row.get("action")?,
            agent: row.get("agent")?,
            digest: row.get("digest")?,
            id: row.get("id")?,
            is_prompt: row.get("is_prompt")?,
            released_at: row.get("released_at")?,
            prompted: row.get("prompted")?,
        })
    }
}

impl OpenCall {
    /// Whether it has the call's tool and input.
    pub fn is_for(&self, call: Call) -> bool {
        self.digest == call.digest.to_string()
    }
}

/// What a prompt keeps as its key, so that it is found by its first digest after an edit too.
pub fn prompt_key(call: Call) -> String {
    format!("prompt {}", call.digest)
}

/// Those with the call's id or its digest, oldest first.
pub async fn like(readers: &Readers, agent: &str, call: Call) -> Result<Vec<OpenCall>> {
    let select = sql::query(
        "SELECT * FROM calls WHERE (digest = $2 OR id = $3 OR key = $4) AND agent = $1 ORDER BY rowid",
    );
    let select = select.bind(agent).bind(call.digest.to_string()).bind(call.id.map(String::from));
    Ok(select.bind(prompt_key(call)).fetch_all(readers).await?)
}

pub async fn unreleased(readers: &Readers) -> Result<Vec<OpenCall>> {
    Ok(sql::query("SELECT * FROM calls WHERE released_at IS NULL").fetch_all(readers).await?)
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
        let insert = sql::query(
            "INSERT INTO calls (action, agent, digest, id, key, is_prompt)
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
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
        let update = sql::query("UPDATE calls SET digest = $2, released_at = $3 WHERE action = $1");
        let update = update.bind(action.to_owned()).bind(digest.to_string()).bind(now.millis());
        self.write(|tx| Box::pin(tx.write(update))).await
    }

    /// True for only one of the prompts that try.
    pub async fn answer_prompt(&self, action: &str) -> Result<bool> {
        let update = sql::query(
            "UPDATE calls SET prompted = true WHERE action = $1 AND NOT prompted RETURNING 1",
        );
        let update = update.bind(action.to_owned());
        let job = async move |tx: &mut Tx| Ok(tx.row(update).await?.is_some());
        self.write(|tx| Box::pin(job(tx))).await
    }

    /// A prompt stays open, since its terminal may have been answered "Yes" first.
    pub async fn close_unless_prompt(&self, action: &str) -> Result<()> {
        let select = sql::query("SELECT 1 FROM calls WHERE action = $1 AND is_prompt");
        match select.bind(action.to_owned()).exists(self.readers()).await? {
            true => Ok(()),
            false => self.close_call(action).await,
        }
    }

    /// Some models use a call's id again, so from here on that id is a new call's.
    pub async fn close_call(&self, action: &str) -> Result<()> {
        let delete = sql::query(
            "DELETE FROM idempotency_keys
                WHERE (agent, key) IN (SELECT agent, key FROM calls WHERE action = $1);
             DELETE FROM calls WHERE action = $1",
        );
        let delete = delete.bind(action.to_owned());
        self.write(|tx| Box::pin(tx.write(delete))).await
    }
}
