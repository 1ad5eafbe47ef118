//! What an agent can do with its own actions: wait, withdraw, redeem and report.

use std::sync::PoisonError;
use std::time::Duration;

use countersign_client::system;
use countersign_core::api::{ActionPage, ReportRequest};
use countersign_core::lifecycle::Event;
use countersign_core::{Action, Canonical, Digest, Json, Performer, Reply, State, Time};
use tokio::time::{Instant, timeout_at};

use crate::effects::Recheck;
use crate::store::actions::{self, Stored};
use crate::store::{self, Actor, Step, Tx};
use crate::{Code, Gate, Query, Result, blocking};

const MAX_RESULT_BYTES: usize = 1024 * 1024;

impl Gate {
    /// The agent's action, or whichever took its place. Another agent's does not exist for it.
    pub(crate) async fn follow(&self, agent: &str, id: &str) -> Result<Action> {
        let mut action = own(agent, self.action(id).await?)?;
        while let Some(next) = &action.replaced_by {
            action = self.action(next).await?;
        }
        Ok(action)
    }

    /// The action as its agent is told of it: with the arguments of an edit, once it is approved.
    pub async fn reply(&self, action: Action) -> Result<Reply> {
        let mut action = self.for_agent(action).await?;
        if action.edited_by.is_some() && action.state.went_ahead() && !action.purged {
            let stored = actions::stored(self.0.store.readers(), &action.id).await?;
            let read = move || Ok(Canonical::from_text(stored.canonical).read()?.args);
            action.args = Some(blocking(read).await?);
        }
        Ok(action.into())
    }

    pub(crate) fn saw(&self, agent: &str) {
        let mut seen = self.0.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.insert(agent.to_owned(), system::now());
    }

    /// The agent's last call since the gate opened, or else when it last staged something.
    pub async fn last_seen(&self, agent: &str) -> Result<Option<Time>> {
        let call = self.0.seen.lock().unwrap_or_else(PoisonError::into_inner).get(agent).copied();
        Ok(call.max(self.0.store.last_staged(agent).await?))
    }

    /// Returns as soon as the action is decided and no longer applying, or after `patience`.
    pub async fn wait(&self, agent: &str, id: &str, patience: Duration) -> Result<Action> {
        let deadline = Instant::now() + patience;
        let mut id = id.to_owned();
        loop {
            let mut change = self.0.store.watch(&id);
            let action = self.follow(agent, &id).await?;
            // Even a timer that is already due takes a millisecond.
            if !action.state.is_pending() || patience.is_zero() {
                return Ok(action);
            } else if action.id != id {
                id = action.id;
            } else if timeout_at(deadline, change.changed()).await.is_err() {
                return self.follow(agent, &id).await;
            }
        }
    }

    pub async fn list_own(&self, agent: &str, query: Query) -> Result<ActionPage> {
        let mut page = self.list(&Query { agent: Some(agent.to_owned()), ..query }).await?;
        for action in std::mem::take(&mut page.actions) {
            page.actions.push(self.for_agent(action).await?);
        }
        Ok(page)
    }

    pub async fn withdraw(&self, agent: &str, id: &str) -> Result<Action> {
        let action = self.follow(agent, id).await?;
        if action.state == State::Discarded {
            return Ok(action);
        }
        self.0
            .store
            .advance(&action.id, Step::new(Event::Withdraw, Actor::Agent(action.agent)))
            .await
    }

    /// Succeeds at most once for an action, and only then may its agent perform it.
    pub async fn redeem(&self, agent: &str, id: &str, hash: Digest) -> Result<Action> {
        let Stored { action, canonical, mark, site } =
            actions::stored(self.0.store.readers(), id).await?;
        let action = own(agent, action)?;
        if action.performer == Performer::Gate {
            return Err(Code::WrongState
                .because("the gate performs this action; there is nothing to redeem"));
        }
        if hash != action.hash {
            return Err(
                Code::HashMismatch.because("this is not the hash of the action that was reviewed")
            );
        }
        let mark = mark
            .filter(|_| action.state == State::Approved)
            .ok_or_else(|| store::conflict(&action, Event::Redeem))?;
        self.be_at(site.as_ref()).await?;
        let (recheck, by_rule) = self.recheck_approved(mark, &action, canonical).await?;
        let job = async move |tx: &mut Tx| {
            let redeem = Step::new(Event::Redeem, Actor::Agent(action.agent));
            let step = match recheck {
                Recheck::Ready(ready) => ready.1.guard(tx, redeem, by_rule).await?,
                Recheck::Stop(step) => step,
            };
            tx.advance(&action.id, step).await
        };
        match self.0.store.write(|tx| Box::pin(job(tx))).await? {
            action if action.state == State::Released => Ok(action),
            stopped => Err(Code::WrongState.because(Reply::from(stopped).message)),
        }
    }

    pub async fn report(&self, agent: &str, id: &str, report: ReportRequest) -> Result<Action> {
        let action = own(agent, self.action(id).await?)?;
        let result = storable(&action, report.result)?;
        let step = Step::new(Event::Report(report.outcome), Actor::Agent(action.agent));
        self.0.store.advance(id, Step { result, ..step }).await
    }
}

/// What is kept of a result that an agent reports.
pub fn storable(action: &Action, result: Option<Json>) -> Result<Option<Json>> {
    if result.as_ref().is_some_and(|result| result.to_string().len() > MAX_RESULT_BYTES) {
        return Err(Code::TooLarge.because("a reported result may be at most 1 MiB"));
    }
    Ok(result.filter(|_| !action.purged))
}

fn own(agent: &str, action: Action) -> Result<Action> {
    if action.agent == agent { Ok(action) } else { Err(actions::not_found()) }
}
