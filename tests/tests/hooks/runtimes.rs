//! Runs a real coding agent against the scripted model, with nothing of this machine's own.

use std::path::Path;
use std::process::Stdio;
use std::{env, fs};

use countersign_runtimes::Runtime;
use countersign_tests::PATIENCE;
use countersign_tests::peers::{node_bin, script};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::support::{Rig, patch};

pub struct Session<'a> {
    rig: &'a Rig,
    agent: Child,
    _model: Child,
}

/// Whether the runtime's own permissions let the scripted calls run.
#[derive(Clone, Copy, PartialEq)]
pub enum Own {
    Allows,
    Prompts,
}

pub fn shell(runtime: Runtime, line: &str, own: Own) -> Value {
    match runtime {
        Runtime::ClaudeCode => json!(["Bash", { "command": line }]),
        Runtime::Codex if own == Own::Allows => json!(["exec_command", { "cmd": line }]),
        Runtime::Codex => json!([
            "exec_command",
            {"cmd": line, "sandbox_permissions": "require_escalated", "justification": "why"}
        ]),
        Runtime::Gemini => json!(["run_shell_command", { "command": line }]),
    }
}

pub fn write(runtime: Runtime, path: &str, line: &str) -> Value {
    let input = json!({"file_path": path, "content": format!("{line}\n")});
    match runtime {
        Runtime::ClaudeCode => json!(["Write", input]),
        Runtime::Codex => {
            json!(["apply_patch", patch(&format!("*** Add File: {path}\n+{line}\n"))])
        }
        Runtime::Gemini => json!(["write_file", input]),
    }
}

/// Claude Code edits only what it has read.
pub fn edit(runtime: Runtime, path: &str, old: &str, new: &str) -> Vec<Value> {
    let mut input = json!({"file_path": path, "old_string": old, "new_string": new});
    match runtime {
        Runtime::ClaudeCode => vec![json!(["Read", { "file_path": path }]), json!(["Edit", input])],
        Runtime::Codex => {
            vec![json!([
                "apply_patch",
                patch(&format!("*** Update File: {path}\n-{old}\n+{new}\n"))
            ])]
        }
        Runtime::Gemini => {
            input["instruction"] = json!("change it");
            vec![json!(["replace", input])]
        }
    }
}

impl<'a> Session<'a> {
    /// `program` stands where `countersign` would in the runtime's settings.
    pub async fn start(rig: &'a Rig, program: &Path, own: Own, calls: &[Value]) -> Self {
        Self::begin(rig, Some(program), own, calls).await
    }

    /// With only what `countersign connect` adds to the runtime's settings.
    pub async fn connected(rig: &'a Rig, calls: &[Value]) -> Self {
        Self::begin(rig, None, Own::Allows, calls).await
    }

    async fn begin(rig: &'a Rig, program: Option<&Path>, own: Own, calls: &[Value]) -> Self {
        let home = rig.serve.sandbox.path();
        let bare = |program: &Path| {
            let mut command = Command::new(program);
            command.env_clear().env("PATH", env::var_os("PATH").unwrap());
            command.envs([("HOME", home), ("TMPDIR", home)]).current_dir(rig.serve.workspace());
            command.stdin(Stdio::null()).stdout(Stdio::piped()).kill_on_drop(true);
            command
        };
        let mut model = bare("node".as_ref());
        model.arg(script("model.mjs")).arg(json!(calls).to_string()).arg(home.join("heard.json"));
        let mut model = model.spawn().unwrap();
        let mut lines = BufReader::new(model.stdout.take().unwrap()).lines();
        let url = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap().unwrap();

        let mut settings = json!({});
        for (event, group) in program.into_iter().flat_map(|it| rig.runtime.hook_entries(it)) {
            settings["hooks"][event] = json!([group]);
        }
        let save = |name: &str, text: String| {
            fs::create_dir_all(home.join(name).parent().unwrap()).unwrap();
            fs::write(home.join(name), text).unwrap();
        };
        let mut agent;
        match rig.runtime {
            Runtime::ClaudeCode => {
                if own == Own::Allows {
                    settings["permissions"] = json!({"allow": ["Bash", "Write", "Edit"]});
                }
                save(".claude/settings.json", settings.to_string());
                agent = bare(&node_bin("claude"));
                agent.args(["-p", "go", "--permission-mode", "default"]);
                agent.envs([("ANTHROPIC_BASE_URL", &*url), ("ANTHROPIC_API_KEY", "scripted")]);
                agent.envs(CLAUDE_OFFLINE.map(|name| (name, "1")));
            }
            Runtime::Codex => {
                save(".codex/hooks.json", settings.to_string());
                save(".codex/config.toml", format!("{CODEX_CONFIG}base_url = \"{url}/v1\"\n"));
                agent = bare(&node_bin("codex"));
                agent.args([
                    "exec",
                    "--skip-git-repo-check",
                    "--dangerously-bypass-hook-trust",
                    "go",
                ]);
                // Its sandbox needs rights that a test may not have, and prompts need one.
                let sandbox = if own == Own::Allows { "danger-full-access" } else { "read-only" };
                agent.args(["-s", sandbox]);
            }
            Runtime::Gemini => {
                settings["security"] = json!({"auth": {"selectedType": "gemini-api-key"}});
                settings["privacy"] = json!({"usageStatisticsEnabled": false});
                settings["general"] = json!({"enableAutoUpdate": false});
                save(".gemini/settings.json", settings.to_string());
                agent = bare(&node_bin("gemini"));
                agent.args(["-m", "gemini-2.5-flash", "-p", "go"]);
                agent.args(["--allowed-tools", "run_shell_command,write_file,replace"]);
                agent.envs([("GOOGLE_GEMINI_BASE_URL", &*url), ("GEMINI_API_KEY", "scripted")]);
                agent.envs([
                    ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
                    ("GEMINI_CLI_NO_RELAUNCH", "true"),
                ]);
            }
        }
        if program.is_none() {
            let mut connect = rig.serve.command(&["connect", rig.runtime.into(), "--yes"]);
            let output = connect.output().await.unwrap();
            assert!(output.status.success(), "{output:?}");
        }
        // Whatever else it would reach for ends at the scripted model.
        agent.envs([("HTTPS_PROXY", &*url), ("HTTP_PROXY", &*url), ("NO_PROXY", "127.0.0.1")]);
        agent.env("COUNTERSIGN_HOME", rig.serve.home()).stdout(Stdio::null());
        let log = fs::File::create(home.join("agent.log")).unwrap();
        Self { rig, agent: agent.stderr(log).spawn().unwrap(), _model: model }
    }

    /// All that the model was told, once the runtime has finished.
    pub async fn heard(mut self) -> String {
        let status = timeout(PATIENCE, self.agent.wait()).await.unwrap().unwrap();
        let read = |name| fs::read_to_string(self.rig.serve.sandbox.path().join(name)).unwrap();
        assert!(status.success(), "{status}: {}", read("agent.log"));
        read("heard.json")
    }
}

const CLAUDE_OFFLINE: [&str; 4] = [
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_TELEMETRY",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_AUTOUPDATER",
];

const CODEX_CONFIG: &str = r#"
model = "gpt-5.5"
model_provider = "scripted"
approval_policy = "on-request"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
wire_api = "responses"
"#;
