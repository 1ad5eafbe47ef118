//! A change at a backend. Its target is the backend's own description of it.

use std::time::Duration;

use countersign_core::backend::{Access, Application, Applied, AppliedState, Described};
use countersign_core::canonical::Target;
use countersign_core::lifecycle::Ending;
use countersign_core::{Json, Performer, Proposal, text};
use countersign_preview::kinds::backend_call::BackendCall;
use futures_util::future::BoxFuture;
use reqwest::StatusCode;
use tokio::runtime::Handle;

use super::{Comparison, Effect, Inspection, Outcome, Redactor, Run};
use crate::backends::{Caller, Failure};
use crate::scope::Scope;
use crate::untrusted::quotation;
use crate::{Code, Result};

/// A card does not wait longer to hear whether its target has moved.
const PATIENCE_OF_CARD: Duration = Duration::from_millis(750);
const MAX_RESULT_BYTES: usize = 1024 * 1024;

impl Effect for BackendCall {
    fn inspect(&self, performer: Performer, scope: &Scope) -> Result<Inspection> {
        Handle::current().block_on(async {
            let call = self.call();
            let backend = scope.backend_for(&self.backend, &call, Access::Write).await?;
            if performer == Performer::Agent {
                return Err(Code::BadRequest.because("only the gate performs a backend's change"));
            }
            Ok(Target::Backend(backend.describe(&scope.gate, &call).await?).into())
        })
    }

    fn compare(&self, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
        Handle::current().block_on(compare(self, proposal, scope))
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome> {
        Box::pin(async move {
            let sending = send(self, &run).await;
            sending.unwrap_or_else(|error| Outcome::new(Ending::Failed, error))
        })
    }
}

pub fn has_moved(call: &BackendCall, proposal: &Proposal, scope: &Scope) -> bool {
    let comparing =
        async { tokio::time::timeout(PATIENCE_OF_CARD, compare(call, proposal, scope)).await };
    matches!(Handle::current().block_on(comparing), Ok(Ok(Comparison::Moved(_))))
}

async fn compare(call: &BackendCall, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
    let shown =
        proposal.described().ok_or_else(|| Code::Tampered.because("it has no description"))?;
    let backend = scope.backend(&call.backend).await?;
    match backend.describe(&scope.gate, &call.call()).await {
        Ok(now) => {
            Ok(difference(shown, &now).map_or(Comparison::Described(now.into()), Comparison::Moved))
        }
        Err(error) if error.code == Code::BadTarget => Ok(Comparison::Moved(error.to_string())),
        Err(error) => Err(error),
    }
}

fn difference(shown: &Described, now: &Described) -> Option<String> {
    if shown.url != now.url {
        return Some("the backend is now at another address".into());
    } else if (&shown.items, &shown.version) == (&now.items, &now.version) {
        let promise = shown.other_promise(now);
        return promise
            .map(|name| format!("the backend now gives another `{name}` than was shown"));
    }
    let moved = shown.items.iter().zip(&now.items).find(|(was, is)| {
        (&was.target, &was.field) == (&is.target, &is.field) && was.before != is.before
    });
    let Some((was, is)) = moved else {
        return Some("the backend no longer describes it as it was shown".into());
    };
    let what = text::one_line(&text::clip(&format!("the {} of {}", was.field, was.target), 200));
    // Prose is a third party's, so only figures are told.
    Some(match was.before.decimal().zip(is.before.decimal()) {
        Some((was, is)) => format!("{what} was {was} and is now {is}"),
        None => format!("{what} has changed"),
    })
}

/// An error means that nothing was sent.
async fn send(call: &BackendCall, Run { permit, scope, .. }: &Run) -> Result<Outcome> {
    let backend = scope.backend(&call.backend).await?;
    let client = backend.client(&scope.gate).await?;
    let application =
        Application { canonical: permit.canonical().clone(), mark: permit.token().to_owned() };
    let failure = match client.apply(&application, permit.action()).await {
        Ok(applied) => return Ok(outcome(applied, &client)),
        Err(failure) => failure,
    };
    let error = backend.error(&failure);
    Ok(match failure {
        Failure::Refused { status: StatusCode::CONFLICT, .. } => Outcome::new(Ending::Stale, error),
        Failure::Unanswered(_) => {
            Outcome::new(Ending::Unknown, format!("it was sent, but {error}"))
        }
        Failure::Unsent(_) | Failure::Refused { .. } | Failure::TurnedAway { .. } => {
            Outcome::new(Ending::Failed, error)
        }
    })
}

fn outcome(applied: Applied, client: &Caller) -> Outcome {
    let is_contradictory = applied.contradicts_itself();
    let Applied { state, results, message } = applied;
    let ending = match state {
        _ if is_contradictory => Ending::Unknown,
        AppliedState::Applied => Ending::Applied,
        AppliedState::Partial => Ending::Partial,
        AppliedState::Failed => Ending::Failed,
    };
    let results = results.map(|results| {
        let written = results.to_string();
        // A reply holds them a few levels down.
        match written.len() <= MAX_RESULT_BYTES
            && Json::parse(format!("[[[[[{written}]]]]]").as_bytes()).is_ok()
        {
            true => Redactor::new(client.bearer()).clean_json(results),
            false => "The backend's results were too large to keep.".into(),
        }
    });
    let message = message.map(|message| client.quote(&message));
    let reason = match is_contradictory {
        true => Some("the backend's `state` and its `results` contradict each other".into()),
        false => message.as_deref().filter(|_| ending != Ending::Applied).map(quotation),
    };
    Outcome { ending, reason, result: Some(Json::of(&Applied { state, results, message })) }
}
