//! Each answer, in each of the three schemas.

use countersign_core::{Json, Performer, State};
use countersign_tests::langgraph::{CONNECTOR, calls, inbox, refund};
use countersign_tests::{request, wait_until};
use futures_util::future::join_all;
use serde_json::json;

use crate::scene::{Scene, assert_refused};

#[tokio::test]
async fn the_middleware_takes_an_approval_an_edit_a_rejection_and_a_reply() {
    let scene = &Scene::new().await;
    let in_mode = async |graph| {
        let (thread, card) = scene.refund(graph, "A-1").await;
        assert_eq!((&*card.agent, &*card.kind), (CONNECTOR, "tool.refund"));
        assert_eq!((card.performer, thread.effects().len()), (Performer::Gate, 0));
        assert_eq!(scene.approve(&card).await, State::Applied);
        assert_eq!(thread.effects(), [refund("A-1", 40).1]);

        let (thread, card) = scene.refund(graph, "A-2").await;
        let edited = scene.edit(&card, refund("A-2", 5).1).await.unwrap();
        assert_eq!(scene.approve(&edited).await, State::Applied);
        assert_eq!(thread.effects(), [refund("A-2", 5).1]);

        let (thread, card) = scene.refund(graph, "A-3").await;
        scene.gate.discard(&card, "wrong order").await;
        let told = scene.server.told(&thread).await;
        assert!(told.starts_with("error") && told.contains("wrong order"), "{told}");
        assert!(thread.effects().is_empty());

        let (thread, card) = scene.refund(graph, "A-4").await;
        let reply = scene.respond(&card, "I did it by phone").await.unwrap();
        assert_eq!((reply.state, scene.server.resumes(&thread).await), (State::Staged, 0));
        assert_eq!(scene.approve(&reply).await, State::Applied);
        assert_eq!(scene.server.told(&thread).await, "success: \"I did it by phone\"\n");
        assert!(thread.effects().is_empty());
    };
    tokio::join!(in_mode("batched"), in_mode("per_call"));
    let log = scene.gate.audit().await;
    assert_eq!(log.iter().filter(|entry| entry.record.event == "send_rejection").count(), 2);
}

#[tokio::test]
async fn agent_inbox_takes_each_answer_in_a_list_bare_and_from_a_subgraph() {
    let scene = Scene::new().await;
    let value = inbox("Send mail", json!({ "id": 9007199254740993_u64 }));
    let start = async |graph, value| {
        let thread = scene.server.start(graph, json!({ "asks": [value] })).await;
        let [card] = scene.cards(&thread).await;
        (thread, card)
    };
    let (accepted, edited, ignored, answered) = tokio::join!(
        start("nested", &value),
        start("one_node", &value[0]),
        start("one_node", &value),
        start("one_node", &value),
    );
    assert_eq!(
        (&*accepted.1.kind, &*accepted.1.headline.subject),
        ("tool.Send%20mail", "Send mail")
    );
    let edit = scene.edit(&edited.1, json!({ "id": 7 })).await.unwrap();
    let reply = scene.respond(&answered.1, "later").await.unwrap();
    scene.gate.discard(&ignored.1, "no").await;
    let states = join_all([&accepted.1, &edit, &reply].map(|card| scene.approve(card))).await;
    assert_eq!(states, [State::Applied; 3]);
    scene.server.ended(&ignored.0).await;

    for ((thread, _), answer) in [
        (accepted, json!({ "type": "accept", "args": value[0]["action_request"] })),
        (edited, json!({ "type": "edit", "args": { "action": "Send mail", "args": { "id": 7 } } })),
        (ignored, json!({ "type": "ignore", "args": null, "message": "no" })),
        (answered, json!({ "type": "response", "args": "later" })),
    ] {
        assert_eq!(thread.effects(), [json!([[answer]])]);
    }
}

#[tokio::test]
async fn a_batch_is_answered_once_and_in_order_when_all_of_it_is_decided() {
    let mut scene = Scene::new().await;
    let wanted = [refund("B-1", 1), refund("B-2", 2), refund("B-3", 3)];
    let thread = scene.server.start("batched", calls(&wanted)).await;
    let [first, second, third] = scene.cards(&thread).await;
    let third = scene.edit(&third, refund("B-3", 30).1).await.unwrap();
    assert_eq!(scene.approve(&third).await, State::Approved);
    scene.gate.discard(&first, "not this one").await;
    scene.settle().await;
    assert_eq!(scene.server.resumes(&thread).await, 0);

    assert_eq!(scene.approve(&second).await, State::Applied);
    scene.becomes(&third, State::Applied).await;
    let mut effects = thread.effects();
    effects.sort_by_key(ToString::to_string);
    assert_eq!(effects, [refund("B-2", 2).1, refund("B-3", 30).1]);
    assert!(scene.server.told(&thread).await.contains("not this one"));
    assert_eq!(scene.server.resumes(&thread).await, 1);
}

#[tokio::test]
async fn a_row_that_says_approved_without_a_mark_sends_nothing() {
    let mut scene = Scene::new().await;
    let (thread, _) = scene.refund("batched", "A-1").await;
    scene.gate.alter_database("UPDATE actions SET state = 'approved'").await;
    scene.settle().await;
    assert_eq!(scene.server.resumes(&thread).await, 0);
}

#[tokio::test]
async fn only_the_answers_that_an_interrupt_allows_are_taken() {
    let scene = &Scene::new().await;
    let in_mode = async |graph| {
        let wanted = [("ship", json!({ "order": "A-1" })), ("ask", json!({ "question": "Size?" }))];
        let thread = scene.server.start(graph, calls(&wanted)).await;
        let mut cards = scene.cards::<2>(&thread).await;
        cards.sort_by(|one, other| one.kind.cmp(&other.kind));
        let [ask, ship] = cards;
        assert_refused(scene.edit(&ship, json!({ "order": "B" })).await, "does not allow `edit`");
        assert_refused(scene.respond(&ship, "done").await, "does not allow `respond`");
        assert_refused(scene.try_to_approve(&ask).await, "does not allow `approve`");
        assert_refused(scene.respond(&ask, " ").await, "empty");

        scene.approve(&scene.respond(&ask, "Large").await.unwrap()).await;
        assert_eq!(scene.approve(&ship).await, State::Applied);
        assert!(scene.server.told(&thread).await.contains("Large"));
        assert_eq!(thread.effects(), [json!({ "shipped": "A-1" })]);
    };
    tokio::join!(in_mode("batched"), in_mode("per_call"));
}

#[tokio::test]
async fn discarding_what_takes_no_rejection_sends_nothing_and_ends_its_batch() {
    let mut scene = Scene::new().await;
    let wanted = [refund("A-1", 1), ("ask", json!({ "question": "Size?" }))];
    let thread = scene.server.start("batched", calls(&wanted)).await;
    let [refund, ask] = scene.cards(&thread).await;
    assert_eq!(scene.approve(&refund).await, State::Approved);
    scene.gate.discard(&ask, "").await;
    scene.becomes(&refund, State::Refused).await;
    scene.settle().await;
    let [] = scene.cards(&thread).await;
    assert_eq!(scene.server.resumes(&thread).await, 0);
}

#[tokio::test]
async fn an_interrupt_in_no_known_schema_is_shown_until_it_is_answered_elsewhere() {
    let scene = Scene::new().await;
    let thread = scene.server.start("one_node", json!({ "asks": ["Shall I go on?"] })).await;
    let (card, canonical) = scene.unanswerable(&thread).await;
    assert!(canonical.contains("Shall I go on?"));
    scene.server.resume(&thread, json!("yes")).await;
    scene.becomes(&card, State::AnsweredElsewhere).await;
}

#[tokio::test]
async fn an_agent_cannot_stage_what_a_connector_does() {
    let scene = Scene::new().await;
    let reply = request("interrupt.reply", json!({ "message": "yes" }));
    assert_refused(scene.gate.agent.stage(&reply).await, "only a connector");
    let mut call = request("tool.refund", json!({}));
    let staged = scene.gate.agent.stage(&call).await.unwrap().action;
    assert_refused(scene.respond(&staged, "yes").await, "only a connector");
    (call.performer, call.args) = (Some(Performer::Gate), Json::Null);
    assert_refused(scene.gate.agent.stage(&call).await, "cannot perform");
}

#[tokio::test]
async fn every_page_of_threads_is_staged_once_across_restarts() {
    const THREADS: usize = 105;
    let mut scene = Scene::new().await;
    scene.gate.kill().await;
    let input = json!({ "asks": [inbox("pay", json!({}))] });
    join_all((0..THREADS).map(|_| scene.server.start("one_node", input.clone()))).await;
    scene.server.restart(&mut scene.gate).await;
    let staged = async || scene.all(&[State::Staged]).await.len() == THREADS;
    wait_until("a card for each thread", staged).await;
    scene.settle().await;
    assert_eq!(scene.all(&[]).await.len(), THREADS + 1);
}
