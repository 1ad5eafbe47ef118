//! Retention. Old payloads go; their actions, hashes and audit entries stay.

use countersign_core::Time;
use countersign_core::audit::Record;

use super::sql;
use super::{Actor, Store, Tx};
use crate::Result;

const BATCH_ACTIONS: u32 = 500;

impl Store {
    /// Purges every action that ended before `cutoff`, and says how many there were.
    pub async fn purge(&self, cutoff: Time) -> Result<usize> {
        // With the index up to date and held still, nothing purged can be put back into it.
        self.index_all().await?;
        let _alone = self.indexing.lock().await;
        let mut total = 0;
        while let purged @ 1.. = self.write(move |tx| Box::pin(tx.purge(cutoff))).await? {
            total += purged;
        }
        // PostgreSQL's own vacuum frees what was deleted.
        if total > 0 && !self.readers().is_postgres() {
            let compact = async |tx: &mut Tx| {
                // Deleted words stay in the index until it is rewritten.
                let optimize = sql::query("INSERT INTO search (search) VALUES ('optimize')");
                optimize.execute(tx.connection().await?).await?;
                tx.empty_wal = true;
                Ok(())
            };
            self.write(move |tx| Box::pin(compact(tx))).await?;
        }
        Ok(total)
    }
}

impl Tx {
    async fn purge(&mut self, cutoff: Time) -> Result<usize> {
        let select = sql::query(
            "SELECT seq FROM payloads JOIN actions ON seq = action WHERE updated_at < $1
                AND state NOT IN ('staged', 'applying', 'approved', 'stale', 'unknown') LIMIT $2",
        );
        let select = select.bind(cutoff.millis()).bind(BATCH_ACTIONS);
        let old: Vec<i64> = select.fetch_all(self.connection().await?).await?;
        if old.is_empty() {
            return Ok(0);
        }
        sql::query(
            "DELETE FROM payloads WHERE action IN (SELECT value FROM json_each($1));
             DELETE FROM calls WHERE released_at IS NULL AND action IN (
                SELECT id FROM actions WHERE seq IN (SELECT value FROM json_each($1)) AND replaced_by IS NULL);
             DELETE FROM considered WHERE action IN (SELECT value FROM json_each($1));
             DELETE FROM flagged_passages WHERE action IN (SELECT value FROM json_each($1));
             DELETE FROM blobs
                WHERE digest IN (SELECT digest FROM json_each($1) JOIN blob_uses ON action = value)
                AND NOT EXISTS (SELECT 1 FROM blob_uses WHERE digest = blobs.digest
                    AND action NOT IN (SELECT value FROM json_each($1)));
             DELETE FROM blob_uses WHERE action IN (SELECT value FROM json_each($1));
             DELETE FROM search WHERE rowid IN (
                SELECT changed_seq FROM json_each($1) JOIN searchable ON action = value);
             UPDATE actions SET purged = true, subject = '', note = NULL, reason = NULL, result = NULL,
                    folder = NULL, because = CASE WHEN because IS NOT NULL THEN '' END
                WHERE seq IN (SELECT value FROM json_each($1))",
        )
        .bind(&old)
        .execute(self.connection().await?)
        .await?;
        let detail = format!("the payloads of {} actions that ended before {cutoff}", old.len());
        self.log(Record { detail: Some(detail), ..Actor::Gate.did("purge") }).await?;
        Ok(old.len())
    }
}
