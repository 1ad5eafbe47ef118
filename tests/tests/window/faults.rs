//! The app on a machine whose database or clock misbehaves.

use std::fs;

use countersign_core::State;
use countersign_tests::clock::Clock;
use countersign_tests::desktop::{App, Theme, Tour, Window, hook};
use countersign_tests::{desktop_binary, file_write, sqlite, wait_for, wait_until};
use sqlx::Connection;

use crate::scene::Scene;

#[tokio::test]
async fn a_locked_database_shows_as_down_and_a_damaged_one_stops_the_start() {
    let mut scene = Scene::new().await;
    let id = scene.stage("note.txt", "text\n").await;
    let (file, mut tour) = (scene.desktop.home().database(), Tour::new(Theme::Light));
    tour.enter(&scene.window).await;
    let lock = sqlite::lock(&file).await;
    scene.window.approve(&id).await;
    scene.window.see_text(&hook("outage"), "close the other program").await;
    tour.stop(&scene.window, "database-locked", &hook("outage")).await;
    lock.close().await.unwrap();
    scene.window.see_no(&hook("outage")).await;
    assert!(!scene.path("note.txt").exists());

    drop(scene.window);
    // Its last connection moves whatever the write-ahead log holds into the file.
    sqlite::lock(&file).await.close().await.unwrap();
    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..whole.len() / 2]).unwrap();
    scene.window = Window::open(&scene.desktop).await;
    tour.enter(&scene.window).await;
    scene.window.see_text(&hook("error"), "is damaged").await;
    tour.stop(&scene.window, "database-damaged", &hook("error")).await;

    fs::write(&file, whole).unwrap();
    scene.window.click(&hook("retry")).await;
    scene.window.approve(&id).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);
}

#[tokio::test]
async fn a_grant_that_ran_out_during_sleep_is_not_revived_by_setting_the_clock_back() {
    let scene = Scene::new().await;
    let id = scene.stage("note.txt", "text\n").await;
    scene.window.review(&id).await;
    scene.window.focus();
    scene.desktop.press("w");
    scene.window.see(&format!("{}[data-span='hour']", hook("always"))).await;
    scene.window.click(&hook("always-approve")).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);

    let Scene { window, desktop, agent, keyring: _keyring, .. } = scene;
    drop(window);
    let clock = Clock::default();
    let mut command = desktop.command(desktop_binary());
    let app = App::start(&desktop, command.arg("--background").envs(clock.variables()));
    let waits = async |content: &str| {
        let request = file_write("note.txt", content);
        let reply = wait_for("the gate", async || agent.stage(&request).await.ok()).await;
        reply.action.state == State::Staged
    };
    assert!(!waits("granted\n").await);

    clock.sleep(app.process.id(), 61);
    assert!(waits("after sleep\n").await);
    let settings = || fs::read_to_string(desktop.home().settings()).unwrap();
    wait_until("the grant to go", async || !settings().contains("granted_at")).await;
    clock.set_ahead(0);
    assert!(waits("after the jump back\n").await);
}
