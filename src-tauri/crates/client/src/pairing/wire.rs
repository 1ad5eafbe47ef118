//! What a client and a gate say to each other to prove the gate's key and to enrol an operator's.

use countersign_core::api::GateInfo;
use countersign_core::{Digest, PublicKey, SigningKey};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

const PURPOSE: &str = "countersign gate proof";

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Proof {
    /// Base64url of the Ed25519 signature over `countersign gate proof`, a zero byte, the gate's
    /// id, a line feed and the challenge.
    pub signature: String,
}

impl Proof {
    pub fn new(gate: &str, key: &SigningKey, challenge: Digest) -> Self {
        Self { signature: key.sign(PURPOSE, &message(gate, challenge)) }
    }

    pub fn holds(&self, gate: &GateInfo, challenge: Digest) -> bool {
        gate.public_key.verifies(PURPOSE, &message(&gate.id, challenge), &self.signature)
    }
}

fn message(gate: &str, challenge: Digest) -> Vec<u8> {
    format!("{gate}\n{challenge}").into_bytes()
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Enrolment {
    /// The invitation's.
    pub secret: String,
    /// Signs marks.
    #[schema(value_type = String, pattern = "^[A-Za-z0-9_-]{43}$")]
    pub signing_key: PublicKey,
    /// Can only read.
    #[schema(value_type = Option<String>, pattern = "^[A-Za-z0-9_-]{43}$")]
    pub reading_key: Option<PublicKey>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Enrolled {
    /// The name that the invitation was made for.
    pub operator: String,
}
