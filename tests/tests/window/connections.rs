//! Connecting coding agents: from the window at once, and from a terminal by way of the inbox.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use countersign_client::Link;
use countersign_client::agent::gate_info;
use countersign_tests::desktop::{Desktop, Keyring, Theme, Tour, Window, hook};
use countersign_tests::peers::node_bin;
use countersign_tests::rpc::Rpc;
use countersign_tests::{cli_binary, wait_for, wait_until};
use serde_json::{Value, json};

const SECRET: &str = "hunter2 \"quoted\"";

fn file(desktop: &Desktop, name: &str) -> PathBuf {
    desktop.workspace().with_file_name(name)
}

/// Gives Claude Code's list of servers, which holds one with a secret.
fn install_claude_code(desktop: &Desktop) -> String {
    let tracker = json!({"command": "/bin/cat", "env": {"TRACKER_TOKEN": SECRET}});
    let servers = format!("{:#}", json!({"mcpServers": {"tracker": tracker}}));
    fs::create_dir(file(desktop, ".claude")).unwrap();
    fs::write(file(desktop, ".claude/settings.json"), "{\n  \"model\": \"mine\"\n}\n").unwrap();
    fs::write(file(desktop, ".claude.json"), &servers).unwrap();
    servers
}

fn client(name: &str, progress: &str) -> String {
    format!("{}[data-client='{name}'][data-progress='{progress}']", hook("client"))
}

fn connect(desktop: &Desktop, args: &[&str]) {
    let output =
        desktop.command(cli_binary()).args(["connect", "--yes"]).args(args).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[tokio::test]
async fn from_the_window_in_light() {
    from_the_window(Theme::Light).await;
}

#[tokio::test]
async fn from_the_window_in_dark_german() {
    from_the_window(Theme::DarkGerman).await;
}

async fn from_the_window(theme: Theme) {
    let desktop = Desktop::start().await;
    let keyring = Keyring::start(&desktop).await;
    let (home, servers) = (desktop.home(), install_claude_code(&desktop));
    let (mut tour, window) = (Tour::new(theme), Window::open_with(&desktop, &[], theme).await);
    tour.enter(&window).await;
    window.click(&hook("setup-create-key")).await;
    window.fill(&hook("workspace-path"), desktop.workspace().to_str().unwrap()).await;
    window.click(&hook("workspace-add")).await;

    tour.stop(&window, "connect-first-run", &client("claude-code", "not_connected")).await;
    window.click(&format!("{} {}", client("claude-code", "not_connected"), hook("connect"))).await;
    window.see_text(&hook("connection-plan"), "PreToolUse").await;
    window.switch("move-mcp", true).await;
    tour.stop(&window, "connect-plan", &hook("connection-apply")).await;
    let shown = window.see(&hook("connection-plan")).await;
    assert!(shown.contains("TRACKER_TOKEN") && !shown.contains("hunter2"), "{shown}");
    assert!(!home.connections().exists());
    window.click(&hook("connection-apply")).await;
    window.see(&client("claude-code", "unverified")).await;
    window.click(&hook("setup-done")).await;

    assert!(keyring.secrets().contains(&SECRET.to_owned()));
    let own = fs::read_dir(home.connections()).unwrap().map(|it| it.unwrap().path());
    for path in own.chain([home.settings(), file(&desktop, ".claude.json")]) {
        assert!(!fs::read_to_string(&path).unwrap().contains("hunter2"), "{path:?}");
    }
    connect(&desktop, &["codex"]);
    connect(&desktop, &["gemini"]);
    fs::write(file(&desktop, ".gemini/settings.json"), "{}").unwrap();
    window.open_settings("connections").await;
    window.see(&client("codex", "unapproved")).await;
    tour.stop(&window, "connections", &hook("connection-fault")).await;

    window.click(&format!("{} {}", client("codex", "unapproved"), hook("disconnect"))).await;
    window.click(&hook("connection-apply")).await;
    window.see(&client("codex", "not_connected")).await;
    assert!(!fs::read_to_string(home.settings()).unwrap().contains("codex"));

    let link = Link::load(&home, "claude-code").unwrap();
    let passing = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "tool_use_id": "t",
        "cwd": desktop.workspace(), "tool_name": "Bash", "tool_input": {"command": "ls"},
    });
    fs::write(file(&desktop, "event.json"), passing.to_string()).unwrap();
    let mut call = desktop.command(cli_binary());
    call.args(["hook", "claude-code"]).stdin(fs::File::open(file(&desktop, "event.json")).unwrap());
    assert!(call.output().unwrap().status.success());
    window.see(&client("claude-code", "verified")).await;
    window.crash();

    let window = Window::open_with(&desktop, &[], theme).await;
    tour.enter(&window).await;
    window.open_settings("connections").await;
    window.click(&format!("{} {}", client("claude-code", "verified"), hook("disconnect"))).await;
    tour.stop(&window, "connections-undo", &hook("connection-apply")).await;
    window.click(&hook("connection-apply")).await;
    window.see(&client("claude-code", "not_connected")).await;
    assert_eq!(fs::read_to_string(file(&desktop, ".claude.json")).unwrap(), servers);
    assert_eq!(link.open(&home).unwrap().list(&[], None).await.unwrap_err().code(), "unauthorized");
    keyring.wait_for_deletion(SECRET).await;
}

#[tokio::test]
async fn from_a_terminal_before_the_first_start_it_has_no_power_until_approved() {
    let desktop = Desktop::start().await;
    let _keyring = Keyring::start(&desktop).await;
    let (home, servers) = (desktop.home(), install_claude_code(&desktop));
    connect(&desktop, &["claude-code", "--move-mcp"]);
    let link = || Link::load(&home, "claude-code").unwrap();

    let window = Window::open(&desktop).await;
    window.click(&hook("setup-create-key")).await;
    window.click(&hook("setup-review")).await;
    let id = window.attribute(&hook("row"), "data-id").await;
    let agent = link().open(&home).unwrap();
    assert_eq!(agent.list(&[], None).await.unwrap_err().code(), "unauthorized");
    window.approve(&id).await;
    let pinned = wait_for("the gate's key", async || link().gate_key).await;
    assert_eq!(pinned, gate_info(&link().gate_url(&home).unwrap()).await.unwrap().public_key);
    agent.list(&[], None).await.unwrap();
    window.see_no(&hook("row")).await;

    // The client has since rewritten its file, so the secret has to come from the keyring.
    let path = file(&desktop, ".claude.json");
    fs::write(&path, fs::read_to_string(&path).unwrap() + "\n").unwrap();
    connect(&desktop, &["claude-code", "--undo"]);
    let meaning = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(meaning(&fs::read_to_string(&path).unwrap()), meaning(&servers));
    window.approve(&window.attribute(&hook("row"), "data-id").await).await;
    wait_until("the revocation", async || agent.list(&[], None).await.is_err()).await;
}

async fn row_after(window: &Window, earlier: &str) -> String {
    window.see_no(&format!("{}[data-id='{earlier}']", hook("row"))).await;
    window.attribute(&hook("row"), "data-id").await
}

#[tokio::test]
async fn two_connections_outlast_a_pause_and_a_moved_server_takes_calls() {
    let desktop = Desktop::start().await;
    let _keyring = Keyring::start(&desktop).await;
    let (home, folder, script) = (desktop.home(), desktop.workspace(), file(&desktop, "serve.sh"));
    // It starts only if its secret reaches it.
    let program = node_bin("mcp-server-filesystem");
    let lines = format!("#!/bin/sh\n[ \"$FS_TOKEN\" = '{SECRET}' ] && exec {program:?} \"$1\"\n");
    fs::write(&script, lines).unwrap();
    fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    let server = json!({"command": script, "args": [folder], "env": {"FS_TOKEN": SECRET}});
    let servers = file(&desktop, ".claude.json");
    fs::write(&servers, json!({"mcpServers": {"fs": server}}).to_string()).unwrap();

    let window = Window::open(&desktop).await;
    window.set_up().await;
    connect(&desktop, &["claude-code", "--move-mcp"]);
    let first = window.attribute(&hook("row"), "data-id").await;
    connect(&desktop, &["gemini"]);
    let mut offer = row_after(&window, &first).await;
    for is_paused in [true, false] {
        window.open_settings("general").await;
        window.switch("pause", is_paused).await;
        window.close_settings().await;
        offer = row_after(&window, &offer).await;
    }
    window.approve(&offer).await;
    for name in ["claude-code", "gemini"] {
        let agent = Link::load(&home, name).unwrap().open(&home).unwrap();
        wait_until("the approval", async || agent.list(&[], None).await.is_ok()).await;
    }
    window.see_no(&hook("row")).await;

    // As the client starts it: with nothing but what its entry says.
    let servers: Value = serde_json::from_slice(&fs::read(&servers).unwrap()).unwrap();
    let (entry, text) =
        (&servers["mcpServers"]["fs"], |it: &Value| it.as_str().unwrap().to_owned());
    let mut command = tokio::process::Command::new(text(&entry["command"]));
    command.args(entry["args"].as_array().unwrap().iter().map(text)).env_clear();
    command.envs(entry["env"].as_object().unwrap().iter().map(|(name, it)| (name, text(it))));
    let (mut client, path) = (Rpc::initialized(&mut command).await, folder.join("a.txt"));
    fs::write(&path, "old").unwrap();
    assert_eq!(
        client.call("read_text_file", json!({"path": path})).await["content"][0]["text"],
        "old"
    );

    let call = client.send_call("write_file", json!({"path": path, "content": "new"})).await;
    let id = window.attribute(&hook("row"), "data-id").await;
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    window.approve(&id).await;
    assert_ne!(client.result(call).await["isError"], true);
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
}
