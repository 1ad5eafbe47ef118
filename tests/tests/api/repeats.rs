//! Retries: which requests join an earlier action, and which are new.

use std::collections::HashSet;

use countersign_core::{Flag, State};
use countersign_tests::file_write;
use countersign_tests::serve::Serve;
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};

use crate::support::{refused, tool_call};

#[tokio::test]
async fn a_repeated_key_gives_the_first_action_as_it_now_stands() {
    let mut serve = Serve::start().await;
    let first = serve.agent.stage_once(&file_write("a", "new"), "key").await.unwrap().action;
    serve.approve(&first).await;
    serve.restart().await;

    let again = serve.agent.stage_once(&file_write("a", "new"), "key").await.unwrap().action;
    assert_eq!((again.id, again.state), (first.id, State::Applied));
    let other = serve.agent.stage_once(&file_write("a", "other"), "key").await;
    refused(other, 409, "idempotency_conflict");
}

#[tokio::test]
async fn identical_requests_at_once_join_one_action() {
    let serve = Serve::start().await;
    let staged = join_all((0..16).map(|_| serve.stage_write("a", "new"))).await;
    assert!(staged.iter().all(|action| action.id == staged[0].id));
    assert_eq!(serve.agent.list(&[], None).await.unwrap().actions.len(), 1);
}

#[tokio::test]
async fn a_twin_of_an_applied_action_waits_and_is_flagged() {
    let serve = Serve::start().await;
    let first = serve.stage_write("a", "new").await;
    serve.approve(&first).await;
    serve.write("a", "changed since");

    let twin = serve.stage_write("a", "new").await;
    assert_eq!((twin.state, twin.flags), (State::Staged, vec![Flag::AlreadyHandled]));
}

#[tokio::test]
async fn actions_that_the_agent_performs_join_only_by_key() {
    let serve = Serve::start().await;
    let unkeyed = async || serve.agent.stage(&tool_call()).await.unwrap().action.id;
    let keyed = async || serve.agent.stage_once(&tool_call(), "call-1").await.unwrap().action.id;
    assert_ne!(unkeyed().await, unkeyed().await);
    assert_eq!(keyed().await, keyed().await);
}

#[tokio::test]
async fn a_burst_of_500_with_a_retry_of_each_waits_as_500() {
    let serve = Serve::start().await;
    let names = (0..1000).map(|sent| format!("file-{}", sent / 2));
    let staging = stream::iter(names).map(async |name| serve.stage_write(&name, "new").await.id);
    let ids: HashSet<_> = staging.buffer_unordered(100).collect().await;
    assert_eq!(ids.len(), 500);

    let (mut listed, mut after) = (HashSet::new(), None);
    loop {
        let page = serve.operator.list(&[State::Staged], after.as_deref()).await.unwrap();
        listed.extend(page.actions.into_iter().map(|action| action.id));
        let Some(next) = page.next else { break };
        after = Some(next);
    }
    assert_eq!(listed, ids);
}
