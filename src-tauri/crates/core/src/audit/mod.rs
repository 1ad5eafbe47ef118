//! The audit chain: one signed JSON line for each thing that happened, each naming the one before.
//!
//! Lines hold digests in place of agents' payloads, so payloads can be purged and the chain kept.

mod follow;
mod verify;

pub use follow::{Departure, follow};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
pub use verify::{Break, Verified, Verifier};

use crate::digest::Digest;
use crate::keys::{PublicKey, SigningKey};
use crate::lifecycle::State;
use crate::time::Time;

const PURPOSE: &str = "countersign audit entry";
/// The event of a chain's first line, which gives the gate's id as `actor`, and its key.
pub const GENESIS: &str = "create_gate";

/// What happened. Fields that do not apply are left out of the line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub event: String,
    /// `agent:NAME`, `operator:NAME` or `gate`.
    pub actor: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The hash of the action's canonical bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<Digest>,
    /// The action's state afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
    /// The key that signed `mark`, or the gate's own on the first line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<PublicKey>,
    /// Of the payload that came with the event: a note, a result or the settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<Digest>,
    /// The rule or grant that decided, if policy did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Of the policy that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<Digest>,
    /// Of the rules considered and the values that they read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub considered: Option<Digest>,
    /// The gate's own words, never an agent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub seq: u64,
    pub prev: Digest,
    pub at: Time,
    #[serde(flatten)]
    pub record: Record,
}

/// `hash` covers the exact bytes of `entry`, and `sig` covers `hash`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line<'a> {
    #[serde(borrow)]
    entry: &'a RawValue,
    hash: Digest,
    sig: String,
}

/// The end of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub seq: u64,
    pub hash: Digest,
}

impl Head {
    pub const EMPTY: Self = Self { seq: 0, hash: Digest::ZERO };

    /// Moves on by one entry, and returns that entry's line.
    pub fn append(&mut self, record: Record, at: Time, key: &SigningKey) -> String {
        let entry = Entry { seq: self.seq + 1, prev: self.hash, at, record };
        let raw = serde_json::value::to_raw_value(&entry).expect("an entry serialises");
        let hash = Digest::of(raw.get());
        *self = Self { seq: entry.seq, hash };
        let line = Line { entry: &raw, hash, sig: key.sign(PURPOSE, hash.as_bytes()) };
        serde_json::to_string(&line).expect("a line serialises")
    }
}

/// Reads a line without checking it: for a gate's own log. [`Verifier`] checks.
pub fn read_line(text: &str) -> serde_json::Result<(Entry, Head)> {
    let line: Line = serde_json::from_str(text)?;
    let entry: Entry = serde_json::from_str(line.entry.get())?;
    let head = Head { seq: entry.seq, hash: line.hash };
    Ok((entry, head))
}
