//! Backends' operations as tools named `BACKEND__OPERATION`. What a backend lacks is absent.

use countersign_core::Json;
use countersign_core::backend::{Access, Operation, ReadReply};
use countersign_preview::kinds::backend_call;
use futures_util::future::join_all;
use serde_json::json;

use super::caller::{Caller, SEPARATOR};
use super::tools::{self, Route, Tool};
use super::{object, outcome, take};

const OF_CHANGE: &str = "A person approves this before it is applied. It may touch only what \
    this backend's reads have returned to you.";

/// With `owning`, only those of the backend that such a tool could be from.
pub async fn tools(caller: &Caller, owning: Option<&str>) -> Vec<Tool> {
    let Ok(scope) = caller.gate().scope(&caller.agent) else { return Vec::new() };
    let scope = &scope;
    let names = scope.backend_names().filter(|name| caller.is_served(name));
    let listings = names.filter_map(|name| {
        let prefix = format!("{name}{SEPARATOR}");
        owning.is_none_or(|tool| tool.starts_with(&prefix)).then_some(async move {
            match scope.operations(name).await {
                Ok(operations) => {
                    operations.into_iter().map(|it| tool(name, &prefix, it)).collect()
                }
                Err(error) => vec![tools::down(name, &prefix, error)],
            }
        })
    });
    join_all(Vec::from_iter(listings)).await.into_iter().flatten().collect()
}

fn tool(backend: &str, prefix: &str, operation: Operation) -> Tool {
    let Operation { name, access, mut description, input_schema: mut schema } = operation;
    schema.set("type", "object");
    let kind = backend_call::kind(backend, &name);
    let route = match access {
        Access::Read => Route::Read { backend: backend.to_owned(), operation: name.clone() },
        Access::Write => {
            description = format!("{description}\n\n{OF_CHANGE}");
            if add_note(&mut schema) { Route::Stage(kind) } else { Route::StageWhole(kind) }
        }
    };
    let definition = object([
        ("description", Json::String(description)),
        ("inputSchema", schema),
        ("annotations", Json::of(&json!({ "readOnlyHint": access == Access::Read }))),
    ]);
    Tool { name: format!("{prefix}{name}"), definition, route }
}

/// Only where `note` cannot be part of the backend's own input.
fn add_note(schema: &mut Json) -> bool {
    let is_closed = schema.get("additionalProperties") == Some(&Json::Bool(false));
    if !is_closed || schema.get("properties").is_none_or(|fields| fields.get("note").is_some()) {
        return false;
    }
    let mut fields = take(schema, "properties").unwrap_or_default();
    let note = json!({"type": "string", "description": "Why, for the person who reviews this."});
    fields.set("note", Json::of(&note));
    schema.set("properties", fields);
    true
}

/// Not structured, since some clients would then show a model nothing else.
pub fn result(ReadReply { facts, untrusted, .. }: ReadReply) -> Json {
    let texts = [object([("facts", facts)]).to_string(), untrusted];
    let blocks = texts.iter().filter(|text| !text.is_empty()).map(|text| outcome::block(text));
    object([("content", Json::Array(blocks.collect())), ("isError", Json::Bool(false))])
}
