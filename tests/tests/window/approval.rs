//! The whole loop: an agent's process asks, the operator is notified and decides, the agent hears.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use countersign_core::reply::Status;
use countersign_core::{Reply, State};
use countersign_tests::desktop::{Process, card, hook};
use countersign_tests::wait_until;
use serde_json::json;

use crate::scene::Scene;

const BEFORE: &str = "retries = 3\ntimeout = 30\n";
const AFTER: &str = "retries = 3\r\ntimeout = 45 # größer\n";

/// Runs `countersign stage --wait`, clicks its notification, and waits for the diff.
async fn ask_and_open(scene: &Scene) -> (Process, String) {
    scene.write("app.toml", BEFORE);
    let args = scene.path("args.json");
    fs::write(&args, json!({ "path": scene.path("app.toml"), "content": AFTER }).to_string())
        .unwrap();
    // Only the click can bring the card back from here.
    scene.window.click(&hook("tab-history")).await;
    let _other_program = scene.desktop.work_elsewhere().await;

    let mut stage = scene.cli(&["stage", "file.write", "--wait", "600", "--args"]);
    let agent = scene.desktop.spawn("agent", stage.arg(args));
    scene.desktop.wait_for_notifications(1).await;
    let sent = scene.desktop.notifications_sent().remove(0);
    assert!(format!("{} {}", sent.summary, sent.body).contains("app.toml"), "{sent:?}");

    scene.desktop.click_notification();
    scene.window.see_text(&hook("diff"), "timeout = 30").await;
    scene.window.see_text(&hook("diff"), "timeout = 45 # größer").await;
    wait_until("the window to rise", async || scene.window.has_focus()).await;
    assert_eq!(scene.read("app.toml"), BEFORE);
    (agent, scene.window.attribute(&hook("card"), "data-id").await)
}

fn printed_reply(scene: &Scene) -> Reply {
    let log = scene.desktop.log("agent");
    let from_reply = &log[log.find('{').expect("the command prints a reply")..];
    serde_json::Deserializer::from_str(from_reply).into_iter().next().unwrap().unwrap()
}

fn verified_audit_log(scene: &Scene) -> String {
    let export = scene.cli(&["audit", "export"]).output().unwrap();
    assert!(export.status.success(), "{export:?}");
    fs::write(scene.path("audit.jsonl"), &export.stdout).unwrap();
    let verify = scene.cli(&["audit", "verify"]).arg(scene.path("audit.jsonl")).output().unwrap();
    assert!(verify.status.success(), "{verify:?}");
    scene.read("audit.jsonl")
}

#[tokio::test]
async fn approving_from_a_notification_writes_the_file_and_tells_the_agent() {
    let scene = Scene::new().await;
    let (mut agent, id) = ask_and_open(&scene).await;

    scene.window.click(&hook("approve")).await;

    assert_eq!(agent.exit_code().await, Some(0));
    assert_eq!(scene.read("app.toml"), AFTER);
    let reply = printed_reply(&scene);
    assert_eq!((reply.status, reply.action.state), (Status::Ok, State::Applied));
    let log = verified_audit_log(&scene);
    assert!(log.lines().any(|line| line.contains(&id) && line.contains("applied")), "{log}");
}

#[tokio::test]
async fn discarding_changes_nothing_and_the_reason_reaches_the_agent() {
    let scene = Scene::new().await;
    let (mut agent, id) = ask_and_open(&scene).await;

    scene.discard(&id, "Keep the timeout at 30").await;

    assert_eq!(agent.exit_code().await, Some(4));
    assert_eq!(scene.read("app.toml"), BEFORE);
    let reply = printed_reply(&scene);
    assert_eq!((reply.status, reply.reason.as_deref()), (Status::Blocked, Some("discarded")));
    assert!(reply.message.contains("Keep the timeout at 30"), "{}", reply.message);
    let log = verified_audit_log(&scene);
    assert!(log.lines().any(|line| line.contains(&id) && line.contains("discarded")), "{log}");
}

#[tokio::test]
async fn a_failed_apply_is_shown_with_its_cause() {
    let scene = Scene::new().await;
    let id = scene.stage("note.txt", "text\n").await;
    scene.window.review(&id).await;
    fs::set_permissions(scene.desktop.workspace(), Permissions::from_mode(0o555)).unwrap();

    scene.window.click(&hook("approve")).await;

    assert_eq!(scene.outcome(&id).await.action.state, State::Failed);
    scene.window.see(&format!("{}[data-state='failed']", card(&id))).await;
    scene.window.see_text(&hook("outcome"), "Permission denied").await;
    assert!(!scene.window.see(&hook("outcome")).await.contains("os error"));
    assert_eq!(fs::read_dir(scene.desktop.workspace()).unwrap().count(), 0);
}
