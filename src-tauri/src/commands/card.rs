//! One action in full, and the operator's decisions on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign_client::system;
use countersign_core::api::{Detail, Problem};
use countersign_core::interrupt::{Answer, Interrupt};
use countersign_core::lifecycle::{self, Event, Verdict};
use countersign_core::mark::Decision;
use countersign_core::policy::{Cause, Effect};
use countersign_core::text::{self, Piece};
use countersign_core::{Action, Digest, Performer, State, Time};
use countersign_gate::OWN_AGENT;
use countersign_preview::Preview;
use countersign_preview::report::Report;
use serde::Serialize;
use ts_rs::TS;

use super::flagged::{self, FlaggedQuote};
use super::list::InboxEntry;
use super::team::TeamTally;
use super::timeline;
use super::why::{self, Why};
use crate::desktop::Desktop;
use crate::gates::{Hold, Origin};
use crate::problem::{Result, blocking};
use crate::session::Session;
use crate::shown::{Consequence, Derived};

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
    /// `None` when there is no preview.
    effect: Option<Consequence>,
    undoable: bool,
    /// The retention setting has removed all but its outline.
    purged: bool,
    why: Option<Why>,
    tally: Option<TeamTally>,
    edit: Option<EditedBy>,
    session: Option<String>,
    /// The folder that its agent works in.
    project: Option<String>,
    /// The project, where adding it as a workspace would let the gate check such a request.
    workspace_offer: Option<String>,
    note: Option<Vec<Piece>>,
    decided_by: Option<String>,
    reason: Option<Vec<Piece>>,
    result: Option<Report>,
    replaced_by: Option<String>,
    overlaps: Vec<InboxEntry>,
    target_moved: bool,
    flagged: Vec<FlaggedQuote>,
    hold: Option<Hold>,
    choices: Choices,
}

#[derive(Serialize, TS)]
#[ts(export)]
struct EditedBy {
    operator: String,
    /// The id of the agent's own request.
    original: String,
}

#[derive(Default, PartialEq, Serialize, TS)]
#[ts(export)]
struct Choices {
    approve: bool,
    discard: bool,
    /// A discard that the agent is not told of, as its interrupt takes no rejection.
    dismiss: bool,
    respond: bool,
    refresh: bool,
    settle: bool,
    edit: bool,
    undo: bool,
    /// Its dialog may still say that no grant can be made.
    always_allow: bool,
}

impl Choices {
    fn new(action: &Action, target_moved: bool, derived: Option<&Derived>) -> Self {
        let has_preview = derived.is_some();
        let allows = |event| lifecycle::next(action.standing(), event, system::now()).is_some();
        let is_a_question = action.agent != OWN_AGENT
            && action.approvals.is_none()
            && action.ruling.as_ref().is_some_and(|ruling| {
                ruling.effect == Effect::RequireApproval && ruling.cause != Cause::OperatorsOwn
            });
        let interrupt = derived.and_then(|derived| derived.interrupt.as_ref());
        let takes = |answer| interrupt.is_none_or(|interrupt| interrupt.allows(answer));
        let approvable = has_preview && interrupt.is_none_or(Interrupt::can_be_approved);
        let is_reply = interrupt.is_some_and(|interrupt| interrupt.answer == Answer::Respond);
        // A changed interrupt has a new card already.
        let is_outdated = interrupt.is_some() && action.state == State::Stale;
        let revisable = allows(Event::Supersede) && !is_outdated;
        let is_told = takes(Answer::Reject) && !is_outdated;
        Self {
            always_allow: is_a_question && approvable && !is_reply,
            approve: allows(Event::Approve) && approvable && !target_moved,
            discard: allows(Event::Discard) && is_told,
            dismiss: allows(Event::Discard) && !is_told,
            respond: revisable && interrupt.is_some() && takes(Answer::Respond) && !is_reply,
            refresh: revisable && (action.state == State::Stale || target_moved),
            settle: allows(Event::Settle(Verdict::Applied)),
            edit: revisable
                && has_preview
                && (is_reply || takes(Answer::Edit))
                && action.agent != OWN_AGENT,
            undo: action.state == State::Applied && derived.is_some_and(|it| it.undoable),
        }
    }
}

#[tauri::command]
pub async fn card(desktop: tauri::State<'_, Desktop>, id: String) -> Result<Card> {
    let session = desktop.session()?;
    let gate = &session.gates.of(&id)?;
    let Opened { mut action, derived, overlaps, target_moved, flagged } =
        open(&session, gate, &id).await?;
    let (derived, preview_problem) = match derived {
        Some(Ok(derived)) => (Some(derived), None),
        failed => (None, failed.and_then(Result::err)),
    };
    if let Some(derived) = &derived {
        action.headline = derived.headline.clone();
        action.performer = derived.performer;
    }
    let edit = edited_by(gate, &action).await?;
    let workspaces = &session.gate.settings().workspaces;
    let result =
        action.result.as_ref().map(|json| Report::new(&action.kind, action.performer, json));
    let tally = TeamTally::of(&action, gate.operator());
    let is_local = gate.local().is_some();
    let mut choices = Choices::new(&action, target_moved, derived.as_deref());
    choices.approve &= tally.as_ref().is_none_or(|tally| tally.bar.is_none());
    choices.always_allow &= is_local;
    let hold =
        gate.hold(&id).filter(|&hold| hold == Hold::FindingOut || choices != Choices::default());
    let effect = derived.as_ref().map(|derived| match derived.effect.clone() {
        Consequence::Undo { of } => Consequence::Undo { of: of.map(|id| gate.qualify(&id)) },
        effect => effect,
    });
    Ok(Card {
        hash: action.hash,
        target_moved,
        flagged,
        why: Why::of(&action),
        edit,
        effect,
        undoable: derived.as_ref().is_some_and(|derived| derived.undoable),
        purged: action.purged,
        performer: action.performer,
        expires_at: action.expires_at,
        tally,
        hold,
        choices: if hold.is_some() { Choices::default() } else { choices },
        preview: derived.as_ref().map(|derived| derived.document.preview()),
        preview_problem,
        session: action.session.as_deref().map(text::one_line),
        project: action.folder.as_deref().map(text::one_line),
        workspace_offer: workspace_offer(&action, workspaces, std::env::home_dir())
            .filter(|_| is_local),
        note: action.note.as_deref().map(text::reveal),
        reason: why::other_reason(&action).map(text::reveal),
        result,
        decided_by: action.decided_by.clone(),
        replaced_by: action.replaced_by.clone(),
        overlaps: overlaps.into_iter().map(|other| InboxEntry::new(other, workspaces)).collect(),
        entry: InboxEntry::new(action, workspaces),
    })
}

/// The folder is the agent's claim, so one that holds the whole home folder is never offered.
fn workspace_offer(
    action: &Action,
    workspaces: &[PathBuf],
    home: Option<PathBuf>,
) -> Option<String> {
    let name = action.folder.as_ref().filter(|name| text::one_line(name) == **name)?;
    let folder = Path::new(name);
    let helps = action.kind.starts_with("file.")
        && Path::new(&action.headline.subject).starts_with(folder)
        && !workspaces.iter().any(|workspace| folder.starts_with(workspace))
        && !home?.starts_with(folder)
        && folder.canonicalize().is_ok_and(|real| real == folder);
    helps.then(|| name.clone())
}

struct Opened {
    action: Action,
    /// `None` once the action is purged.
    derived: Option<Result<Arc<Derived>>>,
    overlaps: Vec<Action>,
    flagged: Vec<FlaggedQuote>,
    target_moved: bool,
}

/// The gate or its replica has checked that `action.hash` is that of the bytes which the preview comes from.
async fn open(session: &Session, gate: &Origin, id: &str) -> Result<Opened> {
    let Detail { action, canonical, before, overlaps, target_moved, flagged } =
        match gate.detail(id).await {
            // A paired gate's row is in the cache even when the rest cannot be had, or is false.
            Err(problem) if problem.code == "purged" || gate.local().is_none() => {
                let action = gate.action(id).await?;
                return Ok(Opened {
                    action,
                    derived: (problem.code != "purged").then_some(Err(problem)),
                    overlaps: Vec::new(),
                    target_moved: false,
                    flagged: Vec::new(),
                });
            }
            detail => detail?,
        };
    let derived = match session.shown.exactly(id, action.hash) {
        Ok(derived) => Ok(derived),
        Err(_) => blocking(move || Derived::new(&canonical, &before).map(Arc::new)).await,
    };
    if let Ok(derived) = &derived {
        session.shown.insert(id, derived.clone());
    }
    Ok(Opened {
        action,
        derived: Some(derived),
        overlaps,
        target_moved,
        flagged: flagged::quotes(&flagged),
    })
}

async fn edited_by(gate: &Origin, action: &Action) -> Result<Option<EditedBy>> {
    let Some(operator) = action.edited_by.clone() else { return Ok(None) };
    let versions = match timeline::versions(gate, &action.id).await {
        // An earlier version may not be in the cache of a gate that is offline.
        Err(_) if gate.hold(&action.id).is_some() => return Ok(None),
        versions => versions?,
    };
    let original = versions.into_iter().rfind(|version| version.edited_by.is_none());
    Ok(original.map(|original| EditedBy { operator, original: original.id }))
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct Decided {
    state: State,
    /// If not, the operator needs to see how it went.
    as_meant: bool,
}

impl Decided {
    pub(super) fn new(state: State) -> Self {
        use State::*;
        // An approval that is short of a quorum leaves it staged.
        Self {
            state,
            as_meant: matches!(state, Applied | Approved | Released | Discarded | Staged),
        }
    }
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
    let confirmed = session.gates.take_confirmation(&id);
    let state = session.gates.decide(&id, hash, decision, reason.as_deref(), confirmed).await?;
    Ok(Decided::new(state))
}

/// Gives the id of the action that takes its place.
#[tauri::command]
pub async fn refresh(desktop: tauri::State<'_, Desktop>, id: String) -> Result<String> {
    desktop.session()?.gates.key(&id)?.refresh().await
}

#[tauri::command]
pub async fn settle(
    desktop: tauri::State<'_, Desktop>,
    id: String,
    verdict: Verdict,
) -> Result<()> {
    desktop.session()?.gates.key(&id)?.settle(verdict).await
}
