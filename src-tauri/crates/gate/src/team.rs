//! Counts the approvals of an action that needs more than one operator's plain word.
//!
//! The stored tally is for showing. An approval counts only if its mark, read back from the audit
//! log, holds under its operator's key of today. Counting is done in the transaction that acts on
//! it, so of two approvals that arrive together exactly one completes a quorum.

use countersign_client::keystore::{Keystore, Place};
use countersign_core::lifecycle::Event;
use countersign_core::mark::{self, Decision};
use countersign_core::team::{Approval, Approvals, Bar, Requirement};
use countersign_core::{Action, PublicKey, State, Time};

use crate::settings::{OperatorSettings, Source};
use crate::store::{self, Actor, Offer, Step, Tx};
use crate::{Code, Error, Gate, Result};

/// Who can approve at this gate now.
pub struct Roster {
    gate: Gate,
    operators: Vec<OperatorSettings>,
}

impl Gate {
    pub(crate) fn roster(&self) -> Roster {
        Roster { gate: self.clone(), operators: self.settings().operators.clone() }
    }

    /// Brings waiting tallies up to date, if the operators are no longer those in `counted_for`.
    pub(crate) async fn recount(
        &self,
        counted_for: &mut Option<Vec<OperatorSettings>>,
    ) -> Result<()> {
        let operators = self.roster().operators;
        if counted_for.as_ref() == Some(&operators) {
            return Ok(());
        }
        for id in self.0.store.being_tallied().await? {
            let gate = self.clone();
            self.0.store.write(|tx| Box::pin(recount_one(tx, gate, id))).await?;
        }
        *counted_for = Some(operators);
        Ok(())
    }
}

impl Roster {
    /// The tally of an action that nobody has approved yet.
    pub fn open(&self, required: &Requirement) -> Approvals {
        Approvals {
            required: required.clone(),
            given: Vec::new(),
            obstacle: self.obstacle(required),
        }
    }

    /// The approvals that still count, under `required` and whatever the action required before.
    pub async fn count(
        &self,
        tx: &mut Tx,
        action: &Action,
        required: &Requirement,
    ) -> Result<Approvals> {
        let Some(stored) = &action.approvals else { return Ok(self.open(required)) };
        let required = Requirement::strictest([&stored.required, required]).expect("there are two");
        let (mut tally, marks) = (self.open(&required), tx.marks(&action.id).await?);
        for approval in &stored.given {
            let key = self.key_of(&approval.operator);
            let holds = |(token, at): &(String, Time)| {
                mark::verify(token, |_| key, self.gate.subject(action), *at).is_ok_and(|mark| {
                    let claims = mark.claims();
                    (claims.decision, &claims.iss) == (Decision::Approve, &approval.operator)
                        && (claims.passphrase || !required.passphrase)
                })
            };
            if marks.iter().any(holds) && self.approver_with(key, &tally).is_none() {
                tally.given.push(approval.clone());
            }
        }
        Ok(tally)
    }

    /// `approve` if this mark completes the quorum, and otherwise a step that leaves it waiting.
    pub async fn add(
        &self,
        tx: &mut Tx,
        offer: &Offer,
        required: &Requirement,
        approve: Step,
    ) -> Result<Step> {
        let claims = offer.claims();
        let action = tx.action(&claims.sub).await?;
        if action.state != State::Staged {
            return Err(store::conflict(&action, Event::Approve));
        }
        let mut tally = self.count(tx, &action, required).await?;
        if let Err(refusal) = self.check(offer, &tally) {
            // The cards must show why, if the policy has tightened since they were drawn.
            note(tx, &action, &tally).await?;
            return Err(refusal);
        }
        tally.given.push(Approval { operator: claims.iss.clone(), at: tx.now });
        let step = match tally.is_met() {
            true => approve,
            false => Step { event: Event::Endorse, cart: None, ..approve },
        };
        Ok(Step { approvals: Some(tally), ..step })
    }

    fn check(&self, offer: &Offer, tally: &Approvals) -> Result<()> {
        let (name, stands) = (&offer.claims().iss, tally.in_words());
        if self.key_of(name) != Some(offer.key()) {
            return Err(Code::BadMark.because(format!("{name} is no longer an operator here")));
        }
        let twice = |first: &str| -> Error {
            Code::AlreadyApproved
                .because(format!("this key has already approved, as {first} ({stands})"))
        };
        if let Some(first) = self.approver_with(Some(offer.key()), tally) {
            return Err(twice(first));
        }
        match tally.may_approve(name) {
            Err(Bar::AlreadyApproved) => Err(twice(name)),
            Err(Bar::Obstacle) => {
                Err(Code::Denied.because(tally.obstacle.as_ref().unwrap_or(&stands)))
            }
            Err(Bar::NotNeeded) => {
                Err(Code::Denied
                    .because(format!("an approval by {name} does not count ({stands})")))
            }
            Ok(()) if tally.required.passphrase && !offer.claims().passphrase => {
                Err(Code::PassphraseNeeded
                    .because("a rule asks for your passphrase at this approval"))
            }
            Ok(()) => Ok(()),
        }
    }

    fn obstacle(&self, required: &Requirement) -> Option<String> {
        if required.passphrase && self.has_no_passphrase() {
            return Some(
                "A rule asks for the passphrase at each approval, but this desktop's key is in \
                 the system keyring and has none."
                    .into(),
            );
        }
        required.quorums.iter().find_map(|quorum| {
            let mut keys = Vec::new();
            for operator in self.operators.iter().filter(|it| quorum.admits(&it.name)) {
                if !keys.contains(&operator.public_key) {
                    keys.push(operator.public_key);
                }
            }
            let unknown = quorum.operators.iter().filter(|name| self.key_of(name).is_none());
            let unknown = unknown.map(String::as_str).collect::<Vec<_>>().join(" or ");
            (keys.len() < quorum.count).then(|| match unknown.is_empty() {
                true => format!(
                    "A rule asks for {} different operators, and this gate has only {}.",
                    quorum.count,
                    keys.len()
                ),
                false => {
                    format!("This gate has no operator named {unknown}, whom a rule asks for.")
                }
            })
        })
    }

    /// Only the desktop's own gate knows where its operator's key is.
    fn has_no_passphrase(&self) -> bool {
        matches!(self.gate.0.source, Source::Signed(_))
            && matches!(Keystore::new(self.gate.0.home.clone()).place(), Ok(Some(Place::Keyring)))
    }

    fn key_of(&self, name: &str) -> Option<PublicKey> {
        self.operators.iter().find(|it| it.name == name).map(|it| it.public_key)
    }

    fn approver_with<'a>(&self, key: Option<PublicKey>, tally: &'a Approvals) -> Option<&'a str> {
        tally.given.iter().map(|it| it.operator.as_str()).find(|name| self.key_of(name) == key)
    }
}

async fn recount_one(tx: &mut Tx, gate: Gate, id: String) -> Result<()> {
    let action = tx.action(&id).await?;
    let waits = action.state == State::Staged && !action.standing().is_overdue(tx.now);
    let Some(stored) = action.approvals.as_ref().filter(|_| waits) else { return Ok(()) };
    let tally = gate.roster().count(tx, &action, &stored.required).await?;
    note(tx, &action, &tally).await
}

/// Stores and logs a tally that has changed without a new approval.
async fn note(tx: &mut Tx, action: &Action, tally: &Approvals) -> Result<()> {
    if action.approvals.as_ref() != Some(tally) {
        let step = Step::new(Event::Recount, Actor::Gate);
        tx.advance(&action.id, Step { approvals: Some(tally.clone()), ..step }).await?;
    }
    Ok(())
}
