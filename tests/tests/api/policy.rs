//! A `serve` gate under a policy file.

use std::fs;

use countersign_core::State;
use countersign_tests::serve::{Sandbox, Serve};
use reqwest::Method;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{answer, as_agent};

const POLICY: &str = "\
version: 1
id: site
default_effect: pass
vars: {limit: 250}
rules:
  - id: drafts
    effect: allow
    actions: [file.write]
    when: \"args.path.endsWith('.draft.md')\"
  - id: large
    effect: deny
    actions: [tool.refund]
    when: args.amount > vars.limit
    reason: \"{{ args.amount }} is too much.\"
";

async fn start(policy: &str) -> Serve {
    let sandbox = Sandbox::default();
    fs::write(sandbox.path().join("policy.yaml"), policy).unwrap();
    Serve::start_in(sandbox, &[], |settings| settings["policy"] = json!("policy.yaml")).await
}

async fn post(serve: &Serve, path: &str, body: Value) -> Value {
    let (status, reply) = answer(as_agent(serve, Method::POST, path).json(&body)).await;
    assert_eq!(status, 200, "{reply}");
    reply
}

#[tokio::test]
async fn each_effect_has_its_reply_under_a_file_from_a_windows_editor() {
    let serve = start(&format!("\u{feff}{}", POLICY.replace('\n', "\r\n"))).await;
    assert_eq!(serve.stage_write("a.draft.md", "new").await.state, State::Applied);
    assert_eq!(serve.stage_write("a.md", "new").await.state, State::Staged);

    let refund = |amount| json!({"kind": "tool.refund", "args": {"amount": amount}, "runtime_decides": true});
    let refused = post(&serve, "/v1/actions", refund(250.01)).await;
    assert_eq!((&refused["status"], &refused["reason"]), (&json!("blocked"), &json!("policy")));
    assert!(refused["message"].as_str().unwrap().contains("250.01 is too much"), "{refused}");
    let passed = post(&serve, "/v1/actions", refund(250.0)).await;
    assert_eq!((&passed["status"], &passed["reason"]), (&json!("ok"), &json!("pass")));
    assert!(passed.get("action").is_none());

    let entries = serve.audit().await;
    let allowed = entries.iter().find(|entry| entry.record.mark.is_some()).unwrap();
    assert_eq!((&*allowed.record.actor, allowed.record.rule.as_deref()), ("gate", Some("drafts")));
}

#[tokio::test]
async fn explain_stages_nothing_and_keeps_the_policys_values_to_itself() {
    let serve = start(POLICY).await;
    let request = json!({"kind": "tool.refund", "args": {"amount": 999}});
    let explained = post(&serve, "/v1/explain", request).await;
    assert_eq!((&explained["effect"], &explained["rule"]), (&json!("deny"), &json!("large")));
    assert!(!explained.to_string().contains("250"), "{explained}");

    let request = json!({"kind": "file.write", "args": {"path": "a.draft.md", "content": ""}});
    assert_eq!(post(&serve, "/v1/explain", request).await["effect"], "allow");
    assert_eq!(serve.read("a.draft.md"), None);
    assert!(serve.agent.list(&[], None).await.unwrap().actions.is_empty());
}

#[tokio::test]
async fn an_edit_counts_at_once_and_a_mistake_leaves_the_last_good_policy() {
    let mut serve = start(POLICY).await;
    let file = serve.sandbox.path().join("policy.yaml");
    let waiting = serve.stage_write("a.md", "new").await;
    fs::write(&file, format!("{POLICY}  - {{id: shut, effect: deny, actions: [file.write]}}\n"))
        .unwrap();
    assert_eq!(serve.approve(&waiting).await.action.state, State::Refused);

    fs::write(&file, POLICY.replace("vars.limit", "vars.limt")).unwrap();
    assert_eq!(serve.stage_write("b.draft.md", "new").await.state, State::Refused);
    assert!(serve.audit().await.iter().any(|entry| entry.record.event == "refuse_policy"));

    serve.stop(Signal::TERM).await;
    let args = ["serve", "--config", "settings.yaml", "--listen", "127.0.0.1:0"];
    let output = serve.sandbox.command(&args).output().await.unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && said.contains("line 13") && said.contains("limit"),
        "{said}"
    );
}

#[tokio::test]
async fn no_file_effect_reaches_the_policy() {
    let sandbox = Sandbox::default();
    fs::write(sandbox.workspace().join("policy.yaml"), POLICY).unwrap();
    let inside = |settings: &mut Value| settings["policy"] = json!("workspace/policy.yaml");
    let serve = Serve::start_in(sandbox, &[], inside).await;
    let staged = serve.agent.stage(&countersign_tests::file_write("policy.yaml", "")).await;
    crate::support::refused(staged, 403, "out_of_scope");
}
