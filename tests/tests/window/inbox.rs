//! Several requests at once, while their targets and the list move.

use countersign_core::State;
use countersign_tests::desktop::{card, hook, row};
use countersign_tests::wait_for;

use crate::scene::Scene;

/// Presses the refresh key on the open card, and gives the id of the card that takes its place.
async fn refresh(scene: &Scene, id: &str) -> String {
    scene.window.see(&format!("{} {}:not(:disabled)", card(id), hook("refresh"))).await;
    scene.window.focus();
    scene.desktop.press("r");
    wait_for("the refreshed card", async || {
        let fresh = format!("{}[data-state='staged']", hook("card"));
        Some(scene.window.attribute(&fresh, "data-id").await).filter(|shown| shown != id)
    })
    .await
}

#[tokio::test]
async fn fault_04_a_changed_target_is_stale_and_one_key_stages_it_afresh() {
    let scene = Scene::new().await;
    scene.write("plan.txt", "original\n");
    let id = scene.stage("plan.txt", "the agent's\n").await;
    scene.window.review(&id).await;

    scene.write("plan.txt", "edited meanwhile\n");
    scene.window.click(&hook("approve")).await;

    assert_eq!(scene.outcome(&id).await.action.state, State::Stale);
    assert_eq!(scene.read("plan.txt"), "edited meanwhile\n");
    let fresh = refresh(&scene, &id).await;
    scene.window.see_text(&hook("diff"), "edited meanwhile").await;
    scene.window.approve(&fresh).await;
    assert_eq!(scene.outcome(&fresh).await.action.state, State::Applied);
    assert_eq!(scene.read("plan.txt"), "the agent's\n");
}

#[tokio::test]
async fn fault_04_two_requests_for_one_file_show_their_overlap_beforehand() {
    let scene = Scene::new().await;
    scene.write("plan.txt", "original\n");
    let first = scene.stage("plan.txt", "first version\n").await;
    scene.window.review(&first).await;
    assert_eq!(scene.window.count(&hook("overlap")).await, 0);

    let second = scene.stage("plan.txt", "second version\n").await;
    scene.window.see(&format!("{} {}", card(&first), hook("overlap"))).await;
    scene.window.approve(&first).await;
    assert_eq!(scene.outcome(&first).await.action.state, State::Applied);

    scene.window.click(&row(&second)).await;
    refresh(&scene, &second).await;
    scene.window.see_text(&hook("diff"), "first version").await;
    assert_eq!(scene.read("plan.txt"), "first version\n");
}

#[tokio::test]
async fn fault_06_a_decision_follows_the_card_when_the_list_moves() {
    let scene = Scene::new().await;
    let above = scene.stage("above.txt", "above\n").await;
    let chosen = scene.stage("chosen.txt", "chosen\n").await;
    let below = scene.stage("below.txt", "below\n").await;
    scene.window.review(&chosen).await;

    scene.agent.withdraw(&above).await.unwrap();
    scene.window.see_no(&row(&above)).await;
    let newcomer = scene.stage("newcomer.txt", "newcomer\n").await;
    assert_eq!(scene.window.attribute(&row(&chosen), "aria-selected").await, "true");
    scene.window.armed(&chosen).await;
    scene.window.focus();
    scene.desktop.press("a");

    assert_eq!(scene.outcome(&chosen).await.action.state, State::Applied);
    scene.assert_undecided(&below).await;
    scene.assert_undecided(&newcomer).await;
}

#[tokio::test]
async fn fault_16_a_withdrawn_request_can_no_longer_be_approved() {
    let scene = Scene::new().await;
    let id = scene.stage("note.txt", "text\n").await;
    scene.window.review(&id).await;

    scene.agent.withdraw(&id).await.unwrap();

    scene.window.see_no(&row(&id)).await;
    scene.window.see_no(&hook("approve")).await;
    scene.window.click(&hook("tab-history")).await;
    assert_eq!(scene.window.attribute(&row(&id), "data-state").await, "discarded");
}
