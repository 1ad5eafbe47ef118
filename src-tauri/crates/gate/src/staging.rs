//! Turns a request into an action that is not stored yet: its scope, then a look at its target.

use std::path::PathBuf;
use std::time::Duration;

use countersign_client::system;
use countersign_core::api::StageRequest;
use countersign_core::policy::Cause;
use countersign_core::team::Requirement;
use countersign_core::untrusted::{self, Passage};
use countersign_core::{Action, Digest, Flag, Json, Performer, Proposal, State};
use countersign_preview::Request;
use countersign_preview::flags::flags;

use crate::backends::vetting;
use crate::cluster::Site;
use crate::effects::{self, Inspection};
use crate::policy::Trial;
use crate::scope::{OWN_AGENT, Scope};
use crate::store::Actor;
use crate::store::actions::NewAction;
use crate::store::repeats::{Arrival, Identity};
use crate::untrusted::screen_error;
use crate::{Code, Result, computing};

const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_NOTE_CHARS: usize = 10_000;
const MAX_FOLDER_CHARS: usize = 4095;
const MAX_LABEL_CHARS: usize = 255;

/// What a request's sender keeps the same when it sends the request again.
pub enum Key {
    Idempotency(String),
    /// The id of a tool call, which is unique only within its session.
    Call(String),
}

/// A request that is well formed and within its agent's kinds. Its target has not been read.
pub struct Draft {
    scope: Scope,
    request: Request,
    proposal: Proposal,
    fingerprint: Digest,
    session: Option<String>,
    folder: Option<String>,
    note: Option<String>,
    wait: Duration,
    runtime_decides: bool,
    by_operator: bool,
    flagged: Vec<Passage>,
    actor: Actor,
    /// What the action that it replaces or reverses needed of the team.
    required: Option<Requirement>,
}

impl Draft {
    /// [`Self::new`] for an async caller.
    pub async fn read(scope: Scope, staged: StageRequest) -> Result<Self> {
        computing(staged.args.weight(), move || Self::new(scope, staged)).await
    }

    pub fn new(scope: Scope, staged: StageRequest) -> Result<Self> {
        let StageRequest {
            kind,
            args,
            session,
            folder,
            note,
            ttl_seconds,
            performer,
            runtime_decides,
        } = staged;
        check_session(session.as_deref())?;
        limit("folder", folder.as_deref(), MAX_FOLDER_CHARS)?;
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
        Ok(Self {
            actor: Actor::Agent(scope.agent.name.clone()),
            required: None,
            scope,
            request,
            proposal,
            fingerprint,
            session,
            folder,
            note,
            wait,
            runtime_decides,
            flagged: Vec::new(),
            by_operator: false,
        })
    }

    /// The operator needs to have read nothing.
    pub fn by_operator(self) -> Self {
        Self { by_operator: true, ..self }
    }

    pub fn undoing(self, operator: &str) -> Self {
        Self { actor: Actor::Operator(operator.to_owned()), ..self }
    }

    /// For an edit, a refresh or an undo, which needs whoever the original did.
    pub fn requiring(self, required: Option<Requirement>) -> Self {
        Self { required, ..self }
    }

    pub fn without_runtime(self) -> Self {
        Self { runtime_decides: false, ..self }
    }

    pub fn may_pass(&self) -> bool {
        self.runtime_decides
    }

    pub fn is_connectors(&self) -> bool {
        self.scope.is_connector()
    }

    pub fn actor(&self) -> Actor {
        self.actor.clone()
    }

    /// The agent and its session.
    pub fn author(&self) -> (&str, Option<&str>) {
        (&self.scope.agent.name, self.session.as_deref())
    }

    pub fn having_read(self, flagged: Vec<Passage>) -> Self {
        Self { flagged, ..self }
    }

    pub fn arrival(&self, key: Option<Key>) -> Result<Arrival> {
        let identity = match (key, self.proposal.performer) {
            (Some(Key::Call(id)), _) => {
                let call = Json::of(&(&self.session, id, self.fingerprint));
                Identity::Call(Digest::of(call.to_string()).to_string())
            }
            (Some(Key::Idempotency(key)), _) => {
                limit("Idempotency-Key", Some(&key), MAX_LABEL_CHARS)?;
                // Not its time to wait, which a run that resumes may no longer know.
                let whole = (self.fingerprint, &self.session, &self.note);
                Identity::Key(key, Digest::of(Json::of(&whole).to_string()))
            }
            (None, Performer::Gate) => Identity::Fingerprint,
            (None, Performer::Agent) => Identity::Nothing,
        };
        let agent = &self.scope.agent;
        let (agent, max_waiting) = (agent.name.clone(), agent.waiting_limit());
        Ok(Arrival { agent, max_waiting, fingerprint: self.fingerprint, identity })
    }

    pub fn inspect(self) -> Result<(NewAction, Trial)> {
        let Self {
            scope,
            request,
            mut proposal,
            fingerprint,
            session,
            folder,
            note,
            wait,
            runtime_decides,
            by_operator,
            flagged,
            required,
            actor: _,
        } = self;
        let mut inspection = effects::inspect(&request, &proposal, &scope);
        if matches!(request, Request::Backend(_)) && !by_operator && scope.agent.name != OWN_AGENT {
            inspection = inspection.map_err(screen_error);
        }
        let Inspection { target, before } = inspection?;
        proposal.target = target;
        let mut refusal = vetting::guardrails(&request, &mut proposal, &scope);
        if refusal.is_none() && !by_operator {
            refusal = vetting::provenance(&request, &proposal, &scope, session.as_deref())?;
        }
        let site = Site::of(&proposal, &scope)?;
        let canonical = proposal.seal();
        let targets = targets(&request, &proposal);
        let headline = request.headline(&proposal);

        let mut flags = flags(&request, &proposal, &headline, &before);
        flags.extend((!flagged.is_empty()).then_some(Flag::FlaggedText));

        let now = system::now();
        let action = Action {
            id: system::new_id(),
            state: State::Staged,
            hash: canonical.hash(),
            flags,
            findings: untrusted::families(flagged.iter().map(|passage| passage.family)),
            headline,
            kind: proposal.kind.clone(),
            performer: proposal.performer,
            agent: scope.agent.name.clone(),
            session,
            folder,
            note,
            created_at: now,
            updated_at: now,
            expires_at: now.plus(wait),
            ruling: None,
            approvals: None,
            decided_by: None,
            reason: None,
            result: None,
            replaces: None,
            replaced_by: None,
            edited_by: None,
            args: None,
            purged: false,
        };
        let mut trial =
            Trial::new(&scope.gate, scope.policy.clone(), &action, &request, &proposal, &before)
                .with_runtime(runtime_decides)
                .with_refusal(refusal)
                .with_required(required);
        if let (Request::Files(files), None) = (&request, &proposal.target)
            && files.paths().iter().any(|path| effects::is_misleading(path, &scope))
        {
            trial.restrain(Cause::Unresolved);
        }
        if proposal.interrupt().is_some_and(|interrupt| !interrupt.can_be_approved()) {
            trial.restrain(Cause::NeedsAnswer);
        }
        let guard = scope.guard(action.folder.iter().map(PathBuf::from).collect());
        if guard.is_reached_by(&trial.case().subject) {
            trial.restrain(Cause::OwnFiles);
        }
        Ok((
            NewAction { action, canonical, before, fingerprint, targets, flagged, site },
            trial.ahead(),
        ))
    }
}

/// What two waiting actions overlap in: a file, or a field of something at a backend.
fn targets(request: &Request, proposal: &Proposal) -> Vec<String> {
    let (Request::Backend(call), Some(described)) = (request, proposal.described()) else {
        return proposal.files().iter().map(|file| file.path.clone()).collect();
    };
    let existing = described.items.iter().filter(|item| !item.new);
    existing.map(|item| format!("{}:{:?}:{}", call.backend, item.target, item.field)).collect()
}

pub fn check_session(session: Option<&str>) -> Result<()> {
    limit("session", session, MAX_LABEL_CHARS)
}

fn limit(name: &str, text: Option<&str>, max_chars: usize) -> Result<()> {
    match text.and_then(|text| text.chars().nth(max_chars)) {
        Some(_) => {
            Err(Code::BadRequest.because(format!("{name} is longer than {max_chars} characters")))
        }
        None => Ok(()),
    }
}
