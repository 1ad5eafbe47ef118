//! Replays the history under a draft. Pages are judged side by side, then tallied in order.

use std::collections::{BTreeMap, VecDeque};
use std::pin::pin;
use std::sync::Arc;

use countersign_core::policy::replay::{
    Backtest, Change, Comparison, Course, Example, Fate, Shift, Shifted,
};
use countersign_core::policy::{Case, Policy};
use countersign_core::{Blobs, State};
use futures_util::TryStreamExt;

use super::cases;
use crate::store::past::{Page, Past, Selection};
use crate::{Code, Gate, Result, blocking};

const EXAMPLES: usize = 20;

enum Finding {
    Unreadable,
    Changed(Change),
    /// It can be judged only after all that came before it.
    Cumulative(Box<Case>, Fate, State),
}

struct Count {
    course: Course,
    unreadable: u64,
    groups: BTreeMap<Shift, Group>,
}

#[derive(Default)]
struct Group {
    count: u64,
    /// Each action's `seq` and the draft's rule, newest first.
    latest: VecDeque<(i64, Option<String>)>,
}

impl Gate {
    /// What would have gone differently under `draft` than under the policy in force.
    /// Dropping the future stops it after the pages in hand.
    pub async fn backtest(&self, draft: Arc<Policy>) -> Result<Backtest> {
        let store = &self.0.store;
        let (census, in_force) = (store.census().await?, self.policy());
        let comparison = blocking(move || {
            let comparison = Comparison::new(&in_force, &draft, &census.kinds, &census.ordering);
            comparison.map(Arc::new).map_err(|mistakes| Code::BadRequest.because(mistakes))
        })
        .await?;

        let mut count =
            Count { course: comparison.course(), unreadable: 0, groups: BTreeMap::new() };
        let mut selection = Selection::default();
        for (name, kind) in comparison.kinds() {
            selection.kinds.push(name.clone());
            selection.with_contents.extend(kind.line_counts.then(|| name.clone()));
        }
        let judged = cases::side_by_side(store.past(selection).await?, {
            let comparison = comparison.clone();
            move |page| judge(&comparison, page)
        });
        let mut judged = pin!(judged);
        while let Some(findings) = judged.try_next().await? {
            let comparison = comparison.clone();
            count = blocking(move || Ok(count.with(&comparison, findings))).await?;
        }

        let mut groups = Vec::new();
        for (shift, Group { count, latest }) in count.groups {
            let mut examples = Vec::new();
            for (seq, rule) in latest {
                let action = store.action_at(seq).await?;
                let (at, state) = (action.created_at, action.state);
                let (id, agent, headline) = (action.id, action.agent, action.headline);
                examples.push(Example { id, agent, headline, at, state, rule });
            }
            groups.push(Shifted { shift, count, examples });
        }
        Ok(Backtest {
            replayed: census.kept.saturating_sub(count.unreadable),
            purged: census.purged + count.unreadable,
            groups,
        })
    }
}

/// By `seq`, in order.
fn judge(comparison: &Comparison, Page { mut actions, contents }: Page) -> Vec<(i64, Finding)> {
    let mut blobs = Blobs::default();
    for bytes in contents {
        blobs.insert(bytes);
    }
    let mut findings = Vec::new();
    actions.sort_unstable_by(|one, other| one.hash.cmp(&other.hash));
    for twins in actions.chunk_by(|one, other| one.hash == other.hash) {
        if judge_twins(comparison, twins, &blobs, &mut findings).is_none() {
            findings.extend(twins.iter().map(|past| (past.seq, Finding::Unreadable)));
        }
    }
    findings.sort_unstable_by_key(|(seq, _)| *seq);
    findings
}

/// Equal hashes are read once, and judged once for each way in which they were asked and answered.
fn judge_twins(
    comparison: &Comparison,
    twins: &[Past],
    blobs: &Blobs,
    findings: &mut Vec<(i64, Finding)>,
) -> Option<()> {
    let kind = *comparison.kinds().get(&twins[0].kind)?;
    let mut case = cases::read(&twins[0], blobs, kind.line_counts)?;
    let mut known: Vec<(_, Option<Change>)> = Vec::new();
    for past in twins {
        cases::set_circumstances(&mut case, past);
        if kind.is_cumulative {
            let finding = Finding::Cumulative(Box::new(case.clone()), past.fate, past.state);
            findings.push((past.seq, finding));
            continue;
        }
        let key = (&past.agent, &past.session, past.fate, case.restraint, case.runtime_decides);
        let change = match known.iter().find(|(other, _)| *other == key) {
            Some((_, change)) => change.clone(),
            None => {
                let change = comparison.change(&case, past.fate);
                known.extend((!kind.reads_clock).then(|| (key, change.clone())));
                change
            }
        };
        findings.extend(change.map(|change| (past.seq, Finding::Changed(change))));
    }
    Some(())
}

impl Count {
    fn with(mut self, comparison: &Comparison, findings: Vec<(i64, Finding)>) -> Self {
        for (seq, finding) in findings {
            let change = match finding {
                Finding::Changed(change) => Some(change),
                Finding::Cumulative(case, fate, state) => {
                    self.course.change(comparison, &case, fate, state)
                }
                Finding::Unreadable => {
                    self.unreadable += 1;
                    None
                }
            };
            if let Some(Change { shift, rule }) = change {
                let group = self.groups.entry(shift).or_default();
                group.count += 1;
                group.latest.push_front((seq, rule));
                group.latest.truncate(EXAMPLES);
            }
        }
        self
    }
}
