//! Compact EdDSA JWS, shared by marks and operator tokens. The `typ` header keeps them apart.

use ed25519_dalek::pkcs8::EncodePrivateKey;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::keys::{PublicKey, SigningKey};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum JwsError {
    #[error("it is not a compact EdDSA JWS with typ {0} and the required claims")]
    Malformed(&'static str),
    #[error("it is not signed by an operator of this gate")]
    Unsigned,
}

pub fn sign(typ: &str, claims: &impl Serialize, key: &SigningKey) -> String {
    let header = Header { typ: Some(typ.to_owned()), ..Header::new(Algorithm::EdDSA) };
    let der = key.0.to_pkcs8_der().expect("an Ed25519 key has a PKCS #8 form");
    jsonwebtoken::encode(&header, claims, &EncodingKey::from_ed_der(der.as_bytes()))
        .expect("the claims serialise and the key suits EdDSA")
}

pub fn unverified<C: DeserializeOwned>(typ: &'static str, token: &str) -> Result<C, JwsError> {
    jsonwebtoken::dangerous::insecure_decode::<C>(token)
        .ok()
        .filter(|token| token.header.typ.as_deref() == Some(typ))
        .map(|token| token.claims)
        .ok_or(JwsError::Malformed(typ))
}

/// Checks the type and the signature of the named issuer. Audience and time are the caller's.
pub fn verify<C: DeserializeOwned>(
    typ: &'static str,
    token: &str,
    key_of: impl FnOnce(&str) -> Option<PublicKey>,
) -> Result<(C, PublicKey), JwsError> {
    #[derive(Deserialize)]
    struct Issuer {
        iss: String,
    }

    let key = key_of(&unverified::<Issuer>(typ, token)?.iss).ok_or(JwsError::Unsigned)?;
    let mut validation = Validation::new(Algorithm::EdDSA);
    validation.validate_exp = false;
    validation.validate_aud = false;
    match jsonwebtoken::decode(token, &DecodingKey::from_ed_der(key.0.as_bytes()), &validation) {
        Ok(verified) => Ok((verified.claims, key)),
        Err(error) => Err(match error.kind() {
            jsonwebtoken::errors::ErrorKind::InvalidSignature => JwsError::Unsigned,
            _ => JwsError::Malformed(typ),
        }),
    }
}
