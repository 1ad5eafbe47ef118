//! Where SQLite and PostgreSQL differ by nature, and the store must not.

use countersign_core::api::StageRequest;
use countersign_core::{Action, Digest, Flag, Json};
use countersign_gate::{Order, Query};
use serde_json::json;

use crate::fixture::{AGENT, Fixture};

async fn stage_in(f: &Fixture, session: Option<&str>, text: &str) -> Action {
    let mut request = StageRequest::new("tool.say", Json::of(&json!({ "text": text })));
    (request.session, request.note) = (session.map(str::to_owned), Some(text.to_owned()));
    f.gate.stage(AGENT, request, None).await.unwrap()
}

async fn listed(f: &Fixture, query: Query) -> Vec<String> {
    f.gate.list(&query).await.unwrap().actions.into_iter().map(|action| action.id).collect()
}

async fn search(f: &Fixture, text: &str) -> Vec<String> {
    listed(f, Query { text: Some(text.into()), ..Query::default() }).await
}

#[tokio::test]
async fn odd_text_comes_back_as_it_was_given() {
    let f = Fixture::new().await;
    for text in ["a\0b", "\0", "\x01", "\x01\x01\0\x01\x02", r"\u0000 \x00 '; $1 --", "\u{ffff}🦀"]
    {
        let staged = stage_in(&f, Some(text), text).await;
        let read = f.gate.action(&f.approve(&staged).await.id).await.unwrap();
        assert_eq!((read.session.as_deref(), read.note.as_deref()), (Some(text), Some(text)));
        let redeemed = f.gate.redeem(AGENT, &staged.id, staged.hash).await.unwrap();
        assert_eq!(redeemed.hash, staged.hash);
        assert_eq!(f.gate.action(text).await.unwrap_err().code(), "not_found");
    }
    assert_eq!(search(&f, "a\0b").await.len(), 1);
    f.gate.log().verify().await.unwrap();
}

#[tokio::test]
async fn sessions_sort_by_their_bytes_with_none_first() {
    let f = Fixture::new().await;
    let sessions = ["B", "Z", "_", "a", "a\0", "a\x01", "a\x02", "a b", "ab", "z", "é"].map(Some);
    let sessions = [&[None], &sessions[..]].concat();
    let mut ids = Vec::new();
    for session in sessions.iter().rev() {
        ids.insert(0, stage_in(&f, *session, "hello").await.id);
    }
    let query = Query { order: Order::Grouped, ..Query::default() };
    assert_eq!(listed(&f, query.clone()).await, ids);
    let groups = f.gate.groups(&query).await.unwrap();
    assert_eq!(Vec::from_iter(groups.iter().map(|group| group.session.as_deref())), sessions);
    for (place, id) in (0..).zip(&ids) {
        assert_eq!(f.gate.position(&query, id).await.unwrap(), Some(place));
    }
    assert_eq!(f.gate.position(&query, "none").await.unwrap(), None);
    assert_eq!(f.gate.count_to(&query, 5).await.unwrap(), 5);
    assert_eq!(f.gate.known_agents().await.unwrap(), [AGENT]);
}

#[tokio::test]
async fn only_a_star_and_a_question_mark_are_special_in_a_kind() {
    let f = Fixture::new().await;
    let mut ids = Vec::new();
    for kind in ["tool.a_b", "tool.a-b", "tool.A-b"] {
        ids.push(f.stage(kind, json!({})).await.unwrap().id);
    }
    for (glob, found) in [
        ("tool.a_b", &ids[..1]),
        ("tool.a?b", &ids[..2]),
        ("*b", &ids[..]),
        ("tool.%", &[]),
        ("tool.[aA]*", &[]),
        ("tool.\\", &[]),
    ] {
        let query = Query { kinds: vec![glob.into()], ..Query::default() };
        assert_eq!(listed(&f, query).await, found, "{glob}");
    }
}

#[tokio::test]
async fn words_match_alike_in_any_script_and_far_into_a_long_text() {
    let f = Fixture::new().await;
    let filler: String = (0..40_000).map(|number| format!("w{number} ")).collect();
    let text =
        format!("{filler} {} ann@example.org ПРИВЕТ Ångström 한국어 snake_case", "x".repeat(5000));
    let id = f.stage_write("site/long", &text).await.unwrap().id;
    for text in
        ["ann@example.org", "example", "w39998-w39999", "привет", "angstrom", "한국어", "case"]
    {
        assert_eq!(search(&f, text).await, [id.as_str()], "{text}");
    }
    for text in ["example@ann", "xample", "exam org", "w39999-w39998", "it's & !ann"] {
        assert!(search(&f, text).await.is_empty(), "{text}");
    }
}

#[tokio::test]
async fn a_path_too_long_for_an_index_key_still_shows_its_overlap() {
    let f = Fixture::new().await;
    // Digests, since what compresses would fit.
    let names = (0..48).map(|number| Digest::of(format!("{number}")).to_string());
    let path = format!("site/{}", Vec::from_iter(names).join("/"));
    f.put(&path, "old");
    f.stage_write(&path, "one").await.unwrap();
    f.stage_write(&path, "two").await.unwrap();
    let flagged = f.gate.list(&Query { flagged_only: true, ..Query::default() }).await.unwrap();
    assert_eq!(flagged.actions.iter().filter(|it| it.flags.contains(&Flag::Overlap)).count(), 2);
}
