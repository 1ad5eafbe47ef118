//! Where the operator's key lives, and what happens when it cannot be had.

use std::fs;

use countersign_core::{SigningKey, State, audit};
use countersign_tests::desktop::{Desktop, Keyring, Theme, Tour, Window, hook, row};
use countersign_tests::{PATIENCE, file_write, request, wait_for};
use serde_json::json;

use crate::scene::Scene;

const PASSPHRASE: &str = "correct horse battery staple";

pub fn stored_anywhere(desktop: &Desktop, secret: &str) -> bool {
    let mut grep = desktop.command("grep");
    grep.args(["--recursive", "--quiet", "--fixed-strings", "-e", secret]);
    grep.arg(desktop.home().path()).status().unwrap().success()
}

async fn assert_stopped_at_the_key(window: &Window) {
    window.see(&hook("key-error")).await;
    for way_on in ["setup-create-key", "setup-passphrase", "approve"] {
        assert_eq!(window.count(&hook(way_on)).await, 0, "{way_on} is offered");
    }
}

#[tokio::test]
async fn fault_07_the_key_and_waiting_requests_survive_a_crash() {
    let mut scene = Scene::new().await;
    let secrets = scene.keyring.secrets();
    let public = public_key(&scene.keyring);
    assert!(fs::read_to_string(scene.desktop.home().settings()).unwrap().contains(&public));
    assert!(!stored_anywhere(&scene.desktop, &secrets[0]));
    assert!(!stored_anywhere(&scene.desktop, &scene.pasted.token));
    let first = scene.stage("first.txt", "one\n").await;
    let second = scene.stage("second.txt", "two\n").await;

    scene.window.crash();
    scene.window = Window::open(&scene.desktop).await;

    scene.window.approve(&first).await;
    assert_eq!(scene.outcome(&first).await.action.state, State::Applied);
    assert_eq!(scene.read("first.txt"), "one\n");
    scene.assert_undecided(&second).await;
    assert_eq!(scene.keyring.secrets(), secrets);
}

#[tokio::test]
async fn without_a_keyring_the_key_is_behind_a_passphrase() {
    let desktop = Desktop::start().await;
    let window = Window::open(&desktop).await;
    window.fill(&hook("setup-passphrase"), PASSPHRASE).await;
    window.fill(&hook("setup-passphrase-repeat"), PASSPHRASE).await;
    window.click(&hook("setup-create-key")).await;
    let agent = window.finish_set_up().await.agent();
    let id = agent.stage(&file_write("note.txt", "text\n")).await.unwrap().action.id;
    assert!(!stored_anywhere(&desktop, PASSPHRASE));
    window.crash();

    let window = Window::open(&desktop).await;
    window.fill(&hook("unlock-passphrase"), "not the passphrase").await;
    window.click(&hook("unlock-submit")).await;
    assert_stopped_at_the_key(&window).await;

    window.fill(&hook("unlock-passphrase"), PASSPHRASE).await;
    window.click(&hook("unlock-submit")).await;
    window.approve(&id).await;
    let reply = agent.get(&id, PATIENCE).await.unwrap();
    assert_eq!(reply.action.state, State::Applied);
}

#[tokio::test]
async fn a_keyring_that_is_away_makes_no_new_key_and_loses_nothing() {
    let mut scene = Scene::new().await;
    let secrets = scene.keyring.secrets();
    let id = scene.stage("note.txt", "text\n").await;
    scene.window.crash();
    scene.keyring.stop().await;

    scene.window = Window::open(&scene.desktop).await;
    assert_stopped_at_the_key(&scene.window).await;
    assert_eq!(scene.window.count(&hook("replace-key")).await, 0);

    scene.keyring = Keyring::start(&scene.desktop).await;
    scene.window.click(&hook("retry")).await;
    scene.window.approve(&id).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);
    assert_eq!(scene.keyring.secrets(), secrets);
}

#[tokio::test]
async fn a_locked_keyring_is_not_taken_for_a_lost_key() {
    let scene = Scene::new().await;
    let secrets = scene.keyring.secrets();
    scene.window.crash();
    scene.keyring.lock();

    let window = Window::open(&scene.desktop).await;
    let mut tour = Tour::new(Theme::Light);
    tour.enter(&window).await;
    assert_stopped_at_the_key(&window).await;
    tour.stop(&window, "keyring-locked", &hook("key-error")).await;
    window.see_text(&hook("key-error"), "unlock it").await;
    assert_eq!(window.count(&hook("replace-key")).await, 0);

    scene.keyring.stop().await;
    let keyring = Keyring::start(&scene.desktop).await;
    window.click(&hook("retry")).await;
    window.see(&hook("inbox")).await;
    assert_eq!(keyring.secrets(), secrets);
}

fn public_key(keyring: &Keyring) -> String {
    let secrets = keyring.secrets();
    let [secret] = &secrets[..] else { panic!("the keyring holds {} keys", secrets.len()) };
    SigningKey::from_secret_text(secret).unwrap().public().to_string()
}

#[tokio::test]
async fn a_lost_key_is_replaced_only_by_the_operator_and_the_new_one_inherits_nothing() {
    let mut scene = Scene::new().await;
    let (old, home) = (public_key(&scene.keyring), scene.desktop.home());
    fs::write(home.policy(), "version: 1\nid: by-the-old-key\nextends: default\n").unwrap();
    let policy = scene.window.attribute(&hook("row"), "data-id").await;
    scene.window.approve(&policy).await;
    scene.window.see_no(&row(&policy)).await;
    let approved = scene.stage_request(&request("tool.deploy", json!({}))).await;
    scene.window.approve(&approved).await;
    let hash = scene.outcome(&approved).await.action.hash;
    let waiting = scene.stage("note.txt", "text\n").await;
    let mut doctor = scene.cli(&["doctor"]);
    scene.window.crash();
    scene.keyring.lose_secrets();
    let report = doctor.output().unwrap().stdout;
    assert!(String::from_utf8(report).unwrap().contains("no longer in the system keyring"));
    // What is offered is what the old key signed, whatever the files hold by now.
    fs::write(home.settings(), "workspaces: [/]\n").unwrap();

    let window = Window::open(&scene.desktop).await;
    let mut tour = Tour::new(Theme::Light);
    tour.enter(&window).await;
    assert_stopped_at_the_key(&window).await;
    tour.stop(&window, "key-lost", &hook("replace-key")).await;
    window.click(&hook("replace-key")).await;
    tour.stop(&window, "key-replace", &hook("setup-create-key")).await;
    assert!(scene.keyring.secrets().is_empty());
    window.click(&hook("setup-create-key")).await;
    window.see_text(&hook("row"), "policy").await;
    tour.stop(&window, "key-replaced", &hook("unreviewed")).await;
    window.crash();

    scene.window = Window::open(&scene.desktop).await;
    scene.window.see(&hook("unreviewed")).await;
    let refusal = scene.agent.redeem(&approved, hash).await.unwrap_err();
    assert_eq!(refusal.code(), "unauthorized");
    for (document, line) in [("policy", "by-the-old-key"), ("settings", "builder")] {
        let find = "return [...document.querySelectorAll(arguments[0])]
            .find((row) => row.innerText.includes(arguments[1]))?.dataset.id";
        let id = wait_for(document, async || {
            let id = scene.window.script(find, &[json!(hook("row")), json!(document)]).await;
            id.as_str().map(str::to_owned)
        })
        .await;
        scene.window.review(&id).await;
        scene.window.see_text(&hook("diff"), line).await;
        scene.window.click(&hook("approve")).await;
        scene.window.see_no(&row(&id)).await;
    }
    scene.window.see_no(&hook("unreviewed")).await;
    assert_eq!(scene.state(&approved).await, State::Refused);
    scene.window.approve(&waiting).await;
    assert_eq!(scene.outcome(&waiting).await.action.state, State::Applied);

    // It exports only a log that verifies.
    let export = scene.cli(&["audit", "export"]).output().unwrap();
    assert!(export.status.success(), "{export:?}");
    let log = String::from_utf8(export.stdout).unwrap();
    let records = log.lines().map(|line| audit::read_line(line).unwrap().0.record);
    let changes: Vec<_> =
        records.filter(|it| it.event == "replace_key").map(|it| it.detail).collect();
    assert_eq!(changes, [Some(format!("from {old} to {}", public_key(&scene.keyring)))]);
}
