//! One action before one policy.

use std::sync::Arc;

use countersign_client::system;
use countersign_core::lifecycle::Event;
use countersign_core::policy::{Case, Cause, Decision, Effect, Needs, Policy, Ruling, Usage};
use countersign_core::team::Requirement;
use countersign_core::{Action, Blobs, Flag, Performer, Proposal, untrusted};
use countersign_preview::{Request, case};

use super::passes::Passes;
use super::undoing;
use crate::scope::OWN_AGENT;
use crate::store::rulings::{self, Judgement};
use crate::store::sql::{Db, Readers};
use crate::store::{Actor, Offer, Step, Store, Tx};
use crate::{Gate, Result};

pub struct Trial {
    gate: Gate,
    policy: Arc<Policy>,
    passes: Arc<Passes>,
    action: String,
    case: Case,
    needs: Needs,
    /// A refusal that stands whatever the rules say.
    refusal: Option<Ruling>,
    /// What it, or the action that it stems from, needed before. No later policy lowers that.
    required: Option<Requirement>,
    /// Worked out ahead where it cannot depend on other actions, to keep rules off the writer.
    decision: Option<Decision>,
}

impl Trial {
    /// It may take as long as parsing the action does.
    pub fn new(
        gate: &Gate,
        policy: Arc<Policy>,
        action: &Action,
        request: &Request,
        proposal: &Proposal,
        before: &Blobs,
    ) -> Self {
        let needs = policy.needs(&action.kind);
        let cause = action.ruling.as_ref().map(|ruling| ruling.cause);
        let mut case = Case {
            subject: case::derive(request, proposal, before, needs.line_counts),
            agent: action.agent.clone(),
            session: action.session.clone(),
            findings: untrusted::names(&action.findings),
            runtime_decides: runtime_decides(action.performer, cause),
            restraint: restraint(&action.agent, action.replaces.is_some(), &action.flags, cause),
            now: system::now(),
        };
        // A relative name is one in the agent's only workspace.
        if !case.subject.links.is_empty()
            && let Ok(scope) = gate.scope(&action.agent)
            && let [only] = scope.workspaces()
        {
            for name in case.subject.links.values_mut().flatten() {
                *name = case::tidy(&only.join(&*name).to_string_lossy());
            }
        }
        let passes = Arc::clone(&gate.0.policy.passes);
        Self {
            gate: gate.clone(),
            required: action.approvals.as_ref().map(|approvals| approvals.required.clone()),
            policy,
            passes,
            action: action.id.clone(),
            case,
            needs,
            refusal: None,
            decision: None,
        }
    }

    pub fn case(&self) -> &Case {
        &self.case
    }

    pub fn into_case(self) -> Case {
        self.case
    }

    pub fn with_runtime(mut self, runtime_decides: bool) -> Self {
        self.case.runtime_decides &= runtime_decides;
        self
    }

    /// Call it before anything is decided.
    pub fn with_refusal(self, refusal: Option<Ruling>) -> Self {
        Self { refusal, ..self }
    }

    pub fn with_required(self, required: Option<Requirement>) -> Self {
        Self { required, ..self }
    }

    /// From here on no rule allows or passes it.
    pub fn restrain(&mut self, cause: Cause) {
        if self.case.restraint.is_none() {
            self.case.restraint = Some(cause);
            self.decision.take_if(|decision| decision.ruling.effect < Effect::RequireApproval);
        }
    }

    /// Decides now what does not depend on other actions.
    pub fn ahead(mut self) -> Self {
        self.decision = (!self.is_cumulative()).then(|| self.under(&Usage::default()));
        self
    }

    /// Counts what went ahead before it, if a rule asks.
    pub async fn decide(&mut self, readers: &Readers) -> Result<&Decision> {
        if self.is_cumulative() {
            self.decision = Some(self.counted(readers.into()).await?);
        }
        let decision = self.take_decision();
        Ok(self.decision.insert(decision))
    }

    /// The decision that counts. Caps are counted in the transaction that acts on it, so that
    /// actions which go ahead together cannot all slip under one.
    pub async fn judge(mut self, tx: &mut Tx) -> Result<Judgement> {
        self.recount(tx).await?;
        let mut decision = self.take_decision();
        decision.required = Requirement::strictest(self.required.iter().chain(&decision.required));
        let approvals =
            decision.required.as_ref().map(|required| self.gate.roster().open(required));
        let (policy, cart) = (self.policy.digest(), self.case.subject.cart());
        Ok(Judgement { decision, policy, cart, approvals })
    }

    /// Counts a `pass` as having gone ahead. Under a cap it takes its turn with the writer, and is
    /// given back if others have reached the cap meanwhile.
    pub async fn pass(mut self, store: &Store) -> Result<Option<Self>> {
        if !self.is_cumulative() {
            self.passes.note(&self.policy, &self.case);
            return Ok(None);
        }
        let job = async move |tx: &mut Tx| -> Result<Option<Self>> {
            Ok((!self.passes_in(tx).await?).then_some(self))
        };
        store.write(|tx| Box::pin(job(tx))).await
    }

    /// Whether the count in `tx` makes it a `pass`, which is then counted as having gone ahead.
    pub async fn passes_in(&mut self, tx: &mut Tx) -> Result<bool> {
        self.recount(tx).await?;
        let passes = self.decision.as_ref().is_some_and(|it| it.ruling.effect == Effect::Pass);
        if passes {
            self.passes.note(&self.policy, &self.case);
        }
        Ok(passes)
    }

    async fn recount(&mut self, tx: &mut Tx) -> Result<()> {
        if self.is_cumulative() {
            self.case.now = tx.now;
            let now = self.counted(tx.connection().await?.into()).await?;
            // Nothing was made ready for a milder answer than the first.
            self.decision.take_if(|earlier| earlier.ruling.effect <= now.ruling.effect);
            self.decision.get_or_insert(now);
        }
        Ok(())
    }

    /// `approve`, unless today's rules stop the action or want more approvals than this one.
    pub async fn approve(self, tx: &mut Tx, offer: &Offer, approve: Step) -> Result<Step> {
        let gate = self.gate.clone();
        match self.ruled(tx, approve, false).await? {
            (step, Some(required)) => gate.roster().add(tx, offer, &required, step).await,
            (step, None) => Ok(step),
        }
    }

    /// `step`, unless today's rules or operators stop an action that has been approved.
    pub async fn guard(self, tx: &mut Tx, step: Step, by_rule: bool) -> Result<Step> {
        let (gate, id) = (self.gate.clone(), self.action.clone());
        let (step, required) = self.ruled(tx, step, by_rule).await?;
        let Some(required) = required else { return Ok(step) };
        let action = tx.action(&id).await?;
        let tally = gate.roster().count(tx, &action, &required).await?;
        if tally.is_met() {
            return Ok(step);
        }
        let reason = format!("its approvals are no longer enough ({})", tally.in_words());
        Ok(Step { approvals: Some(tally), ..Step::new(Event::Refuse, Actor::Gate).because(reason) })
    }

    /// `step` with what it requires of the team, or a refusal.
    async fn ruled(
        self,
        tx: &mut Tx,
        step: Step,
        by_rule: bool,
    ) -> Result<(Step, Option<Requirement>)> {
        let judgement = self.judge(tx).await?;
        let Ruling { effect, reason, .. } = &judgement.decision.ruling;
        let reason = match effect {
            Effect::Deny => reason.clone(),
            Effect::Pass | Effect::RequireApproval if by_rule => {
                "no rule allows it any longer".into()
            }
            _ => {
                let step = Step { policy: Some(judgement.policy), cart: judgement.cart, ..step };
                return Ok((step, judgement.decision.required));
            }
        };
        let refusal = Step::new(Event::Refuse, Actor::Gate).because(reason);
        Ok((Step { judgement: Some(Box::new(judgement)), ..refusal }, None))
    }

    fn take_decision(&mut self) -> Decision {
        self.decision.take().unwrap_or_else(|| self.under(&Usage::default()))
    }

    async fn counted(&self, database: Db<'_>) -> Result<Decision> {
        let day_start = self.policy.day_start(self.case.now);
        let usage = rulings::usage(database, &self.action, &self.case, &self.needs, day_start);
        Ok(self.under(&self.passes.add_to(usage.await?, &self.case)))
    }

    fn is_cumulative(&self) -> bool {
        self.needs.spend || !self.needs.recent.is_empty()
    }

    fn under(&self, usage: &Usage) -> Decision {
        if let Some(ruling) = self.refusal.clone() {
            return Decision { ruling, ttl: None, required: None, considered: Vec::new() };
        } else if self.case.agent != OWN_AGENT {
            return self.policy.decide(&self.case, usage);
        }
        // A policy that could deny these could lock the operator out of mending it.
        let reason = "An undo or a change of settings is always the operator's to decide.".into();
        let ruling = Ruling {
            effect: Effect::RequireApproval,
            rule: None,
            cause: Cause::OperatorsOwn,
            reason,
        };
        let required = undoing::required(&self.policy, &self.gate.settings(), &self.case, usage);
        Decision { ruling, ttl: None, required, considered: Vec::new() }
    }
}

/// Why no rule may allow a stored action, whatever the policy.
pub fn restraint(
    agent: &str,
    is_revision: bool,
    flags: &[Flag],
    cause: Option<Cause>,
) -> Option<Cause> {
    [
        (agent == OWN_AGENT || is_revision, Cause::OperatorsOwn),
        (flags.contains(&Flag::Unconfined), Cause::Unconfined),
        (flags.contains(&Flag::ChangedTool), Cause::ChangedTool),
        (flags.contains(&Flag::AlreadyHandled), Cause::AlreadyHandled),
        (cause == Some(Cause::Unresolved), Cause::Unresolved),
        (cause == Some(Cause::OwnFiles), Cause::OwnFiles),
        (cause == Some(Cause::NeedsAnswer), Cause::NeedsAnswer),
    ]
    .into_iter()
    .find_map(|(applies, cause)| applies.then_some(cause))
}

/// Whether `pass` could answer a stored action, whose ruling had `cause`.
pub fn runtime_decides(performer: Performer, cause: Option<Cause>) -> bool {
    performer == Performer::Agent && cause != Some(Cause::NoRuntime)
}
