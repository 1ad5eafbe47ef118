//! Each example, as an operator approves, edits and discards its refund.

use std::ffi::OsStr;
use std::process::Stdio;

use countersign_core::{Json, State};
use countersign_tests::PATIENCE;
use countersign_tests::peers::python_bin;
use countersign_tests::serve::{Sandbox, Serve};
use serde_json::json;
use tokio::process::Child;
use tokio::time::timeout;

use crate::in_repository;

/// The refunds that it made, and all that it printed.
async fn finish(example: Child, succeeds: bool) -> (Vec<String>, String) {
    let output = timeout(PATIENCE, example.wait_with_output()).await.unwrap().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.success(), succeeds, "{text}");
    (text.lines().filter(|line| line.starts_with("Refunding")).map(str::to_owned).collect(), text)
}

async fn obeys_the_operator(program: impl AsRef<OsStr>, script: impl AsRef<OsStr>) {
    let serve = Serve::start().await;
    let start = |token: &str| {
        let mut command = serve.sandbox.program(&program);
        command.env("COUNTERSIGN_URL", &serve.url).env("COUNTERSIGN_TOKEN", token);
        command.env("PYTHONPATH", in_repository("python/src")).arg(&script);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };

    let example = start(&serve.token);
    let action = serve.waiting().await;
    serve.approve(&action).await;
    assert_eq!(finish(example, true).await.0, ["Refunding 40 for A-1"]);
    assert_eq!(serve.latest(&action).await.state, State::Applied);

    let example = start(&serve.token);
    let action = serve.waiting().await;
    let less = Json::of(&json!({ "order": "A-1", "amount": 5 }));
    serve.approve(&serve.operator.edit(&action.id, action.hash, less).await.unwrap().action).await;
    let (refunds, text) = finish(example, true).await;
    assert_eq!(refunds, ["Refunding 5 for A-1"]);
    assert!(text.contains("The operator"), "{text}");

    let example = start(&serve.token);
    serve.discard(&serve.waiting().await, "Already refunded").await;
    let (refunds, text) = finish(example, true).await;
    assert!(refunds.is_empty() && text.contains("(ops) discarded it: Already refunded"), "{text}");

    let (refunds, text) = finish(start("wrong"), false).await;
    assert!(refunds.is_empty() && text.contains("the token belongs to no agent"), "{text}");
}

#[tokio::test]
async fn openai_agents() {
    let script = in_repository("examples/refund_openai_agents.py");
    obeys_the_operator(python_bin("python"), script).await;
}

#[tokio::test]
async fn pydantic_ai() {
    obeys_the_operator(python_bin("python"), in_repository("examples/refund_pydantic_ai.py")).await;
}

#[tokio::test]
async fn curl() {
    obeys_the_operator("bash", in_repository("examples/refund.sh")).await;
}

#[tokio::test]
async fn typescript() {
    let built = Sandbox::default();
    let mut tsc = built.program(in_repository("ui/node_modules/.bin/tsc"));
    tsc.arg("--project").arg(in_repository("examples")).arg("--outDir").arg(built.path());
    assert!(tsc.status().await.unwrap().success());
    obeys_the_operator("node", built.path().join("refund.mjs")).await;
}
