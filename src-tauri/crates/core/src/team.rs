//! Approval by several operators: what the rules ask for, who has approved, and who still must.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::time::Time;

/// So many different operators, out of those named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[ts(export)]
pub struct Quorum {
    pub count: usize,
    /// Empty if any operator counts.
    pub operators: Vec<String>,
}

/// What an action needs beyond one operator's plain approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[ts(export)]
pub struct Requirement {
    /// Each must be met. One approval counts towards all that admit its operator.
    pub quorums: Vec<Quorum>,
    /// Each operator types their passphrase for this approval.
    pub passphrase: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[ts(export)]
pub struct Approval {
    pub operator: String,
    pub at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[ts(export)]
pub struct Approvals {
    pub required: Requirement,
    /// Those that count, oldest first.
    pub given: Vec<Approval>,
    /// Why this gate's operators cannot meet the requirement, as a sentence.
    #[schema(required)]
    pub obstacle: Option<String>,
}

/// Why an operator's approval would not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Bar {
    AlreadyApproved,
    /// What is missing must come from others.
    NotNeeded,
    /// The requirement cannot be met at all.
    Obstacle,
}

impl Quorum {
    pub fn admits(&self, operator: &str) -> bool {
        self.operators.is_empty() || self.operators.iter().any(|name| name == operator)
    }

    fn implies(&self, other: &Self) -> bool {
        let is_narrower = other.operators.is_empty()
            || !self.operators.is_empty() && self.operators.iter().all(|name| other.admits(name));
        is_narrower && self.count >= other.count
    }

    fn in_words(&self) -> String {
        match (self.count, self.operators.len()) {
            (1, 0) => "1 operator".to_owned(),
            (count, 0) => format!("{count} operators"),
            (count, named) if count == named => self.operators.join(" and "),
            (count, _) => format!("{count} of {}", self.operators.join(", ")),
        }
    }
}

impl Requirement {
    /// The one that is met only when each of these is.
    pub fn strictest<'a>(all: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut all = all.into_iter();
        let mut joined = all.next()?.clone();
        for other in all {
            joined.passphrase |= other.passphrase;
            for quorum in &other.quorums {
                if !joined.quorums.iter().any(|kept| kept.implies(quorum)) {
                    joined.quorums.retain(|kept| !quorum.implies(kept));
                    joined.quorums.push(quorum.clone());
                }
            }
        }
        Some(joined)
    }

    /// Such as `2 operators, and 1 of ada, bo`.
    pub fn in_words(&self) -> String {
        in_words(&self.quorums)
    }
}

impl Approvals {
    pub fn is_from(&self, operator: &str) -> bool {
        self.given.iter().any(|approval| approval.operator == operator)
    }

    /// What is left of each quorum that is not met yet.
    pub fn missing(&self) -> Vec<Quorum> {
        let left = |quorum: &Quorum| {
            let given = self.given.iter().filter(|it| quorum.admits(&it.operator)).count();
            let count = quorum.count.checked_sub(given).filter(|count| *count > 0)?;
            let others = quorum.operators.iter().filter(|name| !self.is_from(name));
            Some(Quorum { count, operators: others.cloned().collect() })
        };
        self.required.quorums.iter().filter_map(left).collect()
    }

    pub fn is_met(&self) -> bool {
        self.missing().is_empty()
    }

    pub fn may_approve(&self, operator: &str) -> Result<(), Bar> {
        if self.is_from(operator) {
            Err(Bar::AlreadyApproved)
        } else if self.obstacle.is_some() {
            Err(Bar::Obstacle)
        } else if self.missing().iter().any(|quorum| quorum.admits(operator)) {
            Ok(())
        } else {
            Err(Bar::NotNeeded)
        }
    }

    /// Such as `approved by ada; still needs 1 operator`.
    pub fn in_words(&self) -> String {
        let names: Vec<_> = self.given.iter().map(|approval| &*approval.operator).collect();
        let (names, missing) = (names.join(", "), in_words(&self.missing()));
        match (names.is_empty(), missing.is_empty()) {
            (true, _) => format!("needs {missing}"),
            (false, true) => format!("approved by {names}"),
            (false, false) => format!("approved by {names}; still needs {missing}"),
        }
    }
}

fn in_words(quorums: &[Quorum]) -> String {
    quorums.iter().map(Quorum::in_words).collect::<Vec<_>>().join(", and ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NAMES: [&str; 4] = ["a", "b", "c", "d"];

    fn requirement() -> impl Strategy<Value = Requirement> {
        (subsequence(&NAMES, 0..=4), 1..=4usize).prop_map(|(names, count)| {
            let count = if names.is_empty() { count } else { count.min(names.len()) };
            let operators = names.into_iter().map(str::to_owned).collect();
            Requirement { quorums: vec![Quorum { count, operators }], passphrase: false }
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn the_strictest_is_met_exactly_when_each_is(
            all in prop::collection::vec(requirement(), 1..5),
            approvers in subsequence(&NAMES, 0..=4),
        ) {
            let approval = |name: &&str| Approval { operator: (*name).into(), at: Time::from_millis(0) };
            let is_met = |required: Requirement| {
                let given = approvers.iter().map(approval).collect();
                Approvals { required, given, obstacle: None }.is_met()
            };
            let strictest = Requirement::strictest(&all).unwrap();
            prop_assert_eq!(is_met(strictest), all.into_iter().all(is_met));
        }
    }
}
