//! Gemini CLI. It has no event for its own prompt, and gives a call no id.

use std::path::Path;

use countersign_client::agent::variable;
use countersign_core::Json;
use countersign_core::lifecycle::Verdict;
use percent_encoding::percent_decode_str;
use serde_json::json;

use super::{Dialect, is_bridge, replaced, specific, whole_text};
use crate::hook::entries::{Entry, Invocation, REPORT_SECONDS, WAIT_SECONDS};
use crate::hook::event::{Event, Phase};
use crate::hook::files::{Files, with_crlf};
use crate::hook::intent::Intent;
use crate::hook::{Answer, Failure, Rewrite, object};

pub struct Gemini;

impl Dialect for Gemini {
    fn handlers(&self, Invocation { line, .. }: &Invocation) -> Vec<Entry> {
        let handler = |seconds: u64| {
            let timeout = seconds * 1000;
            json!({"name": "countersign", "command": line, "timeout": timeout, "type": "command"})
        };
        vec![("BeforeTool", handler(WAIT_SECONDS)), ("AfterTool", handler(REPORT_SECONDS))]
    }

    fn phase(&self, event_name: &str) -> Option<Phase> {
        match event_name {
            "BeforeTool" => Some(Phase::Before),
            "AfterTool" => Some(Phase::After),
            _ => None,
        }
    }

    fn intent(&self, event: &Event) -> Result<Intent, Failure> {
        Ok(match &*event.tool {
            "run_shell_command" => Intent::Command {
                script: event.argument("command")?.into(),
                cwd: match event.argument("dir_path") {
                    Ok(folder) => Files::new(&event.cwd, String::new()).locate(folder),
                    Err(_) => event.cwd.clone(),
                },
                cwd_assumed: false,
                is_powershell: cfg!(windows),
            },
            "write_file" => {
                let content = event.argument("content")?;
                Intent::write(event, &file(event)?, |before| match before {
                    Some(before) if before.contains("\r\n") => with_crlf(content),
                    _ => content.into(),
                })
            }
            "replace" => {
                let (old, new) = (event.argument("old_string")?, event.argument("new_string")?);
                let edit = |text: &str| edit(text, old, new, event.is_set("allow_multiple"));
                Intent::replacement(event, &file(event)?, (old, new), edit)
            }
            _ => Intent::Tool,
        })
    }

    fn project(&self, event: &Event) -> String {
        variable("GEMINI_PROJECT_DIR").unwrap_or_else(|| event.cwd.clone())
    }

    fn note(&self, event: &Event) -> Option<String> {
        let key = match &*event.tool {
            "run_shell_command" => "description",
            "replace" => "instruction",
            _ => return None,
        };
        event.argument(key).ok().map(str::to_owned)
    }

    fn calls_server(&self, event: &Event, server: &str) -> bool {
        let is_named = |it: &Json| it.get("server_name").and_then(Json::as_str) == Some(server);
        event.rest.get("mcp_context").is_some_and(|it| is_named(it) && is_bridge(it))
    }

    fn input_for(&self, event: &Event, wanted: &Files) -> Option<Json> {
        whole_text(event, wanted)
    }

    /// It may merge the new input over the old, which would bring a removed key back.
    fn takes(&self, event: &Event, input: &Json) -> bool {
        matches!(&event.input, Json::Object(old) if old.keys().all(|key| input.get(key).is_some()))
    }

    fn tells_at_once(&self, _: Phase) -> bool {
        false
    }

    fn say(&self, _: Phase, answer: Answer) -> Json {
        match answer {
            Answer::Pass => object([]),
            Answer::Allow(None) => object([("decision", "allow".into())]),
            Answer::Allow(Some(Rewrite { input, .. })) => {
                let mut said = specific("BeforeTool", [("tool_input", input)]);
                said.set("decision", "allow");
                said
            }
            Answer::Deny(reason) => {
                object([("decision", "deny".into()), ("reason", Json::String(reason))])
            }
            Answer::Tell { event_name, notice } => {
                specific(&event_name, [("additionalContext", Json::String(notice))])
            }
        }
    }

    fn outcome(&self, event: &Event) -> Verdict {
        match event.rest.get("tool_response").and_then(|response| response.get("error")) {
            None | Some(Json::Null) => Verdict::Applied,
            Some(_) => Verdict::Failed,
        }
    }

    /// It stands below the command's output, in the text for the model.
    fn exit_code(&self, event: &Event) -> Option<i64> {
        let response =
            event.rest.get("tool_response").filter(|_| event.tool == "run_shell_command");
        let below =
            ["</untrusted_context", "Process Group PGID: ", "Background PIDs: ", "Signal: "];
        let mut lines = response?.get("llmContent")?.as_str()?.lines();
        let line = lines.rfind(|line| !below.iter().any(|start| line.starts_with(start)))?;
        line.strip_prefix("Exit Code: ")?.parse().ok()
    }
}

/// Gemini drops NUL and a stray `@` from a path, and reads `%2e` as a dot. To it `~` is a name.
fn file(event: &Event) -> Result<String, Failure> {
    let (cwd, given) = (Path::new(&event.cwd), event.argument("file_path")?.replace('\0', ""));
    let first = given.split(['/', '\\']).next().unwrap_or_default();
    let name = match given.strip_prefix('@') {
        Some(rest) if !cwd.join(first).exists() => rest.trim_start_matches(['/', '\\']),
        _ => &given,
    };
    let path = cwd.join(name).to_string_lossy().into_owned();
    let is_escape =
        |rest: &str| rest.get(..2).is_some_and(|it| it.bytes().all(|it| it.is_ascii_hexdigit()));
    Ok(match percent_decode_str(&path).decode_utf8() {
        Ok(decoded) if path.split('%').skip(1).all(is_escape) => decoded.into_owned(),
        _ => path.clone(),
    })
}

/// Only an exact match can be foreseen: Gemini goes on to looser ones, and then asks a model.
fn edit(text: &str, old: &str, new: &str, all: bool) -> Option<String> {
    let mut after = replaced(text, &old.replace("\r\n", "\n"), &new.replace("\r\n", "\n"), all)?;
    match (text.ends_with('\n'), after.ends_with('\n')) {
        (true, false) => after.push('\n'),
        (false, true) => drop(after.pop()),
        _ => {}
    }
    Some(after)
}
