//! The merchant portal connector, against a stand-in.

use countersign_core::api::Outage;
use countersign_core::{Action, Json, State};
use countersign_tests::backends::{Portal, Scripted, blocked};
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::{wait_for, wait_until};
use serde_json::{Value, json};

struct Scene {
    portal: Portal,
    gate: Serve,
}

fn session_variable() -> String {
    format!("PORTAL_SESSION={}", Portal::AGENT_SESSION)
}

impl Scene {
    /// With a repricing to 90 for each id.
    async fn new(ids: &[&str]) -> Self {
        Self::with(ids, json!({"env": "PORTAL_SESSION"})).await
    }

    async fn with(ids: &[&str], session_id: Value) -> Self {
        let portal = Portal::start().await;
        portal.desk().pending = ids.iter().map(|id| Portal::repricing(id, 90)).collect();
        let entry = json!({
            "name": "shop", "type": "merchant_portal", "url": portal.url, "session_id": session_id,
        });
        let connect = |settings: &mut Value| settings["connectors"] = json!([entry]);
        let gate =
            Serve::start_in(Sandbox::default(), &["env", &session_variable()], connect).await;
        Self { portal, gate }
    }

    async fn card(&self, id: &str, state: State) -> Action {
        let found = async || {
            let actions = self.gate.operator.list(&[state], None).await.unwrap().actions;
            actions.into_iter().find(|action| action.session.as_deref() == Some(id))
        };
        wait_for(&format!("{id} to be {state}"), found).await
    }

    async fn approve(&self, id: &str) -> Action {
        self.gate.approve(&self.card(id, State::Staged).await).await.action
    }

    async fn outage(&self, words: &str) -> Outage {
        let found = async || {
            let down = self.gate.operator.health().await.unwrap().down;
            down.into_iter().find(|outage| outage.problem.contains(words))
        };
        wait_for(words, found).await
    }

    fn sent(&self) -> Vec<String> {
        self.portal.desk().sent.clone()
    }

    async fn hears(&self, sent: &[&str]) {
        wait_until(&sent.join(", "), async || self.sent() == sent).await;
    }
}

#[tokio::test]
async fn a_change_is_described_and_then_applied_or_discarded_but_not_edited() {
    let scene = Scene::new(&["c1", "c2", "c3"]).await;
    let card = scene.card("c1", State::Staged).await;
    assert_eq!(card.kind, "shop.price_update");
    assert_eq!(card.headline.subject, "shop: Reprice the kettle");
    let proposal = scene.gate.operator.detail(&card.id).await.unwrap().canonical.read().unwrap();
    let described = proposal.described().unwrap();
    assert_eq!(described.items[0].currency.as_deref(), Some("USD"));
    let limit = &described.limits[1];
    assert_eq!((&*limit.name, &*limit.value), ("max_price_move_pct", "10"));
    let edit = scene.gate.operator.edit(&card.id, card.hash, Json::of(&json!({"price": 1}))).await;
    assert!(edit.unwrap_err().to_string().contains("does not allow `edit`"));

    assert_eq!(scene.approve("c1").await.state, State::Applied);
    scene.gate.discard(&scene.card("c2", State::Staged).await, "no").await;
    scene.hears(&["apply c1", "discard c2"]).await;
    scene.card("c3", State::Staged).await;
    scene.portal.desk().pending.clear();
    scene.card("c3", State::AnsweredElsewhere).await;
    scene.gate.audit().await;
}

#[tokio::test]
async fn guardrails_refuse_at_staging_and_at_apply() {
    let mut scene = Scene::new(&["c1"]).await;
    scene.portal.desk().pending.push(Portal::repricing("deep", 75));
    assert!(scene.card("deep", State::Refused).await.reason.unwrap().contains("would move 25%"));
    scene.hears(&["discard deep"]).await;

    let card = scene.card("c1", State::Staged).await;
    let path = scene.gate.sandbox.settings();
    let mut settings: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    settings["connectors"][0]["guardrails"] = json!({"max_price_move_pct": 5});
    std::fs::write(path, settings.to_string()).unwrap();
    scene.gate.restart_under(&["env", &session_variable()]).await;
    blocked(&scene.gate.approve(&card).await, "guardrail", "max_price_move_pct is 5");
    scene.hears(&["discard deep", "discard c1"]).await;
}

#[tokio::test]
async fn a_full_list_is_reported_and_what_it_hides_is_neither_cleared_nor_sent() {
    let scene = Scene::new(&["c1", "c2", "c3", "c4", "c5", "c6"]).await;
    let hidden = scene.card("c6", State::Staged).await;
    assert!(scene.outage("more may be waiting").await.partial);

    scene.portal.desk().pending.insert(0, Portal::repricing("c0", 90));
    scene.card("c0", State::Staged).await;
    assert_eq!(scene.gate.approve(&hidden).await.action.state, State::Approved);
    assert!(scene.sent().is_empty());

    assert_eq!(scene.approve("c0").await.state, State::Applied);
    scene.card("c6", State::Applied).await;
    assert_eq!(scene.sent(), ["apply c0", "apply c6"]);
    let is_whole = async || scene.gate.operator.health().await.unwrap().down.is_empty();
    wait_until("a list with room", is_whole).await;
}

#[tokio::test]
async fn an_id_that_comes_back_with_other_content_is_a_new_card() {
    let scene = Scene::new(&["c1"]).await;
    let old = scene.card("c1", State::Staged).await;
    scene.portal.desk().pending = vec![Portal::repricing("c1", 81)];
    // Whether the approval or the next poll finds out first, nothing is sent.
    let _ = scene.gate.operator.offer(&old.id, scene.gate.approval(&old)).await;
    assert_eq!(scene.gate.operator.detail(&old.id).await.unwrap().action.state, State::Stale);
    assert!(scene.sent().is_empty());
    assert_eq!(scene.approve("c1").await.state, State::Applied);

    scene.portal.desk().pending = vec![Portal::repricing("c1", 95)];
    assert_eq!(scene.approve("c1").await.state, State::Applied);
    assert_eq!(scene.sent(), ["apply c1", "apply c1"]);
}

#[tokio::test]
async fn without_the_agents_session_changes_are_only_shown() {
    let scene = Scene::with(&["c1"], Value::Null).await;
    let card = scene.card("c1", State::Staged).await;
    let proposal = scene.gate.operator.detail(&card.id).await.unwrap().canonical.read().unwrap();
    assert!(proposal.interrupt().unwrap().unanswerable.as_ref().unwrap().contains("session_id"));
    assert_eq!(proposal.described().unwrap().items.len(), 1);
    assert!(scene.gate.operator.offer(&card.id, scene.gate.approval(&card)).await.is_err());

    scene.portal.desk().sessions.clear();
    scene.portal.desk().pending.push(Portal::repricing("c2", 90));
    scene.card("c2", State::Staged).await;
    assert!(scene.sent().is_empty());
    assert_eq!(scene.portal.desk().sessions.len(), 1);
}

#[tokio::test]
async fn a_forgotten_session_is_an_outage_and_its_cards_wait() {
    let scene = Scene::new(&["c1"]).await;
    let card = scene.card("c1", State::Staged).await;
    scene.portal.desk().sessions.clear();
    assert!(!scene.outage("does not know this connector's session_id").await.partial);
    assert!(scene.gate.operator.offer(&card.id, scene.gate.approval(&card)).await.is_err());
    assert_eq!(scene.gate.operator.detail(&card.id).await.unwrap().action.state, State::Staged);
    assert!(scene.sent().is_empty());
}

#[tokio::test]
async fn each_answer_gives_the_state_that_it_proves() {
    let scene = Scene::new(&[]).await;
    let refusal =
        json!({"ok": false, "reason": format!("{} is over budget", Portal::AGENT_SESSION)});
    let answers = [
        (200, refusal, false, State::Failed, "is over budget"),
        (400, json!({"detail": "not staged"}), false, State::Failed, "not staged"),
        (401, json!({}), false, State::Failed, "session_id"),
        (409, json!({}), false, State::Failed, "still pending"),
        (409, json!({}), true, State::Unknown, "may have been applied"),
        (500, json!({}), false, State::Unknown, "answered 500"),
        (200, json!({}), true, State::Unknown, "not a merchant portal's"),
    ];
    for (number, (status, body, takes_effect, state, words)) in answers.into_iter().enumerate() {
        let id = format!("c{number}");
        scene.portal.desk().pending = vec![Portal::repricing(&id, 90)];
        scene.portal.desk().next = Some(Scripted { status, body, takes_effect });
        let action = scene.approve(&id).await;
        let reason = action.reason.unwrap();
        assert_eq!(action.state, state, "{reason}");
        assert!(reason.contains(words) && !reason.contains(Portal::AGENT_SESSION), "{reason}");
        if !takes_effect {
            let again = scene.card(&id, State::Staged).await;
            assert_eq!(again.kind == "interrupt.unanswerable", state == State::Unknown);
        }
        assert_eq!(scene.sent().len(), number + 1);
    }
}

#[tokio::test]
async fn a_change_that_cannot_be_read_is_shown_beside_the_others() {
    let scene = Scene::new(&["c1"]).await;
    scene.portal.desk().pending.push(json!({"change_id": "odd", "items": 3}));
    assert_eq!(scene.card("odd", State::Staged).await.kind, "interrupt.unanswerable");
    assert_eq!(scene.approve("c1").await.state, State::Applied);
}
