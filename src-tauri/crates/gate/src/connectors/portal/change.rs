//! A portal's change as a question, described as a backend would describe it.

use countersign_core::Json;
use countersign_core::backend::{Described, Item};
use countersign_core::interrupt::Answer;
use countersign_preview::kinds::backend_call;
use serde::Deserialize;

use crate::connectors::{Call, Question};
use crate::{Code, Result};

/// The card has its own place for these. The other fields are the action's args.
const DESCRIBED: [&str; 4] = ["kind", "status", "summary", "items"];
/// The change's currency belongs to fields that end in one of these.
const MONEY: [&str; 2] = ["price", "budget"];

#[derive(Deserialize)]
struct Change {
    kind: String,
    summary: String,
    items: Vec<Line>,
    currency: Option<String>,
}

/// Not an [`Item`], whose `new` would let a line past some guardrails.
#[derive(Deserialize)]
struct Line {
    target: String,
    field: String,
    #[serde(default)]
    before: Json,
    #[serde(default)]
    after: Json,
}

/// The portal gives no hash, so the question binds the whole record.
pub fn question(connector: &str, url: &str, record: Json) -> Result<Question> {
    let id = record.get("change_id").and_then(Json::as_str);
    // These would not stay one segment of a path.
    let id = id.filter(|id| !["", ".", ".."].contains(id)).map(str::to_owned);
    let id = id.ok_or_else(|| Code::TargetUnreachable.because("a change has no change_id"))?;
    let call = call(connector, url, &record);
    let calls = call.iter().cloned().collect();
    let mut question = Question::new([url, &id, &id, &id], record, Json::Null, calls);
    if let Err(why) = call {
        question.close(&format!("It cannot be read as a change: {why}."));
    }
    Ok(question)
}

fn call(connector: &str, url: &str, record: &Json) -> Result<Call, String> {
    let Change { kind, summary, items, currency } =
        record.decode().map_err(|error| error.to_string())?;
    if !backend_call::is_operation_name(&kind) {
        return Err("its kind is not a plain name".into());
    }
    let item = |Line { target, field, before, after }| {
        let is_money = MONEY.iter().any(|name| field.ends_with(name));
        let currency = currency.clone().filter(|_| is_money);
        Item { target, field, before, after, currency, ..Item::default() }
    };
    let described = Described {
        url: url.to_owned(),
        summary,
        items: items.into_iter().map(item).collect(),
        facts: Json::Object(Box::default()),
        ..Described::default()
    };
    let mut args = record.clone();
    if let Json::Object(fields) = &mut args {
        fields.retain(|name, value| !DESCRIBED.contains(&name.as_str()) && *value != Json::Null);
    }
    Ok(Call {
        kind: backend_call::kind(connector, &kind),
        tool: kind,
        args,
        description: None,
        allowed: vec![Answer::Approve, Answer::Reject],
        described: Some(described),
    })
}
