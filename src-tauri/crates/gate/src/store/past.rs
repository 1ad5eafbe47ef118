//! The history in pages, oldest first, with what became of each action.

use countersign_core::policy::Cause;
use countersign_core::policy::replay::Fate;
use countersign_core::untrusted::Family;
use countersign_core::{Action, Flag, Json, State, Time};
use countersign_preview::kinds::file_restore;
use futures_util::{Stream, TryStreamExt, stream};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

use super::Store;
use super::actions::{from_row, undecodable};
use crate::{OWN_AGENT, Result};

const PAGE_ACTIONS: u32 = 1000;
/// Of payloads and earlier contents. One large action can take a page past it.
const PAGE_BYTES: usize = 4 << 20;

/// Left out are the gate's own actions and what a backend's limits refused: policy has no say.
const PAGE: &str = "SELECT seq, hash, agent, created_at, state, flags, cause, replaces IS NOT NULL,
        CASE WHEN state = 'discarded' AND decided_by IS NOT NULL
                OR seq IN (SELECT value FROM json_each($1))
            THEN iif(effect IS 'allow', 'undone', 'rejected')
            WHEN effect = 'deny' THEN 'refused'
            WHEN effect = 'allow' THEN 'allowed'
            WHEN decided_by IS NOT NULL THEN 'approved'
            ELSE 'undecided' END AS fate,
        (SELECT canonical FROM payloads WHERE action = seq),
        CASE WHEN kind IN (SELECT value FROM json_each($2)) THEN
            (SELECT sum(length(bytes)) FROM blob_uses JOIN blobs USING (digest) WHERE action = seq) END,
        kind, session, findings
    FROM actions NOT INDEXED
    WHERE seq > $3 AND NOT purged AND agent <> $7 AND kind IN (SELECT value FROM json_each($4))
        AND ($5 IS NULL OR fate IN (SELECT value FROM json_each($5)))
        AND coalesce(cause, '') NOT IN ('guardrail', 'provenance')
    ORDER BY seq LIMIT $6";

/// What was undone or edited, and whatever led by refreshes to that or to a discard.
const TAKEN_BACK: &str = "WITH RECURSIVE taken (id) AS (
        SELECT canonical ->> '$.args.undoes' FROM actions INDEXED BY actions_by_agent
            JOIN payloads ON action = seq
            WHERE agent = $1 AND kind = $2 AND state IN ('applied', 'partial')
        UNION SELECT replaces FROM actions INDEXED BY actions_by_revision WHERE replaces IS NOT NULL
            AND (edited_by IS NOT NULL OR state = 'discarded' AND decided_by IS NOT NULL)
        UNION SELECT replaces FROM taken JOIN actions USING (id) WHERE replaces IS NOT NULL)
    SELECT json_group_array(seq) FROM taken CROSS JOIN actions USING (id)";

#[derive(Default)]
pub struct Census {
    pub kinds: Vec<String>,
    /// The kinds that have had a cart.
    pub ordering: Vec<String>,
    pub kept: u64,
    pub purged: u64,
}

#[derive(Default)]
pub struct Selection {
    pub kinds: Vec<String>,
    /// The kinds for which what their targets held is wanted too.
    pub with_contents: Vec<String>,
    /// `None` for any.
    pub fates: Option<&'static [Fate]>,
    /// A `seq`.
    pub after: i64,
}

pub struct Page {
    pub actions: Vec<Past>,
    pub contents: Vec<Vec<u8>>,
}

pub struct Past {
    pub seq: i64,
    pub kind: String,
    pub hash: String,
    pub agent: String,
    pub session: Option<String>,
    pub at: Time,
    pub state: State,
    pub fate: Fate,
    pub flags: Vec<Flag>,
    pub findings: Vec<Family>,
    pub is_revision: bool,
    pub cause: Option<Cause>,
    pub canonical: String,
}

impl Store {
    pub async fn census(&self) -> Result<Census> {
        let kinds = sqlx::query_as::<_, (String, u64, u64)>(
            "SELECT kind, count(*), sum(purged) FROM actions INDEXED BY actions_by_time GROUP BY 1",
        );
        let ordering =
            sqlx::query_scalar("SELECT DISTINCT kind FROM actions WHERE amount IS NOT NULL");
        let (kinds, ordering) =
            tokio::try_join!(kinds.fetch_all(self.readers()), ordering.fetch_all(self.readers()))?;
        let mut census = Census { ordering, ..Census::default() };
        for (kind, all, purged) in kinds {
            census.kinds.push(kind);
            census.kept += all - purged;
            census.purged += purged;
        }
        Ok(census)
    }

    /// The `seq` after which come the last `most` actions that an operator decided since `start`.
    pub async fn before_decisions(&self, start: Time, most: u32) -> Result<Option<i64>> {
        let select = sqlx::query_scalar(
            "SELECT min(seq) - 1 FROM (SELECT seq FROM actions INDEXED BY actions_by_time
             WHERE created_at >= $1 AND decided_by IS NOT NULL ORDER BY created_at DESC LIMIT $2)",
        );
        Ok(select.bind(start.millis()).bind(most).fetch_one(self.readers()).await?)
    }

    pub async fn action_at(&self, seq: i64) -> Result<Action> {
        let select = sqlx::query("SELECT * FROM actions WHERE seq = $1").bind(seq);
        Ok(from_row(&select.fetch_one(self.readers()).await?)?)
    }

    /// No connection is held between pages.
    pub async fn past(&self, selection: Selection) -> Result<impl Stream<Item = Result<Page>>> {
        let taken_back = sqlx::query_scalar(TAKEN_BACK).bind(OWN_AGENT).bind(file_restore::KIND);
        let taken_back: String = taken_back.fetch_one(self.readers()).await?;
        Ok(stream::try_unfold((selection, taken_back), move |(selection, taken_back)| async move {
            let page = self.page(&selection, &taken_back).await?;
            let last = page.actions.last().map(|last| last.seq);
            Ok(last.map(|after| (page, (Selection { after, ..selection }, taken_back))))
        }))
    }

    async fn page(&self, selection: &Selection, taken_back: &str) -> Result<Page> {
        let fates = selection.fates.map(|fates| fates.iter().map(Fate::to_string).collect());
        let list = |names: &Vec<String>| Json::of(names).to_string();
        let mut rows = sqlx::query(PAGE)
            .bind(taken_back)
            .bind(list(&selection.with_contents))
            .bind(selection.after)
            .bind(list(&selection.kinds))
            .bind(fates.as_ref().map(list))
            .bind(PAGE_ACTIONS)
            .bind(OWN_AGENT)
            .fetch(self.readers());
        let (mut actions, mut with_contents, mut bytes) = (Vec::new(), Vec::new(), 0);
        while bytes < PAGE_BYTES
            && let Some(row) = rows.try_next().await?
        {
            let past = past(&row)?;
            if let Some(size) = row.try_get::<Option<u32>, _>(10)? {
                with_contents.push(past.seq);
                bytes += size as usize;
            }
            bytes += past.canonical.len();
            actions.push(past);
        }
        drop(rows);
        let contents = sqlx::query_scalar(
            "SELECT bytes FROM blobs WHERE digest IN (
                SELECT digest FROM json_each($1) JOIN blob_uses ON action = value)",
        );
        let contents = contents.bind(Json::of(&with_contents).to_string());
        Ok(Page { actions, contents: contents.fetch_all(self.readers()).await? })
    }
}

fn past(row: &SqliteRow) -> sqlx::Result<Past> {
    let text = |column: usize| row.try_get::<&str, _>(column);
    let cause = row.try_get::<Option<&str>, _>(6)?;
    Ok(Past {
        seq: row.try_get(0)?,
        hash: row.try_get(1)?,
        agent: row.try_get(2)?,
        at: Time::from_millis(row.try_get(3)?),
        state: text(4)?.parse().map_err(undecodable)?,
        flags: serde_json::from_str(text(5)?).map_err(undecodable)?,
        cause: cause.map(str::parse).transpose().map_err(undecodable)?,
        is_revision: row.try_get(7)?,
        fate: text(8)?.parse().map_err(undecodable)?,
        canonical: row.try_get(9)?,
        kind: row.try_get(11)?,
        session: row.try_get(12)?,
        findings: serde_json::from_str(text(13)?).map_err(undecodable)?,
    })
}
