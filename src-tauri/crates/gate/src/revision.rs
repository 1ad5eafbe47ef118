//! What an operator can stage: a refresh, an edit, a reply or an undo. Each is a new action to review.

use countersign_core::api::StageRequest;
use countersign_core::backend::Described;
use countersign_core::interrupt::REPLY;
use countersign_core::lifecycle::Event;
use countersign_core::policy::{Cause, Effect};
use countersign_core::{Action, Canonical, Digest, Flag, Json, State};
use countersign_preview::kinds::{backend_call, file_restore};
use countersign_preview::{Request, plan};

use crate::scope::OWN_AGENT;
use crate::staging::Draft;
use crate::store::{Actor, Step, Tx, actions, flagged};
use crate::{Code, Gate, Result, blocking, effects};

impl Gate {
    /// Stages a stale action afresh against today's target.
    pub async fn refresh(&self, id: &str, operator: &str) -> Result<Action> {
        self.be_with(id).await?;
        let detail = self.detail(id).await?;
        let old = detail.action;
        if old.state != State::Stale && !detail.target_moved {
            return Err(Code::WrongState.because(format!(
                "only a stale action can be refreshed; this one is {}",
                old.state
            )));
        }
        let args = blocking(move || Ok(detail.canonical.read()?.args)).await?;
        self.replace(old, args, operator).await
    }

    /// Stages the operator's `args` in the place of the action whose hash is `hash`.
    pub async fn edit(&self, id: &str, hash: Digest, args: Json, operator: &str) -> Result<Action> {
        self.be_with(id).await?;
        let detail = self.detail(id).await?;
        let old = detail.action;
        if old.hash != hash {
            return Err(
                Code::HashMismatch.because("this is not the hash of the action that was edited")
            );
        }
        if old.agent == OWN_AGENT {
            return Err(Code::WrongState.because("an undo or a settings change cannot be edited"));
        }
        let args = blocking(move || match detail.canonical.read()?.args == args {
            true => Err(Code::BadRequest.because("the edit changes nothing")),
            false => Ok(args),
        })
        .await?;
        self.replace(Action { edited_by: Some(operator.to_owned()), ..old }, args, operator).await
    }

    /// Stages the operator's own answer to an interrupt, in the place of its tool's result.
    pub async fn respond(
        &self,
        id: &str,
        hash: Digest,
        message: &str,
        operator: &str,
    ) -> Result<Action> {
        let old = self.action(id).await?;
        if old.hash != hash {
            return Err(
                Code::HashMismatch.because("this is not the hash of the action that was answered")
            );
        }
        if self.settings().connector(&old.agent).is_none() {
            return Err(Code::WrongState.because("only a connector's interrupt takes a reply"));
        }
        let args = Json::of(&serde_json::json!({ "message": message }));
        let old = Action { kind: REPLY.into(), edited_by: Some(operator.to_owned()), ..old };
        self.replace(old, args, operator).await
    }

    /// How its backend would describe a stored change today.
    pub async fn describe_now(&self, id: &str) -> Result<Described> {
        let stored = actions::stored(self.0.store.readers(), id).await?;
        let read = blocking(move || effects::read(&Canonical::from_text(stored.canonical)));
        let (Request::Backend(call), _) = read.await? else {
            return Err(Code::WrongState.because("only a backend describes its changes"));
        };
        self.scope(OWN_AGENT)?.backend(&call.backend).await?.describe(self, &call.call()).await
    }

    /// Stages the reverse of an applied action: the one that its backend offers, or that of a change
    /// to files which have not changed since.
    pub async fn undo(&self, id: &str, operator: &str) -> Result<Action> {
        self.be_with(id).await?;
        let detail = self.detail(id).await?;
        let required = detail.action.approvals.as_ref().map(|it| it.required.clone());
        let request = blocking(move || {
            let (action, proposal) = (&detail.action, detail.canonical.read()?);
            let is_undoable = action.state == State::Applied && plan::is_undoable(&proposal);
            let reverse = proposal.described().and_then(Described::undo);
            let files = match (Request::parse(&proposal.kind, &proposal.args)?, reverse) {
                (Request::Files(files), _) if is_undoable => files,
                (Request::Backend(call), Some(reverse)) if is_undoable => {
                    let kind = backend_call::kind(&call.backend, &reverse.operation);
                    return Ok(StageRequest::new(kind, reverse.input));
                }
                _ => {
                    return Err(Code::WrongState.because(
                        "only an applied change to files, or one whose backend offers a reverse, \
                         can be undone",
                    ));
                }
            };
            let changes = plan::plan(files.as_ref(), proposal.files(), &detail.before)?;
            let args = file_restore::args(&action.id, &action.headline.subject, &changes);
            Ok(StageRequest::new(file_restore::KIND, args))
        })
        .await?;
        self.stage_undo(operator, request, required).await
    }

    /// The new action is the same agent's, and whoever follows the old one is led on to it.
    async fn replace(&self, old: Action, args: Json, operator: &str) -> Result<Action> {
        self.reload_policy().await;
        let scope = self.scope_of_revision(&old, &args).await?;
        let request = StageRequest {
            session: old.session,
            folder: old.folder,
            note: old.note,
            ttl_seconds: u64::try_from(old.expires_at.seconds() - old.created_at.seconds()).ok(),
            performer: Some(old.performer),
            ..StageRequest::new(old.kind, args)
        };
        let read = flagged::passages(self.0.store.readers(), &old.id).await?;
        let required = old.approvals.map(|approvals| approvals.required);
        let (mut new, mut trial) = blocking(move || {
            Draft::new(scope, request)?
                .by_operator()
                .having_read(read)
                .requiring(required)
                .inspect()
        })
        .await?;
        trial.restrain(Cause::OperatorsOwn);
        new.action.replaces = Some(old.id.clone());
        new.action.edited_by = old.edited_by;
        new.action.flags.extend(old.flags.iter().filter(|flag| **flag == Flag::AlreadyHandled));

        let actor = Actor::Operator(operator.to_owned());
        let replaced_by = Some(new.action.id.clone());
        let step = Step { replaced_by, ..Step::new(Event::Supersede, actor.clone()) };
        let job = async move |tx: &mut Tx| {
            if !new.action.flags.contains(&Flag::AlreadyHandled)
                && tx.touches_unsettled(&new).await?
            {
                new.action.flags.push(Flag::AlreadyHandled);
            }
            let judgement = trial.judge(tx).await?;
            let ruling = &judgement.decision.ruling;
            if ruling.effect == Effect::Deny {
                let who = if ruling.cause == Cause::Guardrail { "a guardrail" } else { "policy" };
                return Err(Code::Denied.because(format!("{who} refuses that: {}", ruling.reason)));
            }
            tx.advance(&old.id, step).await?;
            tx.insert(new, &judgement, &actor).await
        };
        self.0.store.write(|tx| Box::pin(job(tx))).await
    }
}
