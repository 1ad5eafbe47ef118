//! Claude Code.

use std::env;
use std::path::PathBuf;

use countersign_client::agent::variable;
use countersign_core::Json;
use countersign_core::lifecycle::Verdict;
use serde_json::{Value, json};

use super::{Dialect, is_bridge, replaced, specific, whole_text};
use crate::connect::read_settings;
use crate::hook::entries::{Entry, Invocation, REPORT_SECONDS, WAIT_SECONDS};
use crate::hook::event::{Event, Phase};
use crate::hook::files::Files;
use crate::hook::intent::Intent;
use crate::hook::{Answer, Failure, Rewrite, object};

const FAILED: &str = "PostToolUseFailure";

pub struct Claude;

/// For the events that Codex has too. `handler` is given a timeout in seconds.
pub fn shared_handlers(handler: impl Fn(u64) -> Value) -> Vec<Entry> {
    let mut prompt = handler(WAIT_SECONDS);
    prompt["statusMessage"] = "Waiting for Countersign".into();
    // If the hook fails at the prompt instead, the runtime's own prompt still stands in the way.
    let mut before = prompt.clone();
    before["onFailure"] = "block".into();
    let after = handler(REPORT_SECONDS);
    vec![("PreToolUse", before), ("PermissionRequest", prompt), ("PostToolUse", after)]
}

impl Dialect for Claude {
    fn handlers(&self, Invocation { program, args, .. }: &Invocation) -> Vec<Entry> {
        let handler = |seconds: u64| json!({"command": program, "args": args, "timeout": seconds, "type": "command"});
        let mut handlers = shared_handlers(handler);
        handlers.push((FAILED, handler(REPORT_SECONDS)));
        handlers
    }

    fn phase(&self, event_name: &str) -> Option<Phase> {
        match event_name {
            "PreToolUse" => Some(Phase::Before),
            "PermissionRequest" => Some(Phase::Prompt),
            "PostToolUse" | FAILED => Some(Phase::After),
            _ => None,
        }
    }

    fn intent(&self, event: &Event) -> Result<Intent, Failure> {
        Ok(match &*event.tool {
            // It may watch a WebSocket instead.
            "Monitor" if event.input.get("command").is_none() => Intent::Tool,
            "Bash" | "Monitor" | "PowerShell" => Intent::Command {
                script: event.argument("command")?.into(),
                cwd: event.cwd.clone(),
                cwd_assumed: false,
                is_powershell: event.tool == "PowerShell",
            },
            "Write" => {
                let content = event.argument("content")?;
                Intent::write(event, event.argument("file_path")?, |_| content.into())
            }
            "Edit" => {
                let (old, new) = (event.argument("old_string")?, event.argument("new_string")?);
                let edit = |text: &str| edit(text, old, new, event.is_set("replace_all"));
                Intent::replacement(event, event.argument("file_path")?, (old, new), edit)
            }
            _ => Intent::Tool,
        })
    }

    fn project(&self, event: &Event) -> String {
        variable("CLAUDE_PROJECT_DIR").unwrap_or_else(|| event.cwd.clone())
    }

    fn note(&self, event: &Event) -> Option<String> {
        event.argument("command").and(event.argument("description")).ok().map(str::to_owned)
    }

    fn leaves_sandbox(&self, event: &Event) -> bool {
        event.is_set("dangerouslyDisableSandbox")
    }

    fn calls_server(&self, event: &Event, server: &str) -> bool {
        let said = |key| event.rest.get("mcp_server")?.get(key)?.as_str();
        (said("name"), said("source")) == (Some(server), Some("user"))
    }

    fn leads_to_gate(&self, server: &str) -> bool {
        let folder = variable("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(env::home_dir);
        let text = folder.and_then(|folder| read_settings(&folder.join(".claude.json")).ok()?);
        let settings = text.and_then(|text| Json::parse(text.as_bytes()).ok());
        settings.as_ref().and_then(|it| it.get("mcpServers")?.get(server)).is_some_and(is_bridge)
    }

    fn needs_terminal(&self, event: &Event) -> bool {
        matches!(&*event.tool, "AskUserQuestion" | "ExitPlanMode")
    }

    fn input_for(&self, event: &Event, wanted: &Files) -> Option<Json> {
        whole_text(event, wanted)
    }

    fn takes(&self, _: &Event, _: &Json) -> bool {
        true
    }

    fn tells_at_once(&self, phase: Phase) -> bool {
        phase == Phase::Before
    }

    fn say(&self, phase: Phase, answer: Answer) -> Json {
        let allow = || Json::from("allow");
        let prompt = |decision| specific("PermissionRequest", [("decision", decision)]);
        match (phase, answer) {
            (_, Answer::Pass) => object([]),
            (_, Answer::Tell { event_name, notice }) => {
                specific(&event_name, [("additionalContext", Json::String(notice))])
            }
            (Phase::Prompt, Answer::Allow(None)) => prompt(object([("behavior", allow())])),
            (Phase::Prompt, Answer::Allow(Some(Rewrite { input, .. }))) => {
                prompt(object([("behavior", allow()), ("updatedInput", input)]))
            }
            (Phase::Prompt, Answer::Deny(reason)) => {
                prompt(object([("behavior", "deny".into()), ("message", Json::String(reason))]))
            }
            (_, Answer::Allow(None)) => specific("PreToolUse", [("permissionDecision", allow())]),
            (_, Answer::Allow(Some(Rewrite { input, notice }))) => specific(
                "PreToolUse",
                [
                    ("permissionDecision", allow()),
                    ("updatedInput", input),
                    ("additionalContext", Json::String(notice)),
                ],
            ),
            (_, Answer::Deny(reason)) => specific(
                "PreToolUse",
                [
                    ("permissionDecision", "deny".into()),
                    ("permissionDecisionReason", Json::String(reason)),
                ],
            ),
        }
    }

    fn outcome(&self, event: &Event) -> Verdict {
        match event.rest.get("hook_event_name").and_then(Json::as_str) {
            Some(FAILED) => Verdict::Failed,
            _ => Verdict::Applied,
        }
    }

    fn exit_code(&self, event: &Event) -> Option<i64> {
        event.rest.get("error")?.as_str()?.lines().next()?.strip_prefix("Exit code ")?.parse().ok()
    }
}

fn edit(text: &str, old: &str, new: &str, all: bool) -> Option<String> {
    if old.is_empty() {
        return text.trim().is_empty().then(|| new.into());
    }
    let plainly = replaced(text, old, new, all)?;
    // Text that is deleted takes the line ending after it along.
    let line = format!("{old}\n");
    let takes_ending = new.is_empty() && !old.ends_with('\n') && text.contains(&line);
    Some(if takes_ending { text.replace(&line, "") } else { plainly })
}
