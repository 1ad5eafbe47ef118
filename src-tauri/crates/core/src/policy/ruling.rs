//! What policy says about one action, and why.

use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::team::Requirement;

/// In order of strictness.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    TS,
    strum::Display,
    strum::EnumString,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(export)]
pub enum Effect {
    /// The gate signs the mark.
    Allow,
    /// No opinion: the runtime's own permissions decide.
    Pass,
    RequireApproval,
    Deny,
}

/// What settled the effect.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    TS,
    strum::Display,
    strum::EnumString,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(export)]
pub enum Cause {
    Rule,
    Grant,
    /// No rule matched.
    Default,
    /// A rule threw.
    Error,
    /// Part of a script could not be parsed.
    Opaque,
    /// It is above the rule's `max_amount`.
    OverAmount,
    /// Policy has no opinion, and there is no runtime to leave it to.
    NoRuntime,
    /// Its twin was lately applied or edited.
    AlreadyHandled,
    /// The gate itself would run a command.
    Unconfined,
    /// Its tool is new or has changed, and the operator has not accepted that.
    ChangedTool,
    /// A link leads its path to where the gate cannot look.
    Unresolved,
    /// It is an interrupt that takes no plain approval.
    NeedsAnswer,
    /// It leaves its runtime's sandbox, and what would allow it does not mention that.
    Unsandboxed,
    /// A command or a tool would reach Countersign's own data or settings.
    OwnFiles,
    /// An edit, a refresh, an undo or a change of settings.
    OperatorsOwn,
    /// The operator has paused all applying.
    Paused,
    /// It breaks a backend's guardrail, so policy was not asked.
    Guardrail,
    /// It touches what its session has not read, so policy was not asked.
    Provenance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[ts(export)]
pub struct Ruling {
    pub effect: Effect,
    /// The id of the rule or grant. `None` if none matched.
    #[schema(required)]
    pub rule: Option<String>,
    pub cause: Cause,
    /// One sentence, with the rule's values filled in. It may quote an agent.
    pub reason: String,
}

/// A ruling with all that led to it.
#[derive(Clone, Debug)]
pub struct Decision {
    pub ruling: Ruling,
    /// The shortest `ttl` among the rules that ask.
    pub ttl: Option<Duration>,
    /// All that the matching rules ask of the team.
    pub required: Option<Requirement>,
    pub considered: Vec<Considered>,
}

/// A rule for the action's kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Considered {
    pub rule: String,
    pub effect: Effect,
    pub matched: bool,
    /// What it read, such as `args.path`, each as short text.
    #[schema(value_type = HashMap<String, String>)]
    pub values: IndexMap<std::sync::Arc<str>, std::sync::Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}
