//! What a gate sends to a client that keeps a copy of its actions.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::action::Action;
use crate::api::Outage;
use crate::audit::Entry;
use crate::digest::Digest;
use crate::policy::Considered;
use crate::time::Time;

/// An idle gate sends an empty batch this often, so that silence means a dead connection.
pub const HEARTBEAT_SECONDS: u64 = 5;

/// The actions whose latest change lies in one stretch of the audit log.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Batch {
    pub rows: Vec<Row>,
    /// Audit lines from the client's last entry, which is the first, to the end of the stretch.
    /// Empty if the gate has no such entry. In a first sync, only the last line.
    pub log: Vec<String>,
    /// The stretch reaches the end of the log as it was at `now`.
    pub current: bool,
    /// By the gate's clock.
    pub now: Time,
    /// The gate has purged the actions that ended at this time or earlier.
    #[schema(required)]
    pub purged_through: Option<Time>,
    pub down: Vec<Outage>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Row {
    /// The audit entry that staged it.
    pub seq: u64,
    /// The audit entry that last changed it.
    pub changed_seq: u64,
    /// Digests of what it touches while it waits. Two actions that share one overlap.
    pub targets: Vec<Digest>,
    pub action: Action,
}

/// How an action came to be as it is.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Trail {
    /// The audit entries that changed it, oldest first.
    #[schema(value_type = Vec<Object>)]
    pub timeline: Vec<Entry>,
    pub considered: Vec<Considered>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct VoidRequest {
    /// The `jti` of one of the caller's own marks.
    #[schema(max_length = 255)]
    pub jti: String,
}

/// From here on, the mark cannot be used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Voided {
    /// The gate had already taken it.
    pub spent: bool,
    /// The audit entry that last changed the action.
    pub changed_seq: u64,
}
