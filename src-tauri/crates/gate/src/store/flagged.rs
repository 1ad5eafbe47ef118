//! The flagged text that each agent has read, and the part of it that each action's card shows.

use std::time::Duration;

use countersign_core::untrusted::{Finding, Passage};
use countersign_core::{Digest, Json, Time};

use super::sql::{self, Readers, undecodable};
use super::{Store, Tx};
use crate::Result;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// An agent names its own sessions, so a fresh name must not be a fresh start at once.
const ACROSS_SESSIONS: Duration = Duration::from_secs(60 * 60);
/// Of one family in one session.
const MAX_ALIKE: u32 = 3;
/// Of one family for one agent.
const MAX_KEPT: u32 = 100;

impl Store {
    pub async fn remember_flagged(
        &self,
        agent: &str,
        session: Option<&str>,
        source: String,
        findings: Vec<Finding>,
    ) -> Result<()> {
        let (agent, session) = (agent.to_owned(), session.unwrap_or_default().to_owned());
        let job = async move |tx: &mut Tx| {
            for Finding { family, excerpt } in findings {
                let insert = sql::query(
                    "INSERT INTO flagged_reads VALUES ($1, $2, $3, $4, $5, $6, $7)
                        ON CONFLICT (agent, session, family, digest)
                        DO UPDATE SET source = $5, read_at = $7;
                     DELETE FROM flagged_reads WHERE agent = $1 AND session = $2 AND family = $3
                        AND digest NOT IN (SELECT digest FROM flagged_reads
                            WHERE agent = $1 AND session = $2 AND family = $3
                            ORDER BY read_at DESC LIMIT $8);
                     DELETE FROM flagged_reads WHERE agent = $1 AND family = $3
                        AND (session, digest) NOT IN (SELECT session, digest FROM flagged_reads
                            WHERE agent = $1 AND family = $3 ORDER BY read_at DESC LIMIT $9)",
                )
                .bind(&agent)
                .bind(&session)
                .bind(family.to_string())
                .bind(Digest::of(&excerpt).to_string())
                .bind(&source)
                .bind(excerpt)
                .bind(tx.now.millis())
                .bind(MAX_ALIKE)
                .bind(MAX_KEPT);
                tx.write(insert).await?;
            }
            Ok(())
        };
        self.write(|tx| Box::pin(job(tx))).await
    }

    /// Forgets what no longer counts at `now`, and what was read before `cutoff`.
    pub async fn forget_flagged(&self, now: Time, cutoff: Option<Time>) -> Result<()> {
        let before = cutoff.into_iter().fold(now.minus(KEPT_FOR), Time::max).millis();
        let old = sql::query("SELECT 1 FROM flagged_reads WHERE read_at < $1 LIMIT 1");
        if !old.bind(before).exists(self.readers()).await? {
            return Ok(());
        }
        let delete = sql::query("DELETE FROM flagged_reads WHERE read_at < $1").bind(before);
        self.write(|tx| Box::pin(tx.write(delete))).await
    }
}

impl Tx {
    pub(super) async fn keep_passages(&mut self, action: i64, passages: &[Passage]) -> Result<()> {
        if passages.is_empty() {
            return Ok(());
        }
        let insert = sql::query("INSERT INTO flagged_passages VALUES ($1, $2)");
        self.write(insert.bind(action).bind(Json::of(&passages).to_string())).await
    }
}

/// What counts against an action of this session: its own reads first, and the latest first.
pub async fn read_by(
    readers: &Readers,
    agent: &str,
    session: Option<&str>,
    now: Time,
) -> Result<Vec<Passage>> {
    // Having no session is not one endless session.
    let select = sql::query(
        "SELECT family, excerpt, source, read_at, session <> $2 AS other FROM flagged_reads
         WHERE agent = $1 AND (read_at >= $3 OR session = $2 AND session <> '')
         ORDER BY other, read_at DESC, family",
    );
    let since = now.minus(ACROSS_SESSIONS).millis();
    let select = select.bind(agent).bind(session.unwrap_or_default()).bind(since);
    let rows: Vec<(String, String, String, i64, bool)> = select.fetch_all(readers).await?;
    rows.into_iter()
        .map(|(family, excerpt, source, at, other_session)| {
            let family = family.parse().map_err(undecodable)?;
            Ok(Passage { family, excerpt, source, read_at: Time::from_millis(at), other_session })
        })
        .collect()
}

pub async fn passages(readers: &Readers, id: &str) -> Result<Vec<Passage>> {
    let select = sql::query(
        "SELECT passages FROM flagged_passages JOIN actions ON seq = action WHERE id = $1",
    );
    let kept: Option<String> = select.bind(id).fetch_optional(readers).await?;
    Ok(serde_json::from_str(kept.as_deref().unwrap_or("[]")).map_err(undecodable)?)
}
