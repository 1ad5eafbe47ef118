//! An approval that waits for its agent: it is checked again, released once, and reported on.

use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::api::ReportRequest;
use countersign_core::lifecycle::Verdict;
use countersign_core::{Action, Digest, Json, State};
use countersign_gate::{Query, Result};
use serde_json::json;

use crate::fixture::{AGENT, Fixture};
use crate::marks::serve;

async fn approved(f: &Fixture, kind: &str) -> Action {
    f.approve(&f.stage(kind, json!({})).await.unwrap()).await
}

async fn redeem(f: &Fixture, action: &Action) -> Result<State> {
    f.gate.redeem(AGENT, &action.id, action.hash).await.map(|released| released.state)
}

#[tokio::test]
async fn an_approval_is_released_once_to_its_own_agent_for_its_own_hash() {
    let f = Fixture::new().await;
    let call = f.stage("tool.pay", json!({})).await.unwrap();
    let early = redeem(&f, &call).await.unwrap_err();
    assert_eq!(early.to_string(), "cannot redeem an action that is staged");
    assert_eq!(f.approve(&call).await.state, State::Approved);
    for (agent, hash, code) in
        [("other", call.hash, "not_found"), (AGENT, Digest::ZERO, "hash_mismatch")]
    {
        assert_eq!(f.gate.redeem(agent, &call.id, hash).await.unwrap_err().code(), code);
    }
    assert!(f.gate.list_own("other", Query::default()).await.unwrap().actions.is_empty());
    assert_eq!(redeem(&f, &call).await.unwrap(), State::Released);
    assert_eq!(redeem(&f, &call).await.unwrap_err().code(), "already_redeemed");

    let result = Some(Json::of(&json!({"paid": true})));
    let report = ReportRequest { outcome: Verdict::Applied, result: result.clone() };
    f.gate.report(AGENT, &call.id, report).await.unwrap();
    let ended = f.now(&call).await;
    assert_eq!((ended.state, ended.result), (State::Applied, result));
    assert_eq!(ended.decided_by.as_deref(), Some("ops"));
    assert_eq!(redeem(&f, &call).await.unwrap_err().code(), "already_redeemed");
}

#[tokio::test]
async fn what_the_gate_performs_cannot_be_redeemed() {
    let f = Fixture::new().await;
    let write = f.stage_write("site/a", "new").await.unwrap();
    assert!(redeem(&f, &write).await.unwrap_err().to_string().contains("nothing to redeem"));
}

#[tokio::test]
async fn a_withdrawal_is_not_put_down_to_the_operator_who_approved() {
    let f = Fixture::new().await;
    let call = approved(&f, "tool.pay").await;
    let withdrawn = f.gate.withdraw(AGENT, &call.id).await.unwrap();
    assert_eq!((withdrawn.state, withdrawn.decided_by), (State::Discarded, None));
    assert_eq!(redeem(&f, &call).await.unwrap_err().code(), "wrong_state");
}

#[tokio::test]
async fn a_row_altered_to_approved_releases_nothing() {
    let f = Fixture::new().await;
    approved(&f, "tool.other").await;
    let staged = f.stage("tool.pay", json!({})).await.unwrap();
    f.tamper("UPDATE actions SET state = 'approved'").await;
    assert!(redeem(&f, &staged).await.is_err());
    f.tamper(
        "UPDATE actions SET (mark, marked_at) = (SELECT max(mark), max(marked_at) FROM actions)",
    )
    .await;
    assert_eq!(redeem(&f, &staged).await.unwrap_err().code(), "bad_mark");
}

#[tokio::test]
async fn an_approval_lasts_only_as_long_as_the_operator_or_the_rule_that_gave_it() {
    let mut f = Fixture::new().await;
    let (gone, kept) = (f.signer.clone(), Signer { name: "two".into(), key: system::new_key() });
    serve(&mut f, &[&gone, &kept], "{id: a, effect: allow, actions: [tool.gone, tool.kept]}").await;
    let by_gone_rule = f.stage("tool.gone", json!({})).await.unwrap();
    let by_kept_rule = f.stage("tool.kept", json!({})).await.unwrap();
    let by_gone = approved(&f, "tool.one").await;
    f.signer = kept.clone();
    let by_kept = approved(&f, "tool.two").await;

    serve(&mut f, &[&kept], "{id: a, effect: allow, actions: [tool.kept]}").await;
    for call in [by_kept, by_kept_rule] {
        assert_eq!(redeem(&f, &call).await.unwrap(), State::Released);
    }
    for (call, reason) in
        [(by_gone, "its approver was revoked"), (by_gone_rule, "no rule allows it any longer")]
    {
        assert_eq!(redeem(&f, &call).await.unwrap_err().code(), "wrong_state");
        let refused = f.now(&call).await;
        assert_eq!((refused.state, refused.reason.as_deref()), (State::Refused, Some(reason)));
    }
}
