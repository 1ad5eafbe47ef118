//! The full-text index. It is filled in quiet moments and before a search, never while staging.

use countersign_core::{Action, Canonical, Json};
use futures_util::TryStreamExt;
use sqlx::Row;

use super::actions::from_row;
use super::{Store, Tx};
use crate::{Result, blocking};

/// Of one action's text.
const MAX_INDEXED_BYTES: usize = 1024 * 1024;
/// Small enough that a decision waiting behind a batch does not notice.
const BATCH_ACTIONS: u32 = 200;
const BATCH_BYTES: usize = 512 * 1024;

/// Every word must be there, and the last may be unfinished. Nothing in it is query syntax.
pub(super) fn expression(text: &str) -> Option<String> {
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    let quoted: Vec<_> =
        words.map(|word| format!("\"{}\"", word.replace(['"', '\0'], " "))).collect();
    // One letter begins so many words that it would read most of the index to say nothing.
    let is_stem = quoted.last()?.chars().filter(|it| it.is_alphanumeric()).count() > 1;
    Some(quoted.join(" ") + if is_stem { "*" } else { "" })
}

impl Store {
    /// Indexes the next few changes, and says whether there were any.
    pub async fn index_some(&self) -> Result<bool> {
        let _alone = self.indexing.lock().await;
        let mut rows = sqlx::query(
            "SELECT * FROM actions LEFT JOIN payloads ON action = seq
             WHERE changed_seq > (SELECT coalesce(max(changed_seq), 0) FROM searchable)
             ORDER BY changed_seq LIMIT $1",
        )
        .bind(BATCH_ACTIONS)
        .fetch(self.readers());
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(row) = rows.try_next().await?
        {
            let canonical: Option<String> = row.try_get("canonical")?;
            bytes += canonical.as_ref().map_or(0, String::len);
            let place: (i64, i64) = (row.try_get("seq")?, row.try_get("changed_seq")?);
            batch.push((place, from_row(&row)?, canonical));
        }
        drop(rows);
        if batch.is_empty() {
            return Ok(false);
        }

        let entries = blocking(move || {
            let entry = |((seq, changed_seq), action, canonical)| {
                (seq, changed_seq, words(&action, canonical))
            };
            Ok(serde_json::to_string(&batch.into_iter().map(entry).collect::<Vec<_>>()))
        });
        let entries = entries.await?.expect("numbers and strings serialise");
        let job = async move |tx: &mut Tx| {
            sqlx::query(
                "DELETE FROM search WHERE rowid IN (
                    SELECT changed_seq FROM json_each($1) JOIN searchable ON action = value ->> 0);
                 INSERT INTO search (rowid, text) SELECT value ->> 1, value ->> 2 FROM json_each($1);
                 INSERT OR REPLACE INTO searchable SELECT value ->> 0, value ->> 1 FROM json_each($1)",
            )
            .bind(entries)
            .execute(tx.connection().await?)
            .await?;
            Ok(true)
        };
        self.write(|tx| Box::pin(job(tx))).await
    }

    pub async fn index_all(&self) -> Result<()> {
        while self.index_some().await? {}
        Ok(())
    }
}

fn words(action: &Action, canonical: Option<String>) -> String {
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
