//! `doctor` finds what silently disables a hook.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use countersign_tests::cli_binary;
use countersign_tests::command::{Ended, run, run_with_input, start};
use countersign_tests::serve::Serve;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::account::{Account, CLAUDE, CODEX, CODEX_CONFIG, GEMINI, SETTINGS};
use super::connect_to;

async fn doctor(account: &Account) -> Ended {
    run(account.command(&["doctor"])).await
}

#[tokio::test]
async fn a_connection_is_unverified_until_its_hook_calls_even_to_pass() {
    let (serve, account) = (Serve::start().await, Account::new());
    connect_to(&serve, &account, &["claude-code"]).await;
    run(account.command(&["list"])).await.with_code(0);
    for _ in 0..2 {
        doctor(&account).await.with_code(0).printing("unverified").printing("blocks a call");
    }
    let call = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "tool_use_id": "t",
        "cwd": serve.sandbox.workspace(), "tool_name": "Bash", "tool_input": {"command": "ls"},
    });
    run_with_input(account.command(&["hook", "claude-code"]), &call.to_string()).await.with_code(0);
    assert!(serve.agent.list(&[], None).await.unwrap().actions.is_empty());
    doctor(&account).await.with_code(0).printing("verified by a call");

    account.replace(CLAUDE, cli_binary().to_str().unwrap(), "/gone/countersign");
    doctor(&account).await.with_code(1).printing("/gone/countersign, which is no longer there");
    account.connect(&["claude-code"]).await;
    doctor(&account).await.with_code(0).printing("unverified");
}

#[tokio::test]
async fn a_tool_call_verifies_only_a_client_that_has_no_hook() {
    let serve = Serve::start().await;
    for (name, expected) in [("cursor", "verified by a call"), ("gemini", "unverified")] {
        let account = Account::new();
        connect_to(&serve, &account, &[name]).await;
        let mut command = account.command(&["mcp", "--as", name]);
        command.stdin(std::process::Stdio::piped());
        let mut bridge = start(command);
        let mut answers = BufReader::new(bridge.stdout.take().unwrap()).lines();
        let client = json!({"name": "test", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        let call = json!({"name": "countersign_list", "arguments": {}});
        for (method, params) in [("initialize", hello), ("tools/call", call)] {
            doctor(&account).await.printing("unverified");
            let line = format!(
                "{}\n",
                json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params})
            );
            bridge.stdin.as_mut().unwrap().write_all(line.as_bytes()).await.unwrap();
            while !answers.next_line().await.unwrap().unwrap().contains("\"result\"") {}
        }
        doctor(&account).await.printing(expected);
    }
}

#[tokio::test]
async fn each_way_of_turning_a_hook_off_is_found() {
    let account = Account::new();
    account.connect(&["claude-code"]).await;
    account.connect(&["gemini"]).await;
    doctor(&account).await.with_code(1).printing("not approved yet");

    let old = account.path("bin/claude");
    fs::remove_file(&old).unwrap();
    fs::write(&old, "#!/bin/sh\necho '2.1.265 (Claude Code)'").unwrap();
    fs::set_permissions(&old, PermissionsExt::from_mode(0o755)).unwrap();
    account.write("workspace/.claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    account.replace(CLAUDE, "\"block\"", "\"continue\"");
    account.write(GEMINI, r#"{"hooksConfig": {"enabled": false, "disabled": ["countersign"]}}"#);
    account.write(SETTINGS, "");

    let report = doctor(&account).await.with_code(1).out;
    for finding in [
        "2.1.265 may ignore `onFailure`",
        "disableAllHooks in",
        "are incomplete or were changed",
        "no longer calls the hook",
        "hooksConfig.enabled in",
        "hooksConfig.disabled in",
        "was revoked",
    ] {
        assert!(
            report.lines().any(|it| it.starts_with("problem") && it.contains(finding)),
            "{finding}: {report}"
        );
    }
}

/// Records what typing /hooks does: the hash that Codex gives each hook.
async fn trust_hooks(account: &Account) {
    let mut command = account.runtime("codex", &["--disable", "plugins", "app-server"]);
    command.stdin(std::process::Stdio::piped());
    let mut server = start(command);
    let hello = json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}});
    let list = json!({"id": 2, "method": "hooks/list", "params": {}});
    server
        .stdin
        .as_mut()
        .unwrap()
        .write_all(format!("{hello}\n{list}\n").as_bytes())
        .await
        .unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut answer = Value::Null;
    while answer["id"] != 2 {
        answer = serde_json::from_str(&lines.next_line().await.unwrap().unwrap()).unwrap();
    }
    server.wait().await.unwrap();
    let mut config = account.read(CODEX_CONFIG);
    for hook in answer["result"]["data"][0]["hooks"].as_array().unwrap() {
        config +=
            &format!("\n[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]);
    }
    account.write(CODEX_CONFIG, &config);
}

#[tokio::test]
async fn codex_is_asked_whether_it_trusts_the_hooks() {
    let (serve, account) = (Serve::start().await, Account::new());
    connect_to(&serve, &account, &["codex"]).await;
    doctor(&account).await.with_code(1).printing("untrusted").printing("/hooks");
    trust_hooks(&account).await;
    doctor(&account).await.with_code(0).printing("Codex trusts the hooks");
    account.write(CODEX_CONFIG, &(account.read(CODEX_CONFIG) + "[features]\nhooks = false\n"));
    doctor(&account).await.with_code(1).printing("features.hooks in");
}

#[tokio::test]
async fn a_hook_that_sees_only_some_calls_or_is_not_waited_for_is_found_and_mended() {
    let (serve, account) = (Serve::start().await, Account::new());
    connect_to(&serve, &account, &["claude-code"]).await;
    let (whole, lint) = (account.json(CLAUDE), json!({"type": "command", "command": "lint"}));
    let group = &whole["hooks"]["PreToolUse"][0];
    let mut hasty = group.clone();
    hasty["hooks"][0]["async"] = json!(true);
    for (weak, mended) in [
        (hasty, json!([group])),
        (
            json!({"matcher": "Edit", "hooks": [lint, group["hooks"][0]]}),
            json!([{"matcher": "Edit", "hooks": [lint]}, group]),
        ),
    ] {
        let mut file = whole.clone();
        file["hooks"]["PreToolUse"] = json!([weak]);
        account.write(CLAUDE, &format!("{file:#}"));
        doctor(&account).await.with_code(1).printing("were changed");
        account.connect(&["claude-code"]).await;
        assert_eq!(account.json(CLAUDE)["hooks"]["PreToolUse"], mended);
    }
    account.write(CLAUDE, r#"{"disableAllHooks": true}"#);
    account.connect(&["claude-code"]).await.printing("turns every hook off");
}

#[tokio::test]
async fn a_hook_is_told_of_a_folder_that_is_not_the_usual_one() {
    let (serve, account) = (Serve::start().await, Account::new());
    connect_to(&serve, &account, &["codex"]).await;
    let line = account.json(CODEX)["hooks"]["PreToolUse"][0]["hooks"][0]["command"].clone();
    let mut hook = tokio::process::Command::new("/bin/sh");
    hook.args(["-c", line.as_str().unwrap()]).env_clear().env("HOME", account.0.path());
    let call = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "tool_use_id": "t",
        "cwd": serve.sandbox.workspace(), "tool_name": "Bash", "tool_input": {"command": "ls"},
    });
    assert!(!run_with_input(hook, &call.to_string()).await.with_code(0).out.contains("deny"));
    doctor(&account).await.printing("verified by a call");

    account.replace(CODEX, account.0.home().to_str().unwrap(), "/elsewhere");
    doctor(&account).await.printing("were changed");
    let mut usual = account.command(&["connect", "codex", "--yes"]);
    usual.env_remove("COUNTERSIGN_HOME");
    run(usual).await.with_code(0);
    assert!(!account.read(CODEX).contains("--home"));
}
