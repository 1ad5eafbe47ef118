//! Ed25519 keys of operators and gates, written as base64url of their 32 raw bytes.

use std::fmt;
use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ed25519_dalek::{Signature, Signer, VerifyingKey};
use serde::{Deserialize, Serialize};

/// A secret: it has no `Serialize`, and its `Debug` shows only the public half.
#[derive(Clone)]
pub struct SigningKey(pub(crate) ed25519_dalek::SigningKey);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PublicKey(pub(crate) VerifyingKey);

#[derive(Debug, thiserror::Error)]
#[error("expected an Ed25519 key as base64url of its 32 raw bytes")]
pub struct BadKey;

fn decode<const N: usize>(text: &str) -> Option<[u8; N]> {
    BASE64_URL_SAFE_NO_PAD.decode(text.trim().trim_end_matches('=')).ok()?.try_into().ok()
}

impl SigningKey {
    pub fn from_seed(seed: [u8; 32]) -> Self {
        Self(ed25519_dalek::SigningKey::from_bytes(&seed))
    }

    pub fn from_secret_text(text: &str) -> Result<Self, BadKey> {
        decode(text).map(Self::from_seed).ok_or(BadKey)
    }

    /// Only for the place where the key is kept.
    pub fn expose_secret_text(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(self.0.as_bytes())
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.verifying_key())
    }

    /// `purpose` is signed too, so a signature made for one use is worthless for another.
    pub fn sign(&self, purpose: &str, message: &[u8]) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(self.0.sign(&bound(purpose, message)).to_bytes())
    }
}

impl PublicKey {
    pub fn verifies(&self, purpose: &str, message: &[u8], signature: &str) -> bool {
        decode(signature).is_some_and(|bytes| {
            self.0.verify_strict(&bound(purpose, message), &Signature::from_bytes(&bytes)).is_ok()
        })
    }
}

fn bound(purpose: &str, message: &[u8]) -> Vec<u8> {
    [purpose.as_bytes(), b"\0", message].concat()
}

impl FromStr for PublicKey {
    type Err = BadKey;

    fn from_str(text: &str) -> Result<Self, BadKey> {
        // Anyone can sign for a weak key, such as a placeholder of all zeroes.
        let key = decode(text).and_then(|bytes| VerifyingKey::from_bytes(&bytes).ok());
        key.filter(|key| !key.is_weak()).map(Self).ok_or(BadKey)
    }
}

impl TryFrom<String> for PublicKey {
    type Error = BadKey;

    fn try_from(text: String) -> Result<Self, BadKey> {
        text.parse()
    }
}

impl From<PublicKey> for String {
    fn from(key: PublicKey) -> Self {
        BASE64_URL_SAFE_NO_PAD.encode(key.0.as_bytes())
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from(*self))
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SigningKey(for {})", self.public())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_holds_for_one_purpose_only() {
        let key = SigningKey::from_seed([7; 32]);
        let signature = key.sign("audit", b"x");
        assert!(key.public().verifies("audit", b"x", &signature));
        assert!(!key.public().verifies("settings", b"x", &signature));
    }

    #[test]
    fn a_placeholder_key_is_refused() {
        assert!("A".repeat(43).parse::<PublicKey>().is_err());
    }

    #[test]
    fn debug_output_hides_the_secret() {
        let key = SigningKey::from_seed([7; 32]);
        assert!(!format!("{key:?}").contains(&key.expose_secret_text()));
    }
}
