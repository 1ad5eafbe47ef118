//! Answers a paused runtime's interrupt, with one decision for each request of its batch.

use countersign_core::interrupt::{Answer, Interrupt};
use countersign_core::lifecycle::Ending;
use countersign_core::{Blobs, Json};
use tokio::sync::watch;

use super::{Comparison, Outcome, Ready};
use crate::connectors::{Choice, Look, Question, Runtime};
use crate::scope::Scope;
use crate::store::Spent;
use crate::store::interrupts::Claim;
use crate::{Code, Result};

pub enum Decided {
    Approved(Box<(Ready, Spent)>),
    Rejected(Option<String>),
}

/// As far as the settings can tell. The runtime itself is asked by its connector, and in [`resume`].
pub(super) fn compare(interrupt: &Interrupt, scope: &Scope) -> Result<Comparison> {
    if !interrupt.can_be_approved() {
        let answer = interrupt.answer;
        return Err(Code::WrongState.because(format!("this interrupt does not allow `{answer}`")));
    }
    Ok(match scope.settings.connector(&scope.agent.name) {
        Some(connector) if connector.server() == interrupt.url => match &interrupt.described {
            Some(described) => Comparison::Described(described.clone().into()),
            None => Comparison::Same(Blobs::default()),
        },
        _ => Comparison::Moved("it would now go to another server".into()),
    })
}

/// What approving an action with these arguments sends.
pub fn choice(answer: Answer, args: &Json) -> Choice {
    let message = || args.get("message").and_then(Json::as_str).map(str::to_owned);
    match answer {
        Answer::Approve => Choice::Approve,
        Answer::Edit => Choice::Edit(args.clone()),
        Answer::Respond => Choice::Respond(message().unwrap_or_default()),
        Answer::Reject => Choice::Reject(None),
    }
}

/// `Failed` and `Stale` mean that the runtime certainly did not take the answer.
pub async fn resume(
    runtime: &dyn Runtime,
    question: &Question,
    decisions: Vec<Decided>,
    _: Claim,
    closing: watch::Receiver<bool>,
) -> Outcome {
    let choose = |(position, decided)| match decided {
        Decided::Rejected(reason) => Some(Choice::Reject(reason)),
        Decided::Approved(approved) => {
            let (Ready { run, .. }, spent) = *approved;
            assert_eq!(spent.action().id, run.permit.action());
            let named = run.proposal.interrupt()?;
            (question.is(named) && named.position == position)
                .then(|| choice(named.answer, &run.proposal.args))
        }
    };
    let Some(choices) = decisions.into_iter().enumerate().map(choose).collect::<Option<Vec<_>>>()
    else {
        return Outcome::new(Ending::Failed, "a mark of this batch is for another request");
    };
    // Once more after the commit: a late answer can be taken for the answer to the next interrupt.
    match runtime.look(&question.thread).await {
        Ok(Look::Idle(pending)) if pending.iter().any(|it| it.key() == question.key()) => {
            runtime.send(question, &choices, closing).await
        }
        Ok(Look::Idle(_)) => Outcome::new(Ending::Stale, "its thread has moved on"),
        Ok(Look::Busy(why)) => Outcome::new(Ending::Failed, why),
        Err(error) => Outcome::new(Ending::Failed, error),
    }
}
