//! The line that a gate's administrator hands to an operator.

use std::fmt;
use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use countersign_core::{PublicKey, Time, text};
use serde::{Deserialize, Serialize};

use super::PairError;
use crate::transport::parse_url;

const PREFIX: &str = "countersign-invitation-";
/// Room for a chain of several certificates.
const MAX_BYTES: usize = 64 * 1024;

#[derive(Clone, Serialize, Deserialize)]
pub struct Invitation {
    /// What to call the gate on the operator's machine.
    pub name: String,
    pub url: String,
    pub gate_id: String,
    pub gate_key: PublicKey,
    pub operator: String,
    pub expires: Time,
    /// In PEM. If there is one, it alone is trusted for this gate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub authority: Option<String>,
    pub secret: String,
}

impl Invitation {
    pub(super) fn check(&self) -> Result<(), PairError> {
        parse_url(&self.url).map_err(PairError::BadInvitation)?;
        // The id names a folder, and the rest is shown.
        let is_an_id = self.gate_id.parse::<uuid::fmt::Hyphenated>().is_ok();
        let is_visible = |it: &&String| !it.trim().is_empty() && text::one_line(it) == **it;
        if !is_an_id || ![&self.name, &self.operator, &self.url].iter().all(is_visible) {
            return Err(PairError::BadInvitation("it has a name that is empty or unprintable"));
        }
        if self.name.contains('/') {
            return Err(PairError::BadInvitation("a gate's name cannot have a slash"));
        }
        Ok(())
    }
}

impl FromStr for Invitation {
    type Err = PairError;

    fn from_str(pasted: &str) -> Result<Self, PairError> {
        if pasted.len() > MAX_BYTES {
            return Err(PairError::BadInvitation("it is longer than 64 KiB"));
        }
        // Mail and chat wrap long lines and put them in quotes.
        let line: String = pasted.split_whitespace().collect();
        let (_, encoded) = line
            .split_once(PREFIX)
            .ok_or(PairError::BadInvitation("it must begin with countersign-invitation-"))?;
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(encoded.trim_end_matches(['`', '"', '\'', '.']));
        let invitation: Self = bytes
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .ok_or(PairError::BadInvitation("it is cut short or damaged; copy all of it"))?;
        invitation.check().map(|()| invitation)
    }
}

/// Holds the secret.
impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = serde_json::to_vec(self).expect("an invitation is plain data");
        write!(f, "{PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(json))
    }
}

impl fmt::Debug for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invitation").field("url", &self.url).finish_non_exhaustive()
    }
}
