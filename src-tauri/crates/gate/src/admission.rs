//! What becomes of a request: it is a repeat, or policy passes, refuses, holds or allows it.

use std::time::Duration;

use countersign_client::system;
use countersign_core::api::StageRequest;
use countersign_core::interrupt::Interrupt;
use countersign_core::lifecycle::Event;
use countersign_core::policy::{Cause, Effect};
use countersign_core::team::Requirement;
use countersign_core::{Action, Flag};
use countersign_preview::kinds::backend_call;

use crate::effects::{Ready, Recheck};
use crate::policy::Trial;
use crate::scope::{OWN_AGENT, Scope};
use crate::staging::{Draft, Key};
use crate::store::actions::NewAction;
use crate::store::repeats::{self, Admission, Arrival, Handled, Identity};
use crate::store::{Actor, Offer, Spent, Step, Tx};
use crate::untrusted::screen_error;
use crate::{Gate, Result, blocking};

/// After this the agent hears `applying`, so that its own timeout does not make it ask again.
const PATIENCE_WITH_EFFECT: Duration = Duration::from_secs(20);
/// What the gate's mark names when no rule matched.
const DEFAULT_RULE: &str = "default_effect";

/// The gate's own mark for an action that a rule allows, and what the executor's recheck found.
struct Allowance {
    offer: Offer,
    recheck: Recheck,
}

enum Admitted {
    Passed,
    Stored(Box<Action>),
    Allowed(Box<(Ready, Spent)>),
}

impl Gate {
    /// `key` is the agent's Idempotency-Key. A repeat gives the first action as it now stands.
    pub async fn stage(
        &self,
        agent: &str,
        request: StageRequest,
        key: Option<String>,
    ) -> Result<Action> {
        self.stage_keyed(agent, request, key.map(Key::Idempotency)).await
    }

    /// As [`Self::stage`] for a tool call with this `id`, which also joins a twin that waits.
    pub(crate) async fn stage_call(
        &self,
        agent: &str,
        request: StageRequest,
        id: Option<String>,
    ) -> Result<Action> {
        self.stage_keyed(agent, request, id.map(Key::Call)).await
    }

    /// As [`Self::stage`], but it heeds `runtime_decides`. `None` means that policy passes it.
    pub async fn offer(
        &self,
        agent: &str,
        request: StageRequest,
        key: Option<String>,
    ) -> Result<Option<Action>> {
        self.reload_policy().await;
        self.admit(Draft::read(self.scope(agent)?, request).await?, key.map(Key::Idempotency)).await
    }

    async fn stage_keyed(
        &self,
        agent: &str,
        request: StageRequest,
        key: Option<Key>,
    ) -> Result<Action> {
        self.reload_policy().await;
        self.admit_to_store(Draft::read(self.scope(agent)?, request).await?, key).await
    }

    /// `required` is what the action that it reverses needed.
    pub(crate) async fn stage_undo(
        &self,
        operator: &str,
        request: StageRequest,
        required: Option<Requirement>,
    ) -> Result<Action> {
        let draft = Draft::read(self.scope(OWN_AGENT)?, request).await?;
        self.admit_to_store(draft.undoing(operator).requiring(required), None).await
    }

    /// Stages one request of a paused runtime, in the name of its connector.
    pub(crate) async fn stage_interrupt(
        &self,
        connector: &str,
        request: StageRequest,
        interrupt: Interrupt,
        key: String,
    ) -> Result<Action> {
        self.reload_policy().await;
        let scope = Scope { interrupt: Some(interrupt), ..self.scope(connector)? };
        self.admit_to_store(Draft::read(scope, request).await?, Some(Key::Idempotency(key))).await
    }

    /// For a caller with no runtime to pass the question to.
    async fn admit_to_store(&self, draft: Draft, key: Option<Key>) -> Result<Action> {
        let admitted = self.admit(draft.without_runtime(), key).await?;
        Ok(admitted.expect("only a runtime is told `pass`"))
    }

    async fn admit(&self, draft: Draft, key: Option<Key>) -> Result<Option<Action>> {
        let (arrival, readers) = (draft.arrival(key)?, self.0.store.readers());
        let (agent, actor) = (&arrival.agent.clone(), draft.actor());
        // A connector holds `deciding` already, and what a rule allows it waits for its batch.
        let is_connector = draft.is_connectors();

        // Asked first so that a repeat, or an agent at its limit, makes the gate read nothing.
        // What passes is not held up by what waits.
        let draft = match draft.may_pass() {
            true => self.recall(draft).await?,
            false => match repeats::admit(readers, &arrival, system::now()).await? {
                Admission::Repeat { id } => return self.follow(agent, &id).await.map(Some),
                Admission::New { has_read_flagged: true, .. } => self.recall(draft).await?,
                Admission::New { .. } => draft,
            },
        };
        let mut inspected = blocking(move || draft.inspect()).await;
        let (mut allowance, mut passes) = (None, false);
        if let Ok((new, trial)) = &mut inspected {
            let ruling = &trial.decide(readers).await?.ruling;
            match ruling.effect {
                Effect::Pass => passes = true,
                Effect::Allow if self.settings().paused => trial.restrain(Cause::Paused),
                Effect::Allow => allowance = Some(self.allow(new, ruling.rule.as_deref()).await?),
                Effect::RequireApproval | Effect::Deny => {}
            }
        }
        if passes {
            let (new, trial) = inspected?;
            let Some(trial) = trial.pass(&self.0.store).await? else { return Ok(None) };
            inspected = Ok((new, trial));
        }

        let id = inspected.as_ref().map(|(new, _)| new.action.id.clone()).unwrap_or_default();
        let is_allowed = allowance.is_some() && !is_connector;
        let gate = self.clone();
        let hold = self.0.cluster.hold(&id);
        let admitted = async move {
            let _hold = hold;
            let job =
                async move |tx: &mut Tx| store(tx, arrival, inspected, allowance, actor).await;
            match gate.0.store.write(|tx| Box::pin(job(tx))).await? {
                Admitted::Passed => Ok(None),
                Admitted::Stored(action) => Ok(Some(*action)),
                Admitted::Allowed(allowed) => gate.perform(allowed.0, allowed.1).await.map(Some),
            }
        };
        let action =
            if is_allowed { self.see_through(admitted, &id).await? } else { admitted.await? };
        let Some(action) = action else { return Ok(None) };
        match action.replaced_by {
            Some(_) => self.follow(agent, &action.id).await.map(Some),
            None => Ok(Some(action)),
        }
    }

    async fn allow(&self, new: &NewAction, rule: Option<&str>) -> Result<Allowance> {
        self.wait_for_lease().await?;
        let action = &new.action;
        let token = self.0.signer.allow(self.subject(action), rule.unwrap_or(DEFAULT_RULE));
        let mark = self.verify_own(&token, action, system::now())?;
        let offer = Offer::new(&mark, self.info().public_key);
        let mut recheck = self.recheck(mark, action, new.canonical.text().into()).await;
        if backend_call::names(&action.kind).is_some() {
            recheck = recheck.map_err(screen_error);
        }
        Ok(Allowance { offer, recheck: recheck? })
    }

    /// In its own task, so that an agent who hangs up cannot cancel an effect halfway.
    async fn see_through(
        &self,
        admitted: impl Future<Output = Result<Option<Action>>> + Send + 'static,
        id: &str,
    ) -> Result<Option<Action>> {
        let gate = self.clone();
        let mut task = tokio::spawn(async move {
            let _deciding = gate.0.deciding.read().await;
            admitted.await
        });
        loop {
            if let Ok(settled) = tokio::time::timeout(PATIENCE_WITH_EFFECT, &mut task).await {
                return settled?;
            } else if let Ok(applying) = self.action(id).await {
                return Ok(Some(applying));
            }
        }
    }
}

/// An action that a rule settles is stored and settled in one transaction, so it never waits.
async fn store(
    tx: &mut Tx,
    arrival: Arrival,
    inspected: Result<(NewAction, Trial)>,
    allowance: Option<Allowance>,
    actor: Actor,
) -> Result<Admitted> {
    let handled = match tx.admit(&arrival).await? {
        Admission::Repeat { id } => return Ok(Admitted::Stored(tx.action(&id).await?.into())),
        Admission::New { handled, .. } => handled,
    };
    let (mut new, mut trial) = inspected?;
    // A call with an id of its own is no resend, so what a rule allows may be done again. After
    // any other ending it may well be a model's retry.
    let is_allowed_call = allowance.is_some() && matches!(arrival.identity, Identity::Call(_));
    if handled.is_some_and(|handled| handled == Handled::Otherwise || !is_allowed_call)
        || tx.touches_unsettled(&new).await?
    {
        new.action.flags.push(Flag::AlreadyHandled);
        trial.restrain(Cause::AlreadyHandled);
    }
    // Others may have reached a cap since it was allowed.
    if allowance.is_some() && trial.passes_in(tx).await? {
        return Ok(Admitted::Passed);
    }
    let judgement = trial.judge(tx).await?;
    tx.remember(&arrival, &new.action.id).await?;
    let action = tx.insert(new, &judgement, &actor).await?;

    let ruling = judgement.decision.ruling;
    let action = match (ruling.effect, allowance) {
        (Effect::Deny, _) => {
            let refusal = Step::new(Event::Refuse, Actor::Gate).because(ruling.reason);
            tx.advance(&action.id, Step { policy: Some(judgement.policy), ..refusal }).await?
        }
        (Effect::Allow, Some(Allowance { offer, recheck })) => match recheck {
            Recheck::Ready(ready) => {
                let (ready, today) = *ready;
                let step = today.guard(tx, Step::new(ready.approval(), Actor::Gate), true).await?;
                return Ok(Admitted::Allowed((ready, tx.spend(offer, Ok(step)).await?).into()));
            }
            Recheck::Stop(step) => tx.spend(offer, Ok(step)).await?.into_action(),
        },
        _ => action,
    };
    Ok(Admitted::Stored(action.into()))
}
