//! An action as agents and operators see it. Its arguments live in its canonical bytes.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::digest::Digest;
use crate::json::Json;
use crate::lifecycle::{Standing, State};
use crate::policy::Ruling;
use crate::team::Approvals;
use crate::time::Time;
use crate::untrusted::Family;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Action {
    pub id: String,
    pub kind: String,
    pub state: State,
    pub hash: Digest,
    pub performer: Performer,
    pub agent: String,
    #[schema(required)]
    pub session: Option<String>,
    /// The project that the agent says it works in.
    pub folder: Option<String>,
    /// The agent's own claim about what this is for.
    #[schema(required)]
    pub note: Option<String>,
    pub headline: Headline,
    pub flags: Vec<Flag>,
    /// The detector families that fired on text which its agent had read.
    #[serde(default)]
    pub findings: Vec<Family>,
    /// What policy said, at staging or when it refused. `None` if it was staged before there was any.
    #[schema(required)]
    pub ruling: Option<Ruling>,
    /// Only if a rule asks for several operators, named ones or the passphrase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approvals: Option<Approvals>,
    pub created_at: Time,
    pub updated_at: Time,
    pub expires_at: Time,
    /// The operator who approved or discarded it.
    #[schema(required)]
    pub decided_by: Option<String>,
    /// Why it was discarded, refused, stale or failed.
    #[schema(required)]
    pub reason: Option<String>,
    #[schema(value_type = Value)]
    pub result: Option<Json>,
    #[schema(required)]
    pub replaces: Option<String>,
    #[schema(required)]
    pub replaced_by: Option<String>,
    /// The operator whose edit this is.
    #[schema(required)]
    pub edited_by: Option<String>,
    /// The arguments of an edit, so that its agent learns what really ran. Only in agents' replies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Value)]
    pub args: Option<Json>,
    /// Its payload, subject, note, reason and result were removed by the retention setting.
    pub purged: bool,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    TS,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(export)]
pub enum Performer {
    /// The gate performs it on approval.
    Gate,
    /// The agent's runtime performs it, after redeeming the approval.
    Agent,
}

/// What would happen, in a form that can be listed and translated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[ts(export)]
pub struct Headline {
    pub verb: Verb,
    /// One line, safe to show as it is. A cut ends in `…`.
    pub subject: String,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    TS,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(export)]
pub enum Verb {
    Create,
    Change,
    /// Create or change: the gate could not look.
    Write,
    Delete,
    /// Several files below one folder.
    Patch,
    Run,
    Call,
    Mail,
    Request,
    /// The operator answers in the place of a tool.
    Reply,
    /// A runtime waits for an answer that the gate cannot give.
    Pause,
    Undo,
    /// A change at a backend, other than the next three. Each one's subject is a whole phrase.
    Update,
    Order,
    Refund,
    Publish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Flag {
    /// The same request was lately applied or edited, or its outcome is unknown.
    AlreadyHandled,
    /// Another waiting action touches the same target.
    Overlap,
    /// Invisible, direction-changing or look-alike characters.
    HiddenCharacters,
    /// The gate would run a command with all the rights of its own account.
    Unconfined,
    /// The agent's runtime would perform it outside its sandbox.
    Unsandboxed,
    /// A command that its headline cannot show at a glance.
    LongCommand,
    /// Credentials, settings, or a file that is later run or obeyed.
    Sensitive,
    /// Its reader would not see, or not get, what it seems to say.
    MisleadingMail,
    NewRecipient,
    /// The operator has not accepted the tool's definition as it now is.
    ChangedTool,
    /// Its agent had read third-party text that a detector flagged.
    FlaggedText,
}

impl Action {
    /// Without the flags that would tell an agent about other agents' work.
    pub fn for_agent(mut self) -> Self {
        self.flags.retain(|flag| !matches!(flag, Flag::Overlap | Flag::NewRecipient));
        self
    }

    pub fn needs_passphrase(&self) -> bool {
        self.approvals.as_ref().is_some_and(|approvals| approvals.required.passphrase)
    }

    pub fn standing(&self) -> Standing {
        Standing { state: self.state, performer: self.performer, expires_at: self.expires_at }
    }
}

impl Headline {
    const MAX_SUBJECT_CHARS: usize = 400;

    pub fn new(verb: Verb, subject: &str) -> Self {
        let subject = crate::text::one_line(&crate::text::clip(subject, Self::MAX_SUBJECT_CHARS));
        Self { verb, subject }
    }
}
