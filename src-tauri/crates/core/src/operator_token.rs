//! The short-lived bearer token of the operator API. It reads and asks; only a mark decides.

use serde::{Deserialize, Serialize};

use crate::jws::{self, JwsError};
use crate::keys::{PublicKey, SigningKey};
use crate::time::Time;

const TYP: &str = "operator+jwt";
const MAX_LIFE_SECONDS: i64 = 300;

#[derive(Debug, Serialize, Deserialize)]
pub struct Claims {
    pub iss: String,
    pub aud: String,
    pub exp: i64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TokenError {
    #[error(transparent)]
    Jws(#[from] JwsError),
    #[error("it was made for another gate")]
    OtherGate,
    #[error("it has expired")]
    Expired,
    #[error("its exp is more than 5 minutes ahead")]
    TooLongLived,
}

pub fn sign(key: &SigningKey, operator: &str, gate: &str, now: Time) -> String {
    // Half the limit leaves room for a clock that is off in either direction.
    let exp = now.seconds() + MAX_LIFE_SECONDS / 2;
    jws::sign(TYP, &Claims { iss: operator.to_owned(), aud: gate.to_owned(), exp }, key)
}

/// A token whose signature holds. A client sends the same one many times, so a gate may keep this.
#[derive(Debug)]
pub struct Signed {
    claims: Claims,
    key: PublicKey,
}

impl Signed {
    pub fn verify(
        token: &str,
        key_of: impl FnOnce(&str) -> Option<PublicKey>,
    ) -> Result<Self, TokenError> {
        let (claims, key) = jws::verify(TYP, token, key_of)?;
        Ok(Self { claims, key })
    }

    /// For every request: its key may have been revoked since, and its time passes.
    pub fn claims(
        &self,
        key_of: impl FnOnce(&str) -> Option<PublicKey>,
        gate: &str,
        now: Time,
    ) -> Result<&Claims, TokenError> {
        let claims = &self.claims;
        match claims.exp.saturating_sub(now.seconds()) {
            _ if key_of(&claims.iss) != Some(self.key) => Err(JwsError::Unsigned.into()),
            _ if claims.aud != gate => Err(TokenError::OtherGate),
            ..=0 => Err(TokenError::Expired),
            1..=MAX_LIFE_SECONDS => Ok(claims),
            _ => Err(TokenError::TooLongLived),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_holds_for_one_gate_and_a_few_minutes() {
        let key = SigningKey::from_seed([1; 32]);
        let token = sign(&key, "ops", "gate", Time::from_millis(1_000_000));
        let signed = Signed::verify(&token, |_| Some(key.public())).unwrap();
        assert!(signed.claims(|_| None, "gate", Time::from_millis(1_000_000)).is_err());
        let check = |gate, seconds: i64| {
            let now = Time::from_millis(seconds * 1000);
            signed.claims(|_| Some(key.public()), gate, now).map(|claims| claims.iss.clone())
        };
        assert_eq!(check("gate", 1000), Ok("ops".to_owned()));
        assert_eq!(check("other", 1000), Err(TokenError::OtherGate));
        assert_eq!(check("gate", 1150), Err(TokenError::Expired));
        assert_eq!(check("gate", 849), Err(TokenError::TooLongLived));
    }
}
