//! Which ids each session has read from each backend, for as long as a read counts.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Duration;

use countersign_client::system;
use countersign_core::{Digest, Json, Time};
use sqlx::QueryBuilder;

use super::{Store, Tx};
use crate::Result;

const READ_LIFE: Duration = Duration::from_secs(24 * 60 * 60);
/// Past this, an agent's oldest reads are forgotten early.
const MAX_IDS_OF_AGENT: u32 = 250_000;
/// Keeps a statement within any database's number of parameters.
const IDS_AT_ONCE: usize = 1000;

/// One session of one agent at one backend. An agent's requests that name no session share one.
pub struct Reader {
    agent: String,
    key: String,
}

impl Reader {
    pub fn new(agent: &str, session: Option<&str>, backend: &str) -> Self {
        Self { agent: agent.to_owned(), key: digest(&Json::of(&(session, backend)).to_string()) }
    }
}

fn digest(text: &str) -> String {
    Digest::of(text).to_string()
}

impl Store {
    pub async fn remember_read(
        &self,
        reader: Reader,
        ids: Vec<String>,
        full_ids: Vec<String>,
    ) -> Result<()> {
        let partly = ids.iter().map(|id| (digest(id), false));
        let read: BTreeMap<_, _> =
            partly.chain(full_ids.iter().map(|id| (digest(id), true))).collect();
        if read.is_empty() {
            return Ok(());
        }
        let job = async move |tx: &mut Tx| {
            let now = tx.now.millis();
            for some in Vec::from_iter(read).chunks(IDS_AT_ONCE) {
                let mut insert = QueryBuilder::new("INSERT INTO provenance ");
                insert.push_values(some, |mut row, (target, is_full)| {
                    row.push_bind(&reader.agent).push_bind(&reader.key).push_bind(target);
                    row.push_bind(now).push_bind(if *is_full { now } else { 0 });
                });
                insert.push(
                    " ON CONFLICT (agent, reader, target) DO UPDATE SET read_at = excluded.read_at,
                     full_at = CASE excluded.full_at WHEN 0 THEN provenance.full_at ELSE excluded.full_at END",
                );
                insert.build().persistent(false).execute(tx.connection().await?).await?;
            }
            Ok(())
        };
        self.write(|tx| Box::pin(job(tx))).await
    }

    /// Those of `ids` that no read which still counts has returned, each once.
    pub async fn unread<'a>(
        &self,
        reader: &Reader,
        ids: impl Iterator<Item = &'a str>,
        in_full: bool,
    ) -> Result<Vec<&'a str>> {
        let ids = Vec::from_iter(BTreeSet::from_iter(ids).into_iter().map(|id| (id, digest(id))));
        let mut read = HashSet::<String>::new();
        for some in ids.chunks(IDS_AT_ONCE) {
            let mut select = QueryBuilder::new("SELECT target FROM provenance WHERE agent = ");
            select.push_bind(&reader.agent).push(" AND reader = ").push_bind(&reader.key);
            select.push(if in_full { " AND full_at > " } else { " AND read_at > " });
            select.push_bind(system::now().minus(READ_LIFE).millis()).push(" AND target IN (");
            let mut targets = select.separated(", ");
            for (_, target) in some {
                targets.push_bind(target);
            }
            let select = select.push(")").build_query_scalar::<String>().persistent(false);
            read.extend(select.fetch_all(self.readers()).await?);
        }
        Ok(ids.into_iter().filter(|(_, target)| !read.contains(target)).map(|(id, _)| id).collect())
    }

    /// Forgets what no longer counts at `now`, and what an agent has too much of.
    pub async fn forget_reads(&self, now: Time) -> Result<()> {
        let select = sqlx::query_as("SELECT agent, min(read_at) FROM provenance GROUP BY agent");
        let agents: Vec<(String, i64)> = select.fetch_all(self.readers()).await?;
        for (agent, oldest) in agents {
            let select = sqlx::query_scalar(
                "SELECT read_at FROM provenance WHERE agent = $1 ORDER BY read_at DESC LIMIT 1 OFFSET $2",
            );
            let excess: Option<i64> =
                select.bind(&agent).bind(MAX_IDS_OF_AGENT).fetch_optional(self.readers()).await?;
            let cutoff = now.minus(READ_LIFE).millis().max(excess.unwrap_or(i64::MIN));
            if oldest <= cutoff {
                let delete =
                    sqlx::query("DELETE FROM provenance WHERE agent = $1 AND read_at <= $2");
                let delete = delete.bind(agent).bind(cutoff);
                self.write(|tx| Box::pin(tx.write(delete))).await?;
            }
        }
        Ok(())
    }
}
