//! What stops a call besides a person: rules on reads, and Countersign's own files.

use std::fs;
use std::os::unix::fs::symlink;

use countersign_tests::mcp_servers::{Scripted, tool};

use super::*;

const OWN: &str = "Countersign's own data or settings";

#[tokio::test]
async fn a_rule_that_asks_holds_a_read_and_the_default_rules_hold_none() {
    let (sandbox, bank) = (Sandbox::default(), Scripted::default());
    bank.offer(&[tool("look", "Looks.", true), tool("transfer_status", "Tells.", true)]);
    let rule = "{id: vault, effect: require_approval, actions: [mcp.*], when: \"'vault' in args\"}";
    let policy = format!("version: 1\nid: test\nextends: default\nrules: [{rule}]\n");
    fs::write(sandbox.path().join("policy.yaml"), policy).unwrap();
    let serve = Serve::start_in(sandbox, &[], |settings| {
        settings["mcp_servers"] = json!([bank.as_program("old")]);
        settings["policy"] = json!("policy.yaml");
    })
    .await;
    let mut client = bridge(&serve, "80").await;
    client.call("transfer_status", json!({})).await;
    client.call("look", json!({ "path": "/home/me/.bashrc" })).await;
    assert_eq!((bank.calls().len(), all_actions(&serve).await.len()), (2, 0));

    let held = client.send_call("look", json!({ "vault": 1 })).await;
    let action = serve.waiting().await;
    assert_eq!(bank.calls().len(), 2);
    serve.approve(&action).await;
    action_in(State::Applied, &client.result(held).await);
    assert_eq!(bank.calls().len(), 3);
}

#[tokio::test]
async fn a_server_that_is_granted_everything_is_kept_from_the_gates_own_files() {
    let sandbox = Sandbox::default();
    let top = sandbox.path().to_owned();
    let servers = json!([countersign_tests::mcp_servers::filesystem(&top)]);
    let serve = Serve::start_in(sandbox, &[], |settings| settings["mcp_servers"] = servers).await;
    let (home, key) = (serve.home(), serve.home().join("gate.key"));
    symlink(&home, top.join("link")).unwrap();
    let mut client = bridge(&serve, "0").await;
    for (tool, args) in [
        ("read_text_file", json!({ "path": key })),
        ("read_text_file", json!({ "path": key.strip_prefix(&top).unwrap() })),
        ("read_multiple_files", json!({ "paths": ["other", "link/gate.key"] })),
        ("list_directory", json!({ "path": "workspace/../link" })),
        ("edit_file", json!({ "path": serve.sandbox.settings(), "edits": [], "dryRun": true })),
        ("create_directory", json!({ "path": "link/new" })),
        ("move_file", json!({ "source": top, "destination": "moved" })),
    ] {
        let result = client.call(tool, args).await;
        assert!(result["isError"] == true && said(&result).contains(OWN), "{tool}: {result}");
    }
    let uri = format!("file://{}", key.display());
    let read = client.send("resources/read", json!({ "uri": uri })).await;
    assert_eq!(client.response(read).await["error"]["data"]["code"], "out_of_scope");
    assert!(all_actions(&serve).await.is_empty());
    assert!(said(&client.call("list_directory", json!({ "path": "." })).await).contains("link"));

    client.call("create_directory", json!({ "path": "later/new" })).await;
    symlink(&home, top.join("later")).unwrap();
    assert_eq!(serve.approve(&serve.waiting().await).await.action.state, State::Refused);
    assert!(!home.join("new").exists());
}

/// The desktop keeps its settings there too.
#[tokio::test]
async fn a_server_starts_in_the_users_home_rather_than_the_gates() {
    let (sandbox, bank) = (Sandbox::default(), Scripted::default());
    let mut server = bank.as_program("old");
    let folder = server.as_object_mut().unwrap().remove("cwd").unwrap();
    let users = format!("HOME={}", folder.as_str().unwrap());
    let gates = format!("COUNTERSIGN_HOME={}", sandbox.path().display());
    let serve = Serve::start_in(sandbox, &["env", &users, &gates], |settings| {
        settings["mcp_servers"] = json!([server]);
        settings["workspaces"] = json!([]);
    })
    .await;
    bridge(&serve, "0").await.call("look", json!({ "at": "till" })).await;
    assert_eq!(bank.calls().len(), 1);
}
