//! Sends a mark once, and learns its fate if the answer is lost.
//!
//! A mark is never stored or sent again. One that may still be on its way is voided at the gate, or
//! left to run out; until then its action is held, across restarts too.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use countersign_client::operator::Operator;
use countersign_client::system;
use countersign_core::api::Problem;
use countersign_core::mark::{self, Decision};
use countersign_core::{Digest, Reply, State, Time};
use tokio::time::{sleep, timeout};

use super::{CATCHING_UP, Link, Replica, Result, Shared, closed, problem, scrutiny};
use crate::Code;

/// For a commit under way as the mark runs out, and for a gate's processes whose clocks differ.
const GRACE: Duration = Duration::from_secs(5);
const VOID_RETRY: Duration = Duration::from_millis(500);

/// A mark that was sent.
struct Sent {
    signer: Operator,
    action: String,
    jti: String,
    expires_at: Time,
}

impl Replica {
    /// `hash` must be that of the bytes that were reviewed. Nothing is sent unless the gate is live.
    ///
    /// If the answer is lost, this gives what happened all the same, or `not_delivered` once the
    /// mark can no longer count, or `finding_out` while neither is known.
    pub async fn decide(
        &self,
        signer: &Operator,
        id: &str,
        hash: Digest,
        decision: Decision,
        reason: Option<&str>,
    ) -> Result<Reply> {
        let shared = self.shared.clone();
        if signer.gate().id != self.info().id {
            return Err(Code::BadMark.because("this key is for another gate").into());
        }
        if shared.status.borrow().finding_out.contains(id) {
            return Err(finding_out());
        }
        if let Some(obstacle) = shared.status.borrow().link.obstacle() {
            return Err(problem(&obstacle.code, format!("{obstacle}; nothing was sent")));
        }
        let mark = signer.mark(id, hash, decision, reason);
        let claims = mark::unverified_claims(&mark).map_err(crate::Error::from)?;
        let expires_at = Time::from_millis(claims.exp * 1000);
        let sent =
            Sent { signer: signer.clone(), action: id.to_owned(), jti: claims.jti, expires_at };
        if !shared.take(id) {
            return Err(Code::WrongState
                .because("a decision on this action is already on its way")
                .into());
        }

        let mut status = self.watch_status();
        // Its own task, so that a caller who goes away cannot leave the action held.
        let outcome = self.spawn(async move {
            let outcome = shared.send(&sent, mark).await;
            shared.release(&sent.action).await;
            outcome
        });
        let still_unknown = async {
            let _ = status.wait_for(|status| status.finding_out.contains(id)).await;
            sleep(CATCHING_UP).await;
        };
        tokio::select! {
            outcome = outcome => outcome.map_err(crate::Error::from)?.ok_or_else(closed)?,
            () = still_unknown => Err(finding_out()),
        }
    }

    /// Holds the actions whose marks were unanswered at the last exit. The signing key is locked
    /// now, so each mark either shows in its action or runs out.
    pub(super) async fn resume_finding_out(&self) -> Result<()> {
        for (id, expires_at) in self.shared.cache.unanswered().await? {
            let shared = Arc::clone(&self.shared);
            shared.take(&id);
            shared.hold(&id);
            self.spawn(async move {
                tokio::select! {
                    () = shared.run_out(Time::from_millis(expires_at)) => {}
                    () = shared.until(&id, |action| action.state != State::Staged) => {}
                }
                shared.release(&id).await;
            });
        }
        Ok(())
    }
}

impl Shared {
    fn take(&self, id: &str) -> bool {
        self.deciding.lock().unwrap_or_else(PoisonError::into_inner).insert(id.to_owned())
    }

    fn hold(&self, id: &str) {
        self.status.send_if_modified(|status| status.finding_out.insert(id.to_owned()));
    }

    async fn release(&self, id: &str) {
        if let Err(error) = self.cache.answered(id).await {
            tracing::warn!(
                "an answered decision will be looked into again at the next start: {error}"
            );
        }
        self.deciding.lock().unwrap_or_else(PoisonError::into_inner).remove(id);
        self.status.send_if_modified(|status| status.finding_out.remove(id));
    }

    async fn send(&self, sent: &Sent, mark: String) -> Result<Reply> {
        let id = &sent.action;
        self.cache.await_answer(id, sent.expires_at).await?;
        let mut status = self.status.subscribe();
        // An effect may take long, so the answer has no time limit while the gate is seen to work.
        let answer = tokio::select! {
            answer = sent.signer.offer(id, mark) => Some(answer),
            _ = status.wait_for(|status| status.link != Link::Live) => None,
            () = self.run_out(sent.expires_at) => None,
        };
        let cause = match answer {
            Some(Ok(mut reply)) => {
                scrutiny::action(&mut reply.action)?;
                let told = &reply.action;
                let shown = self.until(id, |it| {
                    it.updated_at > told.updated_at
                        || (it.updated_at, it.state) == (told.updated_at, told.state)
                });
                let _ = timeout(CATCHING_UP, shown).await;
                return Ok(reply.action.into());
            }
            Some(Err(error)) if !error.may_have_counted() => return Err(scrutiny::problem(error)),
            Some(Err(error)) => scrutiny::problem(error).message,
            None => "the gate did not answer".to_owned(),
        };

        self.hold(id);
        let was_spent = tokio::select! {
            biased;
            Some(was_spent) = self.void(sent) => Some(was_spent),
            () = self.run_out(sent.expires_at) => None,
        };
        let action = self.action(id).await?;
        let me = sent.signer.name();
        // A spent mark leaves no trace if the target could not be reached.
        let counted = match action.state {
            State::Staged => action.approvals.as_ref().is_some_and(|it| it.is_from(me)),
            _ => was_spent.unwrap_or(action.decided_by.as_deref() == Some(me)),
        };
        let next = match action.state {
            _ if counted => return Ok(action.into()),
            State::Staged => "decide again",
            _ => "it has ended without it",
        };
        Err(problem("not_delivered", format!("your decision did not count ({cause}); {next}")))
    }

    /// Says whether the mark was spent, once the copy shows what it did. Gives up when the mark has
    /// run out.
    async fn void(&self, sent: &Sent) -> Option<bool> {
        let voided = loop {
            match sent.signer.void(&sent.action, &sent.jti).await {
                Ok(voided) => break voided,
                Err(_) if system::now() < sent.expires_at => sleep(VOID_RETRY).await,
                Err(_) => return None,
            }
        };
        let mut progress = self.progress.subscribe();
        while self.cache.version(&sent.action).await.ok()?? < voided.changed_seq.cast_signed() {
            progress.changed().await.ok()?;
        }
        Some(voided.spent)
    }

    /// Waits until the copy is whole as of a time when the gate would refuse the mark.
    async fn run_out(&self, expires_at: Time) {
        let too_late = Some(expires_at.plus(GRACE));
        let _ = self.progress.subscribe().wait_for(|progress| progress.whole_at > too_late).await;
    }
}

fn finding_out() -> Problem {
    problem("finding_out", "the gate's answer was lost; Countersign is finding out what happened")
}
