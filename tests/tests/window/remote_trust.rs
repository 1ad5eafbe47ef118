//! What the window does when a paired gate cannot be believed, or its answer is lost.

use std::fs;
use std::process::Command;

use countersign_core::api::StageRequest;
use countersign_core::{Performer, State};
use countersign_tests::desktop::{card, hook, row};
use countersign_tests::serve::remote::Remote;
use countersign_tests::{request, wait_until};
use serde_json::json;
use sqlx::{Connection, SqliteConnection};

use crate::remote::{Server, alert, assert_offers_nothing, invoke};
use crate::scene::Scene;

#[tokio::test]
async fn a_gate_with_another_key_is_loud_and_nothing_of_it_can_be_approved() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let mut server = Server::new(window).await;
    let (_, id) = server.stage(window, "before.txt").await;
    window.review(&id).await;

    server.serve.kill().await;
    fs::remove_dir_all(server.serve.sandbox.home()).unwrap();
    server.serve.restart().await;

    window.see(&alert("key_changed")).await;
    assert_offers_nothing(window, &id).await;
}

#[tokio::test]
async fn a_cut_log_stops_decisions_until_the_new_one_is_accepted() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let mut server = Server::new(window).await;
    let (home, copy) = (server.serve.sandbox.home(), server.serve.sandbox.path().join("copy"));
    let (kept, kept_id) = server.stage(window, "kept.txt").await;
    server.serve.kill().await;
    assert!(Command::new("cp").arg("-a").args([&home, &copy]).status().unwrap().success());
    server.serve.restart().await;
    let (_, lost_id) = server.stage(window, "lost.txt").await;

    server.serve.kill().await;
    fs::remove_dir_all(&home).unwrap();
    fs::rename(copy, home).unwrap();
    server.serve.restart().await;

    window.see(&alert("log_broken")).await;
    assert_offers_nothing(window, &kept_id).await;
    window.open_settings("gates").await;
    window.click(&hook("gate-accept-log")).await;
    window.click(&hook("confirm")).await;
    window.see_no(&hook("gate-alert")).await;
    window.close_settings().await;
    window.see_no(&row(&lost_id)).await;
    window.approve(&kept_id).await;
    window.give_passphrase().await;
    assert_eq!(server.outcome(&kept).await.state, State::Applied);
}

#[tokio::test]
async fn content_that_does_not_match_its_hash_is_not_shown_or_approved() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let serve = Remote::start().await;
    let action = serve.stage_file("notes.txt", "reviewed\n").await.action;
    let url = format!("sqlite:{}", serve.sandbox.home().join("gate.db").display());
    let alter = "UPDATE payloads SET canonical = replace(canonical, 'reviewed', 'swapped')";
    sqlx::query(alter).execute(&mut SqliteConnection::connect(&url).await.unwrap()).await.unwrap();
    let server = Server::paired(window, serve).await;
    let id = server.id(&action);

    window.see(&hook("mismatch")).await;
    assert!(!window.see(&card(&id)).await.contains("swapped"));
    assert_eq!(window.count(&hook("approve")).await, 0);
    let decision = json!({ "id": id, "hash": action.hash, "decision": "approve" });
    assert_eq!(invoke(window, "decide", decision).await["code"], "not_shown");
    assert_eq!(server.state(&action).await, State::Staged);
}

#[tokio::test]
async fn a_card_whose_answer_was_lost_offers_nothing_until_its_fate_is_known() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let serve = Remote::start_with(|settings| settings["agents"][0]["commands"] = json!(true));
    let mut server = Server::paired(window, serve.await).await;
    let running = server.serve.sandbox.workspace().join("running");
    let script = "touch running; while [ -e running ]; do sleep 0.1; done";
    let run = request("command.run", json!({ "script": script, "cwd": "." }));
    let run = StageRequest { performer: Some(Performer::Gate), ..run };
    let action = server.serve.agent().stage(&run).await.unwrap().action;
    let id = server.id(&action);
    window.approve(&id).await;
    window.give_passphrase().await;
    wait_until("the command to start", async || running.exists()).await;

    server.serve.kill().await;
    window.see_text(&hook("waits"), "Finding out").await;
    assert_offers_nothing(window, &id).await;

    server.serve.restart().await;
    window.click(&hook("settle-failed")).await;
    wait_until("the verdict", async || server.state(&action).await == State::Failed).await;
    window.see_no(&hook("error")).await;
}
