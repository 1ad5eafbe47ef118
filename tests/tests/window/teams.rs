//! The card of an action whose rule asks for more than one plain approval.

use countersign_core::State;
use countersign_tests::desktop::{Desktop, Keyring, Theme, Tour, Window, hook};

use crate::scene::Scene;

const POLICY: &str = "\
rules:
  - {id: two, effect: require_approval, when: file.name == 'two', approval: {quorum: 2}}
  - {id: sure, effect: require_approval, when: file.name == 'sure', approval: {passphrase: true}}
";

#[tokio::test]
async fn what_the_desktops_own_gate_cannot_meet_is_said_in_light() {
    cannot_be_met(Theme::Light).await;
}

#[tokio::test]
async fn what_the_desktops_own_gate_cannot_meet_is_said_in_dark() {
    cannot_be_met(Theme::Dark).await;
}

async fn cannot_be_met(theme: Theme) {
    let desktop = Desktop::start().await;
    let keyring = Keyring::start(&desktop).await;
    let window = Window::open_with(&desktop, &[], theme).await;
    let pasted = window.set_up().await;
    let scene = Scene { window, keyring, desktop, agent: pasted.agent(), pasted };
    let (tour, window) = (&mut Tour::new(theme), &scene.window);
    tour.enter(window).await;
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
