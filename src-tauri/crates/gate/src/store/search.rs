//! The full-text index. It is filled in quiet moments and before a search, never while staging.

use countersign_core::{Action, Canonical, Json};
use futures_util::TryStreamExt;

use super::actions::from_row;
use super::sql;
use super::{Store, Tx, words};
use crate::{Result, blocking};

const INDEXED_TO: &str = "SELECT coalesce(max(changed_seq), 0) FROM searchable";
/// Of one action's text.
const MAX_INDEXED_BYTES: usize = 1024 * 1024;
/// Small enough that a decision waiting behind a batch does not notice.
const BATCH_ACTIONS: u32 = 200;
const BATCH_BYTES: usize = 512 * 1024;

impl Store {
    /// Indexes the next few changes, and says whether there were any.
    pub async fn index_some(&self) -> Result<bool> {
        let _alone = self.indexing.lock().await;
        let indexed_to: i64 = sql::query(INDEXED_TO).fetch_one(self.readers()).await?;
        let select = sql::query(
            "SELECT * FROM actions LEFT JOIN payloads ON action = seq
             WHERE changed_seq > $1 ORDER BY changed_seq LIMIT $2",
        );
        let select = select.bind(indexed_to).bind(BATCH_ACTIONS);
        let mut rows = select.fetch_payloads(self.readers(), "changed_seq", BATCH_BYTES);
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(row) = rows.try_next().await?
        {
            let canonical: Option<String> = row.get("canonical")?;
            bytes += canonical.as_ref().map_or(0, String::len);
            let place: (i64, i64) = (row.get("seq")?, row.get("changed_seq")?);
            batch.push((place, from_row(&row)?, canonical));
        }
        drop(rows);
        if batch.is_empty() {
            return Ok(false);
        }

        let readers = self.readers().clone();
        let indexing = blocking(move || {
            let entry = |((seq, changed_seq), action, canonical)| {
                (seq, changed_seq, text_of(&action, canonical))
            };
            Ok(words::indexing(batch.into_iter().map(entry).collect(), &readers))
        });
        let indexing = indexing.await?;
        let job = async move |tx: &mut Tx| {
            // Another process may have indexed these since, and a later change or a purge too.
            let now: i64 = sql::query(INDEXED_TO).fetch_one(tx.connection().await?).await?;
            if now == indexed_to {
                tx.write(indexing).await?;
            }
            Ok(true)
        };
        self.write(|tx| Box::pin(job(tx))).await
    }

    pub async fn index_all(&self) -> Result<()> {
        while self.index_some().await? {}
        Ok(())
    }
}

fn text_of(action: &Action, canonical: Option<String>) -> String {
    let labels = [&action.kind, &action.agent, &action.headline.subject];
    let remarks = [&action.session, &action.note, &action.reason, &action.decided_by];
    let labels: Vec<_> =
        labels.into_iter().chain(remarks.into_iter().flatten()).map(String::as_str).collect();
    let mut text = labels.join("\n");
    let proposal = canonical.and_then(|canonical| Canonical::from_text(canonical).read().ok());
    for json in action.result.iter().chain(proposal.as_ref().map(|proposal| &proposal.args)) {
        append_values(json, &mut text);
    }
    text
}

fn append_values(json: &Json, text: &mut String) {
    match json {
        Json::String(value) | Json::Number(value) if text.len() < MAX_INDEXED_BYTES => {
            text.push('\n');
            text.push_str(&value[..value.floor_char_boundary(MAX_INDEXED_BYTES - text.len())]);
        }
        Json::Array(items) => items.iter().for_each(|item| append_values(item, text)),
        Json::Object(fields) => {
            let readable = fields.iter().filter(|(key, _)| *key != "content_base64");
            readable.for_each(|(_, value)| append_values(value, text));
        }
        _ => {}
    }
}
