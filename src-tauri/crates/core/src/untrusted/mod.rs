//! Third-party text on its way to an agent: cleaned, fenced, and searched for signs of an attack.
//!
//! Cleaning and the fence hold for every input. The detectors only flag, and nothing rests on them.

mod characters;
mod clean;
mod detect;
mod phrases;
mod shapes;
mod words;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

pub use clean::{MAX_CHARS, clean, fence};
pub use detect::inspect;

use crate::Json;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    TS,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    pub family: Family,
    /// The passage as it was written, uncleaned: for the operator, never for an agent.
    pub excerpt: String,
}

/// What a third party wrote.
#[derive(Clone, Copy)]
pub enum Untrusted<'a> {
    Text(&'a str),
    /// Its strings are treated one by one, since escapes would hide what they hold.
    Json(&'a Json),
}

impl<'a> From<&'a str> for Untrusted<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a Json> for Untrusted<'a> {
    fn from(json: &'a Json) -> Self {
        json.as_str().map_or(Self::Json(json), Self::Text)
    }
}

impl Untrusted<'_> {
    pub fn fence(self, nonce: &str) -> String {
        match self {
            Self::Text(text) => fence(text, nonce),
            Self::Json(json) => fence(&cleaned(json), nonce),
        }
    }

    pub fn inspect(self) -> Vec<Finding> {
        match self {
            Self::Text(text) => inspect(text),
            Self::Json(json) => {
                let mut prose = String::new();
                gather(json, &mut prose);
                inspect(&prose)
            }
        }
    }
}

/// The families among `findings`, each once.
pub fn families<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Family> {
    let mut families: Vec<_> = findings.into_iter().map(|finding| finding.family).collect();
    families.sort_unstable();
    families.dedup();
    families
}

/// Written out here because two keys can be equal once clean, and neither value may be lost.
fn cleaned(json: &Json) -> String {
    let string = |text: &str| Json::String(clean(text)).to_string();
    match json {
        Json::String(text) => string(text),
        Json::Array(items) => {
            format!("[{}]", items.iter().map(cleaned).collect::<Vec<_>>().join(","))
        }
        Json::Object(fields) => {
            let fields = fields.iter().map(|(key, item)| string(key) + ":" + &cleaned(item));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
        }
        other => other.to_string(),
    }
}

/// Each key and string as a paragraph.
fn gather(json: &Json, prose: &mut String) {
    match json {
        Json::String(text) => prose.extend([text, "\n\n"]),
        Json::Array(items) => items.iter().for_each(|item| gather(item, prose)),
        Json::Object(fields) => fields.iter().for_each(|(key, item)| {
            prose.extend([key, "\n\n"]);
            gather(item, prose);
        }),
        _ => {}
    }
}
