//! A backend that is slow, down or talks nonsense gives the true state, and never a second charge.

use countersign_core::{Action, Flag, State};
use countersign_tests::backends::{Acme, Fault, StandIn, change, reading, rows};
use countersign_tests::serve::Serve;
use countersign_tests::wait_until;
use serde_json::json;

fn answer(status: u16, body: &str) -> Fault {
    Fault::Answer(status, body.into())
}

async fn stage(serve: &Serve, id: &str) -> Action {
    serve.stage_change("shop.campaign", rows(&[(&format!("new-{id}"), "budget", "1")])).await.action
}

#[tokio::test]
async fn each_answer_to_apply_gives_its_state_and_is_sent_once() {
    let (serve, shop) = StandIn::behind_gate(json!({"timeout_seconds": 8}), "").await;
    let partial = r#"{"state": "partial", "results": [{"target": "a", "ok": false}]}"#;
    let with_row =
        |state, ok| answer(200, &json!({"state": state, "results": [{"ok": ok}]}).to_string());
    let cases = [
        (with_row("applied", true), State::Applied, "applied"),
        (with_row("applied", false), State::Unknown, "contradict"),
        (with_row("failed", true), State::Unknown, "contradict"),
        (answer(200, partial), State::Partial, r#""results":[{"target":"a","ok":false}]"#),
        (answer(200, r#"{"state": "failed", "message": "declined"}"#), State::Failed, "declined"),
        (answer(402, r#"{"code": "x", "message": "no funds"}"#), State::Failed, "no funds"),
        (answer(401, ""), State::Failed, "401"),
        (answer(409, ""), State::Stale, "409"),
        (answer(500, r#"{"code": "x", "message": "oops"}"#), State::Unknown, "oops"),
        (answer(307, ""), State::Unknown, "redirects are not followed"),
        (answer(200, "<html>"), State::Unknown, "malformed JSON"),
        (answer(200, r#"["applied"]"#), State::Unknown, "not a JSON object"),
        (answer(200, r#"{"state": "done"}"#), State::Unknown, "unknown variant"),
        (answer(200, &" ".repeat(9 << 20)), State::Unknown, "larger than 8 MiB"),
        (Fault::Drop, State::Unknown, "gave no answer"),
        (Fault::Wait, State::Unknown, "no answer within 8 s"),
    ];
    for (sent, (fault, state, expected)) in (1..).zip(cases) {
        let action = stage(&serve, &sent.to_string()).await;
        shop.fail("/apply", fault);
        let action = serve.approve(&action).await.action;
        let told = serde_json::to_string(&action).unwrap();
        assert!(action.state == state && told.contains(expected), "{told}");
        assert_eq!(shop.count("/apply"), sent);
    }
    assert_eq!(shop.count("/elsewhere"), 0);
    serve.audit().await;
}

#[tokio::test]
async fn a_backend_that_cannot_describe_stages_nothing_and_leaves_what_waits() {
    let (serve, shop) = StandIn::behind_gate(json!({"timeout_seconds": 8}), "").await;
    let action = stage(&serve, "1").await;
    let another = change("shop.campaign", rows(&[("new-2", "budget", "1")]));
    for (fault, expected) in [
        (answer(503, "busy"), "answered 503"),
        (answer(403, r#"{"code": "x", "message": "expired"}"#), "turned the gate away with 403"),
        (answer(404, "<html>"), "turned the gate away with 404"),
        (
            answer(200, r#"{"summary": "", "items": [{"target": 1}], "version": 1}"#),
            "items[0].target",
        ),
        (answer(200, r#"{"summary": "", "items": []}"#), "`version`"),
        (Fault::Wait, "no answer within 8 s"),
    ] {
        shop.fail("/describe", fault);
        let approval = serve.operator.offer(&action.id, serve.approval(&action));
        for error in <[_; 2]>::from(tokio::join!(serve.agent.stage(&another), approval)) {
            let error = error.unwrap_err();
            assert!(
                error.code() == "target_unreachable" && error.to_string().contains(expected),
                "{error:?}"
            );
        }
        assert_eq!(serve.operator.detail(&action.id).await.unwrap().action.state, State::Staged);
    }
    shop.fail("/describe", answer(422, r#"{"code": "x", "message": "sold out"}"#));
    assert!(serve.agent.stage(&another).await.unwrap_err().to_string().contains("sold out"));
    shop.fail("/read", answer(200, r#"{"error": true}"#));
    serve.agent.read("shop", &reading("search", json!({"ids": []}))).await.unwrap_err();

    shop.heal();
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
    assert_eq!(
        (serve.agent.list(&[], None).await.unwrap().actions.len(), shop.count("/apply")),
        (1, 1)
    );
}

#[tokio::test]
async fn a_change_that_never_left_has_failed_and_a_backend_that_is_down_says_so() {
    let (mut serve, mut shop) = StandIn::behind_gate(json!({}), "").await;
    let (first, second) = (stage(&serve, "1").await, stage(&serve, "2").await);
    shop.fail("/describe", Fault::Wait);
    let (reply, ()) = tokio::join!(serve.approve(&first), async {
        wait_until("the recheck", async || shop.count("/describe") == 3).await;
        shop.stop_listening().await;
        shop.heal();
    });
    assert_eq!(reply.action.state, State::Failed);

    serve.restart().await;
    let error = serve.operator.offer(&second.id, serve.approval(&second)).await.unwrap_err();
    assert!(error.to_string().contains("the backend shop cannot be reached"), "{error}");
    assert_eq!(serve.latest(&second).await.state, State::Staged);
    assert!(serve.agent.backends().await.unwrap().backends[0].problem.is_some());
}

#[tokio::test]
async fn a_crash_during_apply_is_unknown_and_is_not_sent_again() {
    let (mut serve, shop) = StandIn::behind_gate(json!({}), "").await;
    let action = stage(&serve, "1").await;
    shop.fail("/apply", Fault::Wait);
    tokio::select! {
        reply = serve.approve(&action) => panic!("{reply:?}"),
        () = wait_until("the change to be sent", async || shop.count("/apply") == 1) => {}
    }
    serve.restart().await;
    // On PostgreSQL the dead process's lease must run out first.
    wait_until("recovery", async || serve.latest(&action).await.state != State::Applying).await;
    assert_eq!((serve.latest(&action).await.state, shop.count("/apply")), (State::Unknown, 1));
}

#[tokio::test]
async fn a_refund_whose_answer_is_lost_is_not_paid_twice_even_if_a_rule_allows_it() {
    let (serve, acme) = Acme::behind_gate(json!({}), "default_effect: allow").await;
    serve.read_backend("acme.get_order", json!({"id": "order-1041"})).await;
    acme.store.inject(Some(serde_json::from_value(json!({"kind": "drop_after_apply"})).unwrap()));
    let refund = async |order, reason| {
        let input = json!({"order": order, "amount": "10.00", "reason": reason});
        serve.stage_change("acme.refund", input).await.action
    };
    assert_eq!(refund("order-1041", "broken").await.state, State::Unknown);
    acme.store.inject(None);
    for reason in ["broken", "it arrived broken"] {
        let again = refund("order-1041", reason).await;
        assert!(again.state == State::Staged && again.flags.contains(&Flag::AlreadyHandled));
    }
    assert_eq!(acme.store.ledger().await.unwrap().len(), 1);
    serve.read_backend("acme.get_order", json!({"id": "order-1042"})).await;
    assert_eq!(refund("order-1042", "broken").await.state, State::Applied);
}

#[tokio::test]
async fn no_rule_allows_a_change_to_what_is_still_being_changed() {
    let (serve, shop) = StandIn::behind_gate(json!({}), "default_effect: allow").await;
    shop.fail("/apply", Fault::Wait);
    let (_, second) = tokio::join!(stage(&serve, "1"), async {
        wait_until("the change to be sent", async || shop.count("/apply") == 1).await;
        let second = serve.stage_change("shop.campaign", rows(&[("new-1", "budget", "2")])).await;
        shop.heal();
        second.action
    });
    assert!(second.state == State::Staged && second.flags.contains(&Flag::AlreadyHandled));
}
