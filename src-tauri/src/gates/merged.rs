//! The lists of all gates as one. What waits is listed gate after gate, and the history by time,
//! where an earlier gate wins a tie.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use countersign_core::Action;
use countersign_gate::{Group, Order, Query};
use futures_util::future::try_join_all;

use super::{Gates, Origin, name_in};
use crate::problem::Result;

/// This many rows before a page of history are read and dropped. More are skipped unread.
const READ_PAST: u32 = 64;

impl Gates {
    pub async fn list(&self, query: &Query) -> Result<Vec<Action>> {
        match (&self.all()[..], query.order) {
            ([only], _) => only.list(query).await,
            (all, Order::LatestChange) => by_time(all, query).await,
            (all, _) => in_turn(all, query.clone()).await,
        }
    }

    pub async fn count(&self, query: &Query) -> Result<u64> {
        Ok(try_join_all(self.all().iter().map(|gate| gate.count(query))).await?.iter().sum())
    }

    pub async fn count_to(&self, query: &Query, most: u32) -> Result<u32> {
        let counts = try_join_all(self.all().iter().map(|gate| gate.count_to(query, most))).await?;
        Ok(counts.into_iter().fold(0, u32::saturating_add).min(most))
    }

    pub async fn groups(&self, query: &Query) -> Result<Vec<Group>> {
        Ok(try_join_all(self.all().iter().map(|gate| gate.groups(query))).await?.concat())
    }

    pub async fn known_agents(&self) -> Result<Vec<String>> {
        let agents = try_join_all(self.all().iter().map(Origin::known_agents)).await?;
        Ok(agents.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// The offset at which `query` lists this action, if it does.
    pub async fn position(&self, query: &Query, action: &Action) -> Result<Option<u32>> {
        let own = self.of(&action.id)?.position(query, &action.id).await?;
        let Some(mut position) = own else { return Ok(None) };
        let name = name_in(&action.id);
        for other in self.all().iter().filter(|gate| gate.name() != name) {
            let since = match (query.order, other.name() < name) {
                (Order::LatestChange, true) => Some(action.updated_at),
                (Order::LatestChange, false) => {
                    Some(action.updated_at.plus(Duration::from_millis(1)))
                }
                (_, true) => query.changed_since,
                (_, false) => break,
            };
            position += other.count(&Query { changed_since: since, ..query.clone() }).await? as u32;
        }
        Ok(Some(position))
    }
}

async fn in_turn(gates: &[Origin], mut query: Query) -> Result<Vec<Action>> {
    let mut rows = Vec::new();
    for gate in gates {
        let page = gate.list(&query).await?;
        let passed = match page.is_empty() && query.offset > 0 {
            true => gate.count(&query).await? as u32,
            false => query.offset,
        };
        query.offset = query.offset.saturating_sub(passed);
        query.limit = query.limit.saturating_sub(page.len() as u32);
        rows.extend(page);
        if query.limit == 0 {
            break;
        }
    }
    Ok(rows)
}

async fn by_time(gates: &[Origin], query: &Query) -> Result<Vec<Action>> {
    let (mut starts, mut left) = (vec![0; gates.len()], query.offset);
    // Look an equal share of the way into each list. All of the share that ends latest is before
    // the page, so the number of reads grows with the logarithm of the offset.
    while left > READ_PAST {
        let share = (left / gates.len() as u32).max(1);
        let ends = pages(gates, query, &starts, share - 1, 1).await?;
        let ends = ends.iter().enumerate();
        let latest =
            ends.filter_map(|(at, end)| Some((Reverse(end.first()?.updated_at), at))).min();
        let Some((_, at)) = latest else { return Ok(Vec::new()) };
        starts[at] += share;
        left -= share;
    }
    let mut rows =
        pages(gates, query, &starts, 0, left.saturating_add(query.limit)).await?.concat();
    rows.sort_by_key(|action| Reverse(action.updated_at));
    Ok(rows.into_iter().skip(left as usize).take(query.limit as usize).collect())
}

/// From each gate, `limit` rows that begin `ahead` of its start.
async fn pages(
    gates: &[Origin],
    query: &Query,
    starts: &[u32],
    ahead: u32,
    limit: u32,
) -> Result<Vec<Vec<Action>>> {
    let mut pages = Vec::new();
    for (gate, start) in gates.iter().zip(starts) {
        pages.push(gate.list(&Query { offset: start + ahead, limit, ..query.clone() }).await?);
    }
    Ok(pages)
}
