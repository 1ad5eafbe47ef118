//! What the settings let one agent see and ask for.

use std::fs;
use std::time::Duration;

use countersign_client::agent::Agent;
use countersign_core::lifecycle::Verdict;
use countersign_tests::file_write;
use countersign_tests::serve::{Sandbox, Serve, agent_settings};
use futures_util::future::join_all;
use serde_json::json;

use crate::support::{refused, tool_call};

#[tokio::test]
async fn an_agent_neither_sees_nor_touches_anothers_actions() {
    let serve = Serve::start_with(|settings| {
        settings["agents"].as_array_mut().unwrap().push(agent_settings("other", "other-token"));
    })
    .await;
    let other = Agent::new(&serve.url, "other-token").unwrap();
    let action = serve.agent.stage_once(&tool_call(), "key").await.unwrap().action;
    serve.approve(&action).await;

    assert!(other.list(&[], None).await.unwrap().actions.is_empty());
    refused(other.get(&action.id, Duration::ZERO).await, 404, "not_found");
    refused(other.withdraw(&action.id).await, 404, "not_found");
    refused(other.redeem(&action.id, action.hash).await, 404, "not_found");
    refused(other.report(&action.id, Verdict::Applied, None).await, 404, "not_found");
    assert_ne!(other.stage_once(&tool_call(), "key").await.unwrap().action.id, action.id);
}

#[tokio::test]
async fn an_agent_keeps_to_its_kinds_and_folders() {
    let sandbox = Sandbox::default();
    fs::create_dir(sandbox.workspace().join("docs")).unwrap();
    let serve = Serve::start_in(sandbox, &[], |settings| {
        settings["agents"][0]["kinds"] = json!(["file.*"]);
        settings["agents"][0]["workspaces"] = json!(["workspace/docs"]);
    })
    .await;
    assert!(refused(serve.agent.stage(&tool_call()).await, 403, "out_of_scope").contains("file.*"));
    refused(serve.agent.stage(&file_write("../a", "new")).await, 403, "out_of_scope");

    serve.approve(&serve.stage_write("a", "new").await).await;
    assert_eq!(serve.read("docs/a").unwrap(), "new");
}

#[tokio::test]
async fn the_limit_on_waiting_actions_holds_in_a_burst_and_frees_up() {
    let serve = Serve::start_with(|settings| settings["agents"][0]["max_waiting"] = json!(3)).await;
    let request = tool_call();
    let burst = join_all((0..16).map(|_| serve.agent.stage(&request))).await;
    let (taken, turned_away): (Vec<_>, Vec<_>) = burst.into_iter().partition(Result::is_ok);
    assert_eq!(taken.len(), 3);
    for answer in turned_away {
        refused(answer, 429, "too_many_waiting");
    }
    serve.discard(&serve.waiting().await, "no").await;
    serve.agent.stage(&request).await.unwrap();
}
