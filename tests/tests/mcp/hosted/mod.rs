//! The servers that a gate hosts, through the plain agent API.

mod calls;
mod files;
mod pins;
mod reads;
mod reference;

use countersign_core::{Action, Json, api::StageRequest};
use countersign_tests::request;
use countersign_tests::serve::{Sandbox, Serve, requests};
use reqwest::Method;
use serde_json::{Value, json};

const SECRET: &str = "s3cr3tT0k3nOfTheBank";

/// The gate has [`SECRET`] in `BANK_TOKEN`, and logs to `gate.log`.
async fn hosting(server: Value) -> Serve {
    hosting_in(Sandbox::default(), server, "").await
}

/// `rules` are the entries of a policy, if it is to have its own.
async fn hosting_in(sandbox: Sandbox, server: Value, rules: &str) -> Serve {
    std::fs::write(sandbox.path().join("policy.yaml"), policy(rules)).unwrap();
    let line = format!(r#"exec env BANK_TOKEN={SECRET} PRIVATE=mine "$@" 2>gate.log"#);
    Serve::start_in(sandbox, &["sh", "-c", &line, "sh"], |settings| {
        settings["mcp_servers"] = json!([server]);
        if !rules.is_empty() {
            settings["policy"] = json!("policy.yaml");
        }
    })
    .await
}

fn policy(rules: &str) -> String {
    format!("version: 1\nid: test\non_error: require_approval\nrules: [{rules}]\n")
}

fn exactly(kind: &str, args: &str) -> StageRequest {
    StageRequest::new(kind, Json::parse(args.as_bytes()).unwrap())
}

async fn stage(serve: &Serve, kind: &str, args: Value) -> Action {
    serve.agent.stage(&request(kind, args)).await.unwrap().action
}

async fn perform(serve: &Serve, kind: &str, args: Value) -> Action {
    serve.approve(&stage(serve, kind, args).await).await.action
}

async fn refusal(serve: &Serve, kind: &str, args: Value) -> String {
    serve.agent.stage(&request(kind, args)).await.unwrap_err().to_string()
}

/// The first text of its result.
fn said(action: &Action) -> String {
    let result: Value = action.result.as_ref().expect("a result").decode().unwrap();
    result["content"][0]["text"].as_str().expect("a text").to_owned()
}

async fn as_operator(serve: &Serve, path: &str) -> Value {
    let get = requests::as_operator(serve, Method::GET, &format!("/v1/operator/{path}"));
    get.send().await.unwrap().json().await.unwrap()
}

async fn preview(serve: &Serve, action: &Action) -> Value {
    as_operator(serve, &format!("actions/{}", action.id)).await["preview"].take()
}
