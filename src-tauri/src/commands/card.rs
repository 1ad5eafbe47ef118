//! One action in full, and the operator's decisions on it.

use std::sync::Arc;

use countersign_client::system;
use countersign_core::api::{Detail, Problem};
use countersign_core::lifecycle::{self, Event, Verdict};
use countersign_core::mark::{Decision, Subject};
use countersign_core::text::{self, Piece};
use countersign_core::{Action, Digest, Performer, State, Time};
use countersign_preview::Preview;
use countersign_preview::report::Report;
use serde::Serialize;
use ts_rs::TS;

use super::list::InboxEntry;
use crate::desktop::Desktop;
use crate::problem::{Result, blocking};
use crate::session::Session;
use crate::shown::Derived;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct Card {
    entry: InboxEntry,
    /// Of the bytes that `preview` was derived from. A decision passes it back.
    hash: Digest,
    performer: Performer,
    expires_at: Time,
    preview: Option<Preview>,
    /// Why there is no preview. Such a card can still be discarded.
    preview_problem: Option<Problem>,
    session: Option<String>,
    note: Option<Vec<Piece>>,
    decided_by: Option<String>,
    reason: Option<Vec<Piece>>,
    result: Option<Report>,
    replaced_by: Option<String>,
    overlaps: Vec<InboxEntry>,
    target_moved: bool,
    choices: Choices,
}

#[derive(Serialize, TS)]
#[ts(export)]
struct Choices {
    approve: bool,
    discard: bool,
    refresh: bool,
    settle: bool,
}

impl Choices {
    fn new(action: &Action, target_moved: bool, has_preview: bool) -> Self {
        let allows = |event| lifecycle::next(action.standing(), event, system::now()).is_some();
        Self {
            approve: allows(Event::Approve) && has_preview && !target_moved,
            discard: allows(Event::Discard),
            refresh: allows(Event::Supersede) && (action.state == State::Stale || target_moved),
            settle: allows(Event::Settle(Verdict::Applied)),
        }
    }
}

#[tauri::command]
pub async fn card(desktop: tauri::State<'_, Desktop>, id: String) -> Result<Card> {
    let session = desktop.session()?;
    let Detail { mut action, canonical, before, overlaps, target_moved } =
        session.gate.detail(&id).await?;
    let hash = canonical.hash();
    let derived = match session.shown.exactly(&id, hash) {
        Ok(derived) => Ok(derived),
        Err(_) => blocking(move || Derived::new(&canonical, &before).map(Arc::new)).await,
    };
    if let Ok(derived) = &derived {
        session.shown.insert(&id, derived.clone());
        action.headline = derived.headline.clone();
        action.performer = derived.performer;
    }
    let workspaces = &session.gate.settings().workspaces;
    let result =
        action.result.as_ref().map(|json| Report::new(&action.kind, action.performer, json));
    Ok(Card {
        hash,
        target_moved,
        performer: action.performer,
        expires_at: action.expires_at,
        choices: Choices::new(&action, target_moved, derived.is_ok()),
        preview: derived.as_ref().ok().map(|derived| derived.document.preview()),
        preview_problem: derived.err(),
        session: action.session.as_deref().map(text::one_line),
        note: action.note.as_deref().map(text::reveal),
        reason: action.reason.as_deref().map(text::reveal),
        result,
        decided_by: action.decided_by.clone(),
        replaced_by: action.replaced_by.clone(),
        overlaps: overlaps.into_iter().map(|other| InboxEntry::new(other, workspaces)).collect(),
        entry: InboxEntry::new(action, workspaces),
    })
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct Decided {
    state: State,
    /// If not, the operator needs to see how it went.
    as_meant: bool,
}

/// Answers once the effect has settled.
#[tauri::command]
pub async fn decide(
    desktop: tauri::State<'_, Desktop>,
    id: String,
    hash: Digest,
    decision: Decision,
    reason: Option<String>,
) -> Result<Decided> {
    let session = desktop.session()?;
    if decision == Decision::Approve {
        session.shown.exactly(&id, hash)?;
    }
    sign_and_decide(&session, &id, hash, decision, reason.as_deref()).await
}

/// The caller has made sure that the operator was shown what `hash` names.
pub(super) async fn sign_and_decide(
    session: &Session,
    id: &str,
    hash: Digest,
    decision: Decision,
    reason: Option<&str>,
) -> Result<Decided> {
    let subject = Subject { gate: &session.gate.info().id, action: id, hash };
    let mark = session.signer.mark(subject, decision, reason);
    let state = session.gate.decide(id, &mark).await?.action.state;
    let as_meant =
        matches!(state, State::Applied | State::Approved | State::Released | State::Discarded);
    Ok(Decided { state, as_meant })
}

/// Gives the id of the action that takes its place.
#[tauri::command]
pub async fn refresh(desktop: tauri::State<'_, Desktop>, id: String) -> Result<String> {
    let session = desktop.session()?;
    Ok(session.gate.refresh(&id, &session.signer.name).await?.id)
}

#[tauri::command]
pub async fn settle(
    desktop: tauri::State<'_, Desktop>,
    id: String,
    verdict: Verdict,
) -> Result<()> {
    let session = desktop.session()?;
    session.gate.settle(&id, &session.signer.name, verdict).await?;
    Ok(())
}
