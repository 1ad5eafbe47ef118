//! Which operator sent a request, and whether the key that signed its token may ask for that.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use countersign_client::system;
use countersign_core::operator_token::{Signed, TokenError};
use countersign_core::{Digest, PublicKey, Time};

use super::Front;
use super::extract::bearer;
use crate::{Code, Error, Gate, Result, Settings};

/// Tokens last minutes, so forgetting them all now and then costs little.
const MAX_REMEMBERED: usize = 256;

pub struct Operator {
    pub name: String,
    pub token_expires: Time,
    role: Role,
    key: Option<PublicKey>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Signing,
    Reading,
}

/// The tokens whose signatures held, by their digests.
#[derive(Default)]
pub struct Tokens(Mutex<HashMap<Digest, (Role, Signed)>>);

impl Role {
    fn key(self, settings: &Settings, name: &str) -> Option<PublicKey> {
        match self {
            Self::Signing => settings.operator_key(name),
            Self::Reading => settings.reading_key(name),
        }
    }
}

impl Tokens {
    fn check(&self, token: &str, gate: &Gate) -> Result<Operator, TokenError> {
        let (settings, digest) = (gate.settings(), Digest::of(token));
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(&digest) {
            let verify = |role: Role| {
                Signed::verify(token, |name| role.key(&settings, name)).map(|it| (role, it))
            };
            let verified = verify(Role::Signing).or_else(|_| verify(Role::Reading))?;
            if known.len() >= MAX_REMEMBERED {
                known.clear();
            }
            known.insert(digest, verified);
        }
        let (role, signed) = &known[&digest];
        let key_of = |name: &str| role.key(&settings, name);
        let claims = signed.claims(key_of, &gate.info().id, system::now())?;
        Ok(Operator {
            name: claims.iss.clone(),
            token_expires: Time::from_millis(claims.exp * 1000),
            role: *role,
            key: key_of(&claims.iss),
        })
    }
}

impl Operator {
    /// Ends a stream when the gate stops, or the key that opened it is revoked.
    pub fn dismissed(&self, front: &Front) -> impl Future<Output = ()> + Send + use<> {
        let (name, role, key, front) = (self.name.clone(), self.role, self.key, front.clone());
        let mut settings = front.gate.watch_settings();
        async move {
            tokio::select! {
                () = front.stopped() => {}
                _ = settings.wait_for(|settings| role.key(settings, &name) != key) => {}
            }
        }
    }
}

impl FromRequestParts<Front> for Operator {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, front: &Front) -> Result<Self> {
        let (token, gate) = (bearer(parts)?, &front.gate);
        let mut checked = front.tokens.check(token, gate);
        // Another process may have paired or revoked them a moment ago.
        if !checked.as_ref().is_ok_and(|it| !gate.settings().is_paired(&it.name)) {
            gate.refresh_operators().await?;
            checked = front.tokens.check(token, gate);
        }
        let operator = checked.map_err(|error| match error {
            TokenError::Expired | TokenError::TooLongLived => Code::UntimelyToken.because(format!(
                "the operator token is refused: {error}; check the clock here and at the gate"
            )),
            _ => Code::Unauthorized.because(format!("the operator token is refused: {error}")),
        })?;
        if operator.role == Role::Reading && !parts.method.is_safe() {
            return Err(Code::ReadOnly.because("this key can only read; unlock the signing key"));
        }
        Ok(operator)
    }
}
