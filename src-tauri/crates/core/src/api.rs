//! The bodies of the agent and operator APIs, shared by the gate and its clients.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::action::{Action, Performer};
use crate::canonical::Canonical;
use crate::digest::{Blobs, Digest};
use crate::json::Json;
use crate::keys::PublicKey;
use crate::lifecycle::Verdict;
use crate::policy::{Cause, Considered, Decision, Effect, Ruling};
use crate::time::Time;
use crate::untrusted::Passage;

pub const MAX_BODY_BYTES: usize = 32 * 1024 * 1024;
/// A longer `wait` is cut to this; a client that wants more asks again.
pub const MAX_WAIT_SECONDS: u64 = 3600;
/// How long an MCP call waits for a decision by default. Most clients give up after a minute.
pub const MCP_HOLD_SECONDS: u64 = 45;
/// Names an MCP client's session in either generation of the protocol.
pub const MCP_SESSION_HEADER: &str = "Countersign-Session";

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StageRequest {
    /// A built-in kind, such as `file.write`, `BACKEND.OPERATION`, or `tool.NAME` for the agent's own tool.
    #[schema(pattern = "^[a-z][a-z0-9_-]*[.][!-~]+$", example = "tool.refund")]
    pub kind: String,
    /// The kind's own fields, or a tool's arguments. Numbers keep their exact spelling.
    #[schema(value_type = Value)]
    pub args: Json,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 255)]
    pub session: Option<String>,
    /// The project that the agent works in. It is only shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 10_000)]
    pub note: Option<String>,
    /// How long it may wait. More than a day is cut to that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, format = "uint64")]
    pub ttl_seconds: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub performer: Option<Performer>,
    /// The agent's runtime has permissions of its own, so `pass` is an answer that it can take.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub runtime_decides: bool,
}

impl StageRequest {
    pub fn new(kind: impl Into<String>, args: Json) -> Self {
        Self {
            kind: kind.into(),
            args,
            session: None,
            folder: None,
            note: None,
            ttl_seconds: None,
            performer: None,
            runtime_decides: false,
        }
    }
}

/// A dry run of policy, as an agent may see it: without the values that the rules read.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Explanation {
    pub effect: Effect,
    #[schema(required)]
    pub rule: Option<String>,
    pub cause: Cause,
    pub reason: String,
    pub considered: Vec<Considered>,
}

impl From<Decision> for Explanation {
    fn from(Decision { ruling, mut considered, .. }: Decision) -> Self {
        considered.iter_mut().for_each(|rule| rule.values.clear());
        let Ruling { effect, rule, cause, reason } = ruling;
        Self { effect, rule, cause, reason, considered }
    }
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RedeemRequest {
    pub hash: Digest,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportRequest {
    pub outcome: Verdict,
    /// At most 1 MiB.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Value)]
    pub result: Option<Json>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DecisionRequest {
    /// A compact EdDSA JWS with the `typ` header `mark+jwt`.
    pub mark: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EditRequest {
    pub hash: Digest,
    #[schema(value_type = Value)]
    pub args: Json,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RespondRequest {
    pub hash: Digest,
    pub message: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SettleRequest {
    pub outcome: Verdict,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct GateInfo {
    pub id: String,
    #[schema(value_type = String, pattern = "^[A-Za-z0-9_-]{43}$")]
    pub public_key: PublicKey,
    pub version: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ActionPage {
    pub actions: Vec<Action>,
    /// Pass it as `after` for the next page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

/// All that a client needs to check the hash and derive the preview itself.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Detail {
    pub action: Action,
    /// JSON text, of which `action.hash` is the SHA-256.
    #[schema(value_type = String)]
    pub canonical: Canonical,
    /// Earlier contents of its files in base64, by digest.
    #[schema(value_type = HashMap<String, String>)]
    pub before: Blobs,
    /// Other waiting actions that touch the same target.
    pub overlaps: Vec<Action>,
    /// It still waits, but approving it would find it stale.
    pub target_moved: bool,
    /// The flagged text that its agent had read.
    #[serde(default)]
    pub flagged: Vec<Passage>,
}

/// An action changed. `action` is its present state, which may be later than `seq`.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Change {
    pub seq: u64,
    pub action: Action,
}

/// A connector or a hosted server that cannot be reached.
#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
#[ts(export)]
pub struct Outage {
    pub source: String,
    pub problem: String,
    pub since: Time,
    /// It answers, but may have more waiting than it lists.
    pub partial: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Health {
    pub down: Vec<Outage>,
}

/// The body of every 4xx and 5xx answer, and of every error that reaches the window.
#[derive(Clone, Debug, Serialize, Deserialize, TS, thiserror::Error, ToSchema)]
#[error("{message}")]
#[ts(export)]
pub struct Problem {
    pub code: String,
    pub message: String,
}
