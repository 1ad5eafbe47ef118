//! An action's story from the audit log, through every edit and refresh before and after it.

use std::collections::VecDeque;

use countersign_core::audit::Entry;
use countersign_core::policy::Effect;
use countersign_core::text::{self, Piece};
use countersign_core::{Action, State, Time};
use serde::Serialize;
use ts_rs::TS;

use super::why::{self, Why};
use crate::desktop::Desktop;
use crate::gates::Origin;
use crate::problem::{Result, blocking, problem};

const MAX_REASON_CHARS: usize = 300;
/// A paired gate could link its actions in a ring, or without end.
const MAX_VERSIONS: usize = 1000;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct Moment {
    at: Time,
    /// The id of the version that it happened to.
    action: String,
    /// The audit log's event; or for a new version, `edit`, `refresh` or, if purged, `replace`.
    event: String,
    /// An agent's or an operator's name. `None` is the gate.
    actor: Option<String>,
    state: State,
    reason: Option<Vec<Piece>>,
    needs_approval: bool,
    /// If this is where policy allowed or refused it.
    ruled: Option<Why>,
}

#[tauri::command]
pub async fn timeline(desktop: tauri::State<'_, Desktop>, id: String) -> Result<Vec<Moment>> {
    let gate = &desktop.session()?.gates.of(&id)?;
    let versions = versions(gate, &id).await?;
    let mut moments = Vec::new();
    for (index, action) in versions.iter().enumerate() {
        let mut entries = gate.timeline(&action.id).await?;
        // The next version's first entry tells the same.
        entries.retain(|entry| entry.record.state != Some(State::Superseded));
        let mut own: Vec<_> = entries.into_iter().map(|it| Moment::new(it, action)).collect();
        if let (Some(first), Some(earlier)) = (own.first_mut(), versions[..index].last()) {
            first.event = revision(gate, earlier, action).await?.to_owned();
        }
        if let [asked, next, ..] = &mut own[..] {
            // Policy settles an action in the transaction that stages it.
            asked.needs_approval &= next.ruled.is_none() || next.at != asked.at;
        }
        if let Some(last) = own.last_mut() {
            let reason = action.reason.as_deref();
            last.reason = reason.map(|it| text::reveal(&text::clip(it, MAX_REASON_CHARS)));
        }
        moments.extend(own);
    }
    Ok(moments)
}

impl Moment {
    fn new(Entry { at, record, .. }: Entry, action: &Action) -> Self {
        let state = record.state.unwrap_or(action.state);
        let effect = why::by_rule(action);
        let is_approval = record.event == "approve" && record.actor == "gate";
        let ruled = match (is_approval, effect) {
            (true, Some(Effect::Allow)) => Why::of(action),
            // A later refusal has taken the place of this ruling.
            (true, _) => Some(Why::allowed_by(record.rule.as_deref())),
            (false, Some(Effect::Deny)) if state == State::Refused => Why::of(action),
            (false, _) => None,
        };
        Self {
            needs_approval: record.event == "stage",
            ruled,
            at,
            action: action.id.clone(),
            event: record.event,
            actor: record.actor.split_once(':').map(|(_, name)| text::one_line(name)),
            state,
            reason: None,
        }
    }
}

/// Oldest first.
pub async fn versions(gate: &Origin, id: &str) -> Result<Vec<Action>> {
    let mut versions = VecDeque::from([gate.action(id).await?]);
    let room = |versions: &VecDeque<Action>| match versions.len() < MAX_VERSIONS {
        true => Ok(()),
        false => Err(problem("too_many", format!("it has over {MAX_VERSIONS} versions"))),
    };
    while let Some(earlier) = versions.front().and_then(|first| first.replaces.clone()) {
        room(&versions)?;
        versions.push_front(gate.action(&earlier).await?);
    }
    while let Some(later) = versions.back().and_then(|last| last.replaced_by.clone()) {
        room(&versions)?;
        versions.push_back(gate.action(&later).await?);
    }
    Ok(versions.into())
}

async fn revision(gate: &Origin, earlier: &Action, later: &Action) -> Result<&'static str> {
    if later.edited_by.is_none() {
        return Ok("refresh");
    }
    if later.edited_by != earlier.edited_by {
        return Ok("edit");
    }
    // A refresh of an edit still names its editor, so only the arguments tell the two apart.
    if earlier.purged || later.purged {
        return Ok("replace");
    }
    let (earlier, later) = (gate.detail(&earlier.id).await?, gate.detail(&later.id).await?);
    blocking(move || {
        let [earlier, later] = [earlier, later].map(|it| Some(it.canonical.read().ok()?.args));
        Ok(if earlier == later { "refresh" } else { "edit" })
    })
    .await
}
