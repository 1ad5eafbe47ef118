//! What differs between runtimes: their events, their tools, and the answers that they accept.

mod claude;
mod codex;
mod gemini;

use std::path::Path;
use std::{env, fs};

use countersign_core::Json;
use countersign_core::lifecycle::Verdict;

use super::entries::{Entry, Invocation};
use super::event::{Event, Phase};
use super::files::Files;
use super::intent::Intent;
use super::{Answer, Failure, object};
use crate::Runtime;

pub trait Dialect: Sync {
    /// What calls the hook at each event that [`Self::phase`] knows.
    fn handlers(&self, hook: &Invocation) -> Vec<Entry>;

    fn phase(&self, event_name: &str) -> Option<Phase>;

    /// It reads the files that the call names.
    fn intent(&self, event: &Event) -> Result<Intent, Failure>;

    /// The folder that the session was started in.
    fn project(&self, event: &Event) -> String;

    /// What the model says that the call is for.
    fn note(&self, event: &Event) -> Option<String>;

    fn leaves_sandbox(&self, _event: &Event) -> bool {
        false
    }

    /// The tool and as much of its input as all the events of one call agree on.
    fn same_in_every_event(&self, event: &Event) -> (String, Json) {
        (event.tool.clone(), event.input.clone())
    }

    /// The id of the call that this event is only the inner step of.
    fn outer_id<'a>(&self, _event: &'a Event) -> Option<&'a Json> {
        None
    }

    /// Whether it calls the user's own server of this name, and not a project's.
    fn calls_server(&self, event: &Event, server: &str) -> bool;

    /// Whether the user's own server of this name is seen to be `countersign mcp`.
    fn leads_to_gate(&self, _server: &str) -> bool {
        false
    }

    /// Whether only the terminal can answer this prompt.
    fn needs_terminal(&self, _event: &Event) -> bool {
        false
    }

    /// The input by which the same tool should leave the files as `wanted` has them.
    fn input_for(&self, event: &Event, wanted: &Files) -> Option<Json>;

    /// Whether the runtime can run `input` in the place of the event's own.
    fn takes(&self, event: &Event, input: &Json) -> bool;

    /// Whether the answer that carries an edit can also tell the model of it.
    fn tells_at_once(&self, phase: Phase) -> bool;

    fn say(&self, phase: Phase, answer: Answer) -> Json;

    fn outcome(&self, event: &Event) -> Verdict;

    /// Of a command that failed, where the report tells it.
    fn exit_code(&self, _event: &Event) -> Option<i64> {
        None
    }
}

pub fn of(runtime: Runtime) -> &'static dyn Dialect {
    match runtime {
        Runtime::ClaudeCode => &claude::Claude,
        Runtime::Codex => &codex::Codex,
        Runtime::Gemini => &gemini::Gemini,
    }
}

/// Whether an MCP server with this `command` and these `args` is the bridge to the gate.
fn is_bridge(server: &Json) -> bool {
    let program = server.get("command").and_then(Json::as_str).map(Path::new);
    let program = program.filter(|it| it.is_absolute()).and_then(|it| it.canonicalize().ok());
    program
        .is_some_and(|it| env::current_exe().and_then(fs::canonicalize).is_ok_and(|own| own == it))
        && matches!(server.get("args"), Some(Json::Array(args)) if args.first() == Some(&"mcp".into()))
}

/// An answer in the wrapping that all three use.
fn specific<const N: usize>(event_name: &str, fields: [(&str, Json); N]) -> Json {
    let mut output = object(fields);
    output.set("hookEventName", event_name);
    object([("hookSpecificOutput", output)])
}

/// The input of a tool that takes `content`, or else `old_string` and `new_string`.
fn whole_text(event: &Event, wanted: &Files) -> Option<Json> {
    let file = wanted.by_path.values().next()?;
    let after = file.text()?;
    if event.input.get("old_string").is_none() {
        return Some(event.input_with([("content", after.into())]));
    }
    let before = file.before().unwrap_or_default();
    let [old, new] =
        [str::from_utf8(&before).ok()?, after].map(|text| Json::String(text.replace("\r\n", "\n")));
    Some(event.input_with([("old_string", old), ("new_string", new)]))
}

/// `None` unless `old` is there, and only once if not `all`.
fn replaced(text: &str, old: &str, new: &str, all: bool) -> Option<String> {
    let count = if old.is_empty() { 0 } else { text.matches(old).count() };
    // Every letter of a large file could be replaced by a large text.
    let fits = count.saturating_mul(new.len()) <= countersign_core::api::MAX_BODY_BYTES;
    (fits && (count == 1 || all && count > 1)).then(|| text.replace(old, new))
}
