//! Counts over the history: by day, agent and rule.

use countersign_core::Time;
use countersign_core::policy::replay::{Fired, Tally};

use super::Store;
use super::sql::{self, undecodable};
use crate::{OWN_AGENT, Result};

const NOISIEST: u32 = 10;
/// An action from before there was a policy has no effect, and was asked about.
const ASKED: &str = "coalesce(effect, 'require_approval') = 'require_approval'";

pub struct Period {
    pub asked: u64,
    pub allowed: u64,
    pub refused: u64,
    /// From staging to the operator's mark, in milliseconds.
    pub waits: Vec<i64>,
}

/// What the operator staged is no agent's request.
fn by_an_agent() -> String {
    format!("replaces IS NULL AND agent <> '{OWN_AGENT}'")
}

impl Store {
    /// What agents staged from `start` until before `end`.
    pub async fn period(&self, start: Time, end: Time) -> Result<Period> {
        let mut sql = sql::query(format!(
            "SELECT count(*) FILTER (WHERE {ASKED}), count(*) FILTER (WHERE effect = 'allow'),
                count(*) FILTER (WHERE effect = 'deny'),
                string_agg(CAST(marked_at - created_at AS TEXT), ',')
                    FILTER (WHERE effect IS DISTINCT FROM 'allow' AND marked_at IS NOT NULL)
             FROM actions INDEXED BY actions_by_time WHERE {} AND created_at >= ",
            by_an_agent()
        ));
        sql.push_bind(start.millis()).push(" AND created_at < ").push_bind(end.millis());
        let (asked, allowed, refused, waits): (_, _, _, Option<String>) =
            sql.fetch_one(self.readers()).await?;
        let waits = waits.iter().flat_map(|waits| waits.split(','));
        let waits =
            waits.map(|wait| wait.parse().map(|wait: i64| wait.max(0)).map_err(undecodable));
        let waits = waits.collect::<sqlx::Result<_>>()?;
        Ok(Period { asked, allowed, refused, waits })
    }

    /// The agents and the rules behind the most questions since `start`.
    pub async fn noisiest(&self, start: Time) -> Result<(Vec<Tally>, Vec<Tally>)> {
        let by = async |column: &str| -> Result<Vec<Tally>> {
            let mut sql = sql::query(format!(
                "SELECT {column}, count(*) FROM actions INDEXED BY actions_by_time
                 WHERE {column} IS NOT NULL AND {ASKED} AND {} AND created_at >= ",
                by_an_agent()
            ));
            sql.push_bind(start.millis());
            sql.push(format!(" GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {NOISIEST}"));
            let rows = sql.fetch_all(self.readers()).await?;
            Ok(rows.into_iter().map(|(name, count)| Tally { name, count }).collect())
        };
        tokio::try_join!(by("agent"), by("rule"))
    }

    pub async fn rule_counts(&self) -> Result<Vec<Fired>> {
        let select = sql::query(
            "SELECT rule, count(*), max(created_at) FROM actions INDEXED BY actions_by_time
             WHERE rule IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1",
        );
        let fired = |(rule, count, last)| Fired { rule, count, last: Time::from_millis(last) };
        Ok(select.fetch_all(self.readers()).await?.into_iter().map(fired).collect())
    }
}
