//! Applying or discarding a change, and what the portal's answer proves.

use countersign_core::backend::{Applied, AppliedState};
use countersign_core::lifecycle::Ending;
use countersign_core::{Json, text};
use serde::Deserialize;
use serde_json::json;

use super::{Portal, SESSION_REFUSED};
use crate::connectors::http::Failure;
use crate::connectors::{Choice, Look, Question, Runtime};
use crate::effects::Outcome;

const MAX_REASON_CHARS: usize = 1_000;

#[derive(Deserialize)]
struct Answered {
    ok: bool,
    reason: Option<String>,
}

pub fn route(choice: &Choice) -> Result<&'static str, String> {
    match choice {
        Choice::Approve => Ok("apply"),
        Choice::Reject(_) => Ok("discard"),
        Choice::Edit(_) | Choice::Respond(_) => {
            Err("a portal's change is applied as it stands, or discarded".into())
        }
    }
}

impl Portal {
    pub(super) async fn answer(&self, question: &Question, choice: &Choice) -> Outcome {
        let route = match route(choice) {
            Ok(route) => route,
            Err(why) => return Outcome::new(Ending::Failed, why),
        };
        let failure = match self.api.post_once(&["changes", &question.id, route], &json!({})).await
        {
            Ok(Answered { ok: true, .. }) => {
                let state = AppliedState::Applied;
                return Outcome::applied(Json::of(&Applied {
                    state,
                    results: None,
                    message: None,
                }));
            }
            Ok(Answered { reason, .. }) => {
                let reason = self.api.clean(reason.as_deref().unwrap_or("it gave no reason"));
                let reason = text::clip(&reason, MAX_REASON_CHARS);
                return Outcome::new(Ending::Failed, format!("the portal refused: {reason}"));
            }
            Err(failure) => failure,
        };
        match failure {
            Failure::Refused { status: 401, .. } => Outcome::new(Ending::Failed, SESSION_REFUSED),
            Failure::Refused { status: 409, .. } => self.after_conflict(question, failure).await,
            Failure::NotSent(_) | Failure::Refused { status: 400..500, .. } => {
                Outcome::new(Ending::Failed, failure)
            }
            // It may still be at work, so a change that is still listed would prove nothing.
            _ => Outcome::new(Ending::Unknown, format!("it was sent, but {failure}")),
        }
    }

    /// A 409 can come after the change was applied. One that is gone may as well have been
    /// discarded by someone else, so only one that still waits settles it.
    async fn after_conflict(&self, question: &Question, failure: Failure) -> Outcome {
        match self.look(&question.id).await {
            Ok(Look::Idle(pending)) if pending.iter().any(|it| it.key() == question.key()) => {
                Outcome::new(Ending::Failed, format!("the change is still pending; {failure}"))
            }
            _ => Outcome::new(
                Ending::Unknown,
                format!("it may have been applied, so check in the portal; {failure}"),
            ),
        }
    }
}
