//! An action, or an error of the gate's, as the result of a tool: what a model reads.

use countersign_core::reply::Status;
use countersign_core::{Action, Json, Reply, State};

use super::{entries, object, take};
use crate::Error;

/// In a result's `_meta`, for programs: the action's `id` and `state`.
const ACTION_KEY: &str = "countersign/action";

pub fn text(text: &str, is_error: bool) -> Json {
    object([("content", Json::Array(vec![block(text)])), ("isError", Json::Bool(is_error))])
}

pub fn block(text: &str) -> Json {
    object([("type", "text".into()), ("text", text.into())])
}

pub fn of_error(error: &Error) -> Json {
    text(&format!("Countersign: {error} ({}).", error.code()), true)
}

/// The server's own result if it gave one, and otherwise the gate's words. With `has_schema`, the
/// client holds an ordinary result to the tool's `outputSchema`.
pub fn of(mut reply: Reply, has_schema: bool) -> Json {
    let is_hosted = reply.action.kind.starts_with("mcp.");
    let theirs = reply.action.result.take_if(|it| is_hosted && it.get("content").is_some());
    let Some(mut result) = theirs else {
        let went_wrong = reply.status != Status::Ok && !reply.action.state.is_pending();
        return told(&reply, went_wrong || has_schema);
    };
    if let Some(note) = edit(&reply.action) {
        // Some clients show a model only the structured result, which would hide the note.
        if !has_schema {
            flatten(&mut result);
        }
        let content = [&[block(&note)], entries(&result, "content")].concat();
        result.set("content", Json::Array(content));
    }
    // As when a result was too large to keep whole.
    if has_schema && result.get("structuredContent").is_none() {
        result.set("isError", Json::Bool(true));
    }
    tagged(result, &reply.action)
}

/// The gate's words alone.
pub fn told(reply: &Reply, is_error: bool) -> Json {
    let Action { id, state, result, .. } = &reply.action;
    let mut lines = vec![match state {
        State::Staged => format!(
            "Staged as action {id}, and waiting for a person's approval. This is not a failure. \
             Nothing has run yet: Countersign runs it once it is approved, even if you have \
             finished by then. Do not repeat the call or try another way to do the same thing. Go \
             on with other work, and call countersign_outcome with this id when you need the \
             result, or countersign_withdraw if it is no longer wanted."
        ),
        State::Applying => format!(
            "Action {id} is approved and still running. Do not repeat the call; call \
             countersign_outcome with this id for the result."
        ),
        _ => format!("Action {id}: {}", reply.message),
    }];
    lines.extend(reply.action.args.as_ref().map(|args| format!("action.args: {args}")));
    lines.extend(result.as_ref().map(|result| format!("Result: {result}")));
    tagged(text(&lines.join("\n"), is_error), &reply.action)
}

fn edit(action: &Action) -> Option<String> {
    let (name, args) = action.edited_by.as_ref().zip(action.args.as_ref())?;
    Some(format!(
        "The operator ({name}) edited this call before approving it. It ran with these arguments, \
         not yours: {args}"
    ))
}

fn tagged(mut result: Json, action: &Action) -> Json {
    let mut meta = take(&mut result, "_meta").unwrap_or_else(|| object([]));
    let tag = object([("id", action.id.as_str().into()), ("state", Json::of(&action.state))]);
    meta.set(ACTION_KEY, tag);
    result.set("_meta", meta);
    result
}

/// The older generation knows only objects as structured results.
pub fn for_older(mut result: Json) -> Json {
    if !matches!(result.get("structuredContent"), Some(Json::Object(_))) {
        flatten(&mut result);
    }
    result
}

/// Takes the structured result out, keeping it as text unless the text says the same already.
fn flatten(result: &mut Json) {
    let Some(structured) = take(result, "structuredContent") else { return };
    let mut content = entries(result, "content").to_vec();
    let says_it = |block: &Json| {
        let text = block.get("text").and_then(Json::as_str).unwrap_or_default();
        Json::parse(text.as_bytes()).is_ok_and(|said| said == structured)
    };
    if !content.iter().any(says_it) {
        content.push(block(&structured.to_string()));
    }
    result.set("content", Json::Array(content));
}
