//! What is checked, and what is made safe to show, in all that a remote gate sends.

use countersign_core::api::{Detail, Problem};
use countersign_core::feed::{Batch, Trail};
use countersign_core::team::Approvals;
use countersign_core::{Action, text};
use countersign_preview::flags::flags;

use crate::{Code, Error, Result, effects};

const MAX_ID_BYTES: usize = 64;
/// More than any label of an honest gate, even with each character spelt out.
const MAX_LABEL_CHARS: usize = 5000;
const MAX_OUTAGES: usize = 100;

/// Its rows must lie in the stretch of the log after the entry `after`, up to `end`.
pub fn batch(batch: &mut Batch, after: u64, end: u64) -> Result<()> {
    for row in &mut batch.rows {
        if row.changed_seq <= after || row.changed_seq > end || row.seq > row.changed_seq {
            return Err(tampered("it sent an action that its audit log does not cover"));
        }
        action(&mut row.action)?;
    }
    batch.down.truncate(MAX_OUTAGES);
    for outage in &mut batch.down {
        [&mut outage.source, &mut outage.problem].into_iter().for_each(label);
    }
    Ok(())
}

/// An agent's own text is left as it is: it is revealed wherever it is shown.
pub fn action(action: &mut Action) -> Result<()> {
    let is_plain = |id: &String| {
        (1..=MAX_ID_BYTES).contains(&id.len())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    if ![&action.id].into_iter().chain(&action.replaces).chain(&action.replaced_by).all(is_plain) {
        return Err(tampered("it sent an action whose id is malformed"));
    }
    [&mut action.kind, &mut action.agent, &mut action.headline.subject]
        .into_iter()
        .chain(&mut action.decided_by)
        .chain(&mut action.edited_by)
        .chain(action.ruling.iter_mut().flat_map(|ruling| &mut ruling.rule))
        .for_each(label);
    if let Some(Approvals { required, given, obstacle }) = &mut action.approvals {
        let named = required.quorums.iter_mut().flat_map(|quorum| &mut quorum.operators);
        named.chain(given.iter_mut().map(|it| &mut it.operator)).chain(obstacle).for_each(label);
    }
    Ok(())
}

/// Binds the detail to the row that was listed and to its own canonical bytes, and derives its
/// headline and warnings from those.
pub fn detail(mut detail: Detail, listed: &Action) -> Result<Detail> {
    let Detail { action: shown, canonical, before, overlaps, .. } = &mut detail;
    if shown.id != listed.id || [shown.hash, listed.hash] != [canonical.hash(); 2] {
        return Err(tampered("what it shows of this action does not match the action's hash"));
    }
    let (request, proposal) = effects::read(canonical)?;
    let differs = |it: &Action| it.kind != proposal.kind || it.performer != proposal.performer;
    if differs(shown) || differs(listed) {
        return Err(tampered("it lists this action as another kind than the one that it hashed"));
    }
    let mut earlier = proposal.files().iter().filter_map(|file| file.before);
    if request.checked_files(&proposal).is_some()
        && earlier.any(|state| before.get(&state.sha256).is_none())
    {
        return Err(tampered("the earlier content of a file does not match its digest"));
    }
    overlaps.iter_mut().chain([&mut *shown]).try_for_each(action)?;
    shown.headline = request.headline(&proposal);
    for flag in flags(&request, &proposal, &shown.headline, before) {
        if !shown.flags.contains(&flag) {
            shown.flags.push(flag);
        }
    }
    Ok(detail)
}

pub fn trail(mut trail: Trail) -> Trail {
    for record in trail.timeline.iter_mut().map(|entry| &mut entry.record) {
        [&mut record.event, &mut record.actor].into_iter().chain(&mut record.rule).for_each(label);
    }
    trail.considered.iter_mut().for_each(|considered| label(&mut considered.rule));
    trail
}

pub fn problem(error: countersign_client::Error) -> Problem {
    let mut problem = match &error {
        // Its own words end in advice for an agent.
        countersign_client::Error::Unreachable { url, cause } => {
            super::problem(error.code(), format!("cannot reach the gate at {url} ({cause})"))
        }
        _ => Problem::from(error),
    };
    [&mut problem.code, &mut problem.message].into_iter().for_each(label);
    problem
}

fn label(label: &mut String) {
    if label.len() > MAX_LABEL_CHARS || !label.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        *label = text::one_line(&text::clip(label, MAX_LABEL_CHARS));
    }
}

fn tampered(cause: &str) -> Error {
    Code::Tampered.because(format!("the gate cannot be trusted: {cause}"))
}
