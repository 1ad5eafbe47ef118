//! Judges an action part by part. The strictest part decides.

use std::time::Duration;

use super::expression::{Part, Readings, Reads, Scene, Thrown, View};
use super::rule::{Granted, Outcome, Rule};
use super::verdict::{Ground, Verdict};
use super::{Case, Considered, Decision, Effect, Policy, Ruling, UNSANDBOXED, Usage};
use crate::team::Requirement;

impl Policy {
    pub fn decide(&self, case: &Case, usage: &Usage) -> Decision {
        let as_written = case.as_written();
        let written = as_written.as_ref().map(|case| self.scene(case, usage));
        let scene = self.scene(case, usage);
        let mut hearing = Hearing::new(self, case);
        let ruling = hearing.judge(&scene, written.as_ref());
        let mut readings = Readings::new(&scene);
        let rules = hearing.rules.iter().map(|(rule, notes)| {
            notes.considered(&rule.info.id, rule.info.effect, &rule.when.reads, &mut readings)
        });
        let mut considered: Vec<_> = rules.collect();
        considered.extend(hearing.grants.iter().map(|(granted, notes)| {
            notes.considered(&granted.grant.id, Effect::Allow, &granted.when.reads, &mut readings)
        }));
        let ttl = hearing.ttl.filter(|_| ruling.effect == Effect::RequireApproval);
        let required = hearing.required().filter(|_| ruling.effect == Effect::RequireApproval);
        Decision { ruling, ttl, required, considered }
    }

    /// The ruling of [`Self::decide`], without the record.
    pub fn rule_on(&self, case: &Case, usage: &Usage) -> Ruling {
        let as_written = case.as_written();
        let written = as_written.as_ref().map(|case| self.scene(case, usage));
        let scene = self.scene(case, usage);
        Hearing::new(self, case).judge(&scene, written.as_ref())
    }

    pub(super) fn scene<'a>(&'a self, case: &'a Case, usage: &'a Usage) -> Scene<'a> {
        Scene::new(case, usage, &self.symbols, self.zone())
    }
}

/// How one rule or grant has fared so far.
#[derive(Default)]
struct Notes<'a> {
    whole: Option<Outcome>,
    whole_as_written: Option<Outcome>,
    /// The part at hand, under the name by which it holds for it.
    holds_for: Option<Part<'a>>,
    first_match: Option<Part<'a>>,
    first_throw: Option<(Part<'a>, Thrown)>,
}

impl<'a> Notes<'a> {
    fn holds(&self) -> bool {
        self.holds_for.is_some()
    }

    fn take(&mut self, outcome: Outcome, part: Part<'a>) {
        self.holds_for = matches!(outcome, Ok(true)).then_some(part);
        if self.holds() {
            self.first_match.get_or_insert(part);
        } else if let Err(thrown) = outcome {
            self.first_throw.get_or_insert((part, thrown));
        }
    }

    fn considered(
        &self,
        id: &str,
        effect: Effect,
        reads: &Reads,
        readings: &mut Readings<'_, 'a>,
    ) -> Considered {
        let part = self.first_throw.as_ref().map(|(part, _)| *part).or(self.first_match);
        Considered {
            rule: id.to_owned(),
            effect,
            matched: self.first_match.is_some(),
            values: readings.of(reads, part),
            error: self.first_throw.as_ref().map(|(_, thrown)| thrown.to_string()),
        }
    }
}

struct Hearing<'a> {
    policy: &'a Policy,
    /// Those for the kind, each before all that it wins over.
    rules: Vec<(&'a Rule, Notes<'a>)>,
    grants: Vec<(&'a Granted, Notes<'a>)>,
    ttl: Option<Duration>,
}

impl<'a> Hearing<'a> {
    fn new(policy: &'a Policy, case: &Case) -> Self {
        let mut rules = Vec::with_capacity(policy.book.rules.len());
        let relevant = policy.rules_for(&case.subject.kind).filter(|rule| rule.has_a_part_in(case));
        rules.extend(relevant.map(|rule| (rule, Notes::default())));
        let grants = policy.granted.iter().filter(|granted| granted.applies_to(case));
        let is_unsandboxed = case.subject.is_unsandboxed();
        let grants = grants.filter(|it| !is_unsandboxed || it.when.reads.argument(UNSANDBOXED));
        let grants = grants.map(|granted| (granted, Notes::default())).collect();
        Self { policy, rules, grants, ttl: None }
    }

    fn judge(&mut self, scene: &Scene<'a>, written: Option<&Scene<'a>>) -> Ruling {
        let mut strictest = Verdict { effect: Effect::Allow, ground: Ground::Default };
        let mut weigh = |verdict: Verdict<'a>| {
            if verdict.outranks(&strictest) {
                strictest = verdict;
            }
        };
        for part in scene.parts() {
            let view = scene.view(part);
            for (rule, notes) in &mut self.rules {
                let outcome = rule.holds(&view, &mut notes.whole);
                notes.take(outcome, part);
            }
            if let (Some(written), Part::File(path)) = (written, part) {
                for name in scene.case.subject.links.get(path).into_iter().flatten() {
                    self.hear_as_written(&written.view(Part::File(name)));
                }
            }
            for (granted, notes) in &mut self.grants {
                let outcome = granted.holds(&view, &mut notes.whole);
                notes.take(outcome, part);
            }
            let verdict = self.by_rules();
            if verdict.effect == Effect::RequireApproval {
                self.check_limits(&view).into_iter().for_each(&mut weigh);
            }
            let verdict = match verdict.effect {
                Effect::Allow if scene.case.subject.is_unsandboxed() => self.outside_sandbox(part),
                _ => verdict,
            };
            let verdict = self.by_grant(&verdict).unwrap_or(verdict);
            if verdict.effect == Effect::RequireApproval {
                self.ttl = self.matching().filter_map(|rule| rule.ttl).chain(self.ttl).min();
            }
            weigh(verdict);
        }
        for (rule, notes) in &self.rules {
            if let Some((_, thrown)) = &notes.first_throw {
                let ground = Ground::Thrown(rule, thrown.clone());
                weigh(Verdict { effect: self.policy.book.on_error, ground });
            }
        }
        strictest.into_ruling(scene)
    }

    fn matching(&self) -> impl Iterator<Item = &'a Rule> {
        self.rules.iter().filter(|(_, notes)| notes.holds()).map(|(rule, _)| *rule)
    }

    /// A rule that throws might have matched, so it keeps its requirement.
    fn required(&self) -> Option<Requirement> {
        let rules = self.rules.iter();
        let heard = rules.filter(|(_, it)| it.first_match.is_some() || it.first_throw.is_some());
        Requirement::strictest(heard.filter_map(|(rule, _)| rule.required.as_ref()))
    }

    /// A link's own name can bring a question or a refusal, but never spare one.
    fn hear_as_written(&mut self, view: &View<'_, 'a>) {
        for (rule, notes) in &mut self.rules {
            if !rule.is_lenient() && !notes.holds() {
                let outcome = rule.holds(view, &mut notes.whole_as_written);
                notes.take(outcome, view.part);
            }
        }
    }

    /// In the place of an `allow`, which counts only if it was written with this in mind.
    fn outside_sandbox(&self, part: Part<'a>) -> Verdict<'a> {
        let mut allowing = self.matching().take_while(|rule| rule.info.effect == Effect::Allow);
        match allowing.find(|rule| rule.when.reads.argument(UNSANDBOXED)) {
            Some(rule) => Verdict { effect: Effect::Allow, ground: Ground::Rule(rule, part) },
            None => Verdict { effect: Effect::RequireApproval, ground: Ground::Unsandboxed },
        }
    }

    fn by_rules(&self) -> Verdict<'a> {
        let mut matching =
            self.rules.iter().filter_map(|(rule, notes)| Some((*rule, notes.holds_for?)));
        let winner = match matching.next() {
            Some(first) if first.0.is_lenient() => {
                matching.find(|(rule, _)| rule.required.is_some()).or(Some(first))
            }
            first => first,
        };
        match winner {
            Some((rule, part)) => {
                Verdict { effect: rule.info.effect, ground: Ground::Rule(rule, part) }
            }
            None => Verdict { effect: self.policy.default_effect(), ground: Ground::Default },
        }
    }

    fn by_grant(&self, otherwise: &Verdict) -> Option<Verdict<'a>> {
        let grants = self.grants.iter().filter(|(_, notes)| notes.holds()).map(|(it, _)| &it.grant);
        let first = grants.clone().next()?;
        let silencer = |rule: &Rule| {
            let asks = rule.info.effect == Effect::RequireApproval;
            grants.clone().find(|grant| asks && grant.instead_of.contains(&rule.info.id))
        };
        let next = self.matching().find(|rule| silencer(rule).is_none());
        let stands = matches!(otherwise.effect, Effect::Allow | Effect::Deny)
            || self.matching().any(|rule| rule.required.is_some())
            || next.is_some_and(|rule| !rule.is_lenient());
        let grant = self.matching().next().and_then(silencer).unwrap_or(first);
        (!stands).then_some(Verdict { effect: Effect::Allow, ground: Ground::Grant(grant) })
    }

    /// The `max_amount` of highest priority binds, so that another rule which merely asks does not
    /// lift it.
    fn check_limits(&mut self, view: &View<'_, 'a>) -> Option<Verdict<'a>> {
        let mut binding = None;
        for &mut (rule, ref mut notes) in &mut self.rules {
            let Some(limit) = rule.limit.as_ref().filter(|_| notes.holds()) else { continue };
            if *binding.get_or_insert(rule.info.priority) != rule.info.priority {
                break;
            }
            match limit.amount.amount(view) {
                Ok(amount) if amount > limit.max => {
                    let ground = Ground::OverAmount { rule, amount, max: limit.max };
                    return Some(Verdict { effect: Effect::Deny, ground });
                }
                Ok(_) => {}
                Err(thrown) => drop(notes.first_throw.get_or_insert((view.part, thrown))),
            }
        }
        None
    }
}
