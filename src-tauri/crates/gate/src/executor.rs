//! From a mark to an effect: verify, recheck the target and the policy, spend the mark, apply, record.
//!
//! The mark is durably spent before anything is done, so a crash can lose an outcome but never
//! repeat an effect.

use std::time::Duration;

use countersign_core::audit::Record;
use countersign_core::lifecycle::{Ending, Event, Verdict};
use countersign_core::mark::{self, Decision, Subject, VerifiedMark};
use countersign_core::{Action, Canonical, Performer, Reply, State, Time};

use crate::effects::{self, Outcome, Ready, Recheck};
use crate::store::actions::{self, Stored, about};
use crate::store::{self, Actor, Offer, Spent, Step, Tx};
use crate::{Code, Gate, Result, blocking};

const RECORD_RETRY: Duration = Duration::from_secs(1);

impl Gate {
    /// Takes an operator's mark, and returns once the effect, if any, has settled.
    pub async fn decide(&self, id: &str, mark: &str) -> Result<Reply> {
        let (gate, id, mark) = (self.clone(), id.to_owned(), mark.to_owned());
        // Its own task, so that a caller who hangs up cannot cancel it halfway.
        tokio::spawn(async move {
            let _deciding = gate.0.deciding.read().await;
            let stored = actions::stored(gate.0.store.readers(), &id).await?;
            let action = stored.action.clone();
            let decided = gate.carry_out(stored, &mark).await;
            if let Err(error) = &decided
                && is_refused_mark(error.code)
            {
                let record = about(&action, Actor::Gate.did("refuse_mark"));
                gate.0.store.log(Record { detail: Some(error.to_string()), ..record }).await?;
            }
            gate.deliver(decided?).await.map(Reply::from)
        })
        .await?
    }

    /// The operator says what became of an action whose outcome is unknown.
    pub async fn settle(&self, id: &str, operator: &str, verdict: Verdict) -> Result<Action> {
        let step = Step::new(Event::Settle(verdict), Actor::Operator(operator.to_owned()));
        self.0.store.advance(id, step.because(format!("settled by {operator}"))).await
    }

    async fn carry_out(&self, stored: Stored, token: &str) -> Result<Action> {
        let Stored { action, canonical, site, .. } = stored;
        let settings = self.settings();
        let key_of = |name: &str| settings.operator_key(name);
        let mark = mark::verify(token, key_of, self.subject(&action), self.0.clock.now())?;
        self.check_not_revived(mark.claims())?;
        let (store, offer) = (&self.0.store, Offer::new(&mark, self.info().public_key));
        if mark.claims().decision == Decision::Discard {
            let step = Step {
                reason: mark.claims().reason.clone(),
                ..Step::new(Event::Discard, offer.actor())
            };
            return Ok(store.spend(offer, Ok(step)).await?.into_action());
        }
        if action.state != State::Staged {
            return Err(store::conflict(&action, Event::Approve));
        }
        self.be_at(site.as_ref()).await?;
        self.wait_for_lease().await?;
        let _hold = self.0.cluster.hold(&action.id);

        let (ready, trial) = match self.recheck_at_source(mark, &action, canonical).await {
            Ok(Recheck::Ready(ready)) => *ready,
            Ok(Recheck::Stop(step)) => {
                return Ok(store.spend(offer, Ok(step)).await?.into_action());
            }
            Err(error) if error.code == Code::TargetUnreachable => {
                return store.spend(offer, Err(error)).await.map(Spent::into_action);
            }
            Err(error) => return Err(error),
        };
        let approve = Step::new(ready.approval(), offer.actor());
        let job = async move |tx: &mut Tx| {
            let step = trial.approve(tx, &offer, approve).await?;
            tx.spend(offer, Ok(step)).await
        };
        self.perform(ready, store.write(|tx| Box::pin(job(tx))).await?).await
    }

    /// Applies the action, if spending its mark has left that to the gate.
    pub(crate) async fn perform(&self, ready: Ready, spent: Spent) -> Result<Action> {
        if spent.action().state != State::Applying {
            return Ok(spent.into_action());
        }
        let id = spent.action().id.clone();
        let turn = if ready.changes_files() { self.turn_to_apply(&id).await } else { Ok(None) };
        let outcome = match turn {
            Ok(_turn) => ready.apply(spent).await,
            Err(error) => Outcome::new(Ending::Failed, error),
        };
        self.record_outcome(id, outcome.into()).await
    }

    pub(crate) fn subject<'a>(&'a self, action: &'a Action) -> Subject<'a> {
        Subject { gate: &self.info().id, action: &action.id, hash: action.hash }
    }

    /// Checks a mark that the gate made or took earlier. No caller can offer one of the gate's own.
    pub(crate) fn verify_own(
        &self,
        token: &str,
        action: &Action,
        at: Time,
    ) -> Result<VerifiedMark> {
        let (settings, gate) = (self.settings(), self.info());
        let key_of = |name: &str| {
            settings.operator_key(name).or((name == gate.id).then_some(gate.public_key))
        };
        Ok(mark::verify(token, key_of, self.subject(action), at)?)
    }

    /// Rechecks an `approved` action under the mark that was kept for it, since its row is not
    /// enough. Also says whether a rule made that mark.
    pub(crate) async fn recheck_approved(
        &self,
        (token, at): (String, Time),
        action: &Action,
        canonical: String,
    ) -> Result<(Recheck, bool)> {
        let is_revoked =
            |name: &str| name != self.info().id && self.settings().operator_key(name).is_none();
        if mark::unverified_claims(&token).is_ok_and(|claims| is_revoked(&claims.iss)) {
            let refusal = Step::new(Event::Refuse, Actor::Gate).because("its approver was revoked");
            return Ok((Recheck::Stop(refusal), false));
        }
        let mark = self.verify_own(&token, action, at)?;
        let by_rule = mark.key() == self.info().public_key;
        Ok((self.recheck(mark, action, canonical).await?, by_rule))
    }

    /// Hashes the stored bytes anew, then checks them against today's settings and target.
    pub(crate) async fn recheck(
        &self,
        mark: VerifiedMark,
        action: &Action,
        canonical: String,
    ) -> Result<Recheck> {
        if self.settings().paused {
            return Err(Code::Paused.because("the operator has paused all applying; nothing ran"));
        }
        self.reload_policy().await;
        let (scope, action) = (self.scope(&action.agent), action.clone());
        if let (Ok(scope), Performer::Gate) = (&scope, action.performer) {
            self.reach_server(&action.kind, scope).await?;
        }
        blocking(move || {
            let permit = mark.permit(Canonical::from_text(canonical))?;
            effects::recheck(permit, &action, scope)
        })
        .await
    }

    /// As [`Self::recheck`], and a paused runtime is asked whether it still waits for this.
    async fn recheck_at_source(
        &self,
        mark: VerifiedMark,
        action: &Action,
        canonical: String,
    ) -> Result<Recheck> {
        let recheck = self.recheck(mark, action, canonical).await?;
        let named = match &recheck {
            Recheck::Ready(ready) => ready.0.interrupt().cloned(),
            Recheck::Stop(_) => None,
        };
        let Some(named) = named else { return Ok(recheck) };
        Ok(self.confirm(&action.agent, &named).await?.map_or(recheck, Recheck::Stop))
    }

    /// The effect has happened, so its record is retried for as long as the gate runs. If the gate
    /// stops first, recovery finds the action still `applying`.
    pub(crate) async fn record_outcome(&self, id: String, step: Step) -> Result<Action> {
        let error = match self.finish(id.clone(), step.clone()).await {
            Err(error) if error.code == Code::Storage => error,
            recorded => return recorded,
        };
        let (gate, hold) = (self.clone(), self.0.cluster.hold(&id));
        let unrecorded = self.0.unrecorded.subscribe();
        tokio::spawn(async move {
            let _until_recorded = (hold, unrecorded);
            while !*gate.0.closing.borrow() {
                tokio::time::sleep(RECORD_RETRY).await;
                match gate.finish(id.clone(), step.clone()).await {
                    Err(error) if error.code == Code::Storage => {}
                    _ => break,
                }
            }
        });
        Err(Code::Storage.because(format!(
            "the action was carried out, and its outcome will be recorded once that is possible: {error}"
        )))
    }
}

fn is_refused_mark(code: Code) -> bool {
    use Code::*;

    matches!(
        code,
        BadMark
            | MarkLate
            | MarkSpent
            | AlreadyDecided
            | AlreadyApproved
            | PassphraseNeeded
            | Denied
    )
}
