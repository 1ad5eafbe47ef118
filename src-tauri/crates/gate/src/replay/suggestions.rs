//! What the operator keeps approving and has never turned down.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use countersign_client::system;
use countersign_core::Blobs;
use countersign_core::policy::propose;
use countersign_core::policy::replay::{Fate, Span, Suggestion};
use futures_util::TryStreamExt;

use super::cases;
use crate::store::past::{Page, Selection};
use crate::{Code, Gate, Result};

const LATELY: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const MAX_DECISIONS: u32 = 5000;
const MIN_APPROVALS: u32 = 5;
const MAX_SUGGESTIONS: usize = 20;

/// What one grant would cover.
#[derive(PartialEq, Eq, Hash)]
struct Habit {
    agent: String,
    kind: String,
    when: String,
}

impl Gate {
    /// Most approved first. [`Gate::propose_grant`] has a grant for each.
    pub async fn suggestions(&self) -> Result<Vec<Suggestion>> {
        let store = &self.0.store;
        let start = system::now().minus(LATELY);
        let Some(after) = store.before_decisions(start, MAX_DECISIONS).await? else {
            return Ok(Vec::new());
        };
        let (kinds, fates) = (store.census().await?.kinds, Some(&[Fate::Approved][..]));
        let mut approved = HashMap::<Habit, (u32, i64)>::new();
        self.each_habit(Selection { kinds, fates, after, ..Selection::default() }, |habit, seq| {
            let (approvals, latest) = approved.entry(habit).or_default();
            (*approvals, *latest) = (*approvals + 1, seq);
        })
        .await?;
        approved.retain(|_, (approvals, _)| *approvals >= MIN_APPROVALS);

        let kinds = approved.keys().map(|habit| habit.kind.clone()).collect();
        let fates = Some(&[Fate::Rejected, Fate::Undone][..]);
        self.each_habit(Selection { kinds, fates, ..Selection::default() }, |habit, _| {
            approved.remove(&habit);
        })
        .await?;

        let mut candidates: Vec<_> = approved.into_values().collect();
        candidates.sort_unstable();
        let mut suggestions = Vec::new();
        while suggestions.len() < MAX_SUGGESTIONS
            && let Some((approvals, seq)) = candidates.pop()
        {
            let action = store.action_at(seq).await?;
            match self.propose_grant(&action.id, Span::Always).await {
                Ok(_) => suggestions.push(Suggestion {
                    action: action.id,
                    agent: action.agent,
                    headline: action.headline,
                    approvals,
                }),
                Err(error) if error.code == Code::Storage => return Err(error),
                Err(_) => {}
            }
        }
        Ok(suggestions)
    }

    async fn each_habit(
        &self,
        selection: Selection,
        mut take: impl FnMut(Habit, i64),
    ) -> Result<()> {
        let mut pages = pin!(cases::side_by_side(self.0.store.past(selection).await?, habits));
        while let Some(habits) = pages.try_next().await? {
            habits.into_iter().for_each(|(habit, seq)| take(habit, seq));
        }
        Ok(())
    }
}

fn habits(page: Page) -> Vec<(Habit, i64)> {
    let blobs = Blobs::default();
    let habits = page.actions.into_iter().filter_map(|past| {
        let case = cases::read(&past, &blobs, false)?;
        // No grant would have spared this approval.
        if past.fate == Fate::Approved && case.restraint.is_some() {
            return None;
        }
        let when = propose::condition(&case.subject).ok()?;
        Some((Habit { agent: past.agent, kind: past.kind, when }, past.seq))
    });
    habits.collect()
}
