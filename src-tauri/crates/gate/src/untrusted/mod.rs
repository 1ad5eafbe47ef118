//! Third-party text on its way to an agent, and what the agent's later actions inherit from it.

mod backend_words;

use std::collections::HashSet;

use countersign_client::system;
use countersign_core::untrusted::{self, Family, Passage, Screened};
use countersign_core::{Action, Json, Performer, text};
use countersign_preview::kinds::backend_call;

pub(crate) use self::backend_words::{quotation, screen_error};
use crate::staging::Draft;
use crate::store::flagged;
use crate::{Gate, Result, blocking};

const MAX_SOURCE_CHARS: usize = 200;
/// On one card. There is room for one of every family.
const MAX_PASSAGES: usize = 12;

pub struct HandedOver {
    /// Cleaned and fenced.
    pub text: String,
    pub findings: Vec<Family>,
}

impl Gate {
    /// Fences `content` for `agent`. What is flagged in it is on disk before the agent has it.
    pub async fn hand_over(
        &self,
        agent: &str,
        session: Option<&str>,
        source: &str,
        content: Json,
    ) -> Result<HandedOver> {
        let nonce = system::new_nonce();
        let Screened { fenced, findings } =
            blocking(move || Ok(untrusted::screen(&content, &nonce))).await?;
        let families = untrusted::families(findings.iter().map(|finding| finding.family));
        if !findings.is_empty() {
            let source = text::clip(source, MAX_SOURCE_CHARS);
            self.0.store.remember_flagged(agent, session, source, findings).await?;
        }
        Ok(HandedOver { text: fenced, findings: families })
    }

    /// The action as its agent may see it. The stored answer of an endpoint stays as it came.
    pub(crate) async fn for_agent(&self, action: Action) -> Result<Action> {
        let mut action = action.for_agent();
        if backend_call::names(&action.kind).is_some() {
            return blocking(move || {
                backend_words::screen_action(&mut action);
                Ok(action)
            })
            .await;
        }
        let is_answer = action.kind == "http.request" && action.performer == Performer::Gate;
        let Some(Json::Object(answer)) = action.result.as_mut().filter(|_| is_answer) else {
            return Ok(action);
        };
        let (agent, session, source) =
            (&action.agent, action.session.as_deref(), &action.headline.subject);
        if let Some(Json::Object(headers)) = answer.get_mut("headers") {
            // They stay outside a fence, where a program can use them.
            self.hand_over(agent, session, source, Json::Object(headers.clone())).await?;
            for value in headers.values_mut() {
                *value = Json::String(untrusted::clean(value.as_str().unwrap_or_default()));
            }
        }
        if let Some(body) = answer.get_mut("body").filter(|body| body.as_str() != Some("")) {
            let fenced = self.hand_over(agent, session, source, std::mem::take(body)).await?.text;
            let is_cut = untrusted::is_cut(&fenced);
            *body = Json::String(fenced);
            if is_cut {
                answer.insert("truncated".into(), Json::Bool(true));
            }
        }
        Ok(action)
    }

    /// Adds the flagged text that the draft's agent has read.
    pub(crate) async fn recall(&self, draft: Draft) -> Result<Draft> {
        let (agent, session) = draft.author();
        let read = flagged::read_by(self.0.store.readers(), agent, session, system::now()).await?;
        Ok(draft.having_read(most_telling(read)))
    }
}

/// The first of each family, so that a flood of one cannot push out another, and then the rest.
fn most_telling(mut passages: Vec<Passage>) -> Vec<Passage> {
    let (mut quoted, mut families) = (HashSet::new(), HashSet::new());
    passages.retain(|passage| quoted.insert((passage.family, passage.excerpt.clone())));
    let (mut first, rest): (Vec<_>, Vec<_>) =
        passages.into_iter().partition(|passage| families.insert(passage.family));
    first.extend(rest);
    first.truncate(MAX_PASSAGES);
    first
}
