//! The operator's signed decision, and the only way to a [`Permit`].
//!
//! An effect takes a `Permit` by value. A `Permit` comes only from a [`VerifiedMark`], which comes
//! only from [`verify`], and neither can be cloned:
//!
//! ```compile_fail,E0451
//! # use countersign_core::{Canonical, mark::Permit};
//! fn forge(canonical: Canonical) -> Permit {
//!     Permit { action: String::new(), canonical }
//! }
//! ```
//! ```compile_fail,E0382
//! # use countersign_core::{Canonical, mark::VerifiedMark};
//! fn twice(mark: VerifiedMark, first: Canonical, second: Canonical) {
//!     let _ = (mark.permit(first), mark.permit(second));
//! }
//! ```

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::canonical::Canonical;
use crate::digest::Digest;
use crate::jws::{self, JwsError};
use crate::keys::{PublicKey, SigningKey};
use crate::time::Time;

const TYP: &str = "mark+jwt";
pub const MAX_REASON_CHARS: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Decision {
    Approve,
    Discard,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claims {
    /// The operator's name, or the gate's id.
    pub iss: String,
    /// The gate's id.
    pub aud: String,
    /// The action's id.
    pub sub: String,
    pub hash: Digest,
    pub decision: Decision,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The rule that allowed it, in a mark that the gate signed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The operator typed their passphrase for this very mark.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passphrase: bool,
    pub jti: String,
    pub iat: i64,
    pub exp: i64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MarkError {
    #[error(transparent)]
    Jws(#[from] JwsError),
    #[error("it was made for another gate")]
    OtherGate,
    #[error("it was made for another action")]
    OtherAction,
    #[error("it names another hash, so this is not what was reviewed")]
    OtherHash,
    #[error("its reason is longer than {MAX_REASON_CHARS} characters")]
    LongReason,
    #[error("it has expired")]
    Late,
    #[error("it does not approve")]
    NotAnApproval,
}

/// What a mark must name to count.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    pub gate: &'a str,
    pub action: &'a str,
    pub hash: Digest,
}

/// A mark whose signature, gate, action, hash and time have been checked.
#[derive(Debug)]
pub struct VerifiedMark {
    claims: Claims,
    token: String,
    key: PublicKey,
}

/// Leave to perform exactly these bytes, once.
#[derive(Debug)]
pub struct Permit {
    action: String,
    canonical: Canonical,
    token: String,
}

pub fn sign(claims: &Claims, key: &SigningKey) -> String {
    jws::sign(TYP, claims, key)
}

/// What a mark says, whoever signed it: for a backend that knows its caller by other means.
pub fn unverified_claims(token: &str) -> Result<Claims, MarkError> {
    Ok(jws::unverified(TYP, token)?)
}

/// `at` is when the mark was offered to the gate.
pub fn verify(
    token: &str,
    key_of: impl FnOnce(&str) -> Option<PublicKey>,
    subject: Subject<'_>,
    at: Time,
) -> Result<VerifiedMark, MarkError> {
    let (claims, key) = jws::verify::<Claims>(TYP, token, key_of)?;
    let reason_chars = claims.reason.as_deref().map_or(0, |reason| reason.chars().count());
    if claims.aud != subject.gate {
        Err(MarkError::OtherGate)
    } else if claims.sub != subject.action {
        Err(MarkError::OtherAction)
    } else if claims.hash != subject.hash {
        Err(MarkError::OtherHash)
    } else if reason_chars > MAX_REASON_CHARS {
        Err(MarkError::LongReason)
    } else if claims.exp <= at.seconds() {
        Err(MarkError::Late)
    } else {
        Ok(VerifiedMark { claims, token: token.to_owned(), key })
    }
}

impl VerifiedMark {
    pub fn claims(&self) -> &Claims {
        &self.claims
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn key(&self) -> PublicKey {
        self.key
    }

    /// A [`Canonical`] always carries the hash of its own bytes, so a stored action that was
    /// altered after review stops here.
    pub fn permit(self, canonical: Canonical) -> Result<Permit, MarkError> {
        if self.claims.decision != Decision::Approve {
            Err(MarkError::NotAnApproval)
        } else if self.claims.hash != canonical.hash() {
            Err(MarkError::OtherHash)
        } else {
            Ok(Permit { action: self.claims.sub, canonical, token: self.token })
        }
    }
}

impl Permit {
    pub fn action(&self) -> &str {
        &self.action
    }

    /// The mark, for a target that checks it too.
    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn canonical(&self) -> &Canonical {
        &self.canonical
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn key() -> SigningKey {
        SigningKey::from_seed([1; 32])
    }

    fn reviewed() -> Canonical {
        Canonical::from_text("reviewed".to_owned())
    }

    fn claims() -> Claims {
        Claims {
            iss: "ops".into(),
            aud: "gate".into(),
            sub: "action".into(),
            hash: reviewed().hash(),
            decision: Decision::Approve,
            reason: None,
            rule: None,
            passphrase: false,
            jti: "1".into(),
            iat: 90,
            exp: 101,
        }
    }

    fn check(token: &str) -> Result<VerifiedMark, MarkError> {
        check_at(token, 100_000)
    }

    fn check_at(token: &str, millis: i64) -> Result<VerifiedMark, MarkError> {
        let subject = Subject { gate: "gate", action: "action", hash: reviewed().hash() };
        let key_of = |name: &str| (name == "ops").then(|| key().public());
        verify(token, key_of, subject, Time::from_millis(millis))
    }

    #[test]
    fn an_approval_permits_only_the_reviewed_bytes() {
        let token = sign(&claims(), &key());
        assert_eq!(check(&token).unwrap().permit(reviewed()).unwrap().action(), "action");
        let altered = Canonical::from_text("altered".to_owned());
        assert_eq!(check(&token).unwrap().permit(altered).unwrap_err(), MarkError::OtherHash);
    }

    #[test]
    fn a_mark_and_its_permit_carry_what_was_checked() {
        let token = sign(&claims(), &key());
        let mark = check(&token).unwrap();
        assert_eq!((mark.token(), mark.key()), (&*token, key().public()));
        assert_eq!(mark.claims().jti, "1");
        let permit = mark.permit(reviewed()).unwrap();
        assert_eq!((permit.token(), permit.canonical().text()), (&*token, "reviewed"));
    }

    #[test]
    fn a_mark_holds_until_the_second_that_it_names() {
        let token = sign(&claims(), &key());
        assert!(check_at(&token, 100_999).is_ok());
        for millis in [101_000, 102_000] {
            assert_eq!(check_at(&token, millis).unwrap_err(), MarkError::Late);
        }
    }

    #[test]
    fn a_reason_is_measured_in_characters() {
        let reason = Some("é".repeat(MAX_REASON_CHARS));
        assert!(check(&sign(&Claims { reason, ..claims() }, &key())).is_ok());
    }

    #[test]
    fn a_discard_permits_nothing() {
        let token = sign(&Claims { decision: Decision::Discard, ..claims() }, &key());
        let refused = check(&token).unwrap().permit(reviewed()).unwrap_err();
        assert_eq!(refused, MarkError::NotAnApproval);
    }

    #[test]
    fn each_claim_is_checked() {
        let long = Some("x".repeat(MAX_REASON_CHARS + 1));
        for (claims, expected) in [
            (Claims { iss: "agent".into(), ..claims() }, JwsError::Unsigned.into()),
            (Claims { aud: "other".into(), ..claims() }, MarkError::OtherGate),
            (Claims { sub: "other".into(), ..claims() }, MarkError::OtherAction),
            (Claims { hash: Digest::ZERO, ..claims() }, MarkError::OtherHash),
            (Claims { reason: long, ..claims() }, MarkError::LongReason),
            (Claims { exp: 100, ..claims() }, MarkError::Late),
        ] {
            assert_eq!(check(&sign(&claims, &key())).unwrap_err(), expected);
        }
    }

    #[test]
    fn another_key_type_or_algorithm_makes_no_mark() {
        let foreign = sign(&claims(), &SigningKey::from_seed([2; 32]));
        assert_eq!(check(&foreign).unwrap_err(), JwsError::Unsigned.into());
        assert_eq!(unverified_claims(&foreign).unwrap().iss, "ops");

        let malformed = MarkError::from(JwsError::Malformed(TYP));
        let other_type = jws::sign("operator+jwt", &claims(), &key());
        assert_eq!(check(&other_type).unwrap_err(), malformed);
        assert_eq!(unverified_claims(&other_type).unwrap_err(), malformed);

        let header = jsonwebtoken::Header { typ: Some(TYP.into()), ..Default::default() };
        let secret = jsonwebtoken::EncodingKey::from_secret(key().public().0.as_bytes()).unwrap();
        let other_algorithm = jsonwebtoken::encode(&header, &claims(), &secret).unwrap();
        assert_eq!(check(&other_algorithm).unwrap_err(), malformed);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_altered_mark_verifies(place: prop::sample::Index, byte in 0x20u8..0x7f) {
            let mut token = sign(&claims(), &key()).into_bytes();
            let place = place.index(token.len());
            prop_assume!(token[place] != byte);
            token[place] = byte;
            prop_assert!(check(std::str::from_utf8(&token).unwrap()).is_err());
        }
    }
}
