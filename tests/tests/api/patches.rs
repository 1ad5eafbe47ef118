//! A patch of several files that is stopped midway.

use std::fs;

use countersign_core::api::StageRequest;
use countersign_core::{Action, Json, State};
use countersign_tests::serve::Serve;
use serde_json::json;

const PATCH: &str = "diff --git a/a b/z\nrename from a\nrename to z\n\
    diff --git a/b b/b\n--- a/b\n+++ b/b\n@@ -1 +1 @@\n-old\n+new\n\
    diff --git a/c b/c\n--- a/c\n+++ b/c\n@@ -1 +1 @@\n-old\n+new\n";

/// A gate whose third rename in the workspace, the one for `c`, meets `fault`.
async fn staged_with(fault: &str) -> (Serve, Action) {
    let mut serve = Serve::start().await;
    for name in ["a", "b", "c"] {
        serve.write(name, "old\n");
    }
    let request = StageRequest::new("file.patch", Json::of(&json!({"root": ".", "patch": PATCH})));
    let action = serve.agent.stage(&request).await.unwrap().action;
    let only = format!("--trace-path={}", serve.workspace().display());
    let inject = format!("--inject=/^rename:{fault}:when=3");
    serve.restart_under(&["strace", "-Df", "--output=strace.log", &only, &inject]).await;
    (serve, action)
}

fn files(serve: &Serve) -> Vec<String> {
    let names = fs::read_dir(serve.workspace()).unwrap().map(|it| it.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    let mut files: Vec<_> =
        names.map(|name| format!("{name} {}", serve.read(&name).unwrap().trim())).collect();
    files.sort();
    files
}

#[tokio::test]
async fn a_failure_midway_puts_every_file_back() {
    let (serve, action) = staged_with("error=EIO").await;
    assert_eq!(serve.approve(&action).await.action.state, State::Failed);
    assert_eq!(files(&serve), ["a old", "b old", "c old"]);
}

#[tokio::test]
async fn after_a_crash_midway_each_file_is_reported_as_it_is_and_none_is_lost() {
    let (mut serve, action) = staged_with("signal=KILL").await;
    serve.operator.offer(&action.id, serve.approval(&action)).await.unwrap_err();
    serve.restart().await;

    let action = serve.latest(&action).await;
    assert_eq!(action.state, State::Partial);
    assert_eq!(files(&serve), ["a old", "b new", "c old", "z old"]);
    let states = [("z", "applied"), ("b", "applied"), ("c", "unchanged"), ("a", "unchanged")];
    let states = states.map(|it| json!({"path": serve.workspace().join(it.0), "state": it.1}));
    assert_eq!(json!(action.result), json!({ "files": states }));
}
