//! The gate's signed copy of the policy in force, by which hooks go on while the gate is away.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::kinds::Glob;
use crate::{Digest, PublicKey, SigningKey};

const PURPOSE: &str = "countersign policy copy";

/// Grants are left out: they only ever allow, and nothing is allowed without the gate.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct PolicyCopy {
    pub text: String,
    pub agents: Vec<CopiedAgent>,
    /// The gate's own data and settings.
    pub protected: Vec<PathBuf>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct CopiedAgent {
    pub name: String,
    pub token_sha256: Digest,
    pub kinds: Option<Vec<String>>,
    pub workspaces: Vec<PathBuf>,
}

impl PolicyCopy {
    /// The signature on one line, then the JSON that it signs. A path must be UTF-8.
    pub fn signed(&self, key: &SigningKey) -> serde_json::Result<String> {
        let body = serde_json::to_string(self)?;
        Ok(format!("{}\n{body}", key.sign(PURPOSE, body.as_bytes())))
    }

    pub fn verified(text: &str, key: PublicKey) -> Option<Self> {
        let (signature, body) = text.split_once('\n')?;
        key.verifies(PURPOSE, body.as_bytes(), signature)
            .then(|| serde_json::from_str(body).ok())?
    }
}

impl CopiedAgent {
    pub fn may_stage(&self, kind: &str) -> bool {
        self.kinds.as_ref().is_none_or(|globs| globs.iter().any(|it| Glob::new(it).covers(kind)))
    }
}
