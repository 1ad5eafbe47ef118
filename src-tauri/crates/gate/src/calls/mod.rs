//! A runtime's tool call, as its hook tells of it: before it, at its prompt, and after it has run.

mod presence;
mod reports;

use std::time::Duration;

use countersign_client::system;
use countersign_core::call::{Ask, Departure, Heard, Release};
use countersign_core::lifecycle::Event;
use countersign_core::{Action, Digest, Flag, Performer, State, policy};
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

    async fn hear(&self, agent: &str, ask: Ask) -> Result<Heard> {
        let is_prompt = !ask.request.runtime_decides;
        let open = calls::like(self.0.store.readers(), agent, ask.call).await?;
        if self.is_covered(agent, &ask, &open).await? {
            return Ok(Heard::Covered);
        }
        let Ask { call, mut request, turn, .. } = ask;
        request.performer = Some(Performer::Agent);
        let turn = turn.map(String::from).unwrap_or_default();
        let key = |id| format!("call {}", Digest::of(format!("{id} {turn} {}", call.digest)));
        let key = call.id.map(key);
        let action = self.offer(agent, request, key.clone()).await?;
        // The prompt and the report that follow are this call's, not an earlier twin's.
        for earlier in open {
            let is_over = match earlier.released_at {
                Some(_) => action.is_none() || earlier.is_prompt && !earlier.is_for(call),
                None if earlier.is_prompt => {
                    let state = self.follow(agent, &earlier.action).await?.state;
                    !matches!(state, State::Staged | State::Approved)
                }
                None => false,
            };
            if is_over {
                self.0.store.close_call(&earlier.action).await?;
            }
        }
        let Some(action) = action else { return Ok(Heard::Pass) };
        if matches!(action.state, State::Staged | State::Approved) {
            let key = key.or_else(|| is_prompt.then(|| calls::prompt_key(call)));
            self.0.store.open_call(&action.id, agent, call, key, is_prompt).await?;
            self.0.presence.expect(agent, &action.id);
        }
        Ok(Heard::Action(Box::new(self.reply(action).await?)))
    }

    /// Whether this is the prompt or the inner step of a call that was released a moment ago.
    async fn is_covered(&self, agent: &str, ask: &Ask, open: &[OpenCall]) -> Result<bool> {
        let Ask { call, request, is_inner, .. } = ask;
        let earliest = system::now().minus(PROMPT_FOLLOWS_WITHIN).millis();
        let mut fresh = open.iter().filter(|open| {
            open.is_for(*call)
                && !open.is_prompt
                && !open.prompted
                && open.released_at >= Some(earliest)
        });
        if request.runtime_decides {
            return Ok(*is_inner && fresh.any(|open| open.id == call.id.map(String::from)));
        }
        for open in fresh {
            let released = self.follow(agent, &open.action).await?;
            // The rule that allowed it knew nothing of its leaving the sandbox.
            let asks_for_more = policy::is_unsandboxed(&request.kind, &request.args)
                && released.decided_by.is_none()
                && !released.flags.contains(&Flag::Unsandboxed);
            if !asks_for_more && self.0.store.answer_prompt(&open.action).await? {
                return Ok(true);
            }
        }
        Ok(false)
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
                (State::Discarded | State::Expired | State::Refused, _) => {
                    return self.0.store.close_unless_prompt(id).await.map(|()| action);
                }
                _ => return self.0.store.close_call(id).await.map(|()| action),
            };
            match self.0.store.advance(&action.id, step).await {
                Err(error) if error.code != Code::WrongState => return Err(error),
                // If a decision came first, the next round sees it.
                _ => {}
            }
        }
    }
}
