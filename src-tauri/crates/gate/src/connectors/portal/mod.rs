//! A commerce-agents merchant portal: each pending change is a thread with one question.

mod change;
mod sending;

use std::collections::HashSet;

use async_trait::async_trait;
use countersign_core::{Json, text};
use secrecy::SecretString;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{Mutex, watch};

use super::http::{Api, Failure, Peer};
use super::{Choice, Listed, Look, Question, Runtime, Survey};
use crate::effects::Outcome;
use crate::{Code, ConnectorSettings, Result};

/// Where the portal's routes are, below its address.
pub const BASE: &str = "/api/merchant";
const PORTAL: Peer =
    Peer { name: "a merchant portal", secret: "session id", header: "x-session-id" };
/// The overview stops there, and does not say whether there are more.
const MOST_LISTED: usize = 6;

const NO_SESSION: &str = "Only the agent's own session can apply the portal's changes. Give this \
    connector that session's id, as session_id in the settings.";
const SESSION_REFUSED: &str = "the portal does not know this connector's session_id (401); give \
    it the id of the agent's present session";

pub struct Portal {
    name: String,
    url: String,
    api: Api,
    /// Whether `api` speaks as the agent's session.
    can_answer: bool,
    /// Otherwise, the session that was opened to list the changes.
    onlooker: Mutex<Option<Api>>,
}

#[derive(Deserialize)]
struct Opened {
    session_id: String,
}

#[derive(Deserialize)]
struct Overview {
    needs_attention: Attention,
}

#[derive(Deserialize)]
struct Attention {
    pending_changes: Vec<Json>,
}

impl Portal {
    /// May block.
    pub fn new(settings: &ConnectorSettings, session: Option<SecretString>) -> Result<Self> {
        let url = settings.server().to_owned();
        Ok(Self {
            name: settings.name.clone(),
            can_answer: session.is_some(),
            api: Api::new(PORTAL, &format!("{url}{BASE}"), session)?,
            url,
            onlooker: Mutex::default(),
        })
    }

    async fn overview(&self) -> Result<Overview> {
        if self.can_answer {
            return self.api.get(&["overview"]).await.map_err(|failure| match failure {
                Failure::Refused { status: 401, .. } => {
                    Code::TargetUnreachable.because(SESSION_REFUSED)
                }
                failure => failure.into(),
            });
        }
        let mut onlooker = self.onlooker.lock().await;
        if let Some(api) = &*onlooker {
            match api.get(&["overview"]).await {
                // A restart forgets every session.
                Err(Failure::Refused { status: 401, .. }) => {}
                answered => return Ok(answered?),
            }
        }
        let Opened { session_id } = self.api.post_once(&["session"], &json!({})).await?;
        let api = onlooker.insert(self.api.with_key(Some(session_id.into()))?);
        Ok(api.get(&["overview"]).await?)
    }

    async fn pending(&self) -> Result<Vec<Question>> {
        let (mut pending, mut ids) = (Vec::new(), HashSet::new());
        for change in self.overview().await?.needs_attention.pending_changes {
            let mut question = change::question(&self.name, &self.url, change)?;
            if !ids.insert(question.id.clone()) {
                let id = text::clip(&question.id, 80);
                return Err(
                    Code::TargetUnreachable.because(format!("two changes have the id {id:?}"))
                );
            }
            if !self.can_answer {
                question.close(NO_SESSION);
            }
            pending.push(question);
        }
        Ok(pending)
    }
}

#[async_trait]
impl Runtime for Portal {
    async fn survey(&self) -> Result<Survey> {
        let pending = self.pending().await?;
        let caveat = (pending.len() >= MOST_LISTED).then(|| {
            format!(
                "The portal lists only its first {MOST_LISTED} pending changes, so more may be \
                 waiting. They appear as these are decided."
            )
        });
        let listed = |it: Question| Listed { version: it.key().to_string(), thread: it.thread };
        Ok(Survey { listed: pending.into_iter().map(listed).collect(), caveat })
    }

    async fn look(&self, id: &str) -> Result<Look> {
        let mut pending = self.pending().await?;
        let is_full = pending.len() >= MOST_LISTED;
        pending.retain(|question| question.id == id);
        Ok(match is_full && pending.is_empty() {
            true => Look::Busy("the portal's list is full, and does not show it"),
            false => Look::Idle(pending),
        })
    }

    fn check(&self, _: &Question, _: usize, choice: &Choice) -> Result<(), String> {
        sending::route(choice).map(drop)
    }

    /// One request, which has a timeout: its answer is worth waiting for, even when closing.
    async fn send(
        &self,
        question: &Question,
        choices: &[Choice],
        _: watch::Receiver<bool>,
    ) -> Outcome {
        self.answer(question, &choices[0]).await
    }
}
