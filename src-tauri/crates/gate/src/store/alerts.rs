//! What waits, and how much of it the alert webhook has covered.

use countersign_core::Time;
use countersign_core::audit::Record;

use super::sql;
use super::{Store, Tx};
use crate::Result;

/// The staged actions.
pub struct Backlog {
    pub count: u64,
    pub oldest: Time,
    newest_seq: i64,
}

/// An alert that is due, as it was read. A claim holds only while nothing has changed since.
#[derive(Clone, Copy)]
pub struct Due {
    covered: i64,
    pub attempts: i64,
}

impl Store {
    pub async fn backlog(&self, now: Time) -> Result<Option<Backlog>> {
        let select = sql::query(
            "SELECT count(*), min(created_at), max(seq) FROM actions
             WHERE state = 'staged' AND expires_at > $1",
        );
        let (count, oldest, newest_seq): (i64, Option<i64>, Option<i64>) =
            select.bind(now.millis()).fetch_one(self.readers()).await?;
        Ok(oldest.zip(newest_seq).map(|(oldest, newest_seq)| Backlog {
            count: count.cast_unsigned(),
            oldest: Time::from_millis(oldest),
            newest_seq,
        }))
    }

    /// One is due if an action that no alert has covered has waited since `staged_by`.
    pub async fn due_alert(&self, now: Time, staged_by: Time) -> Result<Option<Due>> {
        // `changed_seq` is never below `seq`, and lets the index skip what is covered.
        let select = sql::query(
            "SELECT covered, attempts FROM alerts WHERE due_at <= $1 AND EXISTS (
                SELECT 1 FROM actions INDEXED BY actions_by_state
                WHERE state = 'staged' AND changed_seq > covered AND seq > covered
                    AND created_at <= $2 AND expires_at > $1)",
        );
        let select = select.bind(now.millis()).bind(staged_by.millis());
        let found: Option<(i64, i64)> = select.fetch_optional(self.readers()).await?;
        Ok(found.map(|(covered, attempts)| Due { covered, attempts }))
    }

    /// Counts an attempt, and keeps every other process from making one before `until`.
    pub async fn claim_alert(&self, due: Due, until: Time) -> Result<bool> {
        let update = sql::query(
            "UPDATE alerts SET attempts = attempts + 1, due_at = $3
             WHERE covered = $1 AND attempts = $2",
        );
        let update = update.bind(due.covered).bind(due.attempts).bind(until.millis());
        let job = async move |tx: &mut Tx| Ok(update.execute(tx.connection().await?).await? == 1);
        self.write(|tx| Box::pin(job(tx))).await
    }

    pub async fn retry_alert(&self, at: Time) -> Result<()> {
        let update = sql::query("UPDATE alerts SET due_at = $1").bind(at.millis());
        self.write(|tx| Box::pin(tx.write(update))).await
    }

    /// No later alert is due for anything in `backlog`.
    pub async fn end_alert(&self, backlog: &Backlog, record: Record) -> Result<()> {
        let update = sql::query("UPDATE alerts SET covered = $1, attempts = 0, due_at = 0");
        let update = update.bind(backlog.newest_seq);
        let job = async move |tx: &mut Tx| {
            tx.write(update).await?;
            tx.log(record).await
        };
        self.write(|tx| Box::pin(job(tx))).await
    }
}
