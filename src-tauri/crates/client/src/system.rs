//! The clock and the randomness that the pure crates are handed.

use std::time::SystemTime;

use countersign_core::{Digest, SigningKey, Time};

pub fn now() -> Time {
    SystemTime::now().into()
}

fn random() -> [u8; 32] {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the operating system gives random numbers");
    bytes
}

pub fn new_key() -> SigningKey {
    SigningKey::from_seed(random())
}

/// An agent's bearer token. Settings hold only its [`Digest`].
pub fn new_token() -> String {
    format!("cs_{}", Digest::of(random()))
}

/// 96 random bits, in hex.
pub fn new_nonce() -> String {
    Digest::of(random()).to_string()[..24].to_owned()
}

/// Ids sort by time, which keeps inserts at the end of an index.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().to_string()
}
