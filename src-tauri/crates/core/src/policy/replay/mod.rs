//! What the history says about a policy: a backtest, suggested grants and figures.

mod comparison;
mod fate;
mod ledger;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::comparison::{Change, Comparison, Course, Kind};
pub use self::fate::Fate;
use crate::{Headline, State, Time};

/// How the history would have gone under a draft.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Backtest {
    pub replayed: u64,
    /// Actions that could not be replayed, since their payload is gone or unreadable.
    pub purged: u64,
    /// Most alarming first. None is empty.
    pub groups: Vec<Shifted>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Shifted {
    pub shift: Shift,
    pub count: u64,
    /// The latest few, newest first.
    pub examples: Vec<Example>,
}

/// How an action would have gone differently, most alarming first. To allow is also to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Shift {
    /// The operator discarded, edited or undid it.
    AllowsDiscarded,
    /// Policy refused it.
    AllowsRefused,
    /// Nobody decided it.
    AllowsUndecided,
    /// The operator approved it, and would not have been asked.
    SparesApproval,
    /// It went ahead unasked.
    NowAsks,
    NowRefuses,
    /// Policy refused it, and would have asked.
    AsksRefused,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Example {
    pub id: String,
    pub agent: String,
    pub headline: Headline,
    pub at: Time,
    pub state: State,
    /// The draft's rule or grant for it.
    pub rule: Option<String>,
}

/// How long a grant holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Span {
    /// For the agent's session.
    Session,
    Hour,
    Always,
}

/// Something that the operator keeps approving.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Suggestion {
    /// The id of the latest such action, to propose a grant from.
    pub action: String,
    pub agent: String,
    pub headline: Headline,
    pub approvals: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Overview {
    /// Every day of the period, oldest first.
    pub days: Vec<Day>,
    /// From staging to the operator's mark.
    pub median_seconds: Option<f64>,
    pub p90_seconds: Option<f64>,
    /// Those that asked most, most first.
    pub agents: Vec<Tally>,
    pub rules: Vec<Tally>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Day {
    /// As `2027-01-31`, in the policy's timezone.
    pub date: String,
    pub asked: u64,
    pub allowed: u64,
    pub refused: u64,
    pub median_seconds: Option<f64>,
}

/// How many questions an agent or a rule put to the operator.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Tally {
    pub name: String,
    pub count: u64,
}

/// How often a rule or grant decided an action.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Fired {
    pub rule: String,
    pub count: u64,
    pub last: Time,
}
