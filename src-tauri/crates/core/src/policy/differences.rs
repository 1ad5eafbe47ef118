//! Where two policies may rule differently, so that a backtest can skip the rest.

use super::rule::{Granted, Outcome, Rule};
use super::{Case, Policy, Usage};

pub struct Differences {
    /// The defaults or the timezone differ.
    everywhere: bool,
    sides: [Side; 2],
}

/// The rules and grants of one policy that the other lacks, by index.
struct Side {
    policy: Policy,
    rules: Vec<usize>,
    grants: Vec<usize>,
}

impl Policy {
    pub fn differences(&self, other: &Self) -> Differences {
        let (ours, theirs) = (&self.book, &other.book);
        let everywhere = (ours.default_effect, ours.on_error, &ours.zone)
            != (theirs.default_effect, theirs.on_error, &theirs.zone);
        Differences { everywhere, sides: [Side::new(self, other), Side::new(other, self)] }
    }
}

impl Differences {
    /// If not, both policies rule alike on every action of this kind.
    pub fn covers(&self, kind: &str) -> bool {
        self.everywhere
            || self.sides.iter().any(|side| {
                side.rules().any(|rule| rule.covers(kind))
                    || side.grants().any(|granted| granted.grant.kind == kind)
            })
    }

    /// If not, both policies rule alike on this case. `usage` must meet the needs of both.
    pub fn touches(&self, case: &Case, usage: &Usage) -> bool {
        self.everywhere || self.sides.iter().any(|side| side.touches(case, usage))
    }
}

impl Side {
    fn new(policy: &Policy, other: &Policy) -> Self {
        let rules = missing(&policy.book.rules, &other.book.rules, Rule::rules_like);
        let alike = |a: &Granted, b: &Granted| a.grant == b.grant && a.when == b.when;
        let grants = missing(&policy.granted, &other.granted, alike);
        Self { policy: policy.clone(), rules, grants }
    }

    fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().map(|&index| &self.policy.book.rules[index])
    }

    fn grants(&self) -> impl Iterator<Item = &Granted> {
        self.grants.iter().map(|&index| &self.policy.granted[index])
    }

    fn touches(&self, case: &Case, usage: &Usage) -> bool {
        let rules = self.rules().filter(|rule| rule.covers(&case.subject.kind));
        let mut rules: Vec<_> = rules.map(|rule| (rule, None)).collect();
        let grants = self.grants().filter(|granted| granted.applies_to(case));
        let mut grants: Vec<_> = grants.map(|granted| (granted, None)).collect();
        let counts = |outcome: Outcome| outcome != Ok(false);
        let scene = self.policy.scene(case, usage);
        scene.parts().any(|part| {
            let view = scene.view(part);
            rules.iter_mut().any(|(rule, whole)| counts(rule.holds(&view, whole)))
                || grants.iter_mut().any(|(granted, whole)| counts(granted.holds(&view, whole)))
        })
    }
}

fn missing<T>(ours: &[T], theirs: &[T], alike: impl Fn(&T, &T) -> bool) -> Vec<usize> {
    (0..ours.len()).filter(|&at| !theirs.iter().any(|other| alike(&ours[at], other))).collect()
}
