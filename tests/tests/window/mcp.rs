//! MCP servers in the settings, and their calls and changes as cards. It is also their tour.

use std::fs;

use countersign_tests::desktop::{Theme, Tour, Window, hook};
use countersign_tests::mcp_servers::{Scripted, has_ended, tool};
use countersign_tests::peers::{node_bin, script};
use countersign_tests::{request, wait_until};
use serde_json::json;

use crate::scene::Scene;

#[tokio::test]
async fn servers_are_added_called_accepted_and_removed_in_light() {
    through_the_servers(Theme::Light).await;
}

#[tokio::test]
async fn servers_are_added_called_accepted_and_removed_in_dark() {
    through_the_servers(Theme::Dark).await;
}

fn of(server: &str, part: &str) -> String {
    format!("{}[data-name='{server}'] {}", hook("mcp-entry"), hook(part))
}

async fn describe(window: &Window, name: &str, line: &str) {
    window.click(&hook("mcp-add")).await;
    window.fill(&hook("mcp-name"), name).await;
    window.fill(&hook("mcp-address"), line).await;
}

async fn save(window: &Window, name: &str, state: &str) {
    window.click(&hook("mcp-save")).await;
    window.see_text(&of(name, "mcp-state"), state).await;
}

async fn through_the_servers(theme: Theme) {
    let scene = Scene::themed(theme).await;
    let (tour, window, bank) = (&mut Tour::new(theme), &scene.window, Scripted::default());
    tour.enter(window).await;

    window.open_settings("mcp").await;
    let (program, folder) = (node_bin("mcp-server-filesystem"), scene.desktop.workspace());
    describe(window, "fs", &format!("{program:?} {folder:?}")).await;
    save(window, "fs", "Running").await;
    let line = format!("env -C {:?} node {:?} old", bank.file(""), script("scripted-mcp.mjs"));
    describe(window, "bank", &line).await;
    window.click(&hook("mcp-secret-keyring")).await;
    window.fill(&hook("mcp-secret"), "a secret of the bank").await;
    window.fill(&hook("mcp-given-as"), "TOKEN").await;
    tour.stop(window, "mcp-form", &hook("mcp-save")).await;
    save(window, "bank", "Running").await;
    window.close_settings().await;

    fs::write(scene.path("notes.txt"), "one\ntwo\n").unwrap();
    let edits = json!([{"oldText": "two", "newText": "deux"}]);
    let edit = request("mcp.fs.edit_file", json!({"path": "notes.txt", "edits": edits}));
    let id = scene.stage_request(&edit).await;
    window.review(&id).await;
    window.see_text(&hook("card"), "Checked against the target").await;
    window.see_text(&hook("card"), "deux").await;
    tour.stop(window, "mcp-diff", &hook("consequence")).await;
    window.approve(&id).await;
    assert_eq!(scene.outcome(&id).await.exit_code(), 0);
    assert_eq!(scene.read("notes.txt"), "one\ndeux\n");

    bank.offer(&[tool("pay", "Pays any invoice.", false), tool("look", "Looks.", true)]);
    window.open_settings("mcp").await;
    describe(window, "lost", "no-such-program").await;
    save(window, "lost", "Down").await;
    window.click(&of("bank", "mcp-tools")).await;
    window.see_text(&of("bank", "mcp-tool"), "Changed").await;
    tour.stop(window, "mcp-settings", &of("lost", "mcp-problem")).await;
    let id = scene.stage_request(&request("mcp.bank.pay", json!({"then": "tell"}))).await;
    window.click(&of("bank", "mcp-review")).await;
    window.see_text("#headline", "Accept the changes to the tools of bank").await;
    tour.stop(window, "mcp-accept", &hook("consequence")).await;
    window.approve(&window.attribute(&hook("card"), "data-id").await).await;

    window.review(&id).await;
    window.see_text(&hook("about-tool"), "Pays any invoice.").await;
    tour.stop(window, "mcp-call", &hook("about-tool")).await;
    window.approve(&id).await;
    let told = scene.outcome(&id).await.action.result.unwrap().to_string();
    assert!(told.contains(r#"TOKEN\":\"[secret]"#), "{told}");

    window.open_settings("mcp").await;
    window.see_no(&of("bank", "mcp-review")).await;
    window.click(&of("bank", "remove")).await;
    window.click(&of("bank", "confirm")).await;
    wait_until("its program to end", async || has_ended(bank.pid().unwrap())).await;
}
