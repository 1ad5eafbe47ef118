//! Rules name an interrupt's tool, as they do any other.

use countersign_core::State;
use countersign_tests::langgraph::{calls, refund};
use countersign_tests::wait_until;
use serde_json::json;

use crate::scene::Scene;

const POLICY: &str = "\
version: 1
id: shop
default_effect: allow
rules:
  - {id: large, effect: deny, actions: [tool.refund], when: args.amount > 100, reason: Too much.}
  - {id: medium, effect: require_approval, actions: [tool.refund], when: args.amount > 10}
  - {id: hurry, effect: require_approval, actions: [tool.ship], approval: {ttl: 2s}}
";

#[tokio::test]
async fn rules_allow_ask_and_refuse_within_one_batch() {
    let scene = Scene::under(Some(POLICY)).await;
    let wanted = [refund("small", 5), refund("medium", 50), refund("large", 500)];
    let thread = scene.server.start("batched", calls(&wanted)).await;
    let [_] = scene.in_state(&thread, State::Refused).await;
    let [medium] = scene.cards(&thread).await;
    assert!(thread.effects().is_empty());
    scene.gate.discard(&medium, "Ask first.").await;

    let told = scene.server.told(&thread).await;
    assert!(told.contains("Too much.") && told.contains("Ask first."), "{told}");
    assert_eq!(thread.effects(), [refund("small", 5).1]);
    let [allowed] = scene.in_state(&thread, State::Applied).await;
    assert_eq!(allowed.decided_by, None);
    scene.gate.audit().await;
}

#[tokio::test]
async fn no_rule_allows_what_takes_no_approval() {
    let scene = Scene::under(Some(POLICY)).await;
    let question = calls(&[("ask", json!({ "question": "Size?" }))]);
    let [card] = scene.cards(&scene.server.start("per_call", question).await).await;
    assert!(card.ruling.unwrap().reason.contains("no plain approval"));
    scene.unanswerable(&scene.server.start("one_node", json!({ "asks": [1] })).await).await;
}

#[tokio::test]
async fn an_expiry_tells_the_agent_nothing_and_asks_again() {
    let scene = Scene::under(Some(POLICY)).await;
    let thread = scene.server.start("batched", calls(&[("ship", json!({ "order": "A" }))])).await;
    let has_expired_twice = async || scene.all(&[State::Expired]).await.len() >= 2;
    wait_until("a second card to expire", has_expired_twice).await;
    assert_eq!(scene.server.resumes(&thread).await, 0);
}
