use std::time::Duration;

use countersign_client::system;
use countersign_core::State;
use countersign_core::mark::Decision;
use countersign_gate::{Order, Query};
use serde_json::json;

use crate::fixture::Fixture;

async fn search(f: &Fixture, text: &str) -> Vec<String> {
    let query = Query { text: Some(text.into()), order: Order::LatestChange, ..Query::default() };
    let found = f.gate.list(&query).await.unwrap().actions;
    assert_eq!(f.gate.count(&query).await.unwrap(), found.len() as u64);
    found.into_iter().map(|action| action.id).collect()
}

#[tokio::test]
async fn search_finds_paths_contents_and_reasons_as_soon_as_they_are_stored() {
    let f = Fixture::new().await;
    let prices =
        f.stage_write("site/shop/prices.csv", "Crème brûlée,19.90\nteapot,7").await.unwrap();
    let call = f.stage("tool.refund", json!({"lines": [{"item": "teapot"}]})).await.unwrap();
    let (prices_id, call_id) = (prices.id.as_str(), call.id.as_str());
    assert_eq!(search(&f, "TEAPOT").await, [call_id, prices_id]);
    for text in ["shop/prices.csv", "creme 19.90", "teapot bru"] {
        assert_eq!(search(&f, text).await, [prices_id], "{text}");
    }
    for syntax in ["teapot OR x", "\"teapot\" NOT", "text:teapot", "teapot) AND (x*"] {
        assert!(search(&f, syntax).await.is_empty(), "{syntax}");
    }

    let subject = countersign_core::mark::Subject {
        gate: &f.gate.info().id,
        action: prices_id,
        hash: prices.hash,
    };
    let mark = f.signer.mark(subject, Decision::Discard, Some("wrong currency"));
    f.gate.decide(prices_id, &mark).await.unwrap();
    assert_eq!(search(&f, "currency teapot").await, [prices_id]);
    assert_eq!(search(&f, "teapot").await, [prices_id, call_id]);
}

#[tokio::test]
async fn an_unfinished_word_finds_each_word_that_it_begins_however_many_there_are() {
    let f = Fixture::new().await;
    let stage =
        async |text: String| f.stage("tool.note", json!({ "text": text })).await.unwrap().id;
    stage("red kettl kettlf".into()).await;
    let mut ids = Vec::new();
    for number in 0..20 {
        ids.insert(0, stage(format!("red kettle{}", "s".repeat(number))).await);
        assert_eq!(search(&f, "Kettle").await, ids);
        assert_eq!(search(&f, "red kettle").await, ids);
        assert!(search(&f, "green kettle").await.is_empty());
    }
}

#[tokio::test]
async fn the_timeline_says_who_did_what() {
    let f = Fixture::new().await;
    let action = f.approve(&f.stage_write("site/a", "new").await.unwrap()).await;
    let timeline = f.gate.timeline(&action.id).await.unwrap();
    let steps: Vec<_> =
        timeline.iter().map(|it| (it.record.actor.as_str(), it.record.state.unwrap())).collect();
    assert_eq!(
        steps,
        [
            ("agent:builder", State::Staged),
            ("operator:ops", State::Applying),
            ("gate", State::Applied)
        ]
    );
}

#[tokio::test]
async fn a_purge_leaves_no_trace_of_old_payloads_and_a_valid_chain() {
    let f = Fixture::new().await;
    f.put("site/zyxwvuname", "zyxwvubefore");
    f.put("site/kept", "shared");
    f.put("site/other", "shared");
    let old = f.approve(&f.stage_write("site/zyxwvuname", "zyxwvuafter").await.unwrap()).await;
    f.approve(&f.stage_write("site/other", "new").await.unwrap()).await;
    let waiting = f.stage_write("site/kept", "new").await.unwrap();
    assert_eq!(search(&f, "zyxwvuafter").await.len(), 1);

    let days = |days: u64| system::now().plus(Duration::from_secs(days * 24 * 60 * 60));
    assert_eq!(f.gate.purge(days(9999)).await.unwrap(), 0);
    f.configure(|settings| settings.retention_days = 30.try_into().ok()).await;
    assert_eq!(f.gate.purge(days(29)).await.unwrap(), 0);
    assert_eq!(f.gate.purge(days(31)).await.unwrap(), 2);

    let purged = f.gate.action(&old.id).await.unwrap();
    assert_eq!((purged.purged, purged.state, purged.hash), (true, State::Applied, old.hash));
    assert_eq!(f.gate.detail(&old.id).await.unwrap_err().code(), "purged");
    assert!(search(&f, "zyxwvuafter").await.is_empty());
    assert_eq!(f.gate.detail(&waiting.id).await.unwrap().before.iter().count(), 1);
    f.gate.log().verify().await.unwrap();

    f.gate.close().await;
    for name in f.names_in("home") {
        let bytes = std::fs::read(f.at("home").join(&name)).unwrap_or_default();
        assert!(!bytes.windows(6).any(|window| window == b"zyxwvu"), "{name}");
    }
}

#[tokio::test]
async fn what_a_rule_allowed_is_told_apart_only_in_the_states_named() {
    let f = Fixture::new().await;
    let policy = "version: 1\nid: notes\nrules:\n  \
                  - {id: notes, effect: allow, when: \"file.name == 'notes.md'\"}\n";
    f.gate.save_policy(&f.signer, policy.into()).await.unwrap();
    let tool = f.stage("tool.look", json!({})).await.unwrap().id;
    let asked = f.approve(&f.stage_write("site/page.md", "text").await.unwrap()).await.id;
    let allowed = f.stage_write("site/notes.md", "text").await.unwrap().id;

    let listed = async |query: Query| -> Vec<String> {
        f.gate.list(&query).await.unwrap().actions.into_iter().map(|action| action.id).collect()
    };
    let done = vec![State::Applying, State::Applied];
    let only = Query { only_allowed_in: done.clone(), ..Query::default() };
    assert_eq!(listed(only).await, [tool.as_str(), &allowed]);
    let except = Query { except_allowed_in: done, ..Query::default() };
    assert_eq!(listed(except).await, [tool, asked]);
}
