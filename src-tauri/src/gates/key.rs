//! Signing: when the passphrase is asked for, and what a key can then do at its own gate.

use std::sync::Arc;

use countersign_client::keystore::{Keystore, Place, SecretString};
use countersign_client::operator::Operator;
use countersign_client::signer::Signer;
use countersign_core::api::Problem;
use countersign_core::lifecycle::Verdict;
use countersign_core::mark::{Decision, Subject};
use countersign_core::{Digest, Json, Reply, State};
use countersign_gate::Gate;

use super::{Gates, Remote, name_in, own_id};
use crate::problem::{Result, blocking, key_problem, problem};
use crate::strings;

/// The window answers these two codes by asking for the passphrase, and tries again.
const LOCKED: &str = "locked";
const PASSPHRASE_RULE: &str = "passphrase_rule";

/// Good for one call about the action that it was obtained for.
pub struct Key {
    id: String,
    holder: Holder,
}

enum Holder {
    Local(Gate, Box<Signer>),
    Remote(Arc<Remote>, Box<Operator>),
}

impl Gates {
    /// Checks the passphrase of the gate that `id` is from, and keeps its key in memory.
    pub async fn unlock_for(&self, id: &str, passphrase: SecretString) -> Result<()> {
        if let Some(name) = name_in(id) {
            let remote = self.remote(name)?;
            let operator = remote.paired.unlock(&self.home, passphrase).await?;
            remote.unlocked.send_replace(Some(operator));
        } else {
            let (keystore, name) = (Keystore::new(self.home.clone()), self.signer.name.clone());
            blocking(move || keystore.unlock(&name, passphrase).map_err(key_problem)).await?;
        }
        *self.confirmed.lock().expect("no holder panics") = Some(id.to_owned());
        Ok(())
    }

    /// Whether the passphrase has just been typed for this action. It says so only once.
    pub fn take_confirmation(&self, id: &str) -> bool {
        self.confirmed.lock().expect("no holder panics").take().is_some_and(|it| it == id)
    }

    /// For anything but an approval.
    pub fn key(&self, id: &str) -> Result<Key> {
        self.take_confirmation(id);
        let holder = match name_in(id) {
            None => Holder::Local(self.local.clone(), Box::new(self.signer.clone())),
            Some(name) => {
                let remote = self.remote(name)?;
                let words = |id: &str| strings::text(id, [("name", name.into())]);
                if let Some(hold) = remote.hold(id) {
                    return Err(problem("held", words(&format!("hold-{hold}"))));
                }
                let operator = remote.unlocked.borrow().clone();
                let operator =
                    operator.ok_or_else(|| problem(LOCKED, words("passphrase-locked")))?;
                Holder::Remote(remote, Box::new(operator))
            }
        };
        Ok(Key { id: id.to_owned(), holder })
    }

    /// Answers once the effect has settled. `confirmed` says that the passphrase was typed for it.
    /// The caller has made sure that the operator was shown what `hash` names.
    pub async fn decide(
        &self,
        id: &str,
        hash: Digest,
        decision: Decision,
        reason: Option<&str>,
        confirmed: bool,
    ) -> Result<State> {
        let key = self.key(id)?;
        let unconfirmed = decision == Decision::Approve && !confirmed;
        if unconfirmed && self.of(id)?.action(id).await?.needs_passphrase() {
            return Err(self.passphrase_rule(id));
        }
        let decided = match key.holder {
            Holder::Local(gate, signer) => {
                let subject = Subject { gate: &gate.info().id, action: id, hash };
                let mark = match confirmed && decision == Decision::Approve {
                    true => signer.approve_with_passphrase(subject),
                    false => signer.mark(subject, decision, reason),
                };
                gate.decide(id, &mark).await.map_err(Problem::from)
            }
            Holder::Remote(remote, operator) => {
                let operator = if confirmed { operator.passphrase_typed() } else { *operator };
                remote.replica()?.decide(&operator, own_id(id), hash, decision, reason).await
            }
        };
        match decided {
            // The policy has become stricter since the card was drawn.
            Err(refusal) if refusal.code == "passphrase_needed" => Err(self.passphrase_rule(id)),
            decided => Ok(decided?.action.state),
        }
    }

    fn passphrase_rule(&self, id: &str) -> Problem {
        if let Some(name) = name_in(id) {
            let words = strings::text("passphrase-rule", [("name", name.into())]);
            return problem(PASSPHRASE_RULE, words);
        }
        match Keystore::new(self.home.clone()).place() {
            Ok(Some(Place::File)) => {
                problem(PASSPHRASE_RULE, strings::text("passphrase-rule-local", []))
            }
            Ok(_) => problem("no_passphrase", strings::text("passphrase-none", [])),
            Err(error) => key_problem(error),
        }
    }
}

/// All but `settle` give the id of the action that they stage.
impl Key {
    pub async fn refresh(self) -> Result<String> {
        let id = own_id(&self.id);
        Ok(match self.holder {
            Holder::Local(gate, signer) => gate.refresh(id, &signer.name).await?.id,
            Holder::Remote(remote, operator) => staged(&remote, &operator.refresh(id).await?),
        })
    }

    pub async fn edit(self, hash: Digest, args: Json) -> Result<String> {
        let id = own_id(&self.id);
        Ok(match self.holder {
            Holder::Local(gate, signer) => gate.edit(id, hash, args, &signer.name).await?.id,
            Holder::Remote(remote, operator) => {
                staged(&remote, &operator.edit(id, hash, args).await?)
            }
        })
    }

    pub async fn respond(self, hash: Digest, message: &str) -> Result<String> {
        let id = own_id(&self.id);
        Ok(match self.holder {
            Holder::Local(gate, signer) => gate.respond(id, hash, message, &signer.name).await?.id,
            Holder::Remote(remote, operator) => {
                staged(&remote, &operator.respond(id, hash, message).await?)
            }
        })
    }

    pub async fn undo(self) -> Result<String> {
        let id = own_id(&self.id);
        Ok(match self.holder {
            Holder::Local(gate, signer) => gate.undo(id, &signer.name).await?.id,
            Holder::Remote(remote, operator) => staged(&remote, &operator.undo(id).await?),
        })
    }

    pub async fn settle(self, verdict: Verdict) -> Result<()> {
        let id = own_id(&self.id);
        match self.holder {
            Holder::Local(gate, signer) => drop(gate.settle(id, &signer.name, verdict).await?),
            Holder::Remote(_, operator) => drop(operator.settle(id, verdict).await?),
        }
        Ok(())
    }
}

fn staged(remote: &Remote, reply: &Reply) -> String {
    remote.qualify(&reply.action.id)
}
