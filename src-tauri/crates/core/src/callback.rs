//! The gate's signature on an outcome that it posts to an agent's callback endpoint.

use serde::Serialize;

use crate::{Action, Digest, SigningKey, Time, jws};

const TYP: &str = "outcome+jwt";
const LIFE_SECONDS: i64 = 300;

#[derive(Serialize)]
struct Claims<'a> {
    iss: &'a str,
    aud: &'a str,
    sub: &'a str,
    body_sha256: Digest,
    iat: i64,
    exp: i64,
}

pub fn sign(key: &SigningKey, gate: &str, action: &Action, body: &str, now: Time) -> String {
    let (iat, body_sha256) = (now.seconds(), Digest::of(body));
    let (aud, sub) = (&action.agent, &action.id);
    jws::sign(TYP, &Claims { iss: gate, aud, sub, body_sha256, iat, exp: iat + LIFE_SECONDS }, key)
}
