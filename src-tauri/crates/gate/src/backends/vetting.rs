//! What can refuse a described change before policy is asked: guardrails, then provenance.

use countersign_core::backend::{Access, Described};
use countersign_core::guardrails::{Checked, Guarded};
use countersign_core::policy::{Cause, Effect, Ruling};
use countersign_core::{Json, Proposal, text};
use countersign_preview::Request;
use countersign_preview::kinds::backend_call::BackendCall;
use tokio::runtime::Handle;

use crate::scope::{OWN_AGENT, Scope};
use crate::store::provenance::Reader;
use crate::{BackendSettings, Result};

/// A refusal names this many targets, and counts the rest.
const TARGETS_TOLD: usize = 10;

/// Notes in `proposal` how near each guardrail is.
pub fn guardrails(request: &Request, proposal: &mut Proposal, scope: &Scope) -> Option<Ruling> {
    let (call, guardrails) = match (request, scope.settings.connector(&scope.agent.name)) {
        (Request::Backend(call), Some(connector)) => (call, &connector.guardrails),
        _ => vetted(request, scope).map(|(call, backend)| (call, &backend.guardrails))?,
    };
    let described = proposal.described_mut()?;
    let Checked { limits, refusal } =
        guardrails.as_ref()?.check(&call.operation, &described.items, &described.facts);
    described.limits = limits;
    refusal.map(|reason| denial(Cause::Guardrail, reason))
}

/// Blocks.
pub fn provenance(
    request: &Request,
    proposal: &Proposal,
    scope: &Scope,
    session: Option<&str>,
) -> Result<Option<Ruling>> {
    match vetted(request, scope).zip(proposal.described()) {
        Some(((call, settings), described)) if settings.provenance => {
            let unread =
                Handle::current().block_on(unread(call, settings, described, scope, session));
            Ok(unread?.map(|reason| denial(Cause::Provenance, reason)))
        }
        _ => Ok(None),
    }
}

/// An undo is the backend's own reverse, which the operator asked for: from 80 back to 100 is 25%.
fn vetted<'a>(
    request: &'a Request,
    scope: &'a Scope,
) -> Option<(&'a BackendCall, &'a BackendSettings)> {
    let Request::Backend(call) = request else { return None };
    Some((call, scope.settings.backend(&call.backend)?)).filter(|_| scope.agent.name != OWN_AGENT)
}

fn denial(cause: Cause, reason: String) -> Ruling {
    Ruling { effect: Effect::Deny, rule: None, cause, reason }
}

/// Says what the session has yet to read, if anything.
async fn unread(
    BackendCall { backend, operation, .. }: &BackendCall,
    settings: &BackendSettings,
    described: &Described,
    scope: &Scope,
    session: Option<&str>,
) -> Result<Option<String>> {
    let guarded = match &settings.guardrails {
        Some(guardrails) => guardrails.guarded(operation),
        None => operation.parse().ok(),
    };
    let in_full = guarded == Some(Guarded::ListingUpdate);
    if guarded.is_some() && described.items.is_empty() {
        return Ok(Some(format!("{backend} does not say what this touches. Tell the operator.")));
    }
    let existing = described.existing_ids();
    let reader = Reader::new(&scope.agent.name, session, backend);
    let store = &scope.gate.0.store;
    let unread = store.unread(&reader, existing.iter().map(String::as_str), in_full).await?;
    if unread.is_empty() {
        return Ok(None);
    }

    let told = unread.iter().take(TARGETS_TOLD).map(|id| text::one_line(&text::clip(id, 80)));
    let mut targets = Vec::from_iter(told).join(", ");
    if let more @ 1.. = unread.len().saturating_sub(TARGETS_TOLD) {
        targets += &format!(" and {more} more");
    }
    let catalog = scope.backend(backend).await?.last_catalog();
    let mut reads =
        catalog.as_ref().map_or(Vec::new(), |it| scope.operation_names(backend, it, Access::Read));
    if let Some(named) = described.facts.get("read").and_then(Json::as_str)
        && reads.contains(&named)
    {
        reads = vec![named];
    }
    let lacking = match in_full {
        true => format!(
            "An edit of content needs the full record, and this session has not read that of {targets}."
        ),
        false => format!("No read in this session has returned {targets}."),
    };
    let same = session.map_or("also without a session", |_| "in the same session");
    Ok(Some(match &reads[..] {
        [] => format!("{lacking} You have no read of {backend}; tell the operator."),
        reads => format!(
            "{lacking} Read it from {backend} with {}, {same}, then stage this again.",
            reads.join(" or ")
        ),
    }))
}
