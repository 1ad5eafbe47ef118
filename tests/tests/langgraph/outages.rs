//! A server that dies, a connection that breaks, and a gate that crashes.

use countersign_core::State;
use countersign_core::api::Outage;
use countersign_tests::langgraph::{CONNECTOR, LangGraph};
use countersign_tests::serve::Serve;
use countersign_tests::{wait_for, wait_until};

use crate::scene::{Scene, assert_refused};

async fn outage(gate: &Serve, cause: &str) -> Outage {
    let found = async || {
        let down = gate.operator.health().await.unwrap().down;
        down.into_iter().find(|outage| outage.problem.contains(cause))
    };
    wait_for("an outage", found).await
}

/// Fault 19.
#[tokio::test]
async fn a_dead_server_is_reported_and_its_cards_wait_for_it() {
    let mut scene = Scene::new().await;
    let (thread, card) = scene.refund("batched", "A-1").await;
    let (rejected, other) = scene.refund("batched", "A-2").await;
    assert!(scene.gate.operator.health().await.unwrap().down.is_empty());
    scene.relay.cut().await;
    let down = outage(&scene.gate, "no connection").await;
    assert!(down.source == CONNECTOR && down.since >= other.created_at);

    assert_refused(scene.try_to_approve(&card).await, "no connection");
    scene.gate.discard(&other, "too much").await;
    assert_eq!(outage(&scene.gate, "no connection").await.since, down.since);

    // The rejection is still owed after a crash, and the spent approval is not.
    scene.server.restart(&mut scene.gate).await;
    outage(&scene.gate, "no connection").await;
    scene.relay.mend().await;
    assert!(scene.server.told(&rejected).await.contains("too much"));
    let is_up = async || scene.gate.operator.health().await.unwrap().down.is_empty();
    wait_until("the outage to end", is_up).await;
    assert!(thread.effects().is_empty());
    assert_eq!(scene.approve(&card).await, State::Applied);
    assert_eq!(scene.server.resumes(&rejected).await, 1);
}

#[tokio::test]
async fn a_wrong_key_and_a_wrong_path_are_outages_that_name_their_cause() {
    let mut server = LangGraph::tenant().await;
    outage(&server.gate(&format!("{}/studio", server.url), None).await, "answered 404").await;
    server.key = "wrong".into();
    outage(&server.gate(&server.url, None).await, "unknown API key").await;
}

#[tokio::test]
async fn a_resume_whose_answer_is_lost_is_unknown_and_not_sent_again() {
    let mut scene = Scene::new().await;
    let (thread, card) = scene.refund("batched", "A-1").await;
    scene.relay.lose_answer_to_next_resume();
    assert_eq!(scene.approve(&card).await, State::Unknown);
    scene.server.ended(&thread).await;
    scene.settle().await;
    assert_eq!((scene.server.resumes(&thread).await, thread.effects().len()), (1, 1));
}

#[tokio::test]
async fn a_rejection_that_may_have_arrived_is_not_sent_again_and_its_thread_is_shown() {
    let mut scene = Scene::new().await;
    let (thread, card) = scene.refund("batched", "A-1").await;
    scene.relay.lose_next_resume();
    scene.gate.discard(&card, "no").await;
    assert!(scene.unanswerable(&thread).await.1.contains("has not used up"));
    scene.settle().await;
    assert_eq!(scene.server.resumes(&thread).await, 0);
}

#[tokio::test]
async fn a_crash_while_the_tool_runs_is_unknown_and_runs_nothing_again() {
    let mut scene = Scene::new().await;
    let (thread, card) = scene.refund("per_call", "A-1").await;
    thread.hold();
    tokio::select! {
        state = scene.approve(&card) => panic!("it is {state} while its tool runs"),
        () = wait_until("the tool", async || thread.effects().len() == 1) => {}
    }
    scene.server.restart(&mut scene.gate).await;
    scene.becomes(&card, State::Unknown).await;
    thread.release();
    scene.server.ended(&thread).await;
    scene.settle().await;
    let [] = scene.cards(&thread).await;
    assert_eq!((scene.server.resumes(&thread).await, thread.effects().len()), (1, 1));
}
