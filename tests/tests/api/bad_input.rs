//! Each bad request gets an error that names its cause, and costs the gate nothing that it held.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use countersign_core::api::MAX_BODY_BYTES;
use countersign_tests::file_write;
use countersign_tests::serve::Serve;
use reqwest::Method;

use crate::support::{answer, as_agent, refused};

#[tokio::test]
async fn a_bad_body_is_refused_with_its_cause_and_nothing_is_lost() {
    let serve = Serve::start().await;
    let held = serve.stage_write("a", "new").await;
    let deep = format!(r#"{{"kind":"tool.x","args":{}{}}}"#, "[".repeat(65), "]".repeat(65));
    let huge = " ".repeat(MAX_BODY_BYTES + 1);
    let bodies = [
        (r#"{"kind": "file.write", "args": {"#, 400, "malformed JSON"),
        (r#"{"kind": "file.wirte", "args": {}}"#, 400, "file.wirte"),
        (r#"{"kind": "file.write", "args": {"content": ""}}"#, 400, "path"),
        (r#"{"kind": "file.delete", "args": {"path": "a", "path": "b"}}"#, 400, "twice"),
        (r#"{"kind": "tool.x", "args": {}, "ttl": 5}"#, 400, "ttl"),
        (r#"{"kind": "tool.x", "args": {}, "ttl_seconds": 0}"#, 400, "at least 1"),
        (r#"{"kind": "file.delete", "args": {"path": "absent"}}"#, 422, "does not exist"),
        (&deep, 400, "deeper than 64"),
        (&huge, 413, "32 MiB"),
    ];
    for (body, expected, cause) in bodies {
        let request = as_agent(&serve, Method::POST, "/v1/actions").body(body.to_owned());
        let (status, problem) = answer(request).await;
        assert_eq!(status, expected, "{problem}");
        assert!(problem["message"].as_str().unwrap().contains(cause), "{problem}");
    }
    assert_eq!(serve.agent.list(&[], None).await.unwrap().actions.len(), 1);
    serve.approve(&held).await;
    assert_eq!(serve.read("a").unwrap(), "new");
}

#[tokio::test]
async fn a_path_outside_the_workspace_is_refused() {
    let serve = Serve::start().await;
    let outside = serve.sandbox.path().join("outside");
    for path in ["../outside", outside.to_str().unwrap()] {
        let message = refused(serve.agent.stage(&file_write(path, "")).await, 403, "out_of_scope");
        assert!(message.contains("workspace"), "{message}");
    }
    assert!(!outside.exists());
}

#[tokio::test]
async fn a_read_only_target_is_refused_at_staging() {
    let serve = Serve::start().await;
    serve.write("a", "old");
    fs::set_permissions(serve.workspace().join("a"), PermissionsExt::from_mode(0o444)).unwrap();
    let message = refused(serve.agent.stage(&file_write("a", "new")).await, 422, "bad_target");
    assert!(message.contains("read-only"), "{message}");
    assert_eq!(serve.read("a").unwrap(), "old");
}
