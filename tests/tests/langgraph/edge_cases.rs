//! The ways in which a resume can run the wrong thing, run it twice, or run nothing and look well.

use countersign_core::{Flag, State};
use countersign_tests::langgraph::{calls, inbox, refund};
use countersign_tests::wait_until;
use serde_json::{Value, json};

use crate::scene::{Scene, assert_refused};

fn accept() -> Value {
    json!([{ "type": "accept", "args": null }])
}

fn two_asks() -> Value {
    json!({ "asks": [inbox("first", json!({})), inbox("second", json!({}))] })
}

#[tokio::test]
async fn parallel_interrupts_are_answered_by_id_and_each_branch_runs_once() {
    let scene = Scene::new().await;
    let wanted = [refund("P-1", 1), refund("P-2", 2), refund("P-3", 3)];
    let thread = scene.server.start("per_call", calls(&wanted)).await;
    let [first, second, third] = scene.cards(&thread).await;
    assert_eq!(scene.approve(&second).await, State::Applied);
    assert_eq!(thread.effects().len(), 1);
    let both = tokio::join!(scene.approve(&first), scene.approve(&third));
    assert_eq!(both, (State::Applied, State::Applied));
    let mut effects = thread.effects();
    effects.sort_by_key(ToString::to_string);
    assert_eq!(effects, wanted.map(|(_, args)| args));

    for run in scene.server.read(&thread, "/runs").await.as_array().unwrap().iter().take(3) {
        assert_eq!(run["kwargs"]["command"]["resume"].as_object().unwrap().len(), 1);
        assert_eq!(run["kwargs"]["config"]["configurable"].get("checkpoint_id"), None);
        assert_eq!(run["multitask_strategy"], "reject");
    }
}

#[tokio::test]
async fn interrupts_are_found_in_a_thread_that_a_bad_resume_left_in_error() {
    let mut scene = Scene::new().await;
    scene.gate.kill().await;
    let without_id = scene.server.start("parallel", two_asks()).await;
    assert!(scene.server.resume(&without_id, accept()).await["__error__"].is_object());
    let invalid = scene.server.start("per_call", calls(&[refund("A-1", 40)])).await;
    assert!(scene.server.resume(&invalid, json!({ "type": "yes" })).await["__error__"].is_object());

    scene.server.restart(&mut scene.gate).await;
    let ([first, second], [corrected]) =
        (scene.cards(&without_id).await, scene.cards(&invalid).await);
    for card in [first, second, corrected] {
        assert_eq!(scene.approve(&card).await, State::Applied);
    }
    assert_eq!((without_id.effects().len(), invalid.effects().len()), (2, 1));
}

/// Sent again, the first answer would approve the second interrupt of the node.
#[tokio::test]
async fn a_late_approval_is_not_taken_for_the_next_interrupt() {
    let scene = Scene::new().await;
    let thread = scene.server.start("one_node", two_asks()).await;
    let [first] = scene.cards(&thread).await;
    scene.server.resume(&thread, accept()).await;
    // The poll or the approval finds it out, whichever comes first.
    let _ = scene.try_to_approve(&first).await;
    scene.becomes(&first, State::AnsweredElsewhere).await;
    let [second] = scene.cards(&thread).await;
    assert_eq!((&*second.kind, scene.server.resumes(&thread).await), ("tool.second", 1));
    assert!(thread.effects().is_empty());
    assert_eq!(scene.approve(&second).await, State::Applied);
    assert_eq!(thread.effects().len(), 1);
}

#[tokio::test]
async fn two_approvals_at_once_and_a_replayed_mark_resume_once() {
    let mut scene = Scene::new().await;
    let thread = scene.server.start("one_node", two_asks()).await;
    let [first] = scene.cards(&thread).await;
    let (mark, operator) = (scene.gate.approval(&first), &scene.gate.operator);
    let both = tokio::join!(operator.offer(&first.id, mark.clone()), scene.try_to_approve(&first));
    assert!(both.0.is_ok() != both.1.is_ok());
    assert_refused(operator.offer(&first.id, mark).await, "already applied");
    scene.settle().await;
    assert_eq!((scene.server.resumes(&thread).await, thread.effects().len()), (1, 0));
}

/// A repeat puts the answered id back in the copy of the interrupts that a search returns.
#[tokio::test]
async fn another_clients_repeat_brings_no_card_back() {
    let mut scene = Scene::new().await;
    let thread = scene.server.start("parallel", two_asks()).await;
    let [first, second] = scene.cards(&thread).await;
    let id = scene.server.interrupt_id(&thread).await;
    assert_eq!(scene.approve(&first).await, State::Applied);
    scene.server.resume(&thread, json!({ id: accept() })).await;
    scene.settle().await;
    assert_eq!(scene.cards::<1>(&thread).await[0].id, second.id);
    assert_eq!(thread.effects().len(), 1);
}

#[tokio::test]
async fn an_interrupt_that_changed_after_review_is_not_resumed() {
    let scene = Scene::new().await;
    let asks = |amount| json!([inbox("pay", json!({ "amount": amount }))]);
    let thread = scene.server.start("one_node", json!({ "asks": asks(5) })).await;
    let [reviewed] = scene.cards(&thread).await;
    let id = scene.server.interrupt_id(&thread).await;
    thread.change_asks(asks(5000));
    scene.server.run(&thread, json!({})).await;
    assert_eq!(scene.server.interrupt_id(&thread).await, id);

    let _ = scene.try_to_approve(&reviewed).await;
    scene.becomes(&reviewed, State::Stale).await;
    let [changed] = scene.cards(&thread).await;
    assert_refused(scene.gate.operator.refresh(&reviewed.id).await, "has changed");
    scene.gate.discard(&reviewed, "old").await;
    assert_eq!(scene.approve(&changed).await, State::Applied);
    assert_eq!(thread.effects()[0][0][0]["args"]["args"], json!({ "amount": 5000 }));
    assert_eq!(scene.server.resumes(&thread).await, 2);
}

#[tokio::test]
async fn dismissing_a_stale_card_does_not_reject_its_interrupt_when_that_comes_back() {
    let scene = Scene::new().await;
    let asks = |amount| json!([inbox("pay", json!({ "amount": amount }))]);
    let thread = scene.server.start("one_node", json!({ "asks": asks(5) })).await;
    for amount in [5000, 5] {
        let [card] = scene.cards(&thread).await;
        thread.change_asks(asks(amount));
        scene.server.run(&thread, json!({})).await;
        scene.becomes(&card, State::Stale).await;
        scene.gate.discard(&card, "old").await;
    }
    let [again] = scene.cards(&thread).await;
    assert!(thread.effects().is_empty());
    assert_eq!(scene.approve(&again).await, State::Applied);
    assert_eq!(thread.effects()[0][0][0]["args"]["args"], json!({ "amount": 5 }));
}

#[tokio::test]
async fn a_held_approval_does_not_outlive_a_change_to_the_rest_of_its_batch() {
    let scene = Scene::new().await;
    let asks = |last| json!([[inbox("first", json!({}))[0], inbox(last, json!({}))[0]]]);
    let thread = scene.server.start("one_node", json!({ "asks": asks("second") })).await;
    let [first, _] = scene.cards(&thread).await;
    assert_eq!(scene.approve(&first).await, State::Approved);
    thread.change_asks(asks("other"));
    scene.server.run(&thread, json!({})).await;
    let [_, _] = scene.in_state(&thread, State::Stale).await;
    let [_, _] = scene.cards(&thread).await;
    assert!(thread.effects().is_empty());
}

/// Fault 16.
#[tokio::test]
async fn a_card_clears_by_itself_when_its_thread_is_answered_or_deleted() {
    let scene = Scene::new().await;
    let (answered, deleted) =
        tokio::join!(scene.refund("per_call", "A"), scene.refund("batched", "B"));
    scene.server.resume(&answered.0, json!({ "type": "approve" })).await;
    scene.server.delete(&deleted.0).await;
    for (_, card) in [&answered, &deleted] {
        scene.becomes(card, State::AnsweredElsewhere).await;
        assert_refused(scene.try_to_approve(card).await, "already answered_elsewhere");
    }
    assert_eq!(answered.0.effects().len(), 1);
}

#[tokio::test]
async fn an_edit_that_does_not_fit_the_tool_is_refused_before_it_is_sent() {
    let scene = Scene::new().await;
    let (thread, card) = scene.refund("per_call", "A-1").await;
    assert_refused(
        scene.edit(&card, json!({ "order": "A-1", "amount": "lots" })).await,
        "at amount",
    );
    assert_refused(scene.edit(&card, json!({ "amount": 1 })).await, "order");
    assert_refused(scene.edit(&card, json!([1])).await, "must be an object");
    assert_eq!(scene.server.resumes(&thread).await, 0);
}

#[tokio::test]
async fn a_batch_that_another_client_spoilt_is_shown_and_not_answered() {
    let scene = Scene::new().await;
    let (thread, card) = scene.refund("batched", "A-1").await;
    scene.server.resume(&thread, json!({ "decisions": [] })).await;
    scene.becomes(&card, State::Stale).await;
    assert!(scene.unanswerable(&thread).await.1.contains("Number of human decisions"));
}

/// The server keeps the approval, so even a rejection would run the tool again.
#[tokio::test]
async fn a_tool_that_throws_is_unknown_and_its_thread_is_not_resumed_again() {
    let mut scene = Scene::new().await;
    let (thread, card) = scene.refund("per_call", "broken").await;
    let failed = scene.gate.approve(&card).await.action;
    assert_eq!(failed.state, State::Unknown);
    assert!(failed.reason.unwrap().contains("the till jammed"));
    scene.gate.discard(&scene.unanswerable(&thread).await.0, "stop").await;
    scene.settle().await;
    assert_eq!((scene.server.resumes(&thread).await, thread.effects().len()), (1, 1));
}

#[tokio::test]
async fn an_approval_waits_for_another_clients_run_to_end() {
    let scene = Scene::new().await;
    let thread = scene.server.start("parallel", two_asks()).await;
    let [first, second] = scene.cards(&thread).await;
    let id = scene.server.interrupt_id(&thread).await;
    thread.hold();
    tokio::join!(scene.server.resume(&thread, json!({ id: accept() })), async {
        wait_until("the other run", async || thread.effects().len() == 1).await;
        assert_eq!(scene.approve(&second).await, State::Approved);
        thread.release();
    });
    scene.becomes(&first, State::AnsweredElsewhere).await;
    scene.becomes(&second, State::Applied).await;
    assert_eq!(thread.effects().len(), 2);
}

#[tokio::test]
async fn a_resume_that_loses_a_race_fails_and_is_asked_again() {
    let scene = Scene::new().await;
    let (thread, card) = scene.refund("per_call", "A-1").await;
    scene.relay.refuse_next_resume();
    assert_eq!(scene.approve(&card).await, State::Failed);
    let [again] = scene.cards(&thread).await;
    assert_eq!((&again.flags[..], thread.effects().len()), (&[Flag::AlreadyHandled][..], 0));
    assert_eq!(scene.approve(&again).await, State::Applied);
    assert_eq!(thread.effects().len(), 1);
}

#[tokio::test]
async fn a_rejection_that_loses_a_race_is_sent_later() {
    let scene = Scene::new().await;
    let (thread, card) = scene.refund("per_call", "A-1").await;
    scene.relay.refuse_next_resume();
    scene.gate.discard(&card, "not today").await;
    assert!(scene.server.told(&thread).await.contains("not today"));
    assert_eq!((scene.server.resumes(&thread).await, thread.effects().len()), (1, 0));
}
