//! A gate with a connected runtime, and events as that runtime would write them.

use std::fs;
use std::process::{Output, Stdio};

use countersign_client::Link;
use countersign_client::home::Home;
use countersign_core::{Action, Json, State};
use countersign_preview::{Request, plan};
use countersign_runtimes::Runtime;
use countersign_tests::serve::{AGENT, Sandbox, Serve};
use countersign_tests::{PATIENCE, wait_for};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};
use tokio::time::timeout;

pub const ALL: [Runtime; 3] = [Runtime::ClaudeCode, Runtime::Codex, Runtime::Gemini];
pub const POLICY: &str = "\
version: 1
id: hooks
default_effect: pass
rules:
  - {id: commands, effect: require_approval, actions: [command.run], when: \"args.script.contains('gated')\"}
  - {id: files, effect: require_approval, actions: ['file.*'], when: \"file.name.contains('gated')\"}
  - {id: tools, effect: require_approval, actions: ['tool.*'], when: \"kind.endsWith('send')\"}
  - {id: secrets, effect: deny, actions: ['file.*'], when: \"file.name == '.env'\", reason: No secrets.}
  - {id: trusted, effect: allow, actions: [tool.trusted]}
  - {id: often, effect: deny, actions: [tool.counted], when: \"recent('tool.*', '1h') > 100\"}
";

pub const DEFAULT: &str = "version: 1\nid: a\nextends: default\n";

pub struct Rig {
    pub serve: Serve,
    pub runtime: Runtime,
}

pub struct Hook(pub Child);

impl Rig {
    pub async fn start(runtime: Runtime) -> Self {
        Self::start_with(runtime, POLICY, |_| {}).await
    }

    pub async fn start_with(
        runtime: Runtime,
        policy: &str,
        change: impl FnOnce(&mut Value),
    ) -> Self {
        let sandbox = Sandbox::default();
        fs::write(sandbox.path().join("policy.yaml"), policy).unwrap();
        let serve = Serve::start_in(sandbox, &[], |settings| {
            settings["policy"] = json!("policy.yaml");
            change(settings);
        });
        let rig = Self { serve: serve.await, runtime };
        rig.connect(|_| {});
        rig
    }

    pub fn connect(&self, change: impl FnOnce(&mut Link)) {
        let mut link = Link {
            agent: AGENT.into(),
            token: self.serve.token.clone(),
            url: Some(self.serve.url.clone()),
            gate_key: Some(self.serve.operator.gate().public_key),
            gated_servers: vec!["behind-gate".into()],
        };
        change(&mut link);
        link.save(&Home::at(self.serve.home()), self.runtime.into()).unwrap();
    }

    pub fn before(&self, tool: &str, input: Value) -> Value {
        let mut event = json!({
            "session_id": "session-1",
            "cwd": self.serve.workspace(),
            "hook_event_name": "BeforeTool",
            "tool_name": tool,
            "tool_input": input,
        });
        if self.runtime != Runtime::Gemini {
            event["hook_event_name"] = json!("PreToolUse");
            event["tool_use_id"] = json!(countersign_client::system::new_id());
        }
        event
    }

    pub fn shell(&self, command: &str) -> Value {
        let tool = if self.runtime == Runtime::Gemini { "run_shell_command" } else { "Bash" };
        self.before(tool, json!({ "command": command }))
    }

    /// Replaces a whole line, in the runtime's own way.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> Value {
        let input = json!({"file_path": path, "old_string": old, "new_string": new});
        match self.runtime {
            Runtime::ClaudeCode => self.before("Edit", input),
            Runtime::Gemini => self.before("replace", input),
            Runtime::Codex => self.patch(&format!("*** Update File: {path}\n@@\n-{old}\n+{new}\n")),
        }
    }

    pub fn patch(&self, body: &str) -> Value {
        self.before("apply_patch", json!({ "command": patch(body) }))
    }

    pub fn command(&self, more: &[&str]) -> Command {
        self.serve.sandbox.command(&[&["hook", self.runtime.into()], more].concat())
    }

    pub async fn send(&self, event: &Value) -> Hook {
        Hook::start(self.command(&[]), event.to_string().as_bytes()).await
    }

    pub async fn answer(&self, event: &Value) -> Value {
        self.send(event).await.answer().await
    }

    /// The card that `event` brings, which is then discarded.
    pub async fn card(&self, event: &Value) -> Action {
        let hook = self.send(event).await;
        let action = self.serve.waiting().await;
        self.serve.discard(&action, "no").await;
        hook.answer().await;
        action
    }

    pub async fn actions(&self) -> Vec<Action> {
        let mut all = self.serve.operator.list(&[], None).await.unwrap();
        while let Some(next) = all.next {
            let page = self.serve.operator.list(&[], Some(&next)).await.unwrap();
            all.actions.extend(page.actions);
            all.next = page.next;
        }
        all.actions
    }

    pub async fn until(&self, action: &Action, state: State) -> Action {
        let arrived = async || Some(self.serve.latest(action).await).filter(|it| it.state == state);
        wait_for(&format!("the action to be {state}"), arrived).await
    }

    pub async fn args(&self, action: &Action) -> Value {
        let detail = self.serve.operator.detail(&action.id).await.unwrap();
        serde_json::from_str(&detail.canonical.read().unwrap().args.to_string()).unwrap()
    }

    /// Each file as the card says it will be, if the card was checked against the files.
    pub async fn shown(&self, action: &Action) -> Option<Vec<(String, Option<String>)>> {
        let detail = self.serve.operator.detail(&action.id).await.unwrap();
        let proposal = detail.canonical.read().unwrap();
        let Ok(Request::Files(request)) = Request::parse(&proposal.kind, &proposal.args) else {
            return None;
        };
        let changes = plan::plan(&*request, proposal.files(), &detail.before).ok()?;
        let text = |after: plan::Version| String::from_utf8(after.bytes.to_vec()).unwrap();
        Some(changes.into_iter().map(|it| (it.target.path, it.after.map(text))).collect())
    }

    /// Replaces `from` in the action's arguments, and approves that.
    pub async fn approve_edited(&self, action: &Action, from: &str, to: &str) -> Action {
        let args = self.args(action).await.to_string().replace(from, to);
        let args = Json::parse(args.as_bytes()).unwrap();
        let edited = self.serve.operator.edit(&action.id, action.hash, args).await.unwrap().action;
        self.serve.approve(&edited).await.action
    }
}

impl Hook {
    pub async fn start(mut command: Command, input: &[u8]) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        // It does not read what it refuses.
        let _ = process.stdin.take().unwrap().write_all(input).await;
        Self(process)
    }

    pub async fn output(self) -> Output {
        timeout(PATIENCE, self.0.wait_with_output()).await.unwrap().unwrap()
    }

    pub async fn answer(self) -> Value {
        let output = self.output().await;
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

pub fn patch(body: &str) -> String {
    format!("*** Begin Patch\n{body}*** End Patch\n")
}

pub fn behavior(answer: &Value) -> &Value {
    &answer["hookSpecificOutput"]["decision"]["behavior"]
}

pub fn prompt(before: &Value) -> Value {
    let mut event = before.clone();
    event["hook_event_name"] = json!("PermissionRequest");
    event.as_object_mut().unwrap().remove("tool_use_id");
    event
}

pub fn after(before: &Value, response: Value) -> Value {
    let mut event = before.clone();
    let is_gemini = before["hook_event_name"] == "BeforeTool";
    event["hook_event_name"] = json!(if is_gemini { "AfterTool" } else { "PostToolUse" });
    event["tool_response"] = response;
    event
}

/// The reason, from an answer that has to be a denial in the runtime's own dialect.
#[track_caller]
pub fn denial(runtime: Runtime, answer: &Value) -> String {
    let output = &answer["hookSpecificOutput"];
    let (decision, reason) = match runtime {
        Runtime::Gemini => (&answer["decision"], &answer["reason"]),
        _ => (&output["permissionDecision"], &output["permissionDecisionReason"]),
    };
    assert_eq!(decision, "deny", "{answer}");
    reason.as_str().unwrap().to_owned()
}

#[track_caller]
pub fn assert_denied(runtime: Runtime, answer: &Value, saying: &str) {
    let reason = denial(runtime, answer);
    assert!(reason.contains(saying), "{runtime}: {reason}");
}
