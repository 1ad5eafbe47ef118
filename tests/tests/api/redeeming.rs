//! Actions that the agent performs: one redemption of one approval, then its report.

use countersign_core::api::StageRequest;
use countersign_core::lifecycle::Verdict;
use countersign_core::{Digest, Json, Performer, State};
use countersign_tests::file_write;
use countersign_tests::serve::Serve;
use futures_util::future::join_all;

use crate::support::{refused, tool_call};

#[tokio::test]
async fn an_approval_is_redeemed_once_however_often_the_agent_resumes() {
    let mut serve = Serve::start().await;
    let action = serve.agent.stage(&tool_call()).await.unwrap().action;
    assert_eq!(serve.approve(&action).await.action.state, State::Approved);

    let tries = join_all((0..16).map(|_| serve.agent.redeem(&action.id, action.hash))).await;
    let (won, lost): (Vec<_>, Vec<_>) = tries.into_iter().partition(Result::is_ok);
    assert_eq!(won.len(), 1);
    for loser in lost {
        refused(loser, 409, "already_redeemed");
    }
    serve.restart().await;
    refused(serve.agent.redeem(&action.id, action.hash).await, 409, "already_redeemed");
    assert_eq!(serve.latest(&action).await.state, State::Released);
}

#[tokio::test]
async fn nothing_is_redeemed_before_approval_or_with_another_hash() {
    let serve = Serve::start().await;
    let action = serve.agent.stage(&tool_call()).await.unwrap().action;
    refused(serve.agent.redeem(&action.id, action.hash).await, 409, "wrong_state");
    serve.approve(&action).await;
    refused(serve.agent.redeem(&action.id, Digest::of("other")).await, 409, "hash_mismatch");
    assert_eq!(serve.latest(&action).await.state, State::Approved);
}

#[tokio::test]
async fn a_row_that_says_approved_releases_nothing_without_its_mark() {
    let serve = Serve::start().await;
    let action = serve.agent.stage(&tool_call()).await.unwrap().action;
    serve.alter_database("UPDATE actions SET state = 'approved'").await;
    refused(serve.agent.redeem(&action.id, action.hash).await, 409, "wrong_state");
}

#[tokio::test]
async fn a_target_that_changes_between_approval_and_redemption_is_stale() {
    let serve = Serve::start().await;
    let request = StageRequest { performer: Some(Performer::Agent), ..file_write("a", "new") };
    let action = serve.agent.stage(&request).await.unwrap().action;
    serve.approve(&action).await;
    assert_eq!(serve.read("a"), None);

    serve.write("a", "a colleague's");
    refused(serve.agent.redeem(&action.id, action.hash).await, 409, "wrong_state");
    assert_eq!(serve.latest(&action).await.state, State::Stale);
}

#[tokio::test]
async fn a_report_counts_once_after_release_and_keeps_its_numbers() {
    let serve = Serve::start().await;
    let action = serve.agent.stage(&tool_call()).await.unwrap().action;
    serve.approve(&action).await;
    refused(serve.agent.report(&action.id, Verdict::Applied, None).await, 409, "wrong_state");

    serve.agent.redeem(&action.id, action.hash).await.unwrap();
    let result = r#"{"price":19.90,"id":12345678901234567890123}"#;
    let json = Json::parse(result.as_bytes()).ok();
    let reply = serve.agent.report(&action.id, Verdict::Failed, json).await.unwrap();
    assert_eq!(reply.reason.unwrap(), "failed");

    refused(serve.agent.report(&action.id, Verdict::Applied, None).await, 409, "wrong_state");
    assert_eq!(serve.latest(&action).await.result.unwrap().to_string(), result);
}
