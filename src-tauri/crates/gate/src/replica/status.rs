//! How far the copy of a gate can be believed.

use std::collections::BTreeSet;

use countersign_core::Time;
use countersign_core::api::{Outage, Problem};

use super::problem;

#[derive(Clone, Debug)]
pub struct Status {
    pub link: Link,
    /// When the copy was last known to be whole. While live, it moves without waking watchers.
    pub as_of: Option<Time>,
    /// The gate's own sources that are down.
    pub down: Vec<Outage>,
    /// Actions whose mark was sent and not answered. Nothing may be offered for them.
    pub finding_out: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    /// Not yet heard from, or catching up.
    Connecting,
    Live,
    Offline {
        since: Time,
        problem: String,
    },
    /// What answers cannot prove the pinned key.
    KeyChanged,
    /// The gate refuses the key that reads.
    Revoked,
    /// Its audit log ends before the entry that was last seen.
    LogCut,
    /// Its audit log does not go on from the entry that was last seen.
    LogRewritten,
}

impl Status {
    pub(super) fn connecting(as_of: Option<Time>) -> Self {
        Self { link: Link::Connecting, as_of, down: Vec::new(), finding_out: BTreeSet::new() }
    }
}

impl Link {
    /// Why the gate cannot be asked anything, unless it is live.
    pub(super) fn obstacle(&self) -> Option<Problem> {
        let (code, cause) = match self {
            Self::Live => return None,
            Self::Connecting => ("unreachable", "the gate is still being synced"),
            Self::Offline { .. } => ("unreachable", "the gate cannot be reached"),
            Self::KeyChanged => ("gate_key_changed", "the gate's key has changed"),
            Self::Revoked => ("unauthorized", "the gate refuses this operator's key"),
            Self::LogCut => ("tampered", "the gate's audit log was cut"),
            Self::LogRewritten => ("tampered", "the gate's audit log was rewritten"),
        };
        Some(problem(code, cause))
    }
}
