//! A remote gate's actions in a local SQLite store. They fill the tables that a gate's own would,
//! so that lists, search and purging are the same code. Its own audit table vouches for nothing.

use std::path::Path;
use std::sync::Arc;

use countersign_client::system;
use countersign_core::audit::Head;
use countersign_core::feed::Row;
use countersign_core::{Digest, Json, Time};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::sql::{self, Statement, undecodable};
use super::{Database, Store, Tx};
use crate::{Result, Settings, blocking};

const TABLES: &str = "
    -- What a power cut loses is fetched again.
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS sync_cursor (one INTEGER PRIMARY KEY, cursor TEXT NOT NULL) STRICT;
    -- The cards of waiting actions, as JSON. `bytes` is 0 for one that could not be kept.
    CREATE TABLE IF NOT EXISTS cards (
        action INTEGER PRIMARY KEY, bytes INTEGER NOT NULL, card TEXT
    ) STRICT;
    -- Marks that were sent and not answered, and when they run out.
    CREATE TABLE IF NOT EXISTS unanswered (
        action TEXT PRIMARY KEY, expires_at INTEGER NOT NULL
    ) STRICT";

/// An empty payload stands for one that the gate has, which is how a purge finds the action.
const SAVE: &str = "
    DELETE FROM cards WHERE action IN (SELECT value ->> 0 FROM json_each($1));
    DELETE FROM claims WHERE action IN (SELECT value ->> 0 FROM json_each($1));
    INSERT OR IGNORE INTO claims SELECT value ->> 0, value ->> 1 FROM json_each($2);
    INSERT OR IGNORE INTO payloads SELECT value ->> 0, '' FROM json_each($1) WHERE NOT value ->> 2;
    INSERT OR IGNORE INTO waiting SELECT value ->> 1, 0 FROM json_each($1);
    INSERT OR REPLACE INTO actions (seq, changed_seq, id, kind, state, hash, performer, agent,
        session, folder, note, verb, subject, flags, findings, effect, rule, cause, because,
        created_at, updated_at, expires_at, decided_by, reason, result, replaces, replaced_by,
        edited_by, purged, approvals, fingerprint)
    SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6,
        value ->> 7, value ->> 8, value ->> 9, value ->> 10, value ->> 11, value ->> 12, value ->> 13,
        value ->> 14, value ->> 15, value ->> 16, value ->> 17, value ->> 18, value ->> 19,
        value ->> 20, value ->> 21, value ->> 22, value ->> 23, value ->> 24, value ->> 25,
        value ->> 26, value ->> 27, value ->> 28, value ->> 29, '' FROM json_each($3);
    INSERT OR REPLACE INTO sync_cursor VALUES (1, $4)";

/// How far the copy has come.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cursor {
    pub gate: String,
    /// Verified under the gate's pinned key. The rows hold every change up to it.
    pub head: Head,
    /// When the copy was last known to be whole.
    pub as_of: Option<Time>,
}

pub struct Cache(Store);

impl Cache {
    pub async fn open(file: &Path) -> Result<Self> {
        let mut database = Database::open_file(file).await?;
        sql::query(TABLES).execute(database.connection()).await?;
        let (_, settings) = watch::channel(Arc::new(Settings::default()));
        Ok(Self(database.start(system::new_key(), settings).await?))
    }

    pub fn store(&self) -> &Store {
        &self.0
    }

    pub async fn cursor(&self) -> Result<Option<Cursor>> {
        let select = sql::query("SELECT cursor FROM sync_cursor");
        let text: Option<String> = select.fetch_optional(self.0.readers()).await?;
        Ok(text.map(|text| serde_json::from_str(&text)).transpose().map_err(undecodable)?)
    }

    /// In one transaction, so that the cursor never says more or less than the rows hold.
    pub async fn save(&self, rows: Vec<Row>, cursor: Cursor) -> Result<()> {
        let statement = blocking(move || {
            let keys: Vec<_> =
                rows.iter().map(|it| (it.seq, &it.action.agent, it.action.purged)).collect();
            let claims: Vec<(u64, &Digest)> =
                rows.iter().flat_map(|row| row.targets.iter().map(|it| (row.seq, it))).collect();
            let columns: Vec<_> = rows.iter().map(columns).collect();
            Ok([json(&keys), json(&claims), json(&columns), json(&cursor)])
        });
        let [keys, claims, columns, cursor] = statement.await?;
        self.run(sql::query(SAVE).bind(keys).bind(claims).bind(columns).bind(cursor)).await
    }

    pub async fn clear(&self) -> Result<()> {
        let _alone = self.0.indexing.lock().await;
        self.run(sql::query(
            "DELETE FROM actions; DELETE FROM payloads; DELETE FROM claims; DELETE FROM waiting;
             INSERT INTO search (search) VALUES ('delete-all'); DELETE FROM searchable;
             DELETE FROM cards; DELETE FROM sync_cursor",
        ))
        .await
    }

    /// The audit entry that last changed the action.
    pub async fn version(&self, id: &str) -> Result<Option<i64>> {
        let select = sql::query("SELECT changed_seq FROM actions WHERE id = $1");
        Ok(select.bind(id).fetch_optional(self.0.readers()).await?)
    }

    pub async fn card(&self, id: &str) -> Result<Option<String>> {
        let select = sql::query(
            "SELECT card FROM actions JOIN cards ON action = seq WHERE id = $1 AND card IS NOT NULL",
        );
        Ok(select.bind(id).fetch_optional(self.0.readers()).await?)
    }

    /// Keeps it only if the action is still at `version`. Its next change drops it.
    pub async fn keep_card(&self, id: &str, version: i64, card: Option<String>) -> Result<()> {
        let insert = sql::query(
            "INSERT OR REPLACE INTO cards SELECT seq, coalesce(octet_length($3), 0), $3 FROM actions
             WHERE id = $1 AND changed_seq = $2",
        );
        self.run(insert.bind(id).bind(version).bind(card)).await
    }

    pub async fn card_bytes(&self) -> Result<i64> {
        let select = sql::query("SELECT coalesce(sum(bytes), 0) FROM cards");
        Ok(select.fetch_one(self.0.readers()).await?)
    }

    /// Those of the `most` longest waiting actions whose cards have not been asked for.
    pub async fn without_cards(&self, most: u32) -> Result<Vec<(String, i64)>> {
        let select = sql::query(
            "SELECT id, changed_seq FROM actions WHERE seq IN (
                SELECT seq FROM actions WHERE state IN ('staged', 'stale', 'unknown')
                ORDER BY state <> 'staged', seq LIMIT $1)
             AND seq NOT IN (SELECT action FROM cards) ORDER BY seq",
        );
        Ok(select.bind(most).fetch_all(self.0.readers()).await?)
    }

    pub async fn unanswered(&self) -> Result<Vec<(String, i64)>> {
        let select = sql::query("SELECT action, expires_at FROM unanswered");
        Ok(select.fetch_all(self.0.readers()).await?)
    }

    pub async fn await_answer(&self, id: &str, expires_at: Time) -> Result<()> {
        let insert = sql::query("INSERT OR REPLACE INTO unanswered VALUES ($1, $2)");
        self.run(insert.bind(id).bind(expires_at.millis())).await
    }

    pub async fn answered(&self, id: &str) -> Result<()> {
        self.run(sql::query("DELETE FROM unanswered WHERE action = $1").bind(id)).await
    }

    async fn run(&self, statement: Statement) -> Result<()> {
        self.0.write(|tx: &mut Tx| Box::pin(tx.write(statement))).await
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it has no map with keys other than text")
}

#[derive(Serialize)]
#[serde(untagged)]
enum Column {
    Number(i64),
    Text(Option<String>),
}

/// In the order in which [`SAVE`] names them.
fn columns(Row { seq, changed_seq, action, .. }: &Row) -> Vec<Column> {
    use Column::{Number, Text};

    let text = |value: &dyn ToString| Text(Some(value.to_string()));
    let ruling = action.ruling.as_ref();
    vec![
        Number(seq.cast_signed()),
        Number(changed_seq.cast_signed()),
        text(&action.id),
        text(&action.kind),
        text(&action.state),
        text(&action.hash),
        text(&action.performer),
        text(&action.agent),
        Text(action.session.clone()),
        Text(action.folder.clone()),
        Text(action.note.clone()),
        text(&action.headline.verb),
        text(&action.headline.subject),
        text(&json(&action.flags)),
        text(&json(&action.findings)),
        Text(ruling.map(|it| it.effect.to_string())),
        Text(ruling.and_then(|it| it.rule.clone())),
        Text(ruling.map(|it| it.cause.to_string())),
        Text(ruling.map(|it| it.reason.clone())),
        Number(action.created_at.millis()),
        Number(action.updated_at.millis()),
        Number(action.expires_at.millis()),
        Text(action.decided_by.clone()),
        Text(action.reason.clone()),
        Text(action.result.as_ref().map(Json::to_string)),
        Text(action.replaces.clone()),
        Text(action.replaced_by.clone()),
        Text(action.edited_by.clone()),
        Number(action.purged.into()),
        Text(action.approvals.as_ref().map(json)),
    ]
}
