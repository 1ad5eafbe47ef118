//! From the decisions on a batch to its one answer.
//!
//! An approval waits in `approved` until the rest of its batch is decided and its thread is idle.
//! Each mark, the settings and the policy are then checked again, as for any effect.

use countersign_core::lifecycle::{Ending, Event};
use countersign_core::{Action, Digest, Performer, State};
use futures_util::future::join_all;

use super::asking::Batch;
use super::{Connector, Look};
use crate::effects::Recheck;
use crate::effects::interrupt::{Decided, resume};
use crate::store::actions::{self, Stored, about};
use crate::store::interrupts::Claim;
use crate::store::{Actor, Step, Tx};
use crate::{Code, Gate, Result};

pub(super) enum Tended {
    /// There is nothing to do until the thread or one of its actions changes.
    Done,
    Later,
}

/// One request of a batch. An approval comes with its recheck, and whether a rule gave it.
struct Member {
    action: Action,
    approval: Option<(Recheck, bool)>,
}

impl Gate {
    /// Sends an approval now if nothing else holds it up, and gives the action as it then stands.
    pub(crate) async fn deliver(&self, action: Action) -> Result<Action> {
        let is_held = (action.state, action.performer) == (State::Approved, Performer::Gate);
        let Some(thread) = action.session.as_ref().filter(|_| is_held) else { return Ok(action) };
        // The poller meets the same error, and reports it.
        let _ = self.tend(&action.agent, thread).await;
        self.action(&action.id).await
    }

    /// Brings a thread's cards up to date and sends what is decided. The caller holds `deciding`.
    pub(super) async fn tend(&self, name: &str, thread: &str) -> Result<Tended> {
        let _turn = self.0.connectors.turn(thread).await;
        loop {
            let connector = self.connector(name).await?;
            let reading = connector.reading.acquire().await;
            // Turns hold within one process. The leader hears of a decision taken by another.
            if *self.0.closing.borrow() || !self.leads() {
                return Ok(Tended::Later);
            }
            let Look::Idle(pending) = connector.runtime.look(thread).await? else {
                return Ok(Tended::Later);
            };
            let decided = self.sync_cards(&connector, thread, pending).await?;
            drop(reading);
            // One at a time, as a run can change the interrupts beside the one that it answers.
            match decided.into_iter().next() {
                None => return Ok(Tended::Done),
                // A rejection lets the agent go on too.
                Some(_) if self.settings().paused => return Ok(Tended::Later),
                Some(batch) => {
                    if !self.answer_batch(&connector, batch).await? {
                        return Ok(Tended::Later);
                    }
                }
            }
        }
    }

    /// Whether it was sent.
    async fn answer_batch(&self, connector: &Connector, batch: Batch) -> Result<bool> {
        let Batch { question, actions } = batch;
        let mut members = Vec::new();
        for action in &actions {
            members.push(self.batch_member(action).await?);
        }
        let _holds: Vec<_> = actions.iter().map(|it| self.0.cluster.hold(&it.id)).collect();
        let (store, key) = (&self.0.store, question.key());
        let job = async move |tx: &mut Tx| begin(tx, key, members).await;
        let Some((decisions, claim)) = store.write(|tx| Box::pin(job(tx))).await? else {
            return Ok(false);
        };

        let closing = self.0.closing.subscribe();
        let outcome = resume(&*connector.runtime, &question, decisions, claim, closing).await;
        let (ending, step) = (outcome.ending, Step::from(outcome));
        let approved: Vec<_> = actions.iter().filter(|it| it.state == State::Approved).collect();
        let recorded = approved.iter().map(|it| self.record_outcome(it.id.clone(), step.clone()));
        join_all(recorded).await.into_iter().try_for_each(|it| it.map(drop))?;
        if !matches!(ending, Ending::Failed | Ending::Stale) {
            return Ok(true);
        }
        store.unclaim(key).await?;
        match step.reason {
            // No card would say so.
            Some(why) if approved.is_empty() && ending == Ending::Failed => {
                Err(Code::TargetUnreachable.because(format!("a rejection was not taken: {why}")))
            }
            _ => Ok(false),
        }
    }

    async fn batch_member(&self, action: &Action) -> Result<Member> {
        if action.state != State::Approved {
            return Ok(Member { action: action.clone(), approval: None });
        }
        let Stored { canonical, mark, .. } =
            actions::stored(self.0.store.readers(), &action.id).await?;
        let mark = mark.ok_or_else(|| Code::Tampered.because("an approval has no mark"))?;
        let approval = self.recheck_approved(mark, action, canonical).await?;
        Ok(Member { action: action.clone(), approval: Some(approval) })
    }
}

/// Claims the interrupt and moves all its approvals to `applying`, or none of them.
async fn begin(
    tx: &mut Tx,
    interrupt: Digest,
    members: Vec<Member>,
) -> Result<Option<(Vec<Decided>, Claim)>> {
    let mut cleared = Vec::new();
    for Member { action, approval } in members {
        let now = tx.action(&action.id).await?;
        if now.state != action.state || now.standing().is_overdue(tx.now) {
            return Ok(None);
        }
        let (ready, step) = match approval {
            None => {
                cleared.push((action, None));
                continue;
            }
            Some((Recheck::Stop(step), _)) => (None, step),
            Some((Recheck::Ready(ready), by_rule)) => {
                let (ready, trial) = *ready;
                (Some(ready), trial.guard(tx, Step::new(Event::Begin, Actor::Gate), by_rule).await?)
            }
        };
        match ready.filter(|_| step.event == Event::Begin) {
            Some(ready) => cleared.push((action, Some((ready, step)))),
            None => return tx.advance(&action.id, step).await.map(|_| None),
        }
    }

    let Some(claim) = tx.claim(interrupt).await? else { return Ok(None) };
    let mut decisions = Vec::new();
    for (action, approval) in cleared {
        decisions.push(match approval {
            Some((ready, step)) => {
                Decided::Approved((ready, tx.begin(&action.id, step).await?).into())
            }
            None => {
                tx.log(about(&action, Actor::Gate.did("send_rejection"))).await?;
                Decided::Rejected(action.reason.filter(|reason| !reason.trim().is_empty()))
            }
        });
    }
    Ok(Some((decisions, claim)))
}
