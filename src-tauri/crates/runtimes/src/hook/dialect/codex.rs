//! Codex. It speaks a strict part of Claude Code's dialect, and takes any other answer as a failure.

use std::env;
use std::path::{Path, PathBuf};

use countersign_client::agent::variable;
use countersign_core::Json;
use countersign_core::lifecycle::Verdict;
use countersign_preview::case::tidy;
use serde_json::json;

use super::Dialect;
use super::claude::{Claude, shared_handlers};
use crate::connect::read_settings;
use crate::hook::entries::{Entry, Invocation};
use crate::hook::event::{Event, Phase};
use crate::hook::files::Files;
use crate::hook::intent::Intent;
use crate::hook::{Answer, Failure, apply_patch, object};

const PATCH: &str = "apply_patch";

pub struct Codex;

impl Dialect for Codex {
    fn handlers(&self, Invocation { line, .. }: &Invocation) -> Vec<Entry> {
        shared_handlers(|seconds| json!({"command": line, "timeout": seconds, "type": "command"}))
    }

    fn phase(&self, event_name: &str) -> Option<Phase> {
        Claude.phase(event_name)
    }

    fn intent(&self, event: &Event) -> Result<Intent, Failure> {
        if let Some((folder, patch)) = patch_in(event) {
            let mut files = apply_patch::read(&folder, patch);
            files.is_exact &= event.rest.get("tool_target_is_remote") != Some(&Json::Bool(true));
            if !files.by_path.is_empty() {
                return Ok(Intent::Edit(files));
            }
        }
        Ok(match &*event.tool {
            "Bash" => Intent::Command {
                script: event.argument("command")?.into(),
                cwd: event.cwd.clone(),
                // The model's `workdir` does not reach a hook.
                cwd_assumed: true,
                is_powershell: cfg!(windows),
            },
            PATCH => event.argument("command").map(|_| Intent::Tool)?,
            _ => Intent::Tool,
        })
    }

    fn project(&self, event: &Event) -> String {
        event.cwd.clone()
    }

    fn note(&self, event: &Event) -> Option<String> {
        Claude.note(event)
    }

    /// It prompts for a command or a patch that its sandbox would stop.
    fn leaves_sandbox(&self, event: &Event) -> bool {
        event.phase == Phase::Prompt
    }

    /// A prompt adds the model's reason to the input.
    fn same_in_every_event(&self, event: &Event) -> (String, Json) {
        if let Some((folder, patch)) = patch_in(event) {
            return (PATCH.into(), Json::Array(vec![Json::String(folder), patch.trim().into()]));
        }
        let command = event.input.get("command").filter(|_| event.tool == "Bash");
        (event.tool.clone(), command.unwrap_or(&event.input).clone())
    }

    /// It tells of a patch in a script as `Bash`, then as `apply_patch`, and reports only the latter.
    fn outer_id<'a>(&self, event: &'a Event) -> Option<&'a Json> {
        event
            .rest
            .get("parent_tool_use_id")
            .filter(|id| event.tool == PATCH && id.as_str().is_some())
    }

    /// Only the tool's name tells, and `mcp__a__b__c` could as well be the server `a__b`'s.
    fn calls_server(&self, event: &Event, server: &str) -> bool {
        let spellings = [server.to_owned(), server.replace('-', "_")];
        let tool = spellings.iter().find_map(|it| event.tool.strip_prefix(&format!("mcp__{it}__")));
        tool.is_some_and(|tool| !tool.starts_with('_') && !tool.contains("__"))
            && !project_may_define(&event.cwd, server)
    }

    fn input_for(&self, event: &Event, wanted: &Files) -> Option<Json> {
        let patch = apply_patch::write(wanted)?;
        let command =
            if event.tool == PATCH { patch } else { format!("{PATCH} <<'EOF'\n{patch}EOF") };
        Some(event.input_with([("command", Json::String(command))]))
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
            Json::String(said) if event.tool == PATCH => {
                said.strip_prefix("Exit code: ").is_some_and(|code| !code.starts_with('0'))
            }
            _ => response.get("isError") == Some(&Json::Bool(true)),
        });
        if failed { Verdict::Failed } else { Verdict::Applied }
    }
}

/// The folder that a patch is applied in, and its text.
fn patch_in(event: &Event) -> Option<(String, &str)> {
    let command = event.argument("command").ok()?;
    let (folder, patch) = match &*event.tool {
        PATCH => (".", command),
        "Bash" => apply_patch::in_script(command)?,
        _ => return None,
    };
    Some((tidy(&Path::new(&event.cwd).join(folder).to_string_lossy()), patch))
}

/// Whether a project's settings so much as mention a server of this name, or cannot be read.
fn project_may_define(cwd: &str, server: &str) -> bool {
    let own = variable("CODEX_HOME").map(PathBuf::from);
    let own = own.or_else(|| Some(env::home_dir()?.join(".codex")));
    let folders = Path::new(cwd).ancestors().map(|folder| folder.join(".codex"));
    let mut settings = folders
        .filter(|folder| folder.is_dir() && Some(folder) != own.as_ref())
        .filter_map(|folder| read_settings(&folder.join("config.toml")).transpose());
    let plain = |text: &str| text.replace('-', "_");
    let mentions =
        |text: &str| text.contains("mcp_servers") && plain(text).contains(&plain(server));
    settings.any(|text| text.ok().is_none_or(|text| mentions(&text)))
}
