//! The front: real clients through the gate, by `countersign mcp` and by HTTP.

mod bridge;
mod clients;
mod conformance;
mod guards;
mod http;
mod passing;
mod sharing;
mod staging;

use countersign_core::{Action, State};
use countersign_tests::mcp_servers::filesystem;
use countersign_tests::peers::node_bin;
use countersign_tests::rpc::Rpc;
use countersign_tests::serve::{Sandbox, Serve};
use serde_json::{Value, json};

/// A gate whose one server is the filesystem server, as `fs`, on the workspace.
async fn with_filesystem(change: impl FnOnce(&mut Value)) -> Serve {
    let sandbox = Sandbox::default();
    let servers = json!([filesystem(&sandbox.workspace())]);
    Serve::start_in(sandbox, &[], |settings| {
        settings["mcp_servers"] = servers;
        change(settings);
    })
    .await
}

fn everything(name: &str) -> Value {
    json!({ "name": name, "command": [node_bin("mcp-server-everything"), "stdio"] })
}

/// `countersign mcp`, holding calls for this many seconds.
async fn bridge(serve: &Serve, hold: &str) -> Rpc {
    Rpc::initialized(&mut serve.command(&["mcp", "--hold", hold])).await
}

fn write_args(serve: &Serve, name: &str, content: &str) -> Value {
    json!({ "path": serve.workspace().join(name), "content": content })
}

async fn all_actions(serve: &Serve) -> Vec<Action> {
    serve.operator.list(&[], None).await.unwrap().actions
}

/// All the text of a tool's result.
fn said(result: &Value) -> String {
    let blocks = result["content"].as_array().unwrap().iter();
    blocks.filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n")
}

/// The id of the action that `result` is about, which must be in `state`.
#[track_caller]
fn action_in(state: State, result: &Value) -> String {
    let action = &result["_meta"]["countersign/action"];
    assert_eq!(action["state"], json!(state), "{result}");
    action["id"].as_str().unwrap().to_owned()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}
