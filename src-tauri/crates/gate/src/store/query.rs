//! Lists of actions: pages, overlaps, changes and deadlines.

use countersign_core::api::{ActionPage, Change};
use countersign_core::backend::RESERVED_NAMES;
use countersign_core::{Action, Flag, State, Time};

use super::Store;
use super::actions::from_row;
use super::sql::{self, Row, Statement};
use super::words::Words;
use crate::{Code, Result};

const DEFAULT_PAGE: u32 = 100;
const MAX_PAGE: u32 = 1000;
const MAX_OVERLAPS: u32 = 20;
/// As many as are waiting, or make up one outcome.
const FEW_STATES: usize = 4;

const OVERLAPS: &str = "EXISTS (
    SELECT 1 FROM claims AS own JOIN claims AS other USING (target)
    WHERE own.action = actions.seq AND other.action <> actions.seq)";

/// Selects actions as an operator sees them, for [`with_overlap`].
fn select() -> Statement {
    sql::query(format!("SELECT actions.*, {OVERLAPS} AS overlapping"))
}

#[derive(Clone, Debug, Default)]
pub struct Query {
    pub agent: Option<String>,
    /// Empty for every state.
    pub states: Vec<State>,
    /// In these states, only the actions that a rule allowed.
    pub only_allowed_in: Vec<State>,
    /// In these states, only the others.
    pub except_allowed_in: Vec<State>,
    /// Globs, of which the kind must match one. Empty for any kind.
    pub kinds: Vec<String>,
    /// Changes at any backend, even one that is no longer in the settings.
    pub backends_only: bool,
    /// Words to find in the subject, arguments, note, reason and result.
    pub text: Option<String>,
    pub flagged_only: bool,
    pub changed_since: Option<Time>,
    pub order: Order,
    /// The `next` of the page before.
    pub after: Option<String>,
    pub offset: u32,
    /// Zero for the default.
    pub limit: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Order {
    #[default]
    Oldest,
    LatestChange,
    /// By agent and session, then oldest first. Paged by `offset` only.
    Grouped,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub agent: String,
    pub session: Option<String>,
    pub count: u64,
}

impl Query {
    /// Gives the name under which `changed_seq` sorts without a sorting step.
    async fn push_filter(&self, sql: &mut Statement, store: &Store) -> Result<&'static str> {
        // Left to choose, the planner walks one agent's whole history to find what is waiting.
        let actions = match self.order {
            Order::Oldest => "actions",
            Order::LatestChange => "actions INDEXED BY actions_by_change",
            Order::Grouped => "actions INDEXED BY actions_by_group",
        };
        let Some(words) = self.text.as_deref().and_then(Words::of) else {
            sql.push(format!(" FROM {actions} WHERE true"));
            self.push_conditions(sql);
            return Ok("changed_seq");
        };
        store.index_all().await?;
        let words = words.completed(store.readers()).await?;
        // The matches lead, so that a page of history reads no more of them than it needs.
        sql.push(" FROM (SELECT rowid AS found FROM search WHERE ");
        words.push_match(sql, store.readers());
        if self.is_narrow() {
            // Most matches of a common word would be dropped, and this is far faster than the join.
            sql.push(format!(" AND +rowid IN (SELECT changed_seq FROM {actions} WHERE true"));
            self.push_conditions(sql);
            sql.push(")");
        }
        sql.push(") AS hits CROSS JOIN actions INDEXED BY actions_by_change");
        sql.push(" WHERE changed_seq = found");
        if !self.is_narrow() {
            self.push_conditions(sql);
        }
        Ok("found")
    }

    fn is_narrow(&self) -> bool {
        (1..=FEW_STATES).contains(&self.states.len())
            || self.agent.is_some()
            || !self.kinds.is_empty()
            || self.backends_only
            || self.changed_since.is_some()
    }

    fn push_conditions(&self, sql: &mut Statement) {
        if !self.kinds.is_empty() {
            sql.push(" AND (false");
            for kind in &self.kinds {
                sql.push(" OR glob(").push_bind(kind.replace('[', "[[]")).push(", kind)");
            }
            sql.push(")");
        }
        if self.backends_only {
            for name in RESERVED_NAMES {
                sql.push(" AND kind NOT LIKE ").push_bind(format!("{name}.%"));
            }
        }
        if let Some(since) = self.changed_since {
            sql.push(" AND updated_at >= ").push_bind(since.millis());
        }
        if self.flagged_only {
            sql.push(format!(" AND (flags <> '[]' OR {OVERLAPS})"));
        }
        if let Some(agent) = &self.agent {
            sql.push(" AND agent = ").push_bind(agent);
        }
        for (states, before, after) in [
            (&self.states, "state IN", ""),
            (&self.only_allowed_in, "state NOT IN", "OR effect = 'allow'"),
            (&self.except_allowed_in, "state NOT IN", "OR effect IS DISTINCT FROM 'allow'"),
        ] {
            if states.is_empty() {
                continue;
            }
            sql.push(format!(" AND ({before} ("));
            for (place, state) in states.iter().enumerate() {
                sql.push(if place == 0 { "" } else { ", " }).push_bind(state.to_string());
            }
            sql.push(format!(") {after})"));
        }
    }
}

impl Order {
    fn terms(self, changed_seq: &str) -> String {
        match self {
            Self::Oldest => "seq".into(),
            Self::LatestChange => format!("{changed_seq} DESC"),
            Self::Grouped => "agent, session NULLS FIRST, seq".into(),
        }
    }
}

impl Store {
    pub async fn list(&self, query: &Query) -> Result<ActionPage> {
        let (column, past) = match query.order {
            Order::Oldest | Order::Grouped => ("seq", ">"),
            Order::LatestChange => ("changed_seq", "<"),
        };
        let limit = if query.limit == 0 { DEFAULT_PAGE } else { query.limit.min(MAX_PAGE) };

        // The inner query sorts and skips within an index; only the page's rows are read whole.
        let mut sql = select();
        sql.push(" FROM actions WHERE seq IN (SELECT seq");
        let order = query.order.terms(query.push_filter(&mut sql, self).await?);
        if let Some(after) = &query.after {
            let after: i64 = after.parse().map_err(|_| {
                Code::BadRequest.because("`after` must be the `next` of an earlier page")
            })?;
            sql.push(format!(" AND {column} {past} ")).push_bind(after);
        }
        sql.push(format!(" ORDER BY {order} LIMIT ")).push_bind(limit + 1);
        sql.push(" OFFSET ").push_bind(query.offset);
        sql.push(format!(") ORDER BY {}", query.order.terms("changed_seq")));

        let mut rows: Vec<Row> = sql.fetch_all(self.readers()).await?;
        let has_more = rows.len() > limit as usize;
        rows.truncate(limit as usize);
        let last = rows.last().filter(|_| has_more).map(|row| row.get::<i64>(column));
        Ok(ActionPage {
            next: last.transpose()?.map(|place| place.to_string()),
            actions: rows.iter().map(with_overlap).collect::<sqlx::Result<_>>()?,
        })
    }

    pub async fn count(&self, query: &Query) -> Result<u64> {
        let mut sql = sql::query("SELECT count(*)");
        query.push_filter(&mut sql, self).await?;
        Ok(sql.fetch_one(self.readers()).await?)
    }

    pub async fn count_to(&self, query: &Query, most: u32) -> Result<u32> {
        let mut sql = sql::query("SELECT count(*) FROM (SELECT 1");
        let changed_seq = query.push_filter(&mut sql, self).await?;
        // From the newest, or a filter on time would have to pass all of the old ones first.
        sql.push(format!(" ORDER BY {changed_seq} DESC LIMIT ")).push_bind(most);
        sql.push(") AS counted");
        Ok(sql.fetch_one(self.readers()).await?)
    }

    pub async fn position(&self, query: &Query, id: &str) -> Result<Option<u32>> {
        let (key, reaches) = match query.order {
            Order::Oldest => ("seq", "<="),
            Order::LatestChange => ("changed_seq", ">="),
            // NULL compares with nothing, and sorts first.
            Order::Grouped => ("agent, session IS NOT NULL, coalesce(session, ''), seq", "<="),
        };
        let mut sql = sql::query("SELECT count(*) - 1");
        query.push_filter(&mut sql, self).await?;
        sql.push(format!(" AND ({key}) {reaches} (SELECT {key} FROM actions WHERE id = "));
        sql.push_bind(id)
            .push(") HAVING count(*) FILTER (WHERE seq = (SELECT seq FROM actions WHERE id = ");
        sql.push_bind(id).push(")) > 0");
        Ok(sql.fetch_optional(self.readers()).await?)
    }

    pub async fn agents(&self) -> Result<Vec<String>> {
        let select = sql::query("SELECT agent FROM waiting ORDER BY agent");
        Ok(select.fetch_all(self.readers()).await?)
    }

    pub async fn groups(&self, query: &Query) -> Result<Vec<Group>> {
        let mut sql = sql::query("SELECT agent, session, count(*)");
        query.push_filter(&mut sql, self).await?;
        sql.push(" GROUP BY agent, session ORDER BY agent, session NULLS FIRST");
        let rows = sql.fetch_all(self.readers()).await?;
        Ok(rows
            .into_iter()
            .map(|(agent, session, count)| Group { agent, session, count })
            .collect())
    }

    pub async fn last_staged(&self, agent: &str) -> Result<Option<Time>> {
        let select = sql::query(
            "SELECT created_at FROM actions WHERE agent = $1 AND replaces IS NULL ORDER BY seq DESC LIMIT 1",
        );
        Ok(select.bind(agent).fetch_optional(self.readers()).await?.map(Time::from_millis))
    }

    /// The first few other staged actions that touch one of this action's targets.
    pub async fn overlaps(&self, id: &str) -> Result<Vec<Action>> {
        let select = sql::query(
            "SELECT * FROM actions WHERE seq IN (
                SELECT DISTINCT other.action FROM actions
                JOIN claims AS own ON own.action = seq JOIN claims AS other USING (target)
                WHERE id = $1 AND other.action <> seq LIMIT $2) ORDER BY seq",
        );
        let rows = select.bind(id).bind(MAX_OVERLAPS).fetch_all(self.readers()).await?;
        Ok(rows.iter().map(from_row).collect::<sqlx::Result<_>>()?)
    }

    pub async fn changes(&self, after: u64) -> Result<Vec<Change>> {
        let mut sql = select();
        sql.push(", audit.seq AS entry FROM audit CROSS JOIN actions");
        sql.push(" WHERE actions.seq = audit.action AND audit.seq > ")
            .push_bind(i64::try_from(after).unwrap_or(i64::MAX));
        sql.push(" ORDER BY audit.seq LIMIT ").push_bind(MAX_PAGE);
        let change = |row: Row| Ok(Change { action: with_overlap(&row)?, seq: row.get("entry")? });
        sql.fetch_all(self.readers()).await?.into_iter().map(change).collect()
    }

    pub async fn next_deadline(&self) -> Result<Option<Time>> {
        let select = sql::query(
            "SELECT expires_at FROM actions INDEXED BY actions_by_deadline
             WHERE state IN ('staged', 'approved') ORDER BY expires_at LIMIT 1",
        );
        Ok(select.fetch_optional(self.readers()).await?.map(Time::from_millis))
    }

    /// The ids of some actions whose time has run out.
    pub async fn overdue(&self, now: Time) -> Result<Vec<String>> {
        let select = sql::query(
            "SELECT id FROM actions INDEXED BY actions_by_deadline
             WHERE state IN ('staged', 'approved') AND expires_at <= $1 LIMIT $2",
        );
        Ok(select.bind(now.millis()).bind(MAX_PAGE).fetch_all(self.readers()).await?)
    }
}

fn with_overlap(row: &Row) -> sqlx::Result<Action> {
    let mut action = from_row(row)?;
    action.flags.extend(row.get::<bool>("overlapping")?.then_some(Flag::Overlap));
    Ok(action)
}
