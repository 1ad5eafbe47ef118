//! What connectors look up: the actions of a thread, and the interrupts that were answered.

use countersign_core::Digest;

use super::sql::{self, Readers};
use super::{Store, Tx};
use crate::Result;

/// The id and canonical bytes of each action of the thread that can still go ahead.
pub async fn open(readers: &Readers, agent: &str, thread: &str) -> Result<Vec<(String, String)>> {
    let select = sql::query(
        "SELECT id, canonical FROM actions INDEXED BY actions_by_group JOIN payloads ON action = seq
         WHERE state IN ('staged', 'approved') AND agent = $1 AND session = $2",
    );
    Ok(select.bind(agent).bind(thread).fetch_all(readers).await?)
}

/// The action that was staged under an Idempotency-Key.
pub async fn keyed(readers: &Readers, agent: &str, key: &str) -> Result<Option<String>> {
    let select = sql::query("SELECT action FROM idempotency_keys WHERE agent = $1 AND key = $2");
    Ok(select.bind(agent).bind(key).fetch_optional(readers).await?)
}

pub async fn is_answered(readers: &Readers, interrupt: Digest) -> Result<bool> {
    let select = sql::query("SELECT EXISTS (SELECT 1 FROM answers WHERE interrupt = $1)");
    Ok(select.bind(interrupt.to_string()).fetch_one(readers).await?)
}

/// The right to send one answer. A job can hand it out only once its commit is durable.
pub struct Claim(());

impl Tx {
    /// `None` if the interrupt was claimed before.
    pub async fn claim(&mut self, interrupt: Digest) -> Result<Option<Claim>> {
        let insert = sql::query("INSERT INTO answers VALUES ($1) ON CONFLICT DO NOTHING");
        let added = insert.bind(interrupt.to_string()).execute(self.connection().await?).await?;
        Ok((added == 1).then_some(Claim(())))
    }
}

impl Store {
    /// Only for an answer that the runtime certainly did not take.
    pub async fn unclaim(&self, interrupt: Digest) -> Result<()> {
        let delete = sql::query("DELETE FROM answers WHERE interrupt = $1");
        let delete = delete.bind(interrupt.to_string());
        self.write(move |tx| Box::pin(tx.write(delete))).await
    }
}
