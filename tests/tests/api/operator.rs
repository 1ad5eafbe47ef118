//! What an operator reads and does besides deciding: details, overlaps, refreshes and events.

use countersign_core::api::Change;
use countersign_core::{Digest, Flag, State};
use countersign_tests::PATIENCE;
use countersign_tests::serve::Serve;
use futures_util::{Stream, StreamExt};
use reqwest::Method;

use crate::support::{answer, as_operator, refused};

#[tokio::test]
async fn the_detail_holds_the_hashed_bytes_and_a_diff_against_the_target() {
    let serve = Serve::start().await;
    serve.write("a", "old\n");
    let action = serve.stage_write("a", "new\n").await;
    let path = format!("/v1/operator/actions/{}", action.id);
    let (_, detail) = answer(as_operator(&serve, Method::GET, &path)).await;

    assert_eq!(Digest::of(detail["canonical"].as_str().unwrap()), action.hash);
    assert!(detail["preview"]["text"].as_str().unwrap().contains("-old\n+new\n"), "{detail}");
}

#[tokio::test]
async fn a_changed_target_is_stale_and_a_refresh_stages_it_against_the_new_one() {
    let serve = Serve::start().await;
    serve.write("a", "old");
    let action = serve.stage_write("a", "new").await;
    refused(serve.operator.refresh(&action.id).await, 409, "wrong_state");
    serve.write("a", "a colleague's");

    assert!(serve.operator.detail(&action.id).await.unwrap().target_moved);
    assert_eq!(serve.approve(&action).await.reason.unwrap(), "stale");
    assert_eq!(serve.read("a").unwrap(), "a colleague's");

    let fresh = serve.operator.refresh(&action.id).await.unwrap().action;
    let before = serve.operator.detail(&fresh.id).await.unwrap().before;
    assert!(before.get(&Digest::of("a colleague's")).is_some());
    serve.approve(&fresh).await;
    assert_eq!(serve.read("a").unwrap(), "new");

    let followed = serve.latest(&action).await;
    assert_eq!((followed.id, followed.state), (fresh.id, State::Applied));
}

#[tokio::test]
async fn two_actions_on_one_target_show_their_overlap_and_the_second_goes_stale() {
    let serve = Serve::start().await;
    let (first, second) = (serve.stage_write("a", "1").await, serve.stage_write("./a", "2").await);
    assert_eq!(serve.operator.detail(&first.id).await.unwrap().overlaps[0].id, second.id);
    let waiting = serve.operator.list(&[State::Staged], None).await.unwrap().actions;
    assert_eq!(waiting.iter().filter(|action| action.flags.contains(&Flag::Overlap)).count(), 2);

    serve.approve(&first).await;
    assert_eq!(serve.approve(&second).await.action.state, State::Stale);
    assert_eq!(serve.read("a").unwrap(), "1");
}

async fn next(
    events: &mut (impl Stream<Item = countersign_client::Result<Change>> + Unpin),
) -> Change {
    tokio::time::timeout(PATIENCE, events.next()).await.unwrap().unwrap().unwrap()
}

#[tokio::test]
async fn the_event_stream_resumes_after_a_restart_with_nothing_missed_or_repeated() {
    let mut serve = Serve::start().await;
    let mut events = serve.operator.events(0).await.unwrap();
    let seen = serve.stage_write("seen", "").await;
    let last = next(&mut events).await;
    assert_eq!(last.action.id, seen.id);
    drop(events);

    let missed = serve.stage_write("missed", "").await;
    serve.restart().await;
    let mut events = serve.operator.events(last.seq).await.unwrap();
    assert_eq!(next(&mut events).await.action.id, missed.id);

    serve.discard(&seen, "no").await;
    let live = next(&mut events).await.action;
    assert_eq!((live.id, live.state), (seen.id, State::Discarded));
}
