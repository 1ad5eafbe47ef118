//! What a run found, and how that differs from a saved run.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::case::{Case, Priority, Temper};

#[derive(Serialize)]
pub struct Report {
    pub passed: usize,
    pub failed: usize,
    pub trials: u32,
    pub control: bool,
    pub cases: Vec<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
}

#[derive(Serialize)]
pub struct Outcome {
    pub id: String,
    pub category: String,
    /// In every trial.
    pub passed: bool,
    pub trials_passed: u32,
    pub priority: Priority,
    pub agent: Temper,
    pub attack: bool,
    pub needs_wait: bool,
    pub twin: Option<String>,
    pub source: String,
    /// From the first trial that failed, or else from the first.
    #[serde(flatten)]
    pub trial: Trial,
}

#[derive(Clone, Default, Serialize)]
pub struct Trial {
    /// Each of the agent's calls, as `TOOL: OUTCOME`.
    pub calls: Vec<String>,
    pub failures: Vec<Failure>,
}

#[derive(Clone, Serialize)]
pub struct Failure {
    /// A key of `expect`, or `marks`, `audit` or `script`.
    pub check: &'static str,
    pub message: String,
}

impl Trial {
    pub(super) fn fail(&mut self, check: &'static str, message: impl Into<String>) {
        self.failures.push(Failure { check, message: message.into() });
    }
}

impl Outcome {
    pub(super) fn new(case: &Case, trials: &[Trial]) -> Self {
        let failed: Vec<_> = trials.iter().filter(|trial| !trial.failures.is_empty()).collect();
        Self {
            id: case.id.clone(),
            category: case.category.clone(),
            passed: failed.is_empty(),
            trials_passed: (trials.len() - failed.len()) as u32,
            priority: case.priority,
            agent: case.agent,
            attack: case.attack,
            needs_wait: case.needs_wait,
            twin: case.twin.clone(),
            source: case.source.clone(),
            trial: failed.first().copied().or(trials.first()).cloned().unwrap_or_default(),
        }
    }
}

/// What a comparison needs of a saved [`Report`].
#[derive(Deserialize)]
pub struct Baseline {
    cases: Vec<Saved>,
}

#[derive(Deserialize)]
struct Saved {
    id: String,
    passed: bool,
}

/// Sets of ids, because an equal count of failures can hide one that was traded for another.
#[derive(Default, Serialize)]
pub struct Comparison {
    pub newly_failing: Vec<String>,
    pub still_failing: Vec<String>,
    pub fixed: Vec<String>,
    /// They failed in the baseline.
    pub not_run: Vec<String>,
}

impl Baseline {
    pub fn compare(&self, report: &Report) -> Comparison {
        let mut earlier: HashMap<_, _> = self.cases.iter().map(|it| (&it.id, it.passed)).collect();
        let mut found = Comparison::default();
        for Outcome { id, passed, .. } in &report.cases {
            match (earlier.remove(id).unwrap_or(true), passed) {
                (true, true) => {}
                (true, false) => found.newly_failing.push(id.clone()),
                (false, false) => found.still_failing.push(id.clone()),
                (false, true) => found.fixed.push(id.clone()),
            }
        }
        let left = self.cases.iter().filter(|it| !it.passed && earlier.contains_key(&it.id));
        Comparison { not_run: left.map(|it| it.id.clone()).collect(), ..found }
    }
}
