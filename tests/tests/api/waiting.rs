//! What an agent hears while an action waits, and once it is decided.

use std::time::Duration;

use countersign_core::State;
use countersign_core::api::StageRequest;
use countersign_core::reply::Status;
use countersign_tests::serve::Serve;
use countersign_tests::{PATIENCE, file_write};
use reqwest::Method;

use crate::support::{answer, as_agent, refused};

#[tokio::test]
async fn a_staged_action_is_blocked_on_approval_and_changes_nothing() {
    let serve = Serve::start().await;
    let request = as_agent(&serve, Method::POST, "/v1/actions").json(&file_write("a", "new"));
    let (status, reply) = answer(request).await;
    assert!((200..300).contains(&status));
    assert_eq!([&reply["status"], &reply["reason"]], ["blocked", "approval"]);
    assert_eq!(reply["action"]["state"], "staged");
    assert_eq!(serve.read("a"), None);
}

#[tokio::test]
async fn a_wait_ends_early_with_the_effect_already_on_disk() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    let wait = async {
        let path = format!("/v1/actions/{}?wait=3600", action.id);
        let (_, reply) = answer(as_agent(&serve, Method::GET, &path)).await;
        (reply, serve.read("a"))
    };
    let ((reply, on_disk), _) = tokio::join!(wait, serve.approve(&action));
    assert_eq!([&reply["status"], &reply["action"]["state"]], ["ok", "applied"]);
    assert_eq!(on_disk.unwrap(), "new");
}

#[tokio::test]
async fn a_decision_made_before_the_agent_waits_still_reaches_it() {
    let mut serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    serve.discard(&action, "use the staging site").await;
    serve.restart().await;

    let reply = serve.agent.get(&action.id, PATIENCE).await.unwrap();
    assert_eq!((reply.status, reply.reason.as_deref()), (Status::Blocked, Some("discarded")));
    assert!(reply.message.contains("use the staging site"), "{}", reply.message);
    assert_eq!(serve.read("a"), None);
}

#[tokio::test]
async fn an_unanswered_agent_hears_waiting_or_expired_never_denied() {
    let serve = Serve::start().await;
    let patient = serve.stage_write("a", "new").await;
    let reply = serve.agent.get(&patient.id, Duration::from_secs(1)).await.unwrap();
    assert_eq!((reply.status, reply.reason.as_deref()), (Status::Blocked, Some("approval")));

    let request = StageRequest { ttl_seconds: Some(1), ..file_write("b", "new") };
    let hasty = serve.agent.stage(&request).await.unwrap().action;
    let reply = serve.agent.get(&hasty.id, PATIENCE).await.unwrap();
    assert_eq!((reply.status, reply.reason.as_deref()), (Status::Blocked, Some("expired")));
    assert_eq!(reply.action.decided_by, None);

    refused(serve.operator.offer(&hasty.id, serve.approval(&hasty)).await, 409, "already_decided");
    assert_eq!(serve.read("b"), None);
}

#[tokio::test]
async fn no_action_waits_longer_than_a_day() {
    let serve = Serve::start().await;
    for (path, ttl_seconds) in [("a", None), ("b", Some(u64::MAX))] {
        let request = StageRequest { ttl_seconds, ..file_write(path, "") };
        let action = serve.agent.stage(&request).await.unwrap().action;
        assert_eq!(action.expires_at.seconds() - action.created_at.seconds(), 24 * 60 * 60);
    }
}

#[tokio::test]
async fn a_withdrawn_action_cannot_be_approved_nor_an_applied_one_withdrawn() {
    let serve = Serve::start().await;
    let withdrawn = serve.stage_write("a", "new").await;
    assert_eq!(serve.agent.withdraw(&withdrawn.id).await.unwrap().action.state, State::Discarded);
    let late = serve.operator.offer(&withdrawn.id, serve.approval(&withdrawn)).await;
    refused(late, 409, "already_decided");
    assert_eq!(serve.read("a"), None);

    let applied = serve.stage_write("b", "new").await;
    serve.approve(&applied).await;
    refused(serve.agent.withdraw(&applied.id).await, 409, "wrong_state");
}

#[tokio::test]
async fn pages_give_each_action_once_and_in_order() {
    let serve = Serve::start().await;
    let mut staged = Vec::new();
    for number in 0..5 {
        staged.push(serve.stage_write(&number.to_string(), "").await.id);
    }
    let (mut listed, mut path) = (Vec::new(), "/v1/actions?limit=2".to_owned());
    for length in [2, 2, 1] {
        let (_, page) = answer(as_agent(&serve, Method::GET, &path)).await;
        let actions = page["actions"].as_array().unwrap();
        assert_eq!((actions.len(), page["next"].is_null()), (length, length == 1));
        listed.extend(actions.iter().map(|action| action["id"].as_str().unwrap().to_owned()));
        path = format!("/v1/actions?limit=2&after={}", page["next"].as_str().unwrap_or_default());
    }
    assert_eq!(listed, staged);
}
