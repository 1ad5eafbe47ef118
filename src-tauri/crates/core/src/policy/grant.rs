//! "Always allow this": a narrow allow rule that is kept in the settings, beside the policy.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Time;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(export)]
pub struct Grant {
    pub id: String,
    pub agent: String,
    /// One kind, not a glob.
    pub kind: String,
    /// CEL, as in a rule.
    pub when: String,
    /// The asking rules that it silences. Any other still asks, and a `deny` still denies.
    #[serde(default)]
    pub instead_of: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub session: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub until: Option<Time>,
    pub granted_at: Time,
    /// The headline of the action that it was made from.
    #[serde(default)]
    pub about: String,
}

impl Grant {
    pub fn has_ended(&self, now: Time) -> bool {
        self.until.is_some_and(|until| until <= now)
    }
}
