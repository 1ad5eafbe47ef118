//! Several decisions at once. A summary comes first, and only what it showed can be decided:
//! each action once, under the hash that it had there, with a mark of its own.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard};

use countersign_client::system;
use countersign_core::api::Detail;
use countersign_core::lifecycle::{self, Event};
use countersign_core::mark::Decision;
use countersign_core::{Action, Digest, Flag};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use tauri::State;
use ts_rs::TS;

use super::card::Decided;
use super::gist::Gist;
use super::list::InboxEntry;
use crate::desktop::Desktop;
use crate::gates::{self, Gates};
use crate::problem::{Result, blocking, problem};
use crate::session::Session;

/// More than this is not a summary that anyone reads.
const MAX_ACTIONS: usize = 500;
const READ_AT_ONCE: usize = 4;

#[derive(Default)]
pub struct Batch(Mutex<Offer>);

#[derive(Default)]
struct Offer {
    /// What the latest summary offered and is still undecided, by action id.
    undecided: HashMap<String, (Digest, Decision)>,
    /// The gates whose passphrase was typed for this summary. `None` is the embedded one.
    confirmed: HashSet<Option<String>>,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct BatchItem {
    entry: InboxEntry,
    hash: Digest,
    gist: Option<Gist>,
    left_out: Option<LeftOut>,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
enum LeftOut {
    /// The entry's state says why.
    State,
    Held,
    /// The entry's flags say why.
    Flagged,
    TargetMoved,
    NoPreview,
    /// A rule asks for more than one plain approval.
    Team,
}

impl Batch {
    fn offer(&self, items: &[BatchItem], decision: Decision) {
        let offered = items.iter().filter(|item| item.left_out.is_none());
        let undecided = offered.map(|it| (it.entry.id.clone(), (it.hash, decision))).collect();
        *self.latest() = Offer { undecided, ..Offer::default() };
    }

    pub fn withdraw(&self) {
        *self.latest() = Offer::default();
    }

    fn latest(&self) -> MutexGuard<'_, Offer> {
        self.0.lock().expect("no holder panics")
    }

    /// The passphrase counts for all that the summary showed from one gate.
    fn is_confirmed(&self, gates: &Gates, id: &str) -> bool {
        let (gate, mut offer) = (gates::name_in(id).map(str::to_owned), self.latest());
        if gates.take_confirmation(id) {
            offer.confirmed.insert(gate.clone());
        }
        offer.confirmed.contains(&gate)
    }

    fn check(&self, id: &str, hash: Digest, decision: Decision) -> Result<()> {
        if self.latest().undecided.get(id) == Some(&(hash, decision)) {
            return Ok(());
        }
        Err(problem("not_shown", "this is not what the summary showed; review it again"))
    }
}

#[tauri::command]
pub async fn summarise_batch(
    desktop: State<'_, Desktop>,
    ids: Vec<String>,
    decision: Decision,
) -> Result<Vec<BatchItem>> {
    if ids.len() > MAX_ACTIONS {
        return Err(problem("too_many", format!("a batch holds at most {MAX_ACTIONS} requests")));
    }
    let session = desktop.session()?;
    let items = stream::iter(ids).map(|id| examine(&session.gates, id, decision));
    let mut items: Vec<_> = items.buffered(READ_AT_ONCE).try_collect().await?;
    // As they were asked, however they were ticked: a later request may build on an earlier one.
    items.sort_by_key(|item| item.entry.created_at);
    session.batch.offer(&items, decision);
    Ok(items)
}

/// Decides one action of the latest summary, and answers once its effect has settled.
#[tauri::command]
pub async fn decide_in_batch(
    desktop: State<'_, Desktop>,
    id: String,
    hash: Digest,
    decision: Decision,
    reason: Option<String>,
) -> Result<Decided> {
    let session = desktop.session()?;
    let Session { batch, gates, .. } = &*session;
    batch.check(&id, hash, decision)?;
    let confirmed = batch.is_confirmed(gates, &id);
    // Another request's arrival can flag this one without changing it.
    if decision == Decision::Approve && !gates.of(&id)?.detail(&id).await?.action.flags.is_empty() {
        return Err(problem("flagged", "it was flagged after the summary; review it by itself"));
    }
    let state = gates.decide(&id, hash, decision, reason.as_deref(), confirmed).await?;
    batch.latest().undecided.remove(&id);
    Ok(Decided::new(state))
}

async fn examine(gates: &Gates, id: String, decision: Decision) -> Result<BatchItem> {
    let gate = gates.of(&id)?;
    let (mut action, gist, target_moved) = match gate.detail(&id).await {
        Ok(Detail { action, canonical, before, target_moved, .. }) => {
            (action, blocking(move || Gist::derive(&canonical, &before)).await.ok(), target_moved)
        }
        // What cannot be read can still be discarded.
        Err(_) => (gate.action(&id).await?, None, false),
    };
    let gist = gist.map(|(gist, headline, flags)| {
        let is_new = |flag: &Flag| !action.flags.contains(flag);
        let missing: Vec<_> = flags.into_iter().filter(is_new).collect();
        action.flags.extend(missing);
        action.headline = headline;
        gist
    });
    let held = gate.hold(&id).map(|_| LeftOut::Held);
    Ok(BatchItem {
        hash: action.hash,
        left_out: held.or_else(|| left_out(&action, decision, gist.is_some(), target_moved)),
        entry: InboxEntry::new(action, &gates.local.settings().workspaces),
        gist,
    })
}

fn left_out(action: &Action, decision: Decision, has_gist: bool, moved: bool) -> Option<LeftOut> {
    let approves = decision == Decision::Approve;
    let event = if approves { Event::Approve } else { Event::Discard };
    let mut quorums = action.approvals.iter().flat_map(|it| &it.required.quorums);
    let needs_others = quorums.any(|it| it.count > 1 || !it.operators.is_empty());
    [
        (lifecycle::next(action.standing(), event, system::now()).is_none(), LeftOut::State),
        (approves && !action.flags.is_empty(), LeftOut::Flagged),
        (approves && moved, LeftOut::TargetMoved),
        (approves && !has_gist, LeftOut::NoPreview),
        (approves && needs_others, LeftOut::Team),
    ]
    .into_iter()
    .find_map(|(applies, why)| applies.then_some(why))
}
