//! What a hook and the gate tell each other about one tool call of a runtime.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::api::StageRequest;
use crate::lifecycle::Verdict;
use crate::{Digest, Json, PublicKey, Reply, SigningKey};

const AWAITED: &str = "countersign awaited report";

/// How the events of one call find each other.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// Of the session, the tool and its input.
    pub digest: Digest,
    /// Of the session and the runtime's own id for the call, where the event has one.
    pub id: Option<Digest>,
}

/// Without `runtime_decides`, the request stands for the runtime's own permission prompt.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    pub call: Call,
    pub request: StageRequest,
    /// Of the model's turn. Some models use a call's id again in the next.
    pub turn: Option<Digest>,
    /// The runtime tells of the call a second time, as the step of it that does the work.
    #[serde(default)]
    pub is_inner: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Heard {
    Pass,
    /// It is about a call that was approved and released a moment ago.
    Covered,
    Action(Box<Reply>),
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub hash: Digest,
    /// Of the call as it will run, which an edit changes.
    pub digest: Digest,
}

/// Why a hook gives up an action that was not released.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Departure {
    /// It was answered or cancelled in the terminal.
    Elsewhere,
    Withdrawn {
        reason: String,
    },
}

/// Whether a call's report would change a record.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Awaited {
    /// If so, the gate's signature of the call's digest, which nothing else on its port can make.
    pub proof: Option<String>,
}

impl Awaited {
    pub fn new(call: Call, is_awaited: bool, key: &SigningKey) -> Self {
        Self { proof: is_awaited.then(|| key.sign(AWAITED, call.digest.to_string().as_bytes())) }
    }

    pub fn is_proven(&self, call: Call, key: PublicKey) -> bool {
        let digest = call.digest.to_string();
        self.proof.as_ref().is_some_and(|proof| key.verifies(AWAITED, digest.as_bytes(), proof))
    }
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Ran {
    pub call: Call,
    pub outcome: Verdict,
    #[schema(value_type = Value, required = false)]
    pub result: Option<Json>,
}

#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Receipt {
    /// `None` if the call was no released action.
    pub reply: Option<Reply>,
    /// It was released in answer to the runtime's prompt.
    pub is_prompt: bool,
}
