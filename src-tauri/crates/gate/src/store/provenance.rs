//! Which ids each session has read from each backend, for as long as a read counts.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Duration;

use countersign_client::system;
use countersign_core::{Digest, Json, Time};

use super::sql;
use super::{Store, Tx};
use crate::Result;

const READ_LIFE: Duration = Duration::from_secs(24 * 60 * 60);
/// Past this, an agent's oldest reads are forgotten early.
const MAX_IDS_OF_AGENT: u32 = 250_000;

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
            let (full, partial): (Vec<_>, Vec<_>) = read.into_iter().partition(|(_, full)| *full);
            for (read, full_at) in [(partial, 0_i64), (full, now)] {
                let targets = Vec::from_iter(read.into_iter().map(|(target, _)| target));
                let insert = sql::query(
                    "INSERT INTO provenance SELECT $1, $2, value, $4, $5 FROM json_each($3) WHERE true
                     ON CONFLICT (agent, reader, target)
                     DO UPDATE SET read_at = $4, full_at = coalesce(nullif($5, 0), provenance.full_at)",
                );
                let insert = insert.bind(&reader.agent).bind(&reader.key).bind(targets).bind(now);
                tx.write(insert.bind(full_at)).await?;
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
        let column = if in_full { "full_at" } else { "read_at" };
        // The `+` keeps SQLite from walking all of the agent's reads by their time.
        let select = sql::query(format!(
            "SELECT target FROM provenance WHERE agent = $1 AND reader = $2 AND +{column} > $3
                AND target IN (SELECT value FROM json_each($4))"
        ));
        let select = select.bind(&reader.agent).bind(&reader.key);
        let select = select.bind(system::now().minus(READ_LIFE).millis());
        let select = select.bind(Vec::from_iter(ids.iter().map(|(_, target)| target.clone())));
        let read = HashSet::<String>::from_iter(select.fetch_all(self.readers()).await?);
        Ok(ids.into_iter().filter(|(_, target)| !read.contains(target)).map(|(id, _)| id).collect())
    }

    /// Forgets what no longer counts at `now`, and what an agent has too much of.
    pub async fn forget_reads(&self, now: Time) -> Result<()> {
        let select = sql::query("SELECT agent, min(read_at) FROM provenance GROUP BY agent");
        let agents: Vec<(String, i64)> = select.fetch_all(self.readers()).await?;
        for (agent, oldest) in agents {
            let select = sql::query(
                "SELECT read_at FROM provenance WHERE agent = $1 ORDER BY read_at DESC LIMIT 1 OFFSET $2",
            );
            let excess: Option<i64> =
                select.bind(&agent).bind(MAX_IDS_OF_AGENT).fetch_optional(self.readers()).await?;
            let cutoff = now.minus(READ_LIFE).millis().max(excess.unwrap_or(i64::MIN));
            if oldest <= cutoff {
                let delete =
                    sql::query("DELETE FROM provenance WHERE agent = $1 AND read_at <= $2");
                let delete = delete.bind(agent).bind(cutoff);
                self.write(|tx| Box::pin(tx.write(delete))).await?;
            }
        }
        Ok(())
    }
}
