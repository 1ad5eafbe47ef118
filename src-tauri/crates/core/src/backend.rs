//! The protocol by which a business system plugs in. Every figure on a card is the backend's own.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::reply::Status;
use crate::untrusted::Family;
use crate::{Canonical, Json};

/// What the other kinds start with, and the gate's own tools. Any other kind is a backend's.
pub const RESERVED_NAMES: [&str; 9] =
    ["command", "countersign", "email", "file", "http", "interrupt", "mcp", "settings", "tool"];
/// The facts from which the card of an order, a refund or a post is drawn.
const PROMISES: [&str; 6] = ["cart", "amount", "currency", "to", "original_payment", "post"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operations {
    pub operations: Vec<Operation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Operation {
    pub name: String,
    #[serde(rename = "type")]
    pub access: Access,
    pub description: String,
    #[schema(value_type = Value)]
    pub input_schema: Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Read,
    Write,
}

/// The answer to an agent's `GET /v1/backends`.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Offers {
    pub backends: Vec<Offer>,
}

/// What one backend offers an agent.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Offer {
    pub name: String,
    pub operations: Vec<Operation>,
    /// Why its operations are not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// An agent's read, through the gate.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadRequest {
    pub operation: String,
    #[serde(default = "no_input")]
    #[schema(value_type = Object)]
    pub input: Json,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 255)]
    pub session: Option<String>,
}

fn no_input() -> Json {
    Json::Object(Box::default())
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ReadReply {
    pub status: Status,
    #[schema(value_type = Value)]
    pub facts: Json,
    /// What third parties wrote, cleaned and fenced.
    pub untrusted: String,
    /// The detectors that it set off.
    pub findings: Vec<Family>,
}

/// The body of `/read` and `/describe`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub operation: String,
    pub input: Json,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// Ids, prices and counts, which go to the agent as they are.
    pub facts: Json,
    /// Prose that a third party wrote, as text or in any JSON.
    pub untrusted: Json,
    pub ids: Vec<String>,
    /// Those whose whole record is here.
    pub full_ids: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    pub summary: String,
    pub items: Vec<Item>,
    /// Covers the touched fields and no others.
    pub version: Json,
    #[serde(default)]
    pub facts: Json,
}

/// A [`Description`] as the canonical bytes hold it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Described {
    /// Where the backend was.
    #[serde(default)]
    pub url: String,
    pub summary: String,
    pub items: Vec<Item>,
    pub version: Json,
    /// An object.
    pub facts: Json,
    pub limits: Vec<Limit>,
}

/// How near a change comes to one guardrail. The figures are decimals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limit {
    /// The setting, such as `max_price_move_pct`.
    pub name: String,
    /// `None` for a limit on the whole change.
    pub target: Option<String>,
    pub value: String,
    pub limit: String,
}

impl Described {
    /// The reverse, if the backend offers one.
    pub fn undo(&self) -> Option<Call> {
        self.facts.get("undo")?.decode().ok()
    }

    /// The first fact that a card presents as what will happen, and that `other` gives otherwise.
    pub fn other_promise(&self, other: &Self) -> Option<&'static str> {
        PROMISES.into_iter().find(|name| self.facts.get(name) != other.facts.get(name))
    }

    /// What it changes or orders that exists already.
    pub fn existing_ids(&self) -> Vec<String> {
        let targets = self.items.iter().filter(|item| !item.new).map(|item| item.target.clone());
        targets.chain(cart_lines(&self.facts).iter().map(line_id)).collect()
    }
}

/// Empty unless `facts.cart.lines` is a list.
pub(crate) fn cart_lines(facts: &Json) -> &[Json] {
    match facts.get("cart").and_then(|cart| cart.get("lines")) {
        Some(Json::Array(lines)) => lines,
        _ => &[],
    }
}

pub(crate) fn line_id(line: &Json) -> String {
    let id = line.get("id").unwrap_or(&Json::Null);
    id.as_str().map_or_else(|| id.to_string(), str::to_owned)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub target: String,
    pub field: String,
    #[serde(default)]
    pub before: Json,
    #[serde(default)]
    pub after: Json,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    /// The change itself creates the target.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub new: bool,
    /// A JSON pointer to what must leave the input for this item to be dropped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// A JSON pointer to the value in the input that becomes `after`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

/// The body of `/apply`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Application {
    pub canonical: Canonical,
    pub mark: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Applied {
    pub state: AppliedState,
    /// For `partial`, a list with `{target, field, ok, message?}` for each item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub results: Option<Json>,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl Applied {
    /// Whether a row says the opposite of `state`.
    pub fn contradicts_itself(&self) -> bool {
        let Some(Json::Array(rows)) = &self.results else { return false };
        let has_row = |ok| rows.iter().any(|row| row.get("ok") == Some(&Json::Bool(ok)));
        match self.state {
            AppliedState::Applied => has_row(false),
            AppliedState::Failed => has_row(true),
            AppliedState::Partial => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AppliedState {
    Applied,
    Partial,
    /// Nothing changed.
    Failed,
}
