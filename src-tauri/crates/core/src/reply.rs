//! What an agent is told about an action: a status, a reason and a line of guidance.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::action::{Action, Performer};
use crate::lifecycle::State;
use crate::policy::Cause;
use crate::team::Approvals;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Reply {
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub message: String,
    pub action: Action,
}

/// The answer to a request with `runtime_decides`. Without an action, policy has passed it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Answer {
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
}

impl Answer {
    pub fn pass() -> Self {
        let message = "Policy has no opinion; the runtime's own permissions decide.".into();
        Self { status: Status::Ok, reason: Some("pass".into()), message, action: None }
    }

    /// `None` for a pass.
    pub fn into_reply(self) -> Option<Reply> {
        let Self { status, reason, message, action } = self;
        Some(Reply { status, reason, message, action: action? })
    }
}

impl From<Reply> for Answer {
    fn from(Reply { status, reason, message, action }: Reply) -> Self {
        Self { status, reason, message, action: Some(action) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    Blocked,
    Error,
}

impl Reply {
    pub fn exit_code(&self) -> u8 {
        match self.status {
            Status::Ok => 0,
            Status::Error => 1,
            Status::Blocked if self.action.state.is_pending() => 3,
            Status::Blocked => 4,
        }
    }
}

impl From<Action> for Reply {
    fn from(action: Action) -> Self {
        use State::*;

        let name: &str = action.state.into();
        let (status, reason) = match action.state {
            Applied | Approved | Released => (Status::Ok, None),
            Staged => (Status::Blocked, Some("approval")),
            Refused => match cause(&action) {
                Some(Cause::Guardrail) => (Status::Blocked, Some("guardrail")),
                Some(Cause::Provenance) => (Status::Blocked, Some("provenance")),
                _ => (Status::Blocked, Some("policy")),
            },
            Applying | Discarded | Expired | Stale | Superseded | AnsweredElsewhere => {
                (Status::Blocked, Some(name))
            }
            Failed | Partial | Unknown => (Status::Error, Some(name)),
        };
        Self { status, reason: reason.map(str::to_owned), message: guidance(&action), action }
    }
}

fn cause(action: &Action) -> Option<Cause> {
    action.ruling.as_ref().map(|ruling| ruling.cause)
}

fn guidance(action: &Action) -> String {
    let operator = action.decided_by.as_deref();
    let (what, advice) = match action.state {
        State::Staged => (
            match &action.approvals {
                None => "Waiting for the operator's approval".into(),
                Some(Approvals { obstacle: Some(why), .. }) => {
                    format!("Waiting, but it cannot be approved now. {}", why.trim_end_matches('.'))
                }
                Some(approvals) => format!("Waiting for approval ({})", approvals.in_words()),
            },
            "Nothing has run yet. Go on with other work and ask for this action's outcome later; \
             do not try another way to do the same thing.",
        ),
        State::Applying => ("Approved, and being applied".into(), "Ask again in a moment."),
        State::Approved if action.performer == Performer::Gate => {
            ("Approved".into(), "It is sent once its batch is decided and its thread is idle.")
        }
        State::Approved => ("Approved".into(), "Redeem it with its hash, then perform it once."),
        State::Released => ("Released to you".into(), "Perform it once, then report the outcome."),
        State::Applied if operator.is_none() => {
            ("Allowed by policy and applied".into(), "Do not repeat it.")
        }
        State::Applied => ("Approved and applied".into(), "Do not repeat it."),
        State::Failed => {
            ("Approved, but it failed".into(), "Fix the cause before you stage it again.")
        }
        State::Partial => ("Only part of it was applied".into(), "The result says which part."),
        State::Unknown => (
            "Whether it took effect is unknown".into(),
            "Do not retry it. The operator can settle the outcome.",
        ),
        State::Refused => match cause(action) {
            Some(Cause::Guardrail) => {
                ("Blocked by a guardrail".into(), "Nothing ran. Do not stage it again unchanged.")
            }
            Some(Cause::Provenance) => ("Blocked for lack of provenance".into(), "Nothing ran."),
            _ => ("Refused by the gate".into(), "Nothing ran. Do not retry it."),
        },
        State::Discarded => match operator {
            Some(name) => (
                format!("The operator ({name}) discarded it"),
                "Nothing ran. Do not stage it again unchanged.",
            ),
            None => ("You withdrew it".into(), "Nothing ran."),
        },
        State::Expired => (
            "It expired while waiting".into(),
            "Nothing ran, and nobody objected. Stage it again if it is still needed.",
        ),
        State::Stale => (
            "The target changed after this was staged".into(),
            "Nothing ran. Read the target again before you stage anything for it.",
        ),
        State::Superseded => ("Another action took its place".into(), "Follow `replaced_by`."),
        State::AnsweredElsewhere => ("It was answered elsewhere".into(), "The gate ran nothing."),
    };
    let reason = action.reason.as_ref().map(|reason| format!(": {}", reason.trim_end_matches('.')));
    let edit = action.edited_by.as_ref().map(|name| {
        let see =
            action.args.as_ref().map_or("", |_| ": `action.args` holds the version that counts");
        format!(" The operator ({name}) edited your request{see}.")
    });
    format!("{what}{}.{} {advice}", reason.unwrap_or_default(), edit.unwrap_or_default())
}
