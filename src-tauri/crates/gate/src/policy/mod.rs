//! Policy at the gate: which one is in force, and what it says of an action.

mod allowance;
mod copy;
mod passes;
mod source;
mod trial;
mod undoing;

use std::sync::Arc;

pub use allowance::Allowance;
use countersign_core::Canonical;
use countersign_core::api::{Explanation, StageRequest};
use countersign_core::policy::{Case, Considered, Decision, Policy};
use countersign_core::untrusted;
use countersign_preview::kinds::backend_call;
pub use source::InForce;
pub use trial::{Trial, restraint, runtime_decides};

use crate::scope::Scope;
use crate::staging::Draft;
use crate::store::{actions, rulings};
use crate::{AgentSettings, Gate, Result, blocking, effects};

impl Gate {
    /// What would become of a request now. Nothing is stored.
    pub async fn explain(&self, agent: &str, request: StageRequest) -> Result<Explanation> {
        let is_backends = backend_call::names(&request.kind).is_some();
        let mut decision = self.decide_dry(agent, request).await?;
        if is_backends {
            decision.ruling.reason = untrusted::clean(&decision.ruling.reason);
        }
        Ok(decision.into())
    }

    pub(crate) async fn decide_dry(&self, agent: &str, request: StageRequest) -> Result<Decision> {
        self.reload_policy().await;
        let scope = self.scope(agent)?;
        self.dry_run(Draft::read(scope, request).await?).await
    }

    /// What a draft would say of a request by `agent`, who need not exist.
    pub async fn try_policy(
        &self,
        policy: Arc<Policy>,
        agent: &str,
        request: StageRequest,
    ) -> Result<Decision> {
        let agent = AgentSettings::new(agent, "");
        let scope =
            Scope { agent, settings: self.settings(), policy, gate: self.clone(), interrupt: None };
        self.dry_run(Draft::read(scope, request).await?.by_operator()).await
    }

    async fn dry_run(&self, draft: Draft) -> Result<Decision> {
        let draft = self.recall(draft).await?;
        let (_, mut trial) = blocking(move || draft.inspect()).await?;
        trial.decide(self.0.store.readers()).await.cloned()
    }

    /// The rules behind an action's ruling. None are left once it is purged.
    pub async fn considered(&self, id: &str) -> Result<Vec<Considered>> {
        rulings::considered(self.0.store.readers(), id).await
    }

    /// A stored action as policy would read it now.
    pub async fn case(&self, id: &str) -> Result<Case> {
        let readers = self.0.store.readers();
        let (stored, before) =
            tokio::try_join!(actions::stored(readers, id), actions::before(readers, id))?;
        let (policy, gate) = (self.policy(), self.clone());
        blocking(move || {
            let (request, proposal) = effects::read(&Canonical::from_text(stored.canonical))?;
            Ok(Trial::new(&gate, policy, &stored.action, &request, &proposal, &before).into_case())
        })
        .await
    }
}
