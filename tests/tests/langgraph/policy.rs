//! Rules name an interrupt's tool, as they do any other.

use std::fs;

use countersign_client::operator::Operator;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::State;
use countersign_core::mark::Decision;
use countersign_tests::langgraph::{calls, refund};
use countersign_tests::wait_until;
use serde_json::{Value, json};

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
async fn an_answer_is_sent_only_once_its_quorum_is_complete() {
    let policy = "rules: [{id: two, effect: require_approval, approval: {quorum: 2}}]";
    let mut scene = Scene::under(Some(policy)).await;
    let ada = Signer { name: "ada".into(), key: system::new_key() };
    let path = scene.gate.sandbox.settings();
    let mut settings: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let entry = json!({ "name": ada.name, "public_key": ada.key.public() });
    settings["operators"].as_array_mut().unwrap().push(entry);
    fs::write(path, settings.to_string()).unwrap();
    scene.server.restart(&mut scene.gate).await;

    let (thread, card) = scene.refund("per_call", "A").await;
    assert_eq!(scene.approve(&card).await, State::Staged);
    assert!(thread.effects().is_empty());
    let ada = Operator::connect(&scene.gate.url, ada).await.unwrap();
    ada.decide(&card.id, card.hash, Decision::Approve, None).await.unwrap();
    scene.becomes(&card, State::Applied).await;
    scene.server.told(&thread).await;
    assert_eq!(thread.effects(), [refund("A", 40).1]);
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
