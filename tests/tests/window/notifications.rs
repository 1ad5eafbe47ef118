//! One notification for a request, one for a burst, and none once they are settled.

use countersign_core::State;
use countersign_tests::desktop::{Theme, Tour, card, hook};
use countersign_tests::{file_write, wait_until};
use futures_util::future::join_all;

use crate::scene::Scene;

#[tokio::test]
async fn fault_15_a_burst_gives_one_summary_that_clears_with_its_last_request() {
    const BURST: usize = 500;
    let scene = Scene::new().await;
    let _other_program = scene.desktop.work_elsewhere().await;

    let requests: Vec<_> = (0..BURST).map(|n| file_write(&format!("{n}.txt"), "text\n")).collect();
    let mut staged = Vec::new();
    for group in requests.chunks(50) {
        staged.extend(join_all(group.iter().map(|request| scene.agent.stage(request))).await);
    }

    wait_until("a summary of the whole burst", async || {
        let latest = scene.desktop.notifications_sent().pop();
        latest.is_some_and(|latest| latest.summary.contains(&BURST.to_string()))
    })
    .await;
    scene.desktop.wait_for_notifications(1).await;

    for reply in staged {
        scene.agent.withdraw(&reply.unwrap().action.id).await.unwrap();
    }
    scene.desktop.wait_for_notifications(0).await;
}

#[tokio::test]
async fn fault_16_a_notification_clears_however_its_request_is_settled() {
    let scene = Scene::new().await;
    let _other_program = scene.desktop.work_elsewhere().await;

    let withdrawn = scene.stage("withdrawn.txt", "text\n").await;
    scene.desktop.wait_for_notifications(1).await;
    scene.agent.withdraw(&withdrawn).await.unwrap();
    scene.desktop.wait_for_notifications(0).await;

    let approved = scene.stage("approved.txt", "text\n").await;
    scene.desktop.wait_for_notifications(1).await;
    scene.window.approve(&approved).await;
    scene.desktop.wait_for_notifications(0).await;
}

#[tokio::test]
async fn a_click_opens_that_card_and_approves_nothing() {
    let scene = Scene::new().await;
    let _other_program = scene.desktop.work_elsewhere().await;
    let older = scene.stage("older.txt", "text\n").await;
    scene.desktop.wait_for_notifications(1).await;
    scene.desktop.dismiss_notifications();
    scene.desktop.wait_for_notifications(0).await;
    scene.window.see(&card(&older)).await;

    let newer = scene.stage("newer.txt", "text\n").await;
    scene.desktop.wait_for_notifications(1).await;
    scene.desktop.click_notification();

    scene.window.armed(&newer).await;
    assert_eq!(scene.state(&older).await, State::Staged);
    scene.assert_undecided(&newer).await;
    for sent in scene.desktop.notifications_sent() {
        assert!(!sent.actions.to_lowercase().contains("approve"), "{sent:?}");
    }
}

#[tokio::test]
async fn a_daemon_that_starts_late_or_restarts_shows_what_waits() {
    let scene = Scene::new().await;
    let (desktop, window) = (&scene.desktop, &scene.window);
    let mut tour = Tour::new(Theme::Light);
    tour.enter(window).await;
    desktop.crash_dunst().await;
    let id = scene.stage("note.txt", "text\n").await;
    tour.stop(window, "no-notifications", &hook("unnotified")).await;

    let first = desktop.start_dunst().await;
    desktop.wait_for_notifications(1).await;
    window.see_no(&hook("unnotified")).await;
    drop(first);
    let _second = desktop.start_dunst().await;
    desktop.wait_for_notifications(1).await;

    window.approve(&id).await;
    desktop.wait_for_notifications(0).await;
}
