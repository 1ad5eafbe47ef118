//! Keys that were not meant as an approval. They are real X events, with the server's own repeat.

use countersign_core::State;
use countersign_tests::desktop::{card, hook};
use countersign_tests::{wait_for, wait_until};
use serde_json::json;

use crate::scene::Scene;

/// A press of the approve key, and what was on screen when it came.
#[derive(Debug)]
struct Press {
    card: Option<String>,
    armed: bool,
    repeat: bool,
}

async fn record_presses(scene: &Scene) {
    let script = "window.presses = [];
        addEventListener('keydown', ({ key, repeat }) => {
            const card = document.querySelector(arguments[0])?.dataset.id ?? null;
            const armed = document.querySelector(arguments[1])?.disabled === false;
            if (key === 'a') presses.push([card, armed, repeat]);
        }, { capture: true })";
    scene.window.script(script, &[json!(hook("card")), json!(hook("approve"))]).await;
    scene.window.focus();
}

async fn presses(scene: &Scene) -> Vec<Press> {
    let recorded = scene.window.script("return presses", &[]).await;
    let recorded: Vec<_> = serde_json::from_value(recorded).unwrap();
    recorded.into_iter().map(|(card, armed, repeat)| Press { card, armed, repeat }).collect()
}

#[tokio::test]
async fn fault_12_a_request_does_not_take_the_keyboard_from_another_program() {
    let scene = Scene::new().await;
    let _other_program = scene.desktop.work_elsewhere().await;
    let focused = scene.desktop.focused_window();

    let id = scene.stage("note.txt", "text\n").await;
    scene.desktop.wait_for_notifications(1).await;
    scene.window.see(&card(&id)).await;
    scene.desktop.press("a");

    wait_until("the key to arrive", async || scene.desktop.log("xev").contains("0x61, a")).await;
    assert_eq!(scene.desktop.focused_window(), focused);
    scene.assert_undecided(&id).await;
}

#[tokio::test]
async fn fault_12_a_held_key_approves_one_request_only() {
    let scene = Scene::new().await;
    let first = scene.stage("first.txt", "one\n").await;
    let second = scene.stage("second.txt", "two\n").await;
    record_presses(&scene).await;
    scene.window.review(&first).await;

    scene.desktop.hold("a");
    assert_eq!(scene.outcome(&first).await.action.state, State::Applied);
    scene.window.review(&second).await;
    wait_until("the key to repeat on the second card", async || {
        let on_second = |press: &&Press| press.card.as_ref() == Some(&second) && press.armed;
        presses(&scene).await.iter().filter(on_second).filter(|press| press.repeat).count() >= 5
    })
    .await;
    scene.desktop.release("a");

    scene.assert_undecided(&second).await;
}

#[tokio::test]
async fn fault_12_a_key_in_the_first_moments_of_a_card_approves_nothing() {
    let scene = Scene::new().await;
    record_presses(&scene).await;

    // A stalled machine can deliver the key before the card, or late. Such a round shows nothing.
    let mut round = 0;
    let id = wait_for("a key that lands on a new card", async || {
        round += 1;
        let id = scene.stage(&format!("{round}.txt"), "text\n").await;
        scene.window.select(&id).await;
        scene.desktop.press("a");
        let press = wait_for("the key", async || presses(&scene).await.into_iter().nth(round - 1));
        let press = press.await;
        (press.card.as_ref() == Some(&id) && !press.armed).then_some(id)
    })
    .await;

    scene.window.armed(&id).await;
    scene.assert_undecided(&id).await;
}

#[tokio::test]
async fn fault_18_only_approve_approves() {
    let scene = Scene::new().await;
    scene.window.focus();

    for (name, reply) in [("empty.txt", ""), ("no.txt", "n o"), ("yes.txt", "a p p r o v e")] {
        let id = scene.stage(name, "text\n").await;
        scene.window.review(&id).await;
        scene.desktop.press("Return space y Escape ctrl+a alt+a ctrl+Return d");
        scene.window.see(&format!("{}:focus", hook("discard-reason"))).await;
        scene.desktop.press(format!("{reply} Return").trim());

        let action = scene.outcome(&id).await.action;
        assert_eq!(action.state, State::Discarded);
        assert_eq!(action.reason.unwrap_or_default(), reply.replace(' ', ""));
        assert!(!scene.path(name).exists());
    }
}
