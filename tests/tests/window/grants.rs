//! Why a card is here, and "Always allow this".

use countersign_core::api::StageRequest;
use countersign_core::lifecycle::Verdict;
use countersign_core::{Action, State};
use countersign_tests::desktop::{card, hook, row};
use countersign_tests::{file_write, request};
use serde_json::json;

use crate::scene::Scene;

fn command(scene: &Scene, script: &str) -> StageRequest {
    request("command.run", json!({ "script": script, "cwd": scene.desktop.workspace() }))
}

fn in_session(session: &str, request: StageRequest) -> StageRequest {
    StageRequest { session: Some(session.into()), ..request }
}

fn offer_for(span: &str) -> String {
    format!("{}[data-span='{span}']", hook("always"))
}

/// Stages what a grant covers, and gives it once it has gone ahead.
async fn unasked(scene: &Scene, request: &StageRequest) -> Action {
    let staged = scene.agent.stage(request).await.unwrap().action;
    assert_ne!(staged.state, State::Staged, "{:?}", staged.ruling);
    let action = scene.outcome(&staged.id).await.action;
    assert_eq!(action.decided_by, None);
    action
}

#[tokio::test]
async fn always_allow_goes_through_the_backtest_to_a_later_action_going_ahead_unasked() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let discarded = scene.stage("notes.txt", "first\n").await;
    scene.discard(&discarded, "not yet").await;
    window.see_no(&row(&discarded)).await;
    let id = scene.stage("notes.txt", "second\n").await;
    window.review(&id).await;

    window.focus();
    scene.desktop.press("w");
    window.see(&offer_for("hour")).await;
    window.click(&hook("span-always")).await;
    window.see(&offer_for("always")).await;
    window.see_text(&hook("always-words"), "write anything to exactly this file").await;
    window.see_text(&hook("always-when"), scene.path("notes.txt").to_str().unwrap()).await;
    window.see_text(&hook("backtest-verdict"), "1 request that you turned down").await;
    window.see(&format!("{} [data-id='{discarded}']", hook("shift-allows_discarded"))).await;
    assert_eq!(window.count(&hook("shift-allows_undecided")).await, 0, "the card is no history");

    // Once it has armed, only the confirmation holds it back.
    window.click(&hook("always-despite")).await;
    window.see(&format!("{}:enabled", hook("always-approve"))).await;
    window.click(&hook("always-despite")).await;
    window.see(&format!("{}:disabled", hook("always-approve"))).await;
    window.see(&format!("{}:disabled", hook("always-save"))).await;
    window.click(&hook("always-despite")).await;
    window.click(&hook("always-approve")).await;
    let approved = scene.outcome(&id).await.action;
    assert!(approved.state == State::Applied && approved.decided_by.is_some());

    let _other_program = scene.desktop.work_elsewhere().await;
    scene.desktop.wait_for_notifications(0).await;
    let notified = scene.desktop.notifications_sent().len();
    let later = unasked(&scene, &file_write("notes.txt", "third\n")).await;
    assert_eq!((later.state, scene.read("notes.txt").as_str()), (State::Applied, "third\n"));

    let neighbour = scene.stage("notes.txt.sh", "third\n").await;
    assert_eq!(scene.state(&neighbour).await, State::Staged);
    scene.desktop.wait_for_notifications(1).await;
    let since = scene.desktop.notifications_sent().split_off(notified);
    assert!(since.iter().all(|sent| sent.body.contains("notes.txt.sh")), "{since:?}");

    window.click(&hook("tab-history")).await;
    scene.choose("filter-outcome", "unasked").await;
    scene.see_rows(&[&later.id]).await;
    window.see_text(&row(&later.id), "Allowed by rule").await;
    window.select(&later.id).await;
    window.see_text(&hook("outcome"), "Allowed by rule").await;
    window.click(&hook("timeline-toggle")).await;
    window.see_text(&hook("moment"), "“Always allow” that you saved").await;
    assert!(!window.see(&hook("timeline")).await.contains("needed approval"));
}

#[tokio::test]
async fn a_card_names_its_rule_and_a_grant_for_a_session_covers_no_other() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let push = |session| in_session(session, command(&scene, "git push origin topic"));
    let perform = async |action: Action| {
        scene.agent.redeem(&action.id, action.hash).await.unwrap();
        scene.agent.report(&action.id, Verdict::Applied, None).await.unwrap();
    };

    let first = scene.agent.stage(&push("one")).await.unwrap().action;
    let ruling = first.ruling.unwrap();
    let rule = ruling.rule.unwrap();
    window.review(&first.id).await;
    window.see_text(&hook("why"), &format!("Asked by the rule “{rule}”.")).await;
    window.see_text(&format!("{} q", hook("why")), &ruling.reason).await;
    window.click(&hook("why-toggle")).await;
    window.see_text(&format!("[data-rule='{rule}']"), "matched, and asks").await;
    window.see_text(&format!("[data-rule='{rule}'] dl"), "push").await;

    window.click(&hook("always-open")).await;
    window.see(&offer_for("session")).await;
    window.click(&hook("always-approve")).await;
    perform(scene.outcome(&first.id).await.action).await;

    perform(unasked(&scene, &push("one")).await).await;
    let elsewhere = scene.stage_request(&push("two")).await;
    assert_eq!(scene.state(&elsewhere).await, State::Staged);
}

#[tokio::test]
async fn a_grant_is_no_way_around_reading_a_command_and_is_refused_with_a_cause() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let long = format!("git push origin topic{}git push origin main", "\n".repeat(150));
    let id = scene.stage_request(&command(&scene, &long)).await;
    window.see(&card(&id)).await;
    window.click(&hook("always-open")).await;
    window.see(&format!("{}:enabled", hook("always-save"))).await;
    window.see_text(&hook("always-waits"), "Scroll through all of it").await;
    window.see(&format!("{}:disabled", hook("always-approve"))).await;
    window.click(&hook("always-cancel")).await;
    assert_eq!(scene.state(&id).await, State::Staged);

    let unreadable = scene.stage_request(&command(&scene, "echo 'never closed")).await;
    window.select(&unreadable).await;
    window.see_text(&hook("why"), "cannot be read").await;
    window.click(&hook("always-open")).await;
    window.see_text(&hook("always-none"), "cannot be allowed by a rule").await;
    assert_eq!(window.count(&hook("always-save")).await, 0);
}
