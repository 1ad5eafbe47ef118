//! Everything that reads or changes a target. A new effect is one module and a line in [`effect`].

mod backend;
mod command;
mod files;
mod http;
pub mod interrupt;
mod mail;
mod mcp;
mod mcp_files;
mod pins;
mod platform;
mod redact;
mod settings;

use std::panic::AssertUnwindSafe;

pub use command::bare_command;
use countersign_core::backend::Described;
use countersign_core::canonical::{FileState, FileTarget, Target};
use countersign_core::interrupt::Interrupt;
use countersign_core::lifecycle::{Ending, Event};
use countersign_core::mark::Permit;
use countersign_core::{Action, Blobs, Canonical, Json, Performer, Proposal};
use countersign_preview::{Request, kinds};
pub use files::is_misleading;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
pub use redact::Redactor;

use crate::backends::vetting;
use crate::policy::Trial;
use crate::scope::Scope;
use crate::store::{Actor, Spent, Step};
use crate::{Code, Result};

/// `None` for a request that only the agent's runtime can perform.
fn effect<'a>(request: &'a Request, proposal: &Proposal, scope: &Scope) -> Option<&'a dyn Effect> {
    match request {
        _ if proposal.kind == kinds::SETTINGS => Some(settings::document(proposal, scope)),
        Request::Files(files) => Some(files),
        Request::Command(command) => Some(command),
        Request::Email(email) => Some(email.as_ref()),
        Request::Http(request) => Some(request.as_ref()),
        Request::Mcp(call) => Some(call),
        Request::Accept(acceptance) => Some(acceptance),
        Request::Backend(call) => Some(call),
        Request::Tool(_) => None,
    }
}

/// All methods but `apply` may block, and none of them changes the target.
trait Effect: Sync {
    /// Checks the request against the agent's scope, then looks at its target.
    fn inspect(&self, performer: Performer, scope: &Scope) -> Result<Inspection>;

    /// Whether the target is still as `proposal` shows it. An `OutOfScope` error refuses the action.
    fn compare(&self, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
        match self.inspect(proposal.performer, scope) {
            Ok(now) if now.target == proposal.target => Ok(Comparison::Same(now.before)),
            Ok(_) => Ok(Comparison::Moved("it would now go to another place".into())),
            Err(error) if error.code == Code::BadTarget => Ok(Comparison::Moved(error.to_string())),
            Err(error) => Err(error),
        }
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome>;

    /// After a crash: clears away what `apply` left behind, and says what the target shows.
    fn evidence(&self, _run: Run) -> Result<Option<Outcome>> {
        Ok(None)
    }
}

#[derive(Default)]
pub struct Inspection {
    pub target: Option<Target>,
    pub before: Blobs,
}

impl Inspection {
    /// Of a text that the gate keeps, shown as a file.
    fn of_document(path: String, text: String) -> Self {
        let (mut before, size) = (Blobs::default(), text.len() as u64);
        let state = FileState { size, sha256: before.insert(text.into_bytes()), mode: 0o600 };
        let file = FileTarget { path, before: Some(state), new_folders: Vec::new() };
        Self { target: Some(Target::Files(vec![file])), before }
    }
}

impl From<Target> for Inspection {
    fn from(target: Target) -> Self {
        Self { target: Some(target), before: Blobs::default() }
    }
}

enum Comparison {
    Same(Blobs),
    /// The same too, but its facts may have moved.
    Described(Box<Described>),
    Moved(String),
}

/// What an effect works from. It cannot be built without a [`Permit`].
struct Run {
    permit: Permit,
    /// Read from the permit's bytes.
    proposal: Proposal,
    before: Blobs,
    scope: Scope,
}

pub struct Outcome {
    pub ending: Ending,
    pub reason: Option<String>,
    pub result: Option<Json>,
}

impl Outcome {
    pub fn applied(result: Json) -> Self {
        Self { ending: Ending::Applied, reason: None, result: Some(result) }
    }

    pub fn new(ending: Ending, reason: impl ToString) -> Self {
        Self { ending, reason: Some(reason.to_string()), result: None }
    }
}

impl From<Outcome> for Step {
    fn from(Outcome { ending, reason, result }: Outcome) -> Self {
        Self { reason, result, ..Self::new(Event::Finish(ending), Actor::Gate) }
    }
}

#[expect(clippy::large_enum_variant, reason = "one is made for a decision, and none is kept")]
pub enum Recheck {
    /// Policy has the last word, in the transaction that lets it go ahead.
    Ready(Box<(Ready, Trial)>),
    /// It is stale, or no longer allowed.
    Stop(Step),
}

/// A permitted action whose target was just found unchanged.
pub struct Ready {
    request: Request,
    run: Run,
}

pub fn inspect(request: &Request, proposal: &Proposal, scope: &Scope) -> Result<Inspection> {
    if let Some(interrupt) = &scope.interrupt {
        return Ok(Target::Interrupt(interrupt.clone().into()).into());
    }
    match (effect(request, proposal, scope), proposal.performer) {
        (Some(effect), performer) => effect.inspect(performer, scope),
        (None, Performer::Agent) => Ok(Inspection::default()),
        (None, Performer::Gate) => {
            Err(Code::BadRequest
                .because("the gate cannot perform this kind; its performer is `agent`"))
        }
    }
}

pub fn recheck(permit: Permit, action: &Action, scope: Result<Scope>) -> Result<Recheck> {
    let (request, proposal) = read(permit.canonical())?;
    // The stored row decides whether the gate goes on to apply it, and which rules are asked.
    if (proposal.performer, &proposal.kind) != (action.performer, &action.kind) {
        return Err(Code::Tampered
            .because("the stored action names another performer or kind than its hash"));
    }
    let stop =
        |event, reason: String| Ok(Recheck::Stop(Step::new(event, Actor::Gate).because(reason)));
    match scope.and_then(|scope| Ok((compare(&request, &proposal, &scope)?, scope))) {
        Ok((Comparison::Same(before), scope)) => {
            let trial =
                Trial::new(&scope.gate, scope.policy.clone(), action, &request, &proposal, &before);
            let run = Run { permit, proposal, before, scope };
            Ok(Recheck::Ready(Box::new((Ready { request, run }, trial.ahead()))))
        }
        Ok((Comparison::Described(described), scope)) => {
            let mut today =
                Proposal { target: Some(Target::Backend(*described)), ..proposal.clone() };
            let (refusal, before) =
                (vetting::guardrails(&request, &mut today, &scope), Blobs::default());
            let trial =
                Trial::new(&scope.gate, scope.policy.clone(), action, &request, &today, &before);
            let run = Run { permit, proposal, before, scope };
            Ok(Recheck::Ready(Box::new((
                Ready { request, run },
                trial.with_refusal(refusal).ahead(),
            ))))
        }
        Ok((Comparison::Moved(reason), _)) => stop(Event::TargetMoved, reason),
        Err(error) if error.code == Code::OutOfScope => stop(Event::Refuse, error.to_string()),
        Err(error) => Err(error),
    }
}

/// A hint for the card. Only [`recheck`] decides.
pub fn has_moved(canonical: &Canonical, scope: &Scope) -> bool {
    read(canonical).is_ok_and(|(request, proposal)| match &request {
        Request::Backend(call) => backend::has_moved(call, &proposal, scope),
        _ => matches!(compare(&request, &proposal, scope), Ok(Comparison::Moved(_))),
    })
}

pub fn evidence(permit: Permit, before: Blobs, scope: Scope) -> Result<Option<Outcome>> {
    let (request, proposal) = read(permit.canonical())?;
    let run = Run { permit, proposal, before, scope };
    effect(&request, &run.proposal, &run.scope).map_or(Ok(None), |effect| effect.evidence(run))
}

impl Ready {
    pub fn interrupt(&self) -> Option<&Interrupt> {
        self.run.proposal.interrupt()
    }

    pub fn changes_files(&self) -> bool {
        matches!(self.request, Request::Files(_))
    }

    /// The event that approves it. The answer to an interrupt waits for the rest of its batch.
    pub fn approval(&self) -> Event {
        if self.interrupt().is_some() { Event::ApproveAhead } else { Event::Approve }
    }

    /// This and [`interrupt::resume`] are the only calls that perform an effect. They consume the
    /// permit and the proof of spending.
    pub async fn apply(self, spent: Spent) -> Outcome {
        assert_eq!(spent.action().id, self.run.permit.action());
        let applying = AssertUnwindSafe(async move {
            match effect(&self.request, &self.run.proposal, &self.run.scope) {
                Some(effect) => effect.apply(self.run).await,
                None => Outcome::new(Ending::Failed, "the gate cannot perform this kind"),
            }
        });
        let fault = |_| Outcome::new(Ending::Unknown, "the gate hit a fault of its own");
        applying.catch_unwind().await.unwrap_or_else(fault)
    }
}

pub fn read(canonical: &Canonical) -> Result<(Request, Proposal)> {
    let proposal = canonical.read()?;
    Ok((Request::parse(&proposal.kind, &proposal.args)?, proposal))
}

fn compare(request: &Request, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
    scope.allow_kind(&proposal.kind)?;
    if let Some(named) = proposal.interrupt() {
        return interrupt::compare(named, scope);
    }
    match effect(request, proposal, scope) {
        Some(effect) => effect.compare(proposal, scope),
        None => Ok(Comparison::Same(Blobs::default())),
    }
}
