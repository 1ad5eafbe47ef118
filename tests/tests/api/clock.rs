//! Sleep, and a clock that jumps.

use countersign_core::State;
use countersign_core::api::StageRequest;
use countersign_tests::clock::Clock;
use countersign_tests::serve::Serve;
use countersign_tests::wait_until;

use crate::support::{refused, serve_with, tool_call};

fn short_lived() -> StageRequest {
    StageRequest { ttl_seconds: Some(600), ..tool_call() }
}

/// It does not ask the gate, so the gate has to notice by itself.
async fn wait_for_expiry(serve: &Serve, id: &str) {
    let expired = format!("SELECT 1 FROM actions WHERE id = '{id}' AND state = 'expired'");
    wait_until("an action to expire", async || serve.has_rows(&expired).await).await;
}

#[tokio::test]
async fn what_ran_out_during_sleep_is_not_revived_by_setting_the_clock_back() {
    let clock = Clock::default();
    let mut serve = serve_with(&clock.variables(), |_| {}).await;
    let approved = serve.agent.stage(&short_lived()).await.unwrap().action;
    serve.approve(&approved).await;
    let lasting = serve.stage_write("a", "new").await;
    let old_mark = serve.approval(&lasting);

    clock.sleep(serve.pid(), 60);
    wait_for_expiry(&serve, &approved.id).await;
    let untimely = refused(serve.operator.list(&[], None).await, 401, "untimely_token");
    assert!(untimely.contains("check the clock"), "{untimely}");
    let waiting = serve.agent.stage(&short_lived()).await.unwrap().action;
    clock.set_ahead(120);
    wait_for_expiry(&serve, &waiting.id).await;

    clock.set_ahead(0);
    let logged = "SELECT 1 FROM audit WHERE line LIKE '%clock_back%'";
    wait_until("the jump to be logged", async || serve.has_rows(logged).await).await;
    let late = refused(serve.operator.offer(&lasting.id, old_mark).await, 409, "mark_late");
    assert!(late.contains("restart the gate"), "{late}");
    assert_eq!(serve.read("a"), None);

    serve.restart().await;
    refused(serve.agent.redeem(&approved.id, approved.hash).await, 409, "wrong_state");
    assert_eq!(serve.latest(&waiting).await.state, State::Expired);
    assert_eq!(serve.approve(&lasting).await.action.state, State::Applied);
    assert!(serve.audit().await.iter().any(|entry| entry.record.event == "clock_back"));
}
