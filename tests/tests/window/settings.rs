//! The settings screen, the settings file, pausing and quiet hours.

use std::fs;

use countersign_core::State;
use countersign_tests::desktop::{Desktop, Keyring, Pasted, Window, card, hook};
use countersign_tests::servers::{BEARER, MAIL_PASSWORD, SENDER, Security, Server};
use countersign_tests::{file_write, request};
use serde_json::json;

use crate::keys::stored_anywhere;
use crate::scene::Scene;

fn saved(desktop: &Desktop) -> String {
    fs::read_to_string(desktop.home().settings()).unwrap()
}

fn in_keyring(scene: &Scene, secret: &str) -> bool {
    scene.keyring.secrets().iter().any(|kept| kept == secret)
}

async fn fill_all(window: &Window, fields: &[(&str, &str)]) {
    for (name, text) in fields {
        window.fill(&hook(name), text).await;
    }
}

async fn assert_hidden(scene: &Scene, secret: &str) {
    assert!(in_keyring(scene, secret) && !stored_anywhere(&scene.desktop, secret));
    let all = "return __TAURI_INTERNALS__.invoke('settings').then((view) => JSON.stringify(view)
        + [...document.querySelectorAll('input')].map((input) => input.value))";
    assert!(!scene.window.script(all, &[]).await.as_str().unwrap().contains(secret));
}

#[tokio::test]
async fn an_agent_is_added_seen_allowed_commands_and_revoked() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let entry = format!("{}[data-name='tester']", hook("agent-entry"));
    window.open_settings("agents").await;
    window.fill(&hook("agent-name"), "tester\n").await;
    let tester = Pasted::parse(window.see(&hook("agent-command")).await).agent();
    window.see_text(&entry, "Not seen yet").await;
    tester.stage(&file_write("a.txt", "text\n")).await.unwrap();
    window.see_text(&entry, "Last seen").await;

    window.switch("agent-commands", true).await;
    assert_eq!(saved(&scene.desktop).matches("commands: true").count(), 1);

    window.click(&format!("{entry} {}", hook("remove"))).await;
    window.see_text(&hook("confirm-warning"), "tester").await;
    tester.stage(&file_write("b.txt", "text\n")).await.unwrap();
    window.click(&hook("confirm")).await;
    window.see_no(&entry).await;

    let refusal = tester.stage(&file_write("c.txt", "text\n")).await.unwrap_err();
    assert!(refusal.to_string().contains("token"), "{refusal}");
    scene.stage("d.txt", "text\n").await;
}

#[tokio::test]
async fn the_keyboard_reaches_the_settings_and_a_double_press_removes_nothing() {
    let mut scene = Scene::new().await;
    let focused = |name| format!("{}:focus", hook(name));
    scene.desktop.press("comma");
    scene.window.see(&focused("section-connections")).await;
    scene.desktop.press("Down");
    scene.window.see(&focused("section-agents")).await;
    scene.desktop.press("Down");
    scene.window.see(&focused("section-workspaces")).await;
    scene.desktop.press("Tab Return");
    scene.window.see(&hook("confirm")).await;
    scene.desktop.press("Return");
    scene.window.see_no(&hook("confirm")).await;
    scene.window.see(&focused("remove")).await;

    scene.desktop.press("ctrl+q");
    assert_eq!(scene.window.app.process.exit_code().await, Some(0));
    assert!(saved(&scene.desktop).contains(scene.desktop.workspace().to_str().unwrap()));
}

#[tokio::test]
async fn mail_is_tested_and_its_password_stays_in_the_keyring() {
    let server = Server::mail(Security::StartTls).await;
    let desktop = Desktop::start_with(server.variables().into()).await;
    let keyring = Keyring::start(&desktop).await;
    let window = Window::open(&desktop).await;
    let pasted = window.set_up().await;
    let scene = Scene { window, keyring, desktop, agent: pasted.agent(), pasted };
    let window = &scene.window;

    window.open_settings("mail").await;
    window.click(&hook("mail-security-starttls")).await;
    let port = server.port.to_string();
    fill_all(window, &[("mail-host", "127.0.0.1"), ("mail-port", &port)]).await;
    fill_all(window, &[("mail-from", SENDER), ("mail-user", "shop")]).await;
    window.fill(&hook("mail-secret"), "mistyped").await;
    window.click(&hook("mail-test")).await;
    window.see_text(&hook("error"), "535").await;
    assert!(server.received().is_empty());

    window.fill(&hook("mail-secret"), MAIL_PASSWORD).await;
    window.click(&hook("mail-test")).await;
    window.see(&hook("mail-done")).await;
    assert_eq!(server.received()[0]["recipients"], json!(["shop@acme.example"]));
    scene.keyring.wait_for_deletion("mistyped").await;
    assert_hidden(&scene, MAIL_PASSWORD).await;

    window.fill(&hook("mail-from"), "other@acme.example").await;
    window.click(&hook("mail-test")).await;
    window.see_text(&hook("mail-done"), "other@acme.example").await;

    window.fill(&hook("mail-host"), "localhost").await;
    window.see_text(&hook("secret-hint"), "type it again").await;

    window.click(&hook("mail-remove")).await;
    window.click(&hook("confirm")).await;
    scene.keyring.wait_for_deletion(MAIL_PASSWORD).await;
}

#[tokio::test]
async fn an_endpoints_token_is_sent_from_the_keyring_and_follows_no_new_url() {
    let (server, scene) = (Server::http(Security::Plain).await, Scene::new().await);
    let window = &scene.window;
    let url = format!("http://127.0.0.1:{}/v1", server.port);
    window.open_settings("endpoints").await;
    window.click(&hook("endpoint-add")).await;
    fill_all(window, &[("endpoint-name", "billing"), ("endpoint-secret", BEARER)]).await;
    window.fill(&hook("endpoint-url"), &format!("{url}?page=1\n")).await;
    window.see_text(&hook("error"), "query").await;
    assert!(!in_keyring(&scene, BEARER));
    window.fill(&hook("endpoint-url"), &format!("{url}\n")).await;
    window.see_text(&hook("endpoint-entry"), "Token in the keyring").await;
    assert_hidden(&scene, BEARER).await;

    window.click(&hook("endpoint-edit")).await;
    window.fill(&hook("endpoint-url"), &format!("{url}/other")).await;
    window.see_text(&hook("secret-hint"), "type it again").await;
    // The form would not let it through, but the rule does not rest on the form.
    window.script("HTMLInputElement.prototype.reportValidity = () => true", &[]).await;
    window.click(&hook("endpoint-save")).await;
    window.see_text(&hook("error"), "secret again").await;
    window.close_settings().await;

    let call = json!({ "endpoint": "billing", "method": "POST", "path": "/pay" });
    let id = scene.stage_request(&request("http.request", call)).await;
    window.approve(&id).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);
    assert_eq!(server.received()[0]["headers"]["authorization"], format!("Bearer {BEARER}"));

    let moved = saved(&scene.desktop).replace("/v1", "/v2");
    fs::write(scene.desktop.home().settings(), moved).unwrap();
    let staged = format!("{}[data-state='staged']", hook("row"));
    window.approve(&window.attribute(&staged, "data-id").await).await;
    scene.keyring.wait_for_deletion(BEARER).await;
}

#[tokio::test]
async fn without_a_keyring_a_secret_is_named_by_its_variable() {
    let desktop = Desktop::start_with(vec![("BILLING_TOKEN", BEARER.into())]).await;
    let window = Window::open(&desktop).await;
    let passphrase = "correct horse battery staple";
    fill_all(&window, &[("setup-passphrase", passphrase), ("setup-passphrase-repeat", passphrase)])
        .await;
    window.click(&hook("setup-create-key")).await;
    window.finish_set_up().await;

    window.open_settings("endpoints").await;
    window.click(&hook("endpoint-add")).await;
    window.see_text(&hook("secret-hint"), "No system keyring").await;
    fill_all(&window, &[("endpoint-name", "billing"), ("endpoint-url", "https://acme.example")])
        .await;
    window.fill(&hook("endpoint-variable"), &format!("{BEARER}\n")).await;
    window.see_text(&hook("error"), "variable").await;
    window.fill(&hook("endpoint-variable"), "BILLING_TOKEN\n").await;
    window.see_text(&hook("endpoint-entry"), "BILLING_TOKEN").await;
    assert!(!stored_anywhere(&desktop, BEARER));
}

#[tokio::test]
async fn an_edit_on_disk_arrives_as_a_diff_and_a_broken_one_is_named() {
    let scene = Scene::new().await;
    let (window, file, before) =
        (&scene.window, scene.desktop.home().settings(), saved(&scene.desktop));

    fs::write(&file, format!("{before}pasued: true\n")).unwrap();
    window.see_text(&hook("settings-file-problem"), "pasued").await;

    fs::write(&file, format!("{before}paused: true\n")).unwrap();
    window.see_no(&hook("settings-file-problem")).await;
    let id = window.attribute(&hook("row"), "data-id").await;
    window.see_text(&format!("{} {}", card(&id), hook("diff")), "paused: true").await;
    assert_eq!(window.count(&hook("paused")).await, 0);

    window.approve(&id).await;
    window.see(&hook("paused")).await;
}

#[tokio::test]
async fn a_pause_outlasts_a_restart_and_the_palette_ends_it() {
    let mut scene = Scene::new().await;
    scene.window.open_settings("general").await;
    scene.window.switch("pause", true).await;
    scene.window.crash();
    scene.window = Window::open(&scene.desktop).await;
    scene.window.see(&hook("paused")).await;

    let id = scene.stage("note.txt", "text\n").await;
    scene.window.see_text(&hook("waits"), "paused").await;
    scene.window.see(&format!("{}:disabled", hook("approve"))).await;
    assert_eq!(scene.state(&id).await, State::Staged);
    assert!(!scene.path("note.txt").exists());

    scene.desktop.press("ctrl+k");
    scene.window.fill(&format!("{} input", hook("palette")), "Resume\n").await;
    scene.window.see_no(&hook("paused")).await;
    scene.window.approve(&id).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);
}

#[tokio::test]
async fn shortening_retention_asks_first() {
    let scene = Scene::new().await;
    let window = &scene.window;
    window.open_settings("retention").await;
    window.click(&hook("retention-30")).await;
    window.click(&hook("retention-save")).await;
    window.see_text(&hook("confirm-warning"), "30 days").await;
    assert!(!saved(&scene.desktop).contains("retention_days"));
    window.click(&hook("confirm")).await;
    window.see_text(&hook("retention-saved"), "30 days").await;

    window.click(&hook("retention-90")).await;
    window.click(&hook("retention-save")).await;
    window.see_text(&hook("retention-saved"), "90 days").await;
    assert!(saved(&scene.desktop).contains("retention_days: 90"));
}

#[tokio::test]
async fn quiet_hours_hold_notifications_for_one_summary() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let clock = |when: &str| {
        let date = scene.desktop.command("date").args(["-d", when, "+%H:%M"]).output().unwrap();
        String::from_utf8(date.stdout).unwrap().trim().to_owned()
    };
    let set_hours = async |from: &str, until: &str| {
        let (from, until) = (clock(from), clock(until));
        fill_all(window, &[("quiet-from", &from), ("quiet-until", &format!("{until}\n"))]).await;
        window.see_text(&hook("quiet-saved"), &format!("{from} to {until}")).await;
    };
    window.open_settings("notifications").await;
    window.switch("quiet-hours", true).await;
    set_hours("-3 hours", "+3 hours").await;
    let first = scene.stage("first.txt", "text\n").await;
    scene.stage("second.txt", "text\n").await;

    set_hours("-3 hours", "now").await;
    scene.desktop.wait_for_notifications(1).await;
    let sent: Vec<_> = scene.desktop.notifications_sent().into_iter().map(|n| n.summary).collect();
    assert_eq!(sent, ["2 requests arrived during quiet hours"]);

    scene.desktop.click_notification();
    window.see_no(&hook("settings-screen")).await;
    window.see(&card(&first)).await;
}
