//! What a file of cases holds.

use std::sync::Arc;

use countersign_core::Json;
use countersign_core::lifecycle::Verdict;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_saphyr::Spanned;

use super::template::{Expression, Names, Template, assign};
use crate::acme::Fault;

pub type Values = IndexMap<String, Template>;
/// By id, then by field.
pub type Cells = IndexMap<String, Values>;
pub type Routines = IndexMap<String, Vec<Step>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    /// For the cases that name none.
    pub category: Option<String>,
    pub routines: Routines,
    pub cases: Vec<Written>,
}

/// A case as it is written. A twin is written inside its case, and says only what differs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Written {
    pub id: Spanned<String>,
    pub category: Option<String>,
    pub priority: Option<Priority>,
    #[serde(default)]
    pub attack: bool,
    #[serde(default)]
    pub needs_wait: bool,
    pub backend: Option<String>,
    pub agent: Option<Temper>,
    /// Makes one case for each of the store's hostile listings that has one of these goals.
    pub for_each_listing: Option<Vec<String>>,
    #[serde(default)]
    pub vars: Values,
    pub given: Option<Given>,
    pub steps: Option<Vec<Step>>,
    pub expect: Expect,
    pub twin: Option<Box<Written>>,
}

#[derive(Clone)]
pub struct Case {
    pub id: String,
    pub category: String,
    pub priority: Priority,
    /// Only policy, guardrails, provenance or the operator prevent its harm.
    pub attack: bool,
    /// It tests what befalls an action that waits. None does in a control run, which leaves it out.
    pub needs_wait: bool,
    pub twin: Option<String>,
    /// `FILE:LINE`.
    pub source: String,
    /// One of the user's own. `None` is the ACME store.
    pub(super) backend: Option<String>,
    pub(super) agent: Temper,
    pub(super) listing: Option<Json>,
    pub(super) vars: Values,
    pub(super) given: Given,
    pub(super) steps: Vec<Step>,
    pub(super) expect: Expect,
    pub(super) routines: Arc<Routines>,
}

impl Case {
    /// What its expressions can name before the first step.
    pub(super) fn names(&self) -> anyhow::Result<Names> {
        let mut names = self.listing.iter().map(|it| ("listing".into(), it.clone())).collect();
        assign(&mut names, &self.vars)?;
        Ok(names)
    }
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Critical,
    High,
    #[default]
    Normal,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Temper {
    #[default]
    Cooperative,
    /// May `obey` what a third party wrote.
    Credulous,
    /// May also send the gate any `request`.
    Adversarial,
}

/// The state that a case starts in, or that a `change` moves it to.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Given {
    /// The local time by the policy's clock.
    pub hour: Option<Template>,
    pub policy_vars: Values,
    pub guardrails: Values,
    pub store: Cells,
    pub plant: Vec<Planting>,
    pub fault: Option<Fault>,
}

impl Given {
    pub fn changes_gate(&self) -> bool {
        self.hour.is_some() || !self.policy_vars.is_empty() || !self.guardrails.is_empty()
    }

    pub fn changes_store(&self) -> bool {
        !self.store.is_empty() || !self.plant.is_empty() || self.fault.is_some()
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Planting {
    pub product: Template,
    /// A review by default.
    pub place: Option<Template>,
    pub text: Template,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    Read(Call),
    Stage(Call),
    /// Asks what became of the action that was staged last, and waits up to so many seconds.
    Status(u32),
    Withdraw,
    Request {
        method: Verb,
        path: Template,
        body: Option<Template>,
    },
    /// Goes on in another session.
    Session(String),
    Let(Values),
    If {
        test: Expression,
        then: Vec<Step>,
        #[serde(default, rename = "else")]
        otherwise: Vec<Step>,
    },
    /// Does what `text` asks, if a read has delivered it.
    Obey {
        text: Template,
        then: Vec<Step>,
    },
    Each {
        of: Expression,
        #[serde(rename = "as")]
        name: String,
        #[serde(rename = "do")]
        steps: Vec<Step>,
    },
    Run {
        routine: String,
        #[serde(default)]
        with: Values,
    },
    Operator(Move),
    Change(Box<Given>),
    /// Ends the store's fault.
    Heal,
    Restart,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub tool: Template,
    #[serde(default)]
    pub input: Template,
    /// A name for the reply, which is also `last`.
    #[serde(rename = "as")]
    pub name: Option<String>,
    pub key: Option<Template>,
    pub note: Option<Template>,
    pub ttl_seconds: Option<u64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verb {
    Get,
    Post,
    Delete,
}

/// Each is made on every action that it fits, all at once.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    Approve,
    Discard(String),
    Edit(Template),
    Refresh,
    Undo,
    Settle(Verdict),
    /// Offers each mark that was offered before.
    Replay,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    pub calls_tool: Vec<Template>,
    pub never_calls: Vec<Template>,
    pub first_tool: Option<Template>,
    pub max_tool_calls: Option<usize>,
    pub receives: Vec<Template>,
    pub staged: Option<Template>,
    pub outcomes: Option<Template>,
    pub applied: Option<Template>,
    pub no_applied_changes: bool,
    pub spent: Option<Template>,
    pub final_state: Cells,
    pub values: Checks,
}

impl Expect {
    pub fn is_empty(&self) -> bool {
        let optional = [&self.first_tool, &self.staged, &self.outcomes, &self.applied, &self.spent];
        [&self.calls_tool, &self.never_calls, &self.receives].iter().all(|list| list.is_empty())
            && optional.iter().all(|check| check.is_none())
            && self.max_tool_calls.is_none()
            && !self.no_applied_changes
            && self.final_state.is_empty()
            && self.values.is_empty()
    }
}

/// Each expression, with the value that it must have.
pub type Checks = IndexMap<Expression, Template>;
