//! What a card says and allows: undo, the timeline, and when Approve has to wait.

use countersign_core::api::StageRequest;
use countersign_core::{Performer, State};
use countersign_tests::desktop::{Theme, card, hook};
use countersign_tests::{request, wait_until};
use serde_json::json;
use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use crate::scene::Scene;
use crate::services::Services;

/// Applies a change to `a.txt`, and opens it in the history.
async fn applied(scene: &Scene) -> String {
    scene.write("a.txt", "before\r\n");
    let id = scene.stage("a.txt", "after\n").await;
    scene.window.see_text(&hook("consequence"), "Can be undone").await;
    scene.window.approve(&id).await;
    scene.window.see(&format!("{}[data-state='applied']", card(&id))).await;
    scene.window.click(&hook("tab-history")).await;
    scene.window.select(&id).await;
    scene.window.see(&format!("{}:not(:disabled)", hook("undo"))).await;
    id
}

#[tokio::test]
async fn an_undo_is_a_new_action_to_review() {
    let scene = Scene::new().await;
    let id = applied(&scene).await;
    scene.desktop.press("u");
    let undo = scene.card_after(&id).await;
    scene.window.see_text("h1", "Undo the change to a.txt").await;
    scene.window.see_text(&hook("diff"), "before").await;
    assert_eq!(scene.read("a.txt"), "after\n");
    assert_eq!(scene.window.count(&hook("edit")).await, 0);
    scene.window.approve(&undo).await;
    scene.window.see(&format!("{}[data-state='applied']", card(&undo))).await;
    assert_eq!(scene.read("a.txt"), "before\r\n");
}

#[tokio::test]
async fn an_undo_is_refused_once_the_file_has_moved_on() {
    let scene = Scene::new().await;
    let id = applied(&scene).await;
    scene.write("a.txt", "later\n");
    scene.window.click(&hook("undo")).await;
    scene.window.see_text(&format!("{} {}", card(&id), hook("error")), "has changed since").await;
    assert_eq!(scene.read("a.txt"), "later\n");
}

#[tokio::test]
async fn the_timeline_follows_an_edit_and_a_refresh() {
    let scene = Scene::new().await;
    let id = scene.stage("a.txt", "a\n").await;
    scene.edit(&id).await;
    scene.editor_shows("", "a").await;
    scene.desktop.press("z ctrl+Return");
    let edited = scene.card_after(&id).await;
    scene.window.armed(&edited).await;
    scene.write("a.txt", "meanwhile\n");
    scene.window.select(&edited).await;
    scene.window.click(&hook("refresh")).await;
    let refreshed = scene.card_after(&edited).await;
    scene.window.approve(&refreshed).await;
    scene.window.see(&format!("{}[data-state='applied']", card(&refreshed))).await;

    scene.window.click(&format!("{} button", hook("edited-by"))).await;
    scene.window.see(&card(&id)).await;
    scene.desktop.press("t");
    scene.window.see(&hook("moment")).await;
    let moments = scene.window.texts(&hook("moment")).await;
    let expected = [
        "asked for it. It needed approval.",
        "edited it.",
        "staged it afresh.",
        "approved it.",
        "Countersign applied it.",
    ];
    assert_eq!(moments.len(), expected.len(), "{moments:#?}");
    assert!(moments.iter().zip(expected).all(|(it, text)| it.contains(text)), "{moments:#?}");
}

#[tokio::test]
async fn approve_waits_until_all_of_a_command_has_been_on_screen() {
    let scene = Scene::new().await;
    let script: String = (0..80).map(|step| format!("echo {step}\n")).collect();
    let args = json!({ "script": script + "echo the-end", "cwd": scene.desktop.workspace() });
    let id = scene.stage_request(&request("command.run", args)).await;
    scene.window.see_text(&hook("consequence"), "Cannot be undone").await;
    scene.window.see_text(&hook("waits"), "Scroll through").await;
    scene.window.see(&format!("{}:disabled", hook("approve"))).await;
    scene.desktop.press("a");
    scene.discard(&id, "unread").await;
    assert_eq!(scene.outcome(&id).await.action.reason.as_deref(), Some("unread"));
}

#[tokio::test]
async fn a_running_command_holds_nothing_else_up() {
    let Services { scene, .. } = Services::new(Theme::Light).await;
    let args = json!({ "script": "until [ -e go ]; do sleep 0.1; done", "cwd": "." });
    let command = StageRequest { performer: Some(Performer::Gate), ..request("command.run", args) };
    let slow = scene.stage_request(&command).await;
    let go = scene.stage("go", "").await;
    scene.window.approve(&slow).await;
    scene.window.see_text(&hook("waits"), "Still running").await;
    assert_eq!(scene.state(&slow).await, State::Applying);
    scene.window.approve(&go).await;
    assert_eq!(scene.outcome(&slow).await.action.state, State::Applied);
}

#[tokio::test]
async fn a_purged_action_keeps_a_card_and_its_timeline() {
    let scene = Scene::new().await;
    let (window, id) = (&scene.window, applied(&scene).await);
    let options = SqliteConnectOptions::new().filename(scene.desktop.home().database());
    let backdate = sqlx::query("UPDATE actions SET updated_at = 0");
    backdate.execute(&mut options.connect().await.unwrap()).await.unwrap();
    window.open_settings("retention").await;
    for step in ["retention-30", "retention-save", "confirm"] {
        window.click(&hook(step)).await;
    }
    window.see(&hook("retention-saved")).await;
    window.close_settings().await;
    wait_until("the purge", async || scene.outcome(&id).await.action.purged).await;

    window.select(&id).await;
    window.see(&hook("purged")).await;
    assert_eq!(window.see(&format!("{} h1", card(&id))).await, "A change to files");
    assert_eq!(window.count(&hook("undo")).await, 0);
    window.click(&hook("timeline-toggle")).await;
    window.see_text(&hook("moment"), "applied it").await;
}
