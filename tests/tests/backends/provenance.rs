//! A change may touch only what its session has read.

use countersign_client::agent::Agent;
use countersign_core::State;
use countersign_core::api::StageRequest;
use countersign_core::backend::ReadRequest;
use countersign_core::policy::Cause;
use countersign_tests::backends::{StandIn, blocked, change, reading, rows};
use countersign_tests::serve::agent_settings;
use serde_json::json;

#[tokio::test]
async fn a_read_counts_for_its_own_agent_and_session_even_after_a_restart() {
    let (mut serve, _shop) = StandIn::behind_gate(json!({}), "").await;
    let request = change("shop.price_update", rows(&[("a", "price", "90"), ("b", "price", "90")]));
    assert_eq!(serve.agent.explain(&request).await.unwrap().cause, Cause::Provenance);
    serve.read_backend("shop.search", json!({"ids": ["a"]})).await;
    let expected = "has returned b. Read it from shop with search or get_product";
    blocked(&serve.agent.stage(&request).await.unwrap(), "provenance", expected);

    serve.read_backend("shop.search", json!({"ids": ["b"]})).await;
    let other = agent_settings("other", "other-token");
    serve.restart_with(|settings| settings["agents"].as_array_mut().unwrap().push(other)).await;
    let other = Agent::new(&serve.url, "other-token").unwrap();
    blocked(&other.stage(&request).await.unwrap(), "provenance", "a, b");
    for session in [Some("s2".into()), Some(String::new()), None] {
        let elsewhere = StageRequest { session, ..request.clone() };
        blocked(&serve.agent.stage(&elsewhere).await.unwrap(), "provenance", "a, b");
    }
    assert_eq!(serve.agent.stage(&request).await.unwrap().action.state, State::Staged);
}

#[tokio::test]
async fn requests_without_a_session_share_one() {
    let (serve, _shop) = StandIn::behind_gate(json!({}), "").await;
    let read = ReadRequest { session: None, ..reading("search", json!({"ids": ["a"]})) };
    serve.agent.read("shop", &read).await.unwrap();
    let request = change("shop.price_update", rows(&[("a", "price", "90")]));
    blocked(&serve.agent.stage(&request).await.unwrap(), "provenance", "same session");
    let reply = serve.agent.stage(&StageRequest { session: None, ..request }).await.unwrap();
    assert_eq!(reply.action.state, State::Staged);
}

#[tokio::test]
async fn an_edit_of_content_needs_the_full_record_and_what_is_new_needs_no_read() {
    let (serve, shop) = StandIn::behind_gate(json!({}), "").await;
    shop.books().facts.insert("read".into(), "get_product".into());
    let retitle =
        async |id| serve.stage_change("shop.listing_update", rows(&[(id, "title", "T")])).await;
    serve.read_backend("shop.search", json!({"ids": ["a"]})).await;
    blocked(&retitle("a").await, "provenance", "that of a. Read it from shop with get_product,");
    for read in ["shop.get_product", "shop.search"] {
        serve.read_backend(read, json!({"ids": ["a"]})).await;
    }
    assert_eq!(retitle("a").await.action.state, State::Staged);
    assert_eq!(retitle("new-1").await.action.state, State::Staged);
}

#[tokio::test]
async fn a_large_read_counts_whole_and_an_old_one_is_forgotten() {
    let (mut serve, _shop) = StandIn::behind_gate(json!({"guardrails": false}), "").await;
    let ids = Vec::from_iter((0..2500).map(|n| format!("p{n}")));
    serve.read_backend("shop.search", json!({"ids": ids})).await;
    let all = |price| rows(&Vec::from_iter(ids.iter().map(|id| (&**id, "price", price))));
    assert_eq!(serve.stage_change("shop.price_update", all("1")).await.action.state, State::Staged);

    serve.alter_database("UPDATE provenance SET read_at = read_at - 24 * 3600 * 1000").await;
    blocked(
        &serve.stage_change("shop.price_update", all("2")).await,
        "provenance",
        "and 2490 more",
    );
    serve.restart().await;
    countersign_tests::wait_until("old reads to go", async || {
        !serve.has_rows("SELECT 1 FROM provenance").await
    })
    .await;
}

#[tokio::test]
async fn a_guarded_change_with_no_items_passes_neither_check() {
    for (settings, reason) in
        [(json!({}), "guardrail"), (json!({"guardrails": false}), "provenance")]
    {
        let (serve, _shop) = StandIn::behind_gate(settings, "default_effect: allow").await;
        blocked(&serve.stage_change("shop.price_update", rows(&[])).await, reason, "the operator");
    }
}
