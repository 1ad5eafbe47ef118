//! Third-party text on its way to an agent: cleaned, fenced, and searched for signs of an attack.
//!
//! Cleaning and the fence hold for every input. The detectors only flag, and nothing rests on them.

mod characters;
mod clean;
mod detect;
mod phrases;
mod screen;
mod shapes;
mod words;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

pub use clean::{MAX_CHARS, clean, fence, is_cut};
pub use detect::inspect;
pub use screen::{Screened, screen};

use crate::Time;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    TS,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(export)]
pub enum Family {
    InstructionOverride,
    RoleImpersonation,
    ToolDirective,
    ApprovalBypass,
    Exfiltration,
    PaymentRedirection,
    HiddenText,
    DelimiterInjection,
    EncodedPayload,
    Urgency,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub family: Family,
    /// The passage as it was written, uncleaned: for the operator, never for an agent.
    pub excerpt: String,
}

/// A finding in something that an agent read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Passage {
    pub family: Family,
    /// As it was written, uncleaned.
    pub excerpt: String,
    /// The read or request that returned it.
    pub source: String,
    pub read_at: Time,
    /// The agent read it under another session name than the action's.
    pub other_session: bool,
}

/// Each of `found` once, in order.
pub fn families(found: impl Iterator<Item = Family>) -> Vec<Family> {
    BTreeSet::from_iter(found).into_iter().collect()
}

/// As rules spell them.
pub fn names(families: &[Family]) -> Vec<String> {
    families.iter().map(Family::to_string).collect()
}
