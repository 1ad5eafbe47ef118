//! An operator's name and key, which together make marks and operator tokens.

use countersign_core::mark::{self, Claims, Decision, Subject};
use countersign_core::{SigningKey, operator_token};

use crate::system;

/// A mark is offered at once, never queued, so it need not outlive a slow request.
const MARK_LIFE_SECONDS: i64 = 120;

#[derive(Clone, Debug)]
pub struct Signer {
    pub name: String,
    pub key: SigningKey,
}

impl Signer {
    /// `subject.hash` must be the hash of the bytes that the operator was shown.
    pub fn mark(&self, subject: Subject<'_>, decision: Decision, reason: Option<&str>) -> String {
        let reason = reason.map(str::trim).filter(|reason| !reason.is_empty()).map(str::to_owned);
        mark::sign(&Claims { reason, ..self.claims(subject, decision) }, &self.key)
    }

    /// An approval which says that the passphrase was typed for it.
    pub fn approve_with_passphrase(&self, subject: Subject<'_>) -> String {
        let claims = Claims { passphrase: true, ..self.claims(subject, Decision::Approve) };
        mark::sign(&claims, &self.key)
    }

    /// The gate's own approval, in the name of the rule that allows the action.
    pub fn allow(&self, subject: Subject<'_>, rule: &str) -> String {
        let claims = Claims { rule: Some(rule.into()), ..self.claims(subject, Decision::Approve) };
        mark::sign(&claims, &self.key)
    }

    fn claims(&self, subject: Subject<'_>, decision: Decision) -> Claims {
        let now = system::now().seconds();
        Claims {
            iss: self.name.clone(),
            aud: subject.gate.to_owned(),
            sub: subject.action.to_owned(),
            hash: subject.hash,
            decision,
            reason: None,
            rule: None,
            passphrase: false,
            jti: system::new_id(),
            iat: now,
            exp: now + MARK_LIFE_SECONDS,
        }
    }

    pub fn token(&self, gate: &str) -> String {
        operator_token::sign(&self.key, &self.name, gate, system::now())
    }
}
