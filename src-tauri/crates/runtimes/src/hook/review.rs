//! Before a call, and at its prompt: ask the gate, wait for the operator, and redeem the approval.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use countersign_client::Error;
use countersign_client::agent::Agent;
use countersign_core::api::StageRequest;
use countersign_core::call::{Ask, Departure, Heard, Release};
use countersign_core::{Action, Reply, State};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::event::{Event, Phase};
use super::identity::Identity;
use super::intent::Intent;
use super::{Answer, Failure, away, edit};

pub const EXPIRED: &str = "it expired while waiting for the operator. Nobody objected, so ask \
                           again later if it is still needed, and do not work around it";
const FILE_CHANGED: &str = "a file changed while it was waiting. Read the file again, then retry";
/// A card expires this long before the hook's deadline, so that the record says so.
const EXPIRY_LEAD_SECONDS: u64 = 2;
const TO_RESTART: Duration = Duration::from_secs(20);
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(200);
/// If it takes longer, the gate clears the card when it misses the hook.
const TO_DEPART: Duration = Duration::from_secs(3);
/// The gate's codes for a file request that it cannot preview.
const NO_PREVIEW: [&str; 4] = ["bad_target", "bad_request", "too_large", "target_unreachable"];

/// A call that has a card.
pub struct Waiting {
    agent: Agent,
    id: String,
}

/// `waiting` is set once there is a card, for whoever cuts this short.
pub async fn review(
    event: Event,
    deadline: Duration,
    waiting: &OnceLock<Waiting>,
) -> Result<Answer, Failure> {
    let (identity, dialect) = (Identity::find(event.runtime)?, event.dialect());
    let is_prompt = event.phase == Phase::Prompt;
    if let Some(server) =
        identity.gated_servers().iter().find(|it| dialect.calls_server(&event, it))
    {
        // The gate asks about such a call itself, so the prompt would be a second question.
        let is_spared = is_prompt && dialect.leads_to_gate(server);
        return Ok(if is_spared { Answer::Allow(None) } else { Answer::Pass });
    }
    if is_prompt && dialect.needs_terminal(&event) {
        return Ok(Answer::Pass);
    }
    let event = Arc::new(event);
    let intent = look(&event).await?;
    let ttl_seconds = Some(deadline.as_secs().saturating_sub(EXPIRY_LEAD_SECONDS).max(1));
    let mut ask = Ask {
        call: event.call(),
        request: StageRequest { ttl_seconds, ..intent.request(&event) },
        turn: event.turn(),
        is_inner: dialect.outer_id(&event).is_some(),
    };

    let (agent, heard) = match put(&identity, &intent, &mut ask).await {
        Ok(answered) => answered,
        Err(error) if is_away(&error) => {
            let judged = away::judge(&identity, &intent, &ask.request);
            return judged.map_err(|away| storage_fault(&error).unwrap_or(away));
        }
        Err(error) => return Err(refused(&event, error)),
    };
    identity.pin_gate_key(&agent).await;
    let reply = match heard {
        Heard::Pass => return Ok(Answer::Pass),
        Heard::Covered => return Ok(Answer::Allow(None)),
        Heard::Action(reply) => *reply,
    };
    let waiting = waiting.get_or_init(|| Waiting { agent, id: reply.action.id.clone() });
    let reply = waiting.decided(reply).await.map_err(|error| refused(&event, error))?;
    match reply.action.state {
        State::Approved => waiting.release(&event, &intent, &ask.request, &reply.action).await,
        _ => not_approved(&reply.action),
    }
}

/// Off the main thread, so that a disk which hangs does not stop the deadline.
async fn look(event: &Arc<Event>) -> Result<Intent, Failure> {
    let event = Arc::clone(event);
    spawn_blocking(move || event.dialect().intent(&event)).await?
}

async fn put(identity: &Identity, intent: &Intent, ask: &mut Ask) -> Result<(Agent, Heard), Error> {
    let agent = identity.agent()?;
    let mut heard = agent.ask(ask).await;
    if heard.as_ref().is_err_and(|error| NO_PREVIEW.contains(&error.code()))
        && let Some(request) = intent.by_paths(&ask.request)
    {
        ask.request = request;
        heard = agent.ask(ask).await;
    }
    Ok((agent, heard?))
}

/// Another program may have taken the port of a gate that is closed. A refusal is an answer.
fn is_away(error: &Error) -> bool {
    match error {
        Error::NotAGate { status, .. } => !matches!(status, 401 | 403),
        _ => matches!(error, Error::NoGate) || error.is_outage(),
    }
}

/// The gate runs, so starting it would not help.
fn storage_fault(error: &Error) -> Option<Failure> {
    (error.code() == "storage")
        .then(|| Failure(format!("{error}. Tell the user, and leave it to them")))
}

fn refused(event: &Event, error: Error) -> Failure {
    if let Some(fault) = storage_fault(&error) {
        return fault;
    }
    Failure(match error {
        Error::Refused { status: 401, .. } => format!(
            "the gate does not know this agent's token. Ask the user to run `countersign connect {}`",
            event.runtime
        ),
        error if is_away(&error) => {
            format!("the gate went away while it was waiting. {}", away::HOW_TO_START)
        }
        error => error.to_string(),
    })
}

fn not_approved(action: &Action) -> Result<Answer, Failure> {
    let reason = action.reason.as_ref().map(|reason| format!(": {}", reason.trim_end_matches('.')));
    let reason = reason.unwrap_or_default();
    let stop = "Nothing ran. Do not retry it, or try another way to do the same thing";
    Err(Failure(match (action.state, &action.decided_by) {
        (State::Discarded, Some(operator)) => {
            return Ok(Answer::Deny(format!(
                "The operator ({operator}) reviewed this call and decided against it{reason}. {stop}, unless they ask for that."
            )));
        }
        (State::Refused, _) => {
            return Ok(Answer::Deny(format!(
                "The operator's policy refuses this call{reason}. {stop}."
            )));
        }
        (State::Expired, _) => EXPIRED.into(),
        (State::Stale, _) => FILE_CHANGED.into(),
        (state, _) if state.went_ahead() => "its approval has been used already".into(),
        _ => "it was cancelled while waiting. Ask again if it is still needed".into(),
    }))
}

impl Waiting {
    pub async fn depart(&self, why: &Departure) {
        let _ = timeout(TO_DEPART, self.agent.depart(&self.id, why)).await;
    }

    async fn decided(&self, mut reply: Reply) -> Result<Reply, Error> {
        let mut away_since = None;
        while reply.action.state == State::Staged {
            match self.agent.attend(&self.id).await {
                Ok(latest) => (reply, away_since) = (latest, None),
                Err(error)
                    if error.is_outage()
                        && away_since.get_or_insert_with(Instant::now).elapsed() < TO_RESTART =>
                {
                    sleep(BETWEEN_ATTEMPTS).await;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(reply)
    }

    async fn release(
        &self,
        event: &Arc<Event>,
        intent: &Intent,
        request: &StageRequest,
        action: &Action,
    ) -> Result<Answer, Failure> {
        if let Some(then) = intent.files() {
            let now = look(event).await?;
            let now = now.files().expect("the same call names files again");
            // A refresh showed the operator the same request against the files as they are now.
            let is_refreshed = || {
                action.replaces.is_some()
                    && action.edited_by.is_none()
                    && edit::planned(now, &request.kind, &request.args)
                        .is_some_and(|shown| shown.effect() == now.effect())
            };
            if !now.were_found_as(then) && !is_refreshed() {
                return Err(Failure(FILE_CHANGED.into()));
            }
        }
        let rewrite = action.edited_by.as_ref().map(|_| edit::rewrite(event, intent, action));
        if matches!(rewrite, Some(None)) {
            let reason = format!(
                "{} cannot take this edit, so its model was told of it",
                event.runtime.title()
            );
            self.depart(&Departure::Withdrawn { reason }).await;
            return Ok(Answer::Deny(edit::refusal(action)));
        }
        let rewrite = rewrite.flatten();
        let edited = rewrite.as_ref().map(|rewrite| event.with_input(rewrite.input.clone()));
        let digest = edited.as_ref().unwrap_or(event).call().digest;
        let released = self.agent.release(&self.id, &Release { hash: action.hash, digest }).await;
        released.map_err(|error| refused(event, error))?;
        Ok(Answer::Allow(rewrite))
    }
}
