//! Proposes a grant for a stored action. Nothing is saved until the operator has seen it.

use countersign_client::system;
use countersign_core::policy::replay::Span;
use countersign_core::policy::{Grant, propose};

use crate::store::{actions, rulings};
use crate::{Code, Gate, OWN_AGENT, Result, blocking};

impl Gate {
    /// The narrowest grant that lets this action's like go ahead; see [`propose::condition`].
    /// An error's message says why there can be none.
    pub async fn propose_grant(&self, id: &str, span: Span) -> Result<Grant> {
        let readers = self.0.store.readers();
        let (action, case) = tokio::try_join!(actions::find(readers, id), self.case(id))?;
        if action.agent == OWN_AGENT {
            let rule = "an undo or a change of settings is always asked about";
            return Err(Code::WrongState.because(rule));
        }
        let policy = self.policy();
        let (needs, day_start) = (policy.needs(&action.kind), policy.day_start(case.now));
        let usage = rulings::usage(readers, id, &case, &needs, day_start).await?;
        let usage = self.0.policy.passes.add_to(usage, &case);
        // The end of an id is its random part.
        let random = system::new_id();
        let name = format!("grant-{}", &random[random.len() - 8..]);
        blocking(move || {
            propose::grant(&policy, (&case, &usage), span, name, action.headline.subject)
                .map_err(|why| Code::WrongState.because(why))
        })
        .await
    }
}
