//! The history in pages, oldest first, with what became of each action.

use countersign_core::policy::Cause;
use countersign_core::policy::replay::Fate;
use countersign_core::untrusted::Family;
use countersign_core::{Action, Flag, State, Time};
use countersign_preview::kinds::file_restore;
use futures_util::{Stream, TryStreamExt, stream};

use super::Store;
use super::actions::from_row;
use super::sql::{self, Readers, Row, Statement, undecodable};
use crate::{OWN_AGENT, Result};

const PAGE_ACTIONS: u32 = 1000;
/// Of payloads and earlier contents. One large action can take a page past it.
const PAGE_BYTES: usize = 4 << 20;

/// Left out are the gate's own actions and what a backend's limits refused: policy has no say.
const PAGE: &str = "SELECT * FROM (SELECT seq, hash, agent, created_at, state, flags, cause,
        replaces IS NOT NULL AS is_revision,
        CASE WHEN state = 'discarded' AND decided_by IS NOT NULL
                OR seq IN (SELECT value FROM json_each($1))
            THEN CASE effect WHEN 'allow' THEN 'undone' ELSE 'rejected' END
            WHEN effect = 'deny' THEN 'refused'
            WHEN effect = 'allow' THEN 'allowed'
            WHEN decided_by IS NOT NULL THEN 'approved'
            ELSE 'undecided' END AS fate,
        (SELECT canonical FROM payloads WHERE action = seq) AS canonical,
        CASE WHEN kind IN (SELECT value FROM json_each($2)) THEN
            (SELECT sum(length(bytes)) FROM blob_uses JOIN blobs USING (digest) WHERE action = seq)
            END AS contents,
        kind, session, findings
    FROM actions NOT INDEXED
    WHERE seq > $3 AND NOT purged AND agent <> $7 AND kind IN (SELECT value FROM json_each($4))
        AND coalesce(cause, '') NOT IN ('guardrail', 'provenance')) AS past
    WHERE $5 IS NULL OR fate IN (SELECT value FROM json_each($5))
    ORDER BY seq LIMIT $6";

/// What was undone or edited, and whatever led by refreshes to that or to a discard.
fn taken_back(readers: &Readers) -> Statement {
    let undone = match readers.is_postgres() {
        // Its parser refuses a NUL anywhere in the document.
        true => r"replace(canonical, '\u0000', '\u0001')::json #>> '{args,undoes}'",
        false => "canonical ->> '$.args.undoes'",
    };
    let select = sql::query(format!(
        "WITH RECURSIVE taken (id) AS (
            SELECT {undone} FROM actions INDEXED BY actions_by_agent JOIN payloads ON action = seq
                WHERE agent = $1 AND kind = $2 AND state IN ('applied', 'partial')
            UNION SELECT replaces FROM actions INDEXED BY actions_by_revision WHERE replaces IS NOT NULL
                AND (edited_by IS NOT NULL OR state = 'discarded' AND decided_by IS NOT NULL)
            UNION SELECT replaces FROM taken JOIN actions USING (id) WHERE replaces IS NOT NULL)
         SELECT seq FROM taken CROSS JOIN actions WHERE actions.id = taken.id"
    ));
    select.bind(OWN_AGENT).bind(file_restore::KIND)
}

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
        let kinds = sql::query(
            "SELECT kind, count(*), count(*) FILTER (WHERE purged)
             FROM actions INDEXED BY actions_by_time GROUP BY 1 ORDER BY 1",
        );
        let ordering = sql::query("SELECT DISTINCT kind FROM actions WHERE amount IS NOT NULL");
        let (kinds, ordering): (Vec<(String, u64, u64)>, _) =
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
        let select = sql::query(
            "SELECT min(seq) - 1 FROM (SELECT seq FROM actions INDEXED BY actions_by_time
             WHERE created_at >= $1 AND decided_by IS NOT NULL ORDER BY created_at DESC LIMIT $2)
             AS decided",
        );
        Ok(select.bind(start.millis()).bind(most).fetch_one(self.readers()).await?)
    }

    pub async fn action_at(&self, seq: i64) -> Result<Action> {
        let select = sql::query("SELECT * FROM actions WHERE seq = $1").bind(seq);
        Ok(from_row(&select.fetch_one(self.readers()).await?)?)
    }

    /// No connection is held between pages.
    pub async fn past(&self, selection: Selection) -> Result<impl Stream<Item = Result<Page>>> {
        let taken_back: Vec<i64> = taken_back(self.readers()).fetch_all(self.readers()).await?;
        Ok(stream::try_unfold((selection, taken_back), move |(selection, taken_back)| async move {
            let page = self.page(&selection, &taken_back).await?;
            let last = page.actions.last().map(|last| last.seq);
            Ok(last.map(|after| (page, (Selection { after, ..selection }, taken_back))))
        }))
    }

    async fn page(&self, selection: &Selection, taken_back: &[i64]) -> Result<Page> {
        let fates = selection.fates.map(|fates| Vec::from_iter(fates.iter().map(Fate::to_string)));
        let mut rows = sql::query(PAGE)
            .bind(taken_back.to_vec())
            .bind(&selection.with_contents)
            .bind(selection.after)
            .bind(&selection.kinds)
            .bind(fates)
            .bind(PAGE_ACTIONS)
            .bind(OWN_AGENT)
            .fetch_payloads(self.readers(), "seq", PAGE_BYTES);
        let (mut actions, mut with_contents, mut bytes) = (Vec::new(), Vec::new(), 0);
        while bytes < PAGE_BYTES
            && let Some(row) = rows.try_next().await?
        {
            let past = past(&row)?;
            if let Some(size) = row.get::<Option<u32>>(10)? {
                with_contents.push(past.seq);
                bytes += size as usize;
            }
            bytes += past.canonical.len();
            actions.push(past);
        }
        drop(rows);
        let contents = sql::query(
            "SELECT bytes FROM blobs WHERE digest IN (
                SELECT digest FROM json_each($1) JOIN blob_uses ON action = value)",
        );
        let contents = contents.bind(with_contents);
        Ok(Page { actions, contents: contents.fetch_all(self.readers()).await? })
    }
}

fn past(row: &Row) -> sqlx::Result<Past> {
    let text = |column: usize| row.get::<String>(column);
    let cause = row.get::<Option<String>>(6)?;
    Ok(Past {
        seq: row.get(0)?,
        hash: row.get(1)?,
        agent: row.get(2)?,
        at: Time::from_millis(row.get(3)?),
        state: text(4)?.parse().map_err(undecodable)?,
        flags: serde_json::from_str(&text(5)?).map_err(undecodable)?,
        cause: cause.as_deref().map(str::parse).transpose().map_err(undecodable)?,
        is_revision: row.get(7)?,
        fate: text(8)?.parse().map_err(undecodable)?,
        canonical: row.get(9)?,
        kind: row.get(11)?,
        session: row.get(12)?,
        findings: serde_json::from_str(&text(13)?).map_err(undecodable)?,
    })
}
