//! Keeps a thread's cards true to its interrupts: one for each request, and none for what is gone.

use countersign_core::interrupt::{Answer, Interrupt, REPLY};
use countersign_core::lifecycle::Event;
use countersign_core::policy::Effect;
use countersign_core::{Action, Canonical, Json, State};

use super::{Connector, Look, Question};
use crate::effects::interrupt::choice;
use crate::scope::Scope;
use crate::store::{Actor, Step, actions, interrupts};
use crate::{Code, Gate, Result};

const ANSWERED_BEFORE: &str = "Countersign sent this thread an answer that it has not used up. \
    Another could make it run a tool twice.";
const CHANGED: &str = "the interrupt has changed, and has a new card";

/// An interrupt whose every request has been decided, with their actions in order.
pub(super) struct Batch {
    pub question: Question,
    pub actions: Vec<Action>,
}

/// The newest action for one request, and the Idempotency-Key of the one that would follow it.
struct Asked {
    action: Option<Action>,
    next_key: String,
}

impl Gate {
    /// Gives the interrupts that are ready to be answered.
    pub(super) async fn sync_cards(
        &self,
        connector: &Connector,
        thread: &str,
        mut pending: Vec<Question>,
    ) -> Result<Vec<Batch>> {
        let (agent, readers) = (&connector.settings.name, self.0.store.readers());
        let mut was_answered = false;
        for question in &pending {
            was_answered |= interrupts::is_answered(readers, question.key()).await?;
        }
        if was_answered {
            pending.iter_mut().for_each(|question| question.close(ANSWERED_BEFORE));
        }
        for (id, canonical) in interrupts::open(readers, agent, thread).await? {
            let proposal = Canonical::from_text(canonical).read()?;
            if let Some(step) = proposal.interrupt().and_then(|named| fate(named, &pending)) {
                self.end_card(&id, step).await?;
            }
        }
        let mut decided = Vec::new();
        for question in pending {
            let actions = self.ask_about(agent, &question).await?;
            decided.extend(actions.map(|actions| Batch { question, actions }));
        }
        Ok(decided)
    }

    /// Stages the requests that have no card. Gives their actions if all are decided.
    async fn ask_about(&self, agent: &str, question: &Question) -> Result<Option<Vec<Action>>> {
        let mut all = Vec::new();
        for position in 0..question.calls.len() {
            all.push(self.asked(agent, format!("{}/{position}", question.key())).await?);
        }
        let can_reject =
            |position: usize| question.calls[position].allowed.contains(&Answer::Reject);
        let is_stuck = all.iter().enumerate().any(|(position, asked)| {
            asked.action.as_ref().is_some_and(is_declined) && !can_reject(position)
        });
        if is_stuck {
            let step = Step::new(Event::Refuse, Actor::Gate)
                .because("another request of its batch was declined, and allows no rejection");
            for action in all.into_iter().filter_map(|asked| asked.action).filter(is_open) {
                self.end_card(&action.id, step.clone()).await?;
            }
            return Ok(None);
        }

        let mut actions = Vec::new();
        for (position, Asked { action, next_key }) in all.into_iter().enumerate() {
            actions.push(match action {
                Some(action) if is_open(&action) || is_declined(&action) => action,
                // It expired, say, and the runtime still waits.
                earlier => {
                    let again = earlier.is_some_and(|action| action.state.went_ahead());
                    let (request, interrupt) = question.request(position, again);
                    self.stage_interrupt(agent, request, interrupt, next_key).await?
                }
            });
        }
        let is_decided = actions.iter().enumerate().all(|(position, action)| {
            action.state == State::Approved || is_declined(action) && can_reject(position)
        });
        Ok(is_decided.then_some(actions))
    }

    async fn asked(&self, agent: &str, mut next_key: String) -> Result<Asked> {
        let mut newest = None;
        while let Some(id) = interrupts::keyed(self.0.store.readers(), agent, &next_key).await? {
            next_key = format!("after/{id}");
            newest = Some(id);
        }
        let Some(id) = newest else { return Ok(Asked { action: None, next_key }) };
        let action = self.follow(agent, &id).await?;
        // Clearing away a stale card is no answer, should its interrupt come back as it was.
        let was_cleared = action.state == State::Discarded
            && self
                .timeline(&action.id)
                .await?
                .iter()
                .any(|it| it.record.state == Some(State::Stale));
        Ok(Asked { action: (!was_cleared).then_some(action), next_key })
    }

    /// Something else may have ended it first.
    pub(super) async fn end_card(&self, id: &str, step: Step) -> Result<()> {
        match self.0.store.advance(id, step).await {
            Err(error) if error.code == Code::Storage => Err(error),
            _ => Ok(()),
        }
    }

    /// Before an approval is taken: the step that ends the action instead, if there is one.
    pub(crate) async fn confirm(&self, agent: &str, named: &Interrupt) -> Result<Option<Step>> {
        Ok(match self.connector(agent).await?.runtime.look(&named.thread).await? {
            Look::Busy(_) => None,
            Look::Idle(pending) => fate(named, &pending),
        })
    }

    /// The scope in which `args` replace those of `old`. An interrupt must allow them as an answer.
    pub(crate) async fn scope_of_revision(&self, old: &Action, args: &Json) -> Result<Scope> {
        let scope = self.scope(&old.agent)?;
        if !scope.is_connector() {
            return Ok(scope);
        }
        let stored = actions::stored(self.0.store.readers(), &old.id).await?;
        let proposal = Canonical::from_text(stored.canonical).read()?;
        let outdated = || Code::WrongState.because("this interrupt has changed or was answered");
        let named =
            proposal.interrupt().filter(|_| old.state == State::Staged).ok_or_else(outdated)?;
        let answer = if old.kind == REPLY { Answer::Respond } else { Answer::Edit };
        if !named.allows(answer) {
            return Err(
                Code::WrongState.because(format!("this interrupt does not allow `{answer}`"))
            );
        }
        let connector = self.connector(&old.agent).await?;
        let Look::Idle(pending) = connector.runtime.look(&named.thread).await? else {
            return Err(Code::WrongState.because("its thread is running; try again in a moment"));
        };
        let question = pending.iter().find(|question| question.is(named)).ok_or_else(outdated)?;
        (connector.runtime.check(question, named.position, &choice(answer, args)))
            .map_err(|why| Code::BadRequest.because(why))?;
        let interrupt = Interrupt { answer, again: false, ..named.clone() };
        Ok(Scope { interrupt: Some(interrupt), ..scope })
    }
}

/// What ends an action whose interrupt is no longer as it was reviewed.
fn fate(named: &Interrupt, pending: &[Question]) -> Option<Step> {
    match pending.iter().find(|question| question.id == named.id) {
        Some(question) if question.is(named) => None,
        Some(_) => Some(Step::new(Event::TargetMoved, Actor::Gate).because(CHANGED)),
        None => Some(Step::new(Event::AnswerElsewhere, Actor::Gate)),
    }
}

fn is_open(action: &Action) -> bool {
    matches!(action.state, State::Staged | State::Approved)
}

/// An operator or a rule said no. Nothing else, an expiry least of all, reaches the agent as a no.
fn is_declined(action: &Action) -> bool {
    match action.state {
        State::Discarded => action.decided_by.is_some(),
        State::Refused => action.ruling.as_ref().is_some_and(|it| it.effect == Effect::Deny),
        _ => false,
    }
}
