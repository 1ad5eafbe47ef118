//! "Always allow this". The window sees a grant with its backtest, and can only name it to save it.

use std::sync::{Arc, Mutex, MutexGuard};

use countersign_client::system;
use countersign_core::policy::Grant;
use countersign_core::policy::replay::{Backtest, Shift, Span};
use countersign_core::text::{self, Piece};
use countersign_core::{Time, Verb};
use serde::Serialize;
use tauri::State;
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::problem::{Result, problem};

#[derive(Serialize, TS)]
#[ts(export)]
pub struct GrantOffer {
    id: String,
    agent: String,
    kind: String,
    verb: Verb,
    about: String,
    when: Vec<Piece>,
    instead_of: Vec<String>,
    span: Span,
    /// The action's, whatever the span.
    session: Option<String>,
    until: Option<Time>,
    backtest: Backtest,
    /// How many that the operator turned down it would have allowed.
    discarded: u64,
}

/// The grant that was last shown. Only this one can be saved.
#[derive(Default)]
pub struct Offered(Mutex<Option<Tried>>);

struct Tried {
    grant: Grant,
    allows_discarded: bool,
}

impl Offered {
    fn last(&self) -> MutexGuard<'_, Option<Tried>> {
        self.0.lock().expect("no holder panics")
    }

    fn accept(&self, id: &str, despite_discards: bool, now: Time) -> Result<Grant> {
        let last = self.last();
        let shown = last.as_ref().filter(|it| it.grant.id == id && !it.grant.has_ended(now));
        let Some(Tried { grant, allows_discarded }) = shown else {
            return Err(problem("not_shown", "this rule is out of date; close it and try again"));
        };
        if *allows_discarded && !despite_discards {
            return Err(problem("unconfirmed", "it allows what you turned down; confirm that"));
        }
        Ok(grant.clone())
    }
}

/// With no `span`, it is for the action's session, or an hour if it has none.
#[tauri::command]
pub async fn offer_grant(
    desktop: State<'_, Desktop>,
    action: String,
    span: Option<Span>,
) -> Result<GrantOffer> {
    let session = desktop.session()?;
    let gate = &session.gate;
    let action = gate.action(&action).await?;
    let span = span.unwrap_or(if action.session.is_some() { Span::Session } else { Span::Hour });
    // Why there is none may quote a rule's reason, and so an agent.
    let grant = gate.propose_grant(&action.id, span).await;
    let grant = grant.map_err(|error| problem(error.code(), text::one_line(&error.to_string())))?;

    let mut grants = gate.settings().grants.clone();
    grants.push(grant.clone());
    let draft = gate.policy().with_grants(&grants).map_err(|error| problem("policy", error))?;
    let mut backtest = gate.backtest(Arc::new(draft)).await?;
    leave_out_undecided(&mut backtest, &action.id);
    let alarming = backtest.groups.iter().find(|group| group.shift == Shift::AllowsDiscarded);
    let discarded = alarming.map_or(0, |group| group.count);

    let offer = GrantOffer {
        id: grant.id.clone(),
        agent: text::one_line(&grant.agent),
        kind: text::one_line(&grant.kind),
        verb: action.headline.verb,
        about: action.headline.subject,
        when: text::reveal(&grant.when),
        instead_of: grant.instead_of.iter().map(|rule| text::one_line(rule)).collect(),
        span,
        session: action.session.as_deref().map(text::one_line),
        until: grant.until,
        backtest,
        discarded,
    };
    *session.offered.last() = Some(Tried { grant, allows_discarded: discarded > 0 });
    Ok(offer)
}

/// The card that a grant is made from is no news about the history.
fn leave_out_undecided(backtest: &mut Backtest, id: &str) {
    for group in backtest.groups.iter_mut().filter(|it| it.shift == Shift::AllowsUndecided) {
        let left_out = group.examples.extract_if(.., |example| example.id == id).count() as u64;
        group.count -= left_out;
        backtest.replayed -= left_out;
    }
    backtest.groups.retain(|group| group.count > 0);
}

#[tauri::command]
pub async fn save_grant(
    desktop: State<'_, Desktop>,
    id: String,
    despite_discards: bool,
) -> Result<()> {
    let session = desktop.session()?;
    let grant = session.offered.accept(&id, despite_discards, system::now())?;
    session.edit_settings(|settings| settings.grants.push(grant)).await?;
    *session.offered.last() = None;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_grant_shown_is_saved_in_its_time_and_with_its_discards_confirmed() {
        let (now, end) = (Time::from_millis(0), Time::from_millis(1000));
        let grant = Grant {
            id: "shown".into(),
            agent: "builder".into(),
            kind: "file.write".into(),
            when: "true".into(),
            instead_of: Vec::new(),
            session: None,
            until: Some(end),
            granted_at: now,
            about: String::new(),
        };
        let offered = Offered::default();
        *offered.last() = Some(Tried { grant: grant.clone(), allows_discarded: true });
        assert_eq!(offered.accept("other", true, now).unwrap_err().code, "not_shown");
        assert_eq!(offered.accept("shown", true, end).unwrap_err().code, "not_shown");
        assert_eq!(offered.accept("shown", false, now).unwrap_err().code, "unconfirmed");
        assert_eq!(offered.accept("shown", true, now).unwrap(), grant);
    }
}
