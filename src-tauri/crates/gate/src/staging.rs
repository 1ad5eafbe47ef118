//! Turns a request into a waiting action: scope, repeats, a look at the target, then the store.

use std::time::Duration;

use countersign_client::system;
use countersign_core::api::StageRequest;
use countersign_core::{Action, Digest, Flag, Json, Performer, Proposal, State};
use countersign_preview::Request;
use countersign_preview::flags::flags;

use crate::effects::{self, Inspection};
use crate::scope::Scope;
use crate::store::Actor;
use crate::store::actions::NewAction;
use crate::store::repeats::{self, Admission, Arrival, Identity};
use crate::{Code, Gate, Result, blocking};

const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_NOTE_CHARS: usize = 10_000;
const MAX_LABEL_CHARS: usize = 255;

/// A request that is well formed and within its agent's kinds. Its target has not been read.
pub struct Draft {
    scope: Scope,
    request: Request,
    proposal: Proposal,
    fingerprint: Digest,
    session: Option<String>,
    note: Option<String>,
    wait: Duration,
}

impl Gate {
    /// `key` is the agent's Idempotency-Key. A repeat gives the first action as it now stands.
    pub async fn stage(
        &self,
        agent: &str,
        request: StageRequest,
        key: Option<String>,
    ) -> Result<Action> {
        self.stage_as(Actor::Agent(agent.to_owned()), agent, request, key).await
    }

    pub(crate) async fn stage_as(
        &self,
        actor: Actor,
        agent: &str,
        request: StageRequest,
        key: Option<String>,
    ) -> Result<Action> {
        limit("Idempotency-Key", key.as_deref(), MAX_LABEL_CHARS)?;
        let scope = self.scope(agent)?;
        let draft = blocking(move || Draft::new(scope, request)).await?;
        let arrival = draft.arrival(key);

        // Asked first so that a repeat, or an agent at its limit, makes the gate read nothing.
        let store = &self.0.store;
        if let Admission::Repeat { id } =
            repeats::admit(store.readers(), &arrival, system::now()).await?
        {
            return self.follow(agent, &id).await;
        }
        let inspected = blocking(move || draft.inspect()).await;
        let action = store
            .write(|tx| {
                Box::pin(async move {
                    let already_handled = match tx.admit(&arrival).await? {
                        Admission::Repeat { id } => return tx.action(&id).await,
                        Admission::New { already_handled } => already_handled,
                    };
                    let mut new = inspected?;
                    new.action.flags.extend(already_handled.then_some(Flag::AlreadyHandled));
                    tx.remember(&arrival, &new.action.id).await?;
                    tx.insert(new, &actor).await
                })
            })
            .await?;
        if action.replaced_by.is_some() { self.follow(agent, &action.id).await } else { Ok(action) }
    }
}

impl Draft {
    pub fn new(scope: Scope, staged: StageRequest) -> Result<Self> {
        let StageRequest { kind, args, session, note, ttl_seconds, performer } = staged;
        limit("session", session.as_deref(), MAX_LABEL_CHARS)?;
        limit("note", note.as_deref(), MAX_NOTE_CHARS)?;
        if ttl_seconds == Some(0) {
            return Err(Code::BadRequest.because("ttl_seconds must be at least 1"));
        }
        let wait = ttl_seconds.map_or(LONGEST_WAIT, Duration::from_secs).min(LONGEST_WAIT);

        let request = Request::parse(&kind, &args)?;
        scope.allow_kind(&kind)?;
        let performer = performer.unwrap_or(request.default_performer());
        let mut sorted = args.clone();
        sorted.sort_keys();
        let fingerprint = Digest::of(format!("{kind} {performer} {sorted}"));
        let proposal = Proposal { kind, args, performer, target: None };
        Ok(Self { scope, request, proposal, fingerprint, session, note, wait })
    }

    fn arrival(&self, key: Option<String>) -> Arrival {
        let identity = match (key, self.proposal.performer) {
            (Some(key), _) => {
                let whole = (self.fingerprint, &self.session, &self.note, self.wait.as_secs());
                Identity::Key(key, Digest::of(Json::of(&whole).to_string()))
            }
            (None, Performer::Gate) => Identity::Fingerprint,
            (None, Performer::Agent) => Identity::Nothing,
        };
        let agent = &self.scope.agent;
        let (agent, max_waiting) = (agent.name.clone(), agent.waiting_limit());
        Arrival { agent, max_waiting, fingerprint: self.fingerprint, identity }
    }

    pub fn inspect(self) -> Result<NewAction> {
        let Self { scope, request, mut proposal, fingerprint, session, note, wait } = self;
        let Inspection { target, before } = effects::inspect(&request, &proposal, &scope)?;
        proposal.target = target;
        let canonical = proposal.seal();
        let targets: Vec<_> = proposal.files().iter().map(|file| file.path.clone()).collect();
        let headline = request.headline(&proposal);

        let now = system::now();
        let action = Action {
            id: system::new_id(),
            state: State::Staged,
            hash: canonical.hash(),
            flags: flags(&request, &proposal, &headline, &before),
            headline,
            kind: proposal.kind,
            performer: proposal.performer,
            agent: scope.agent.name,
            session,
            note,
            created_at: now,
            updated_at: now,
            expires_at: now.plus(wait),
            ruling: None,
            decided_by: None,
            reason: None,
            result: None,
            replaces: None,
            replaced_by: None,
            edited_by: None,
            args: None,
            purged: false,
        };
        Ok(NewAction { action, canonical, before, fingerprint, targets })
    }
}

fn limit(name: &str, text: Option<&str>, max_chars: usize) -> Result<()> {
    match text.and_then(|text| text.chars().nth(max_chars)) {
        Some(_) => {
            Err(Code::BadRequest.because(format!("{name} is longer than {max_chars} characters")))
        }
        None => Ok(()),
    }
}
