//! Where the operator's key lives, and what happens when it cannot be had.

use std::fs;

use countersign_core::{SigningKey, State};
use countersign_tests::desktop::{Desktop, Keyring, Window, hook};
use countersign_tests::{PATIENCE, file_write};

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
    let [secret] = &secrets[..] else { panic!("the keyring holds {} keys", secrets.len()) };
    let public = SigningKey::from_secret_text(secret).unwrap().public().to_string();
    assert!(fs::read_to_string(scene.desktop.home().settings()).unwrap().contains(&public));
    assert!(!stored_anywhere(&scene.desktop, secret));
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

    let window = Window::open(&scene.desktop).await;
    assert_stopped_at_the_key(&window).await;
    window.crash();

    scene.keyring = Keyring::start(&scene.desktop).await;
    scene.window = Window::open(&scene.desktop).await;
    scene.window.approve(&id).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);
    assert_eq!(scene.keyring.secrets(), secrets);
}

#[tokio::test]
async fn a_keyring_that_has_lost_the_key_gets_no_new_one() {
    let scene = Scene::new().await;
    let settings = || fs::read_to_string(scene.desktop.home().settings()).unwrap();
    let before = settings();
    scene.window.crash();
    scene.keyring.lose_secrets();

    let window = Window::open(&scene.desktop).await;

    assert_stopped_at_the_key(&window).await;
    assert!(scene.keyring.secrets().is_empty());
    assert_eq!(settings(), before);
}
