//! Work that was cut off. It is never run again: it becomes `unknown`, and is settled from what its
//! files show, or by its own process should that turn out to live.

use std::time::Duration;

use countersign_core::audit::Record;
use countersign_core::lifecycle::{self, Ending, Event, Standing, Verdict};
use countersign_core::{Action, Canonical, State};
use tokio::time::timeout;

use crate::effects::{self, Outcome};
use crate::store::actions::{self, Stored, about};
use crate::store::{Actor, Step, Tx, leases};
use crate::{Code, Gate, Query, Result, blocking};

const STOPPED: &str = "the gate stopped while it was being applied";
/// A process that has lost its lease may be frozen in the middle of its turn.
const PATIENCE_WITH_TURN: Duration = Duration::from_secs(2);

impl Gate {
    /// At the start of a sole process, whatever is still `applying` was cut off by a crash.
    pub(crate) async fn recover(&self) -> Result<()> {
        if self.0.cluster.is_shared() {
            return Ok(());
        }
        let applying = Query { states: vec![State::Applying], ..Query::default() };
        while let Some(Action { id, .. }) = self.list(&applying).await?.actions.pop() {
            let evidence = self.evidence(&id).await;
            let job = async move |tx: &mut Tx| conclude(tx, &id, evidence).await;
            self.0.store.write(|tx| Box::pin(job(tx))).await?;
        }
        Ok(())
    }

    /// What names this process and is not under way here; and what names a dead one, if `of_others`.
    pub(crate) async fn recover_orphans(&self, of_others: bool) -> Result<()> {
        let cluster = &self.0.cluster;
        let Some(own) = cluster.process() else { return Ok(()) };
        for (id, process) in leases::unwatched(self.0.store.readers(), own).await? {
            let is_orphan = if process == own { !cluster.is_holding(&id) } else { of_others };
            if is_orphan {
                self.recover_orphan(id, process).await?;
            }
        }
        Ok(())
    }

    async fn recover_orphan(&self, id: String, process: String) -> Result<()> {
        // It may have ended since it was listed.
        let (state, site) = actions::whereabouts(self.0.store.readers(), &id).await?;
        if !matches!(state, State::Applying | State::Unknown) {
            return Ok(());
        }
        // Kept until the verdict is durable, so that a process which wakes up finds it and stops.
        let mut turn = None;
        if let Some(site) = &site
            && self.be_at(Some(site)).await.is_ok()
        {
            turn = timeout(PATIENCE_WITH_TURN, self.turn_at(site)).await.ok().and_then(Result::ok);
        }
        let is_for_later = site.is_some() && turn.is_none();
        if is_for_later && state == State::Unknown {
            return Ok(());
        }
        let evidence = if turn.is_some() { self.evidence(&id).await } else { None };
        let is_own = self.0.cluster.process() == Some(process.as_str());
        let job = async move |tx: &mut Tx| {
            // It may have come back since it was listed.
            if !is_own && tx.has_lease(&process).await? {
                return Ok(());
            }
            let is_open = conclude(tx, &id, evidence).await?;
            tx.name_process(&id, (is_for_later && is_open).then_some(process)).await
        };
        self.0.store.write(|tx| Box::pin(job(tx))).await
    }

    /// Records how an effect of this process ended.
    pub(crate) async fn finish(&self, id: String, step: Step) -> Result<Action> {
        let job = async move |tx: &mut Tx| finish(tx, &id, step).await;
        self.0.store.write(|tx| Box::pin(job(tx))).await
    }

    async fn evidence(&self, id: &str) -> Option<Outcome> {
        let looked = async {
            let Stored { action, canonical, mark, .. } =
                actions::stored(self.0.store.readers(), id).await?;
            let before = actions::before(self.0.store.readers(), id).await?;
            let scope = self.scope(&action.agent)?;
            // Even tidying up needs the mark that began the work.
            let Some((token, at)) = mark else { return Ok(None) };
            let mark = self.verify_own(&token, &action, at)?;
            blocking(move || {
                effects::evidence(mark.permit(Canonical::from_text(canonical))?, before, scope)
            })
            .await
        };
        looked.await.inspect_err(|error| tracing::warn!("no evidence for {id}: {error}")).ok()?
    }
}

/// Whether this has left it `unknown` with nothing to go by.
async fn conclude(tx: &mut Tx, id: &str, evidence: Option<Outcome>) -> Result<bool> {
    let is_proof = |it: &Outcome| matches!(it.ending, Ending::Applied | Ending::Failed);
    let was_applying = match tx.action(id).await?.state {
        State::Applying => true,
        State::Unknown => false,
        _ => return Ok(false),
    };
    if was_applying && evidence.as_ref().is_none_or(is_proof) {
        let unknown = Step::new(Event::Finish(Ending::Unknown), Actor::Gate).because(STOPPED);
        tx.advance(id, unknown).await?;
    }
    let Some(outcome) = evidence else { return Ok(true) };
    finish(tx, id, outcome.into()).await.map(|_| false)
}

/// Takes `step`, which says how an effect ended, even if the action was given up for lost meanwhile.
/// What can no longer change its state is logged.
async fn finish(tx: &mut Tx, id: &str, step: Step) -> Result<Action> {
    let action = match tx.advance(id, step.clone()).await {
        Err(error) if error.code == Code::WrongState => tx.action(id).await?,
        taken => return taken,
    };
    let verdict = match step.event {
        Event::Finish(Ending::Applied) => Some(Verdict::Applied),
        Event::Finish(Ending::Failed | Ending::Stale) => Some(Verdict::Failed),
        _ => None,
    };
    if let (State::Unknown, Some(verdict)) = (action.state, verdict) {
        return tx.advance(id, Step { event: Event::Settle(verdict), ..step }).await;
    }
    let applying = Standing { state: State::Applying, ..action.standing() };
    let truth = lifecycle::next(applying, step.event, tx.now);
    if let Some(truth) = truth.filter(|truth| *truth != action.state) {
        let record = about(&action, Actor::Gate.did("late_outcome"));
        tx.log(Record { detail: Some(truth.to_string()), ..record }).await?;
    }
    Ok(action)
}
