//! One request of a paused runtime, as the hash of its action binds it.

use serde::{Deserialize, Serialize};

use crate::backend::Described;
use crate::digest::Digest;

/// The kind of the operator's reply in the place of a tool's result. Its args are `{message}`.
pub const REPLY: &str = "interrupt.reply";
/// The kind of an interrupt that can only be shown. Its args are the interrupt's value.
pub const UNANSWERABLE: &str = "interrupt.unanswerable";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interrupt {
    pub url: String,
    pub thread: String,
    pub id: String,
    /// Of all that the interrupt asks, the other requests of its batch included.
    pub digest: Digest,
    /// The tool that it would call or, if it is unanswerable, where it paused.
    pub name: String,
    /// Its place in the batch, from 0.
    pub position: usize,
    pub batch: usize,
    pub allowed: Vec<Answer>,
    /// What approving this action sends.
    pub answer: Answer,
    /// An earlier approval of the same request could not be delivered.
    pub again: bool,
    /// Why it allows no answer.
    pub unanswerable: Option<String>,
    /// The business change that it would make, if its runtime describes one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub described: Option<Described>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Answer {
    Approve,
    Edit,
    Reject,
    Respond,
}

impl Interrupt {
    pub fn allows(&self, answer: Answer) -> bool {
        self.allowed.contains(&answer)
    }

    pub fn can_be_approved(&self) -> bool {
        self.allows(self.answer)
    }
}
