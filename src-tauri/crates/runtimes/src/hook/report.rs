//! After a call: tell the gate how it went.

use countersign_core::call::Ran;
use countersign_core::lifecycle::Verdict;
use countersign_core::{Json, text};

use super::event::{Event, Phase};
use super::identity::Identity;
use super::{Answer, Failure, edit, object};

const MAX_TEXT_CHARS: usize = 8000;

pub async fn report(event: &Event) -> Result<Answer, Failure> {
    let (identity, dialect, call) = (Identity::find(event.runtime)?, event.dialect(), event.call());
    let agent = identity.agent()?;
    let awaited = agent.awaited(call).await?;
    if awaited.proof.is_none() {
        return Ok(Answer::Pass);
    }
    // Another program may have taken the port of a gate that is closed.
    let is_gate = identity.gate_key().is_none_or(|key| awaited.is_proven(call, key));
    let outcome = dialect.outcome(event);
    let result = result(event, outcome, &identity).filter(|_| is_gate);
    let receipt = agent.ran(&Ran { call, outcome, result }).await?;
    let released_at = if receipt.is_prompt { Phase::Prompt } else { Phase::Before };
    let edited = receipt.reply.filter(|reply| reply.action.edited_by.is_some());
    Ok(match edited {
        Some(reply) if !dialect.tells_at_once(released_at) => {
            let name = event.rest.get("hook_event_name").and_then(Json::as_str).unwrap_or_default();
            Answer::Tell { event_name: name.into(), notice: edit::notice(&reply.action) }
        }
        _ => Answer::Pass,
    })
}

/// The start of what the tool said. An edit that worked only repeats the file, so it has none.
fn result(event: &Event, outcome: Verdict, identity: &Identity) -> Option<Json> {
    let is_edit = event.input.get("file_path").is_some();
    if is_edit && outcome == Verdict::Applied {
        return None;
    }
    let said = event.rest.get("error").or(event.rest.get("tool_response"))?;
    let start = |value: &Json| {
        let whole = value.as_str().map_or_else(|| value.to_string().into(), std::borrow::Cow::from);
        Json::String(text::clip(&identity.without_token(&whole), MAX_TEXT_CHARS))
    };
    let mut result = match (said.get("stdout"), said.get("stderr")) {
        (Some(out), Some(err)) => object([("stdout", start(out)), ("stderr", start(err))]),
        _ => object([("output", start(said.get("llmContent").unwrap_or(said)))]),
    };
    if let Some(code) = event.dialect().exit_code(event) {
        result.set("exit_code", Json::of(&code));
    }
    Some(result)
}
