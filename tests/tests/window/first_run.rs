//! From an empty home folder to a first approval, with no file edited.

use std::fs;

use countersign_tests::desktop::{Desktop, Keyring, Window, hook};
use countersign_tests::wait_until;

use crate::scene::Scene;

#[tokio::test]
async fn the_command_that_the_window_shows_stages_a_real_change() {
    let scene = Scene::new().await;
    let files = || fs::read_dir(scene.desktop.workspace()).unwrap().count();

    let mut shell = scene.desktop.command("sh");
    let mut pasted = scene.desktop.spawn("agent", shell.args(["-c", &scene.pasted.command]));
    let id = scene.window.attribute(&hook("row"), "data-id").await;
    assert_eq!(files(), 0);
    scene.window.approve(&id).await;

    wait_until("the file", async || files() == 1).await;
    assert_eq!(pasted.exit_code().await, Some(0), "{}", scene.desktop.log("agent"));
}

#[tokio::test]
async fn a_workspace_that_does_not_exist_is_refused_by_name() {
    let desktop = Desktop::start().await;
    let _keyring = Keyring::start(&desktop).await;
    let window = Window::open(&desktop).await;
    window.click(&hook("setup-create-key")).await;

    let missing = desktop.workspace().join("mistyped");
    window.fill(&hook("workspace-path"), missing.to_str().unwrap()).await;
    window.click(&hook("workspace-add")).await;

    window.see_text(&hook("error"), "mistyped").await;
    window.finish_set_up().await;
}
