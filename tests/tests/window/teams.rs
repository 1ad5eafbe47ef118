//! The card of an action whose rule asks for more than one plain approval.

use std::fs;

use countersign_client::home::Home;
use countersign_core::State;
use countersign_core::mark::Decision;
use countersign_tests::desktop::{Theme, Tour, Window, hook, row};
use countersign_tests::serve::Sandbox;
use countersign_tests::serve::remote::{PASSPHRASE, Remote};
use serde_json::json;

use crate::remote::Server;
use crate::scene::Scene;

const REMOTE_POLICY: &str = "\
rules:
  - {id: three, effect: require_approval, approval: {quorum: 3}}
  - {id: signed-off, effect: require_approval, approval: {operators: [security, legal], quorum: 1}}
";
const POLICY: &str = "\
rules:
  - {id: two, effect: require_approval, when: file.name == 'two', approval: {quorum: 2}}
  - {id: sure, effect: require_approval, when: file.name == 'sure', approval: {passphrase: true}}
";

#[tokio::test]
async fn tallies_in_light() {
    through_the_tallies(Theme::Light).await;
}

#[tokio::test]
async fn tallies_in_dark() {
    through_the_tallies(Theme::Dark).await;
}

async fn through_the_tallies(theme: Theme) {
    let scene = Scene::themed(theme).await;
    let (tour, window) = (&mut Tour::new(theme), &scene.window);
    tour.enter(window).await;
    the_desktops_own_gate_says_what_it_cannot_meet(&scene, tour).await;
    a_quorum_fills_up_at_a_remote_gate(window, tour).await;
}

async fn the_desktops_own_gate_says_what_it_cannot_meet(scene: &Scene, tour: &mut Tour) {
    let window = &scene.window;
    window.draft_policy(POLICY).await;
    window.save_draft().await;
    window.close_rules().await;

    for (name, why) in [("two", "this gate has only 1"), ("sure", "keyring and has none")] {
        let id = scene.stage(name, "new\n").await;
        window.select(&id).await;
        window.see_text(&hook("tally-obstacle"), why).await;
        assert_eq!(window.count(&hook("approve")).await, 0);
        assert_eq!(window.count(&hook("always-open")).await, 0);
        tour.stop(window, &format!("team-{name}"), &hook("tally-missing")).await;
        scene.discard(&id, "No").await;
        assert_eq!(scene.outcome(&id).await.action.state, State::Discarded);
    }
}

async fn a_quorum_fills_up_at_a_remote_gate(window: &Window, tour: &mut Tour) {
    let sandbox = Sandbox::default();
    fs::write(sandbox.path().join("policy.yaml"), REMOTE_POLICY).unwrap();
    let serve = Remote::start_in(sandbox, |settings| settings["policy"] = json!("policy.yaml"));
    let server = Server::paired(window, serve.await).await;
    let colleague = async |name: &str| {
        let home = Home::at(server.serve.sandbox.path().join(name));
        server.serve.pair(&home, name).await.unlock(&home, PASSPHRASE.into()).await.unwrap()
    };
    let (ops, security) = (colleague("ops").await, colleague("security").await);
    let (action, id) = server.stage(window, "prices.csv").await;
    window.review(&id).await;
    window.see_text(&hook("tally"), "Still needs security or legal").await;

    ops.decide(&action.id, action.hash, Decision::Approve, None).await.unwrap();
    window.see_text(&hook("tally"), "ops approved").await;
    window.approve(&id).await;
    window.give_passphrase().await;
    window.see_text(&hook("tally-bar"), "Your approval is counted").await;
    assert_eq!(window.count(&hook("approve")).await, 0);
    tour.stop(window, "team-counted", &hook("tally-bar")).await;

    let last = security.decide(&action.id, action.hash, Decision::Approve, None).await.unwrap();
    assert_eq!(last.action.state, State::Applied);
    window.see_no(&row(&id)).await;
}
