//! What becomes of a staged call, and the gate's own tools.

use std::fs;

use countersign_core::{Flag, Json};
use countersign_tests::servers::{ENDPOINT, Security, Server};

use super::*;

#[tokio::test]
async fn reads_are_not_asked_about_and_retries_join() {
    let serve = with_filesystem(|_| {}).await;
    let mut client = bridge(&serve, "0").await;
    serve.write("a", "old");
    for _ in 0..30 {
        let read =
            client.call("read_text_file", json!({ "path": serve.workspace().join("a") })).await;
        assert_eq!(said(&read), "old");
    }
    assert!(all_actions(&serve).await.is_empty());

    let call = |id: &str| json!({ "name": "write_file", "arguments": write_args(&serve, "a", "new"), "_meta": { "claudecode/toolUseId": id } });
    let first = action_in(State::Staged, &client.ask("tools/call", call("1")).await);
    for id in ["1", "2", "3"] {
        assert_eq!(action_in(State::Staged, &client.ask("tools/call", call(id)).await), first);
    }
    assert_eq!(all_actions(&serve).await.len(), 1);

    // The same call has its result, while a new one is the operator's to judge again.
    serve.approve(&serve.waiting().await).await;
    assert_eq!(action_in(State::Applied, &client.ask("tools/call", call("1")).await), first);
    action_in(State::Staged, &client.ask("tools/call", call("4")).await);
    assert!(serve.waiting().await.flags.contains(&Flag::AlreadyHandled));
}

#[tokio::test]
async fn rules_allow_deny_and_hold_calls_as_explained() {
    let sandbox = Sandbox::default();
    let policy = "
version: 1
id: test
on_error: require_approval
default_effect: require_approval
rules:
  - {id: folders, actions: [mcp.fs.create_directory], effect: allow, reason: Harmless}
  - {id: moves, actions: [mcp.fs.move_file], effect: deny, reason: Nothing moves}
  - {id: reads, actions: [mcp.fs.read_text_file], effect: require_approval, when: args.absent == 1}
";
    fs::write(sandbox.path().join("policy.yaml"), policy).unwrap();
    let servers = json!([filesystem(&sandbox.workspace())]);
    let serve = Serve::start_in(sandbox, &[], |settings| {
        (settings["mcp_servers"], settings["policy"]) = (servers, json!("policy.yaml"));
    })
    .await;
    let mut client = bridge(&serve, "0").await;
    let folder = json!({ "path": serve.workspace().join("new") });
    let moving =
        json!({ "source": folder["path"], "destination": serve.workspace().join("other") });

    for (tool, arguments, effect) in [
        ("create_directory", &folder, "allow"),
        ("move_file", &moving, "deny"),
        ("read_text_file", &folder, "require_approval"),
        ("list_directory", &folder, "pass"),
    ] {
        let explained = client
            .call("countersign_explain", json!({ "tool": tool, "arguments": arguments }))
            .await;
        assert!(said(&explained).starts_with(&format!(r#"{{"effect":"{effect}""#)), "{explained}");
    }
    assert!(all_actions(&serve).await.is_empty());

    for _ in 0..2 {
        action_in(State::Applied, &client.call("create_directory", folder.clone()).await);
    }
    // After an unknown outcome, the same call may be a retry of something that took effect.
    serve
        .alter_database(
            "UPDATE actions SET state = 'unknown' WHERE seq = (SELECT min(seq) FROM actions)",
        )
        .await;
    action_in(State::Staged, &client.call("create_directory", folder.clone()).await);

    let refused = client.call("move_file", moving).await;
    assert!(refused["isError"] == true && said(&refused).contains("Nothing moves"), "{refused}");
    // A rule that throws holds even a read. This tool keeps its output schema, from which only an error is excused.
    let held = client.call("read_text_file", folder).await;
    action_in(State::Staged, &held);
    assert!(held["isError"] == true && said(&held).contains("not a failure"), "{held}");
}

#[tokio::test]
async fn the_model_is_told_of_an_edit() {
    let serve = with_filesystem(|_| {}).await;
    let mut client = bridge(&serve, "80").await;
    let call = client.send_call("write_file", write_args(&serve, "a", "The agent's")).await;
    let action = serve.waiting().await;
    let edit = Json::of(&write_args(&serve, "a", "The operator's"));
    serve.approve(&serve.operator.edit(&action.id, action.hash, edit).await.unwrap().action).await;

    let result = client.result(call).await;
    for words in ["The operator (ops) edited", "The operator's", "Successfully wrote"] {
        assert!(said(&result).contains(words), "{result}");
    }
    assert_eq!(result.get("structuredContent"), None);
    assert_eq!(serve.read("a").unwrap(), "The operator's");
}

#[tokio::test]
async fn cancelling_keeps_an_action_and_withdrawing_ends_it() {
    let serve = with_filesystem(|_| {}).await;
    let mut client = bridge(&serve, "3600").await;
    let call = client.send_call("write_file", write_args(&serve, "a", "Text")).await;
    let action = serve.waiting().await;
    client.notify("notifications/cancelled", json!({ "requestId": call })).await;
    client.close().await;

    let mut client = bridge(&serve, "3600").await;
    let waiting = client.call("countersign_list", json!({ "states": ["staged"] })).await;
    assert!(said(&waiting).contains(&action.id), "{waiting}");
    let now = json!({ "id": action.id, "wait_seconds": 0 });
    action_in(State::Staged, &client.call("countersign_outcome", now).await);

    let awaited = client.send_call("countersign_outcome", json!({ "id": action.id })).await;
    let withdrawn = client.call("countersign_withdraw", json!({ "id": action.id })).await;
    assert!(withdrawn["isError"] == false && said(&withdrawn).contains("You withdrew it"));
    action_in(State::Discarded, &client.result(awaited).await);
    assert_eq!(serve.read("a"), None);
}

#[tokio::test]
async fn the_own_tools_are_those_that_the_agent_can_use() {
    let serve = Serve::start_with(|settings| {
        settings["agents"][0]["kinds"] = json!(["file.write", "email.send", "command.run"])
    })
    .await;
    let mut client = bridge(&serve, "0").await;
    let tools = client.ask("tools/list", json!({})).await;
    let expected = ["outcome", "list", "withdraw", "explain", "write_file"];
    assert_eq!(names(&tools["tools"]), expected.map(|name| format!("countersign_{name}")));

    for (tool, arguments, cause) in [
        ("countersign_approve", json!({}), "there is no tool"),
        ("countersign_delete_file", json!({ "path": "a" }), "there is no tool"),
        ("countersign_write_file", json!({ "path": "../a", "content": "" }), "out_of_scope"),
        ("countersign_write_file", json!([]), "must be an object"),
        ("countersign_outcome", json!({}), "missing field `id`"),
        ("countersign_outcome", json!({ "id": "lost" }), "not_found"),
    ] {
        let result = client.call(tool, arguments).await;
        assert!(result["isError"] == true && said(&result).contains(cause), "{result}");
    }
}

#[tokio::test]
async fn each_built_in_kind_is_staged_and_applied() {
    let (mail, http) = tokio::join!(Server::mail(Security::Plain), Server::http(Security::Plain));
    let secrets = mail.variables().map(|(name, value)| format!("{name}={value}"));
    let with_secrets = ["env", &secrets[1], &secrets[2]];
    let serve = Serve::start_in(Sandbox::default(), &with_secrets, |settings| {
        settings["agents"][0]["commands"] = json!(true);
        (settings["mail"], settings["endpoints"]) = (mail.as_mail(), http.as_endpoints());
    })
    .await;
    let mut client = bridge(&serve, "80").await;
    let patch = "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-one\n+two\n";
    for (tool, mut arguments, result) in [
        ("write_file", json!({ "path": "a", "content": "one\n" }), "applied"),
        ("patch_files", json!({ "root": serve.workspace(), "patch": patch }), "applied"),
        (
            "run_command",
            json!({ "argv": ["cat", "a"], "cwd": serve.workspace() }),
            r#""stdout":"two\n""#,
        ),
        ("delete_file", json!({ "path": "a" }), "applied"),
        (
            "send_email",
            json!({ "to": ["a@b.example"], "subject": "Hi", "text": "Hi" }),
            "message_id",
        ),
        (
            "http_request",
            json!({ "endpoint": ENDPOINT, "method": "POST", "path": "/pay" }),
            r#""status":20"#,
        ),
    ] {
        arguments["note"] = json!(tool);
        let call = client.send_call(&format!("countersign_{tool}"), arguments).await;
        let action = serve.waiting().await;
        assert!(action.note.as_deref() == Some(tool) && action.session.is_some());
        serve.approve(&action).await;
        let answer = client.result(call).await;
        assert!(answer["isError"] == false && said(&answer).contains(result), "{answer}");
    }
    assert_eq!(serve.read("a"), None);
    assert_eq!((mail.received().len(), http.received().len()), (1, 1));
}
