//! The three shapes in which a graph asks for a review, and the answer that each one takes.

use countersign_core::interrupt::Answer;
use countersign_core::{Json, text};
use countersign_preview::Request;
use serde::Deserialize;

use crate::connectors::{Call, Choice, Question};
use crate::schema::{Misfit, Schema};

const UNKNOWN: &str = "It is in none of the shapes that Countersign can answer.";
const MAX_BATCH: usize = 200;
const MAX_MISFIT_CHARS: usize = 400;

#[derive(Clone, Copy)]
enum Shape {
    Inbox,
    Batched,
    PerCall,
}

#[derive(Deserialize)]
struct InboxRequest {
    action_request: InboxAction,
    config: InboxConfig,
    description: Option<String>,
}

#[derive(Deserialize)]
struct InboxAction {
    action: String,
    args: Json,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct InboxConfig {
    allow_accept: bool,
    allow_edit: bool,
    allow_ignore: bool,
    allow_respond: bool,
}

#[derive(Deserialize)]
struct Batched {
    action_requests: Vec<ToolCall>,
    review_configs: Vec<ReviewConfig>,
}

#[derive(Deserialize)]
struct ToolCall {
    name: String,
    args: Json,
    description: Option<String>,
}

#[derive(Deserialize)]
struct ReviewConfig {
    action_name: String,
    allowed_decisions: Vec<Json>,
    args_schema: Option<Json>,
}

impl Shape {
    fn of(value: &Json) -> Self {
        match value.get("type").and_then(Json::as_str) {
            Some("tool_approval") => Self::PerCall,
            _ if value.get("action_requests").is_some() => Self::Batched,
            _ => Self::Inbox,
        }
    }
}

impl Batched {
    /// The Python middleware gives one for each request, but a graph may give one for each tool.
    fn config(&self, position: usize) -> Option<&ReviewConfig> {
        let is_for = |it: &&ReviewConfig| it.action_name == self.action_requests[position].name;
        let configs = &self.review_configs;
        configs.get(position).filter(is_for).or_else(|| configs.iter().find(is_for))
    }
}

impl ToolCall {
    fn allowing(&self, allowed: Vec<Answer>) -> Call {
        let (tool, args) = (self.name.clone(), self.args.clone());
        Call::of_tool(tool, args, self.description.clone(), allowed)
    }
}

/// The requests of an interrupt, or why it cannot be answered.
pub fn calls(value: &Json, response_schema: Option<&Json>) -> Result<Vec<Call>, String> {
    let calls = match Shape::of(value) {
        Shape::Inbox => inbox_calls(value),
        Shape::Batched => batched_calls(value),
        Shape::PerCall => per_call(value, response_schema),
    };
    let is_tool = |call: &Call| Request::parse(&call.kind, &call.args).is_ok();
    match calls.filter(|calls| !calls.is_empty() && calls.iter().all(is_tool)) {
        Some(calls) if calls.len() > MAX_BATCH => {
            Err(format!("It has more than {MAX_BATCH} requests."))
        }
        calls => calls.ok_or_else(|| UNKNOWN.into()),
    }
}

fn inbox_calls(value: &Json) -> Option<Vec<Call>> {
    let requests: Vec<InboxRequest> = match value {
        Json::Array(_) => value.decode().ok()?,
        _ => vec![value.decode().ok()?],
    };
    let call = |InboxRequest { action_request, config, description }| {
        let answers = [
            (config.allow_accept, Answer::Approve),
            (config.allow_edit, Answer::Edit),
            (config.allow_ignore, Answer::Reject),
            (config.allow_respond, Answer::Respond),
        ];
        let allowed = answers.into_iter().filter_map(|(is, answer)| is.then_some(answer)).collect();
        Call::of_tool(action_request.action, action_request.args, description, allowed)
    };
    Some(requests.into_iter().map(call).collect())
}

fn batched_calls(value: &Json) -> Option<Vec<Call>> {
    let batched: Batched = value.decode().ok()?;
    let call = |(position, request): (usize, &ToolCall)| {
        let decisions = batched.config(position)?.allowed_decisions.iter();
        Some(request.allowing(decisions.filter_map(|it| it.decode().ok()).collect()))
    };
    batched.action_requests.iter().enumerate().map(call).collect()
}

/// Only its schema says which decisions it takes: it is one of them, or a union of them.
fn per_call(value: &Json, schema: Option<&Json>) -> Option<Vec<Call>> {
    let schema = schema?;
    let branches = match schema.get("oneOf") {
        Some(Json::Array(branches)) => branches.as_slice(),
        _ => std::slice::from_ref(schema),
    };
    let answer = |branch: &Json| {
        let named = branch.get("$ref").and_then(Json::as_str);
        let branch = match named.and_then(|it| it.strip_prefix("#/$defs/")) {
            Some(name) => schema.get("$defs")?.get(name)?,
            None => branch,
        };
        branch.get("properties")?.get("type")?.get("const")?.decode().ok()
    };
    let request: ToolCall = value.decode().ok()?;
    Some(vec![request.allowing(branches.iter().filter_map(answer).collect())])
}

/// Whether a step's error is the middleware's refusal of a decision, which it has then not kept.
pub fn is_refused_decision(error: &str) -> bool {
    let first = error.lines().next().unwrap_or_default();
    let Some((count, model)) = first.split_once(" for ") else { return false };
    let models = ["ApproveDecision", "EditDecision", "RejectDecision", "RespondDecision"];
    count.contains(" validation error") && models.iter().any(|name| model.contains(name))
}

/// The value to resume with. There is one choice for each call.
pub fn answer(question: &Question, choices: &[Choice]) -> Json {
    let shape = Shape::of(&question.value);
    let pairs = question.calls.iter().zip(choices);
    let mut decisions: Vec<_> = pairs.map(|(call, choice)| decision(shape, call, choice)).collect();
    match shape {
        Shape::Inbox => Json::Array(decisions),
        Shape::Batched => object([("decisions", Json::Array(decisions))]),
        Shape::PerCall => decisions.remove(0),
    }
}

fn decision(shape: Shape, call: &Call, choice: &Choice) -> Json {
    let named =
        |key, args: &Json| object([(key, call.tool.as_str().into()), ("args", args.clone())]);
    let (name, field) = match (shape, choice) {
        (Shape::Inbox, Choice::Approve) => ("accept", Some(("args", named("action", &call.args)))),
        (Shape::Inbox, Choice::Edit(args)) => ("edit", Some(("args", named("action", args)))),
        (Shape::Inbox, Choice::Respond(text)) => ("response", Some(("args", text.as_str().into()))),
        (Shape::Inbox, Choice::Reject(_)) => ("ignore", Some(("args", Json::Null))),
        (_, Choice::Approve) => ("approve", None),
        (_, Choice::Edit(args)) => ("edit", Some(("edited_action", named("name", args)))),
        (_, Choice::Respond(text)) => ("respond", Some(("message", text.as_str().into()))),
        (_, Choice::Reject(_)) => ("reject", None),
    };
    let mut decision = object([("type", name.into())].into_iter().chain(field));
    // Agent Inbox has no place for a reason, and its `response` could be taken for a yes.
    if let Choice::Reject(Some(reason)) = choice {
        decision.set("message", reason.as_str());
    }
    decision
}

fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    Json::Object(Box::new(fields.into_iter().map(|(key, it)| (key.to_owned(), it)).collect()))
}

/// A server that meets a bad answer fails the run, and may keep the answer for every later one.
pub fn check(question: &Question, position: usize, choice: &Choice) -> Result<(), String> {
    let shape = Shape::of(&question.value);
    match (shape, choice) {
        (_, Choice::Respond(text)) if text.trim().is_empty() => Err("the reply is empty".into()),
        (_, Choice::Edit(args)) if !matches!(args, Json::Object(_)) => {
            Err("a tool's arguments must be an object".into())
        }
        (Shape::PerCall, _) => {
            let decision = decision(shape, &question.calls[position], choice);
            fits(question.context.get("response_schema"), &decision)
        }
        (Shape::Batched, Choice::Edit(args)) => {
            let batched: Batched = question.value.decode().map_err(|error| error.to_string())?;
            fits(batched.config(position).and_then(|config| config.args_schema.as_ref()), args)
        }
        _ => Ok(()),
    }
}

fn fits(schema: Option<&Json>, value: &Json) -> Result<(), String> {
    let Some(schema) = schema else { return Ok(()) };
    let unusable = |error| format!("the interrupt's schema cannot be used: {error}");
    Schema::compile(schema).map_err(unusable)?.check(value).map_err(|Misfit { at, why }| {
        let field = at.strip_prefix("/edited_action/args").unwrap_or(&at).trim_start_matches('/');
        let place = if field.is_empty() { String::new() } else { format!(" at {field}") };
        text::clip(&format!("the interrupt does not take this{place}: {why}"), MAX_MISFIT_CHARS)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_schema_cannot_refer_to_a_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "true").unwrap();
        let schema = Json::of(&json!({ "$ref": format!("file://{}", file.path().display()) }));
        assert!(fits(Some(&schema), &Json::Null).unwrap_err().contains("cannot be used"));
    }

    #[test]
    fn a_batch_takes_each_config_by_name_and_checks_an_edit_against_it() {
        let request = json!({ "name": "pay", "args": { "sum": 1 } });
        let schema = json!({ "properties": { "sum": { "maximum": 5 } } });
        let value = Json::of(&json!({
            "action_requests": [request, request],
            "review_configs": [
                { "action_name": "pay", "allowed_decisions": ["edit", "new"], "args_schema": schema },
            ],
        }));
        let calls = calls(&value, None).unwrap();
        assert_eq!(calls[1].allowed, [Answer::Edit]);
        let question = Question::new([""; 4], value, Json::Null, calls);
        let edit = |sum| check(&question, 1, &Choice::Edit(Json::of(&json!({ "sum": sum }))));
        assert_eq!(edit(5), Ok(()));
        assert!(edit(6).unwrap_err().contains("at sum"));
    }

    #[test]
    fn half_a_shape_is_no_shape() {
        for value in [
            json!([]),
            json!({ "action_requests": [], "review_configs": [] }),
            json!({ "action_requests": [{ "name": "pay", "args": {} }], "review_configs": [] }),
            json!({ "type": "tool_approval", "name": "pay", "args": {} }),
            json!({ "action_request": { "action": "", "args": {} }, "config": {} }),
        ] {
            assert_eq!(calls(&Json::of(&value), None).err().as_deref(), Some(UNKNOWN), "{value}");
        }
    }
}
