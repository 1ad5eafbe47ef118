//! Codex. It speaks a strict part of Claude Code's dialect, and takes any other answer as a failure.

use countersign_core::Json;
use countersign_core::lifecycle::Verdict;

use super::Dialect;
use super::claude::Claude;
use crate::hook::event::{Event, Phase};
use crate::hook::files::Files;
use crate::hook::intent::Intent;
use crate::hook::{Answer, Failure, apply_patch, object};

pub struct Codex;

impl Dialect for Codex {
    fn phase(&self, event_name: &str) -> Option<Phase> {
        Claude.phase(event_name)
    }

    fn intent(&self, event: &Event) -> Result<Intent, Failure> {
        Ok(match &*event.tool {
            "Bash" => Intent::Command {
                script: event.argument("command")?.into(),
                cwd: event.cwd.clone(),
                // The model's `workdir` does not reach a hook.
                cwd_assumed: true,
                is_powershell: cfg!(windows),
            },
            "apply_patch" => {
                let mut files = apply_patch::read(&event.cwd, event.argument("command")?);
                files.is_exact &=
                    event.rest.get("tool_target_is_remote") != Some(&Json::Bool(true));
                if files.by_path.is_empty() { Intent::Tool } else { Intent::Edit(files) }
            }
            _ => Intent::Tool,
        })
    }

    fn project(&self, event: &Event) -> String {
        event.cwd.clone()
    }

    fn note(&self, event: &Event) -> Option<String> {
        Claude.note(event)
    }

    /// A prompt adds the model's reason to the input.
    fn same_in_every_event<'a>(&self, event: &'a Event) -> &'a Json {
        let is_own = matches!(&*event.tool, "Bash" | "apply_patch");
        event.input.get("command").filter(|_| is_own).unwrap_or(&event.input)
    }

    fn calls_server(&self, event: &Event, server: &str) -> bool {
        let spellings = [server.to_owned(), server.replace('-', "_")];
        spellings.iter().any(|server| event.tool.starts_with(&format!("mcp__{server}__")))
    }

    fn input_for(&self, event: &Event, wanted: &Files) -> Option<Json> {
        Some(event.input_with([("command", Json::String(apply_patch::write(wanted)?))]))
    }

    fn takes(&self, event: &Event, _: &Json) -> bool {
        event.phase == Phase::Before
    }

    fn tells_at_once(&self, _: Phase) -> bool {
        true
    }

    fn say(&self, phase: Phase, answer: Answer) -> Json {
        match (phase, answer) {
            (Phase::Before, Answer::Allow(None)) => object([]),
            (_, answer) => Claude.say(phase, answer),
        }
    }

    /// A command's exit code does not reach a hook.
    fn outcome(&self, event: &Event) -> Verdict {
        let failed = event.rest.get("tool_response").is_some_and(|response| match response {
            Json::String(said) if event.tool == "apply_patch" => {
                said.strip_prefix("Exit code: ").is_some_and(|code| !code.starts_with('0'))
            }
            _ => response.get("isError") == Some(&Json::Bool(true)),
        });
        if failed { Verdict::Failed } else { Verdict::Applied }
    }
}
