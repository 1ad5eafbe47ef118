//! A runtime's tool call, as its hook tells of it: before it, at its prompt, and after it has run.

mod presence;

use std::time::Duration;

use countersign_client::system;
use countersign_core::api::ReportRequest;
use countersign_core::call::{Ask, Call, Departure, Heard, Ran, Receipt, Release};
use countersign_core::lifecycle::Event;
use countersign_core::{Action, Digest, Performer, State};
pub use presence::Presence;

use crate::store::calls::{self, OpenCall};
use crate::store::{Actor, Step};
use crate::{Code, Gate, Result};

/// A runtime prompts straight after its hooks have answered. A later prompt is another call's.
const PROMPT_FOLLOWS_WITHIN: Duration = Duration::from_secs(60);

impl Gate {
    /// In its own task, so that a hook which hangs up cannot leave a card that nothing watches.
    pub(crate) async fn ask(&self, agent: String, ask: Ask) -> Result<Heard> {
        let gate = self.clone();
        tokio::spawn(async move { gate.hear(&agent, ask).await }).await?
    }

    async fn hear(&self, agent: &str, Ask { call, mut request }: Ask) -> Result<Heard> {
        let is_prompt = !request.runtime_decides;
        if is_prompt && self.is_covered(agent, call).await? {
            return Ok(Heard::Covered);
        }
        request.performer = Some(Performer::Agent);
        let key = call.id.map(|id| format!("call {}", Digest::of(format!("{id} {}", call.digest))));
        let Some(action) = self.offer(agent, request, key.clone()).await? else {
            // The prompt and the report that follow are this call's, not an earlier twin's.
            for earlier in self.released_like(agent, call).await? {
                self.0.store.close_call(&earlier.action).await?;
            }
            return Ok(Heard::Pass);
        };
        if matches!(action.state, State::Staged | State::Approved) {
            self.0.store.open_call(&action.id, agent, call, key, is_prompt).await?;
            self.0.presence.expect(agent, &action.id);
        }
        Ok(Heard::Action(Box::new(self.reply(action).await?)))
    }

    async fn is_covered(&self, agent: &str, call: Call) -> Result<bool> {
        let earliest = system::now().minus(PROMPT_FOLLOWS_WITHIN).millis();
        for open in self.released_like(agent, call).await? {
            let may_cover = !open.is_prompt && !open.prompted && open.released_at >= Some(earliest);
            if may_cover && self.0.store.answer_prompt(&open.action).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn released_like(&self, agent: &str, call: Call) -> Result<Vec<OpenCall>> {
        let mut open = calls::like(self.0.store.readers(), agent, call).await?;
        open.retain(|open| open.released_at.is_some());
        Ok(open)
    }

    /// `id` is the action as first staged, here and below.
    pub(crate) async fn release(&self, agent: &str, id: &str, release: Release) -> Result<Action> {
        let latest = self.follow(agent, id).await?;
        let action = self.redeem(agent, &latest.id, release.hash).await?;
        self.0.store.release_call(id, release.digest, action.updated_at).await?;
        Ok(action)
    }

    /// Clears the card of a call that nobody waits for any longer.
    pub(crate) async fn depart(&self, agent: &str, id: &str, why: Departure) -> Result<Action> {
        loop {
            let action = self.follow(agent, id).await?;
            let step = |event| Step::new(event, Actor::Agent(agent.to_owned()));
            let step = match (action.state, &why) {
                _ if action.performer == Performer::Gate => {
                    return Err(Code::WrongState.because("this action is no runtime's call"));
                }
                (State::Released, _) => return Ok(action),
                (State::Staged, Departure::Elsewhere) => step(Event::AnswerElsewhere),
                (State::Staged | State::Approved | State::Stale, why) => step(Event::Withdraw)
                    .because(match why {
                        Departure::Elsewhere => "the runtime no longer waits for it",
                        Departure::Withdrawn { reason } => reason,
                    }),
                _ => return self.0.store.close_call(id).await.map(|()| action),
            };
            match self.0.store.advance(&action.id, step).await {
                Err(error) if error.code != Code::WrongState => return Err(error),
                // If a decision came first, the next round sees it.
                _ => {}
            }
        }
    }

    /// Completes the record of a released call, or clears a prompt that the terminal answered.
    pub(crate) async fn ran(&self, agent: &str, ran: Ran) -> Result<Receipt> {
        let Ran { call, outcome, result } = ran;
        let (open, id) = (calls::like(self.0.store.readers(), agent, call).await?, call.id);
        let id = id.map(String::from);
        let released = |id: &Option<String>| {
            open.iter().rfind(|open| open.released_at.is_some() && open.id == *id)
        };
        let Some(own) = released(&id).or_else(|| released(&None)) else {
            for prompt in open.iter().filter(|open| open.is_prompt) {
                let was_waiting = self.follow(agent, &prompt.action).await?.state == State::Staged;
                self.depart(agent, &prompt.action, Departure::Elsewhere).await?;
                if was_waiting {
                    break;
                }
            }
            return Ok(Receipt::default());
        };
        let latest = self.follow(agent, &own.action).await?;
        let reported = self.report(agent, &latest.id, ReportRequest { outcome, result }).await;
        self.0.store.close_call(&own.action).await?;
        Ok(Receipt { reply: Some(self.reply(reported?).await?), is_prompt: own.is_prompt })
    }
}
