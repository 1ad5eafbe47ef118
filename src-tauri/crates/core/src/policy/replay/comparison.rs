//! A draft beside the policy in force: which past actions need a look, and how each would shift.

use std::collections::HashMap;

use wildmatch::WildMatch;

use super::ledger::Ledger;
use super::{Fate, Shift};
use crate::State;
use crate::policy::{Case, Differences, Effect, Grant, Mistakes, Policy, Ruling, Usage, Window};

pub struct Comparison {
    in_force: Policy,
    draft: Policy,
    differences: Differences,
    /// Of both policies.
    windows: Vec<Window>,
    kinds: HashMap<String, Kind>,
}

/// How the actions of one kind are replayed.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// A cap reads or counts them, so they go through a [`Course`], in order.
    pub is_cumulative: bool,
    /// Equal actions at different times may be ruled differently.
    pub reads_clock: bool,
    pub line_counts: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub shift: Shift,
    /// The draft's.
    pub rule: Option<String>,
}

/// What has gone ahead so far under each of the two policies.
pub struct Course {
    in_force: Ledger,
    draft: Ledger,
}

impl Comparison {
    /// `kinds` are those of the history, and `ordering` those among them that have had a cart.
    pub fn new(
        in_force: &Policy,
        draft: &Policy,
        kinds: &[String],
        ordering: &[String],
    ) -> Result<Self, Mistakes> {
        let (in_force, draft) = (timeless(in_force, draft)?, timeless(draft, in_force)?);
        let differences = in_force.differences(&draft);
        let needs: Vec<_> =
            kinds.iter().map(|kind| [in_force.needs(kind), draft.needs(kind)]).collect();
        let mut windows = Vec::new();
        for window in needs.iter().flatten().flat_map(|needs| &needs.recent) {
            if !windows.contains(window) {
                windows.push(window.clone());
            }
        }
        let globs: Vec<_> = windows.iter().map(|window| WildMatch::new(&window.kinds)).collect();
        let reads_spend = needs.iter().flatten().any(|needs| needs.spend);

        let mut plans = HashMap::new();
        for (kind, both) in kinds.iter().zip(&needs) {
            let is_cumulative = both.iter().any(|needs| needs.spend || !needs.recent.is_empty())
                || globs.iter().any(|glob| glob.matches(kind))
                || reads_spend && ordering.contains(kind);
            let reads_clock = both.iter().any(|needs| needs.now);
            let line_counts = both.iter().any(|needs| needs.line_counts);
            plans.insert(kind.clone(), Kind { is_cumulative, reads_clock, line_counts });
        }
        // A change to one kind reaches another only through a cap.
        let caps_shift =
            plans.iter().any(|(kind, plan)| plan.is_cumulative && differences.covers(kind));
        plans.retain(|kind, plan| differences.covers(kind) || caps_shift && plan.is_cumulative);
        Ok(Self { in_force, draft, differences, windows, kinds: plans })
    }

    /// Any other kind is ruled alike by both.
    pub fn kinds(&self) -> &HashMap<String, Kind> {
        &self.kinds
    }

    /// For a kind that is not cumulative.
    pub fn change(&self, case: &Case, fate: Fate) -> Option<Change> {
        let usage = Usage::default();
        if !self.differences.touches(case, &usage) {
            return None;
        }
        change(fate, self.draft.rule_on(case, &usage), || {
            self.in_force.rule_on(case, &usage).effect
        })
    }

    pub fn course(&self) -> Course {
        Course { in_force: Ledger::new(&self.windows), draft: Ledger::new(&self.windows) }
    }
}

impl Course {
    /// Takes the next action of a cumulative kind, which ended in `state`.
    pub fn change(
        &mut self,
        comparison: &Comparison,
        case: &Case,
        fate: Fate,
        state: State,
    ) -> Option<Change> {
        let usage = self.draft.usage(&comparison.draft, case);
        let usage_in_force = self.in_force.usage(&comparison.in_force, case);
        let ruling = comparison.draft.rule_on(case, &usage);
        let in_force =
            match usage == usage_in_force && !comparison.differences.touches(case, &usage) {
                true => ruling.effect,
                false => comparison.in_force.rule_on(case, &usage_in_force).effect,
            };
        for (ledger, effect) in [(&mut self.draft, ruling.effect), (&mut self.in_force, in_force)] {
            // A question is taken to be answered as it was. What passes leaves no record to count.
            if effect == Effect::Allow || effect == Effect::RequireApproval && state.went_ahead() {
                ledger.add(case, state != State::Failed);
            }
        }
        change(fate, ruling, || in_force)
    }
}

fn change(fate: Fate, draft: Ruling, in_force: impl FnOnce() -> Effect) -> Option<Change> {
    let shift = fate.shifted_by(draft.effect)?;
    (fate.shifted_by(in_force()) != Some(shift)).then_some(Change { shift, rule: draft.rule })
}

/// `policy` with grants that hold in any session and at any time, to show what they cover.
/// A passing grant that `other` has too is left out: it would hide what a lasting rule lets through.
fn timeless(policy: &Policy, other: &Policy) -> Result<Policy, Mistakes> {
    let lasts = |grant: &Grant| grant.session.is_none() && grant.until.is_none();
    let grants: Vec<_> = (policy.grants().iter())
        .filter(|grant| lasts(grant) || !other.grants().contains(grant))
        .map(|grant| Grant { session: None, until: None, ..grant.clone() })
        .collect();
    policy.with_grants(&grants)
}
