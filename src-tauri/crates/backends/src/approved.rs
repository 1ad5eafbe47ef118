//! A change as the operator approved it, read from the bytes that the mark names.

use countersign_core::backend::{Application, Call, Item};
use countersign_core::mark::{self, Decision};
use countersign_core::{Digest, Json};
use serde::Deserialize;

use crate::{Refusal, Result};

#[derive(Clone, Debug)]
pub struct Approved {
    pub call: Call,
    /// As `describe` gave them.
    pub items: Vec<Item>,
    pub version: Json,
    /// The Idempotency-Key.
    pub key: String,
    /// Of the canonical bytes.
    pub hash: Digest,
    pub mark: String,
}

#[derive(Deserialize)]
struct Proposal {
    kind: String,
    args: Json,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    backend: Described,
}

#[derive(Deserialize)]
struct Described {
    items: Vec<Item>,
    version: Json,
}

impl Approved {
    /// Checks that the mark approves these very bytes. Who signed it is the caller's to check.
    pub fn read(application: &Application, key: &str) -> Result<Self> {
        let claims = mark::unverified_claims(&application.mark)
            .map_err(|error| Refusal::forbidden(format!("the mark does not count: {error}")))?;
        let hash = application.canonical.hash();
        if claims.decision != Decision::Approve || claims.hash != hash {
            return Err(Refusal::forbidden("the mark does not approve these canonical bytes"));
        }
        let Proposal { kind, args, target } = serde_json::from_str(application.canonical.text())
            .map_err(|error| {
                Refusal::invalid(format!("canonical is not a backend's change: {error}"))
            })?;
        let (_, operation) =
            kind.split_once('.').ok_or_else(|| Refusal::unknown_operation(&kind))?;
        Ok(Self {
            call: Call { operation: operation.to_owned(), input: args },
            items: target.backend.items,
            version: target.backend.version,
            key: key.to_owned(),
            hash,
            mark: application.mark.clone(),
        })
    }
}
