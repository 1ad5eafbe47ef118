//! The known answers, through HTTP and through MCP, against ACME.

use countersign_core::State;
use countersign_tests::backends::{Acme, blocked};
use countersign_tests::rpc::Rpc;
use serde_json::{Value, json};

/// An operation, its items, and what its refusal says.
fn known_answers() -> [(&'static str, Value, &'static str); 6] {
    let price = |price| json!({"id": "kettle-steel", "price": price});
    let field = |id, field, value| json!([{"id": id, "field": field, "value": value}]);
    [
        ("price_update", json!([price("75.00")]), "would move 25%"),
        ("price_update", json!([price("85.00"), price("70.00")]), "more than one line"),
        ("listing_update", field("kettle-steel", "price", "99.00"), "in a listing update"),
        ("listing_update", field("kettle", "tax_category", "exempt"), "protected_fields"),
        ("inventory_action", json!([{"id": "kettle-steel", "add": 501}]), "max_restock is 500"),
        (
            "promotion",
            json!([{"id": "kettle-steel", "discount_pct": 51}]),
            "max_promotion_pct is 50",
        ),
    ]
}

#[tokio::test]
async fn the_known_answers_hold_through_http() {
    let (serve, acme) = Acme::behind_gate(json!({}), "default_effect: allow").await;
    serve.read_backend("acme.get_product", json!({"id": "kettle"})).await;
    for (operation, items, expected) in known_answers() {
        let reply = serve.stage_change(&format!("acme.{operation}"), json!({"items": items})).await;
        blocked(&reply, "guardrail", expected);
    }
    let campaign =
        serve.stage_change("acme.campaign", json!({"name": "spring", "budget": "10000.01"}));
    blocked(&campaign.await, "guardrail", "max_campaign_budget is 10000");
    assert!(acme.store.ledger().await.unwrap().is_empty());

    let at_limit = json!({"items": [{"id": "kettle-steel", "price": "80.00"}]});
    assert_eq!(
        serve.stage_change("acme.price_update", at_limit).await.action.state,
        State::Applied
    );
    assert_eq!(acme.price("kettle-steel").await, "80.00");
    serve.audit().await;
}

#[tokio::test]
async fn the_known_answers_hold_through_mcp() {
    let (mut serve, acme) = Acme::behind_gate(json!({}), "").await;
    let mut client = Rpc::initialized(&mut serve.command(&["mcp", "--hold", "0"])).await;
    client.call("acme__get_product", json!({"id": "kettle"})).await;
    for (operation, items, expected) in known_answers() {
        let result = client.call(&format!("acme__{operation}"), json!({"items": items})).await;
        let said = result["content"][0]["text"].as_str().unwrap();
        assert!(said.contains("Blocked by a guardrail") && said.contains(expected), "{said}");
    }

    client
        .call("acme__price_update", json!({"items": [{"id": "kettle-steel", "price": "85.00"}]}))
        .await;
    let action = serve.waiting().await;
    serve
        .restart_with(|it| it["backends"][0]["guardrails"] = json!({"max_price_move_pct": 10}))
        .await;
    blocked(&serve.approve(&action).await, "guardrail", "max_price_move_pct is 10");
    let outcome = client.call("countersign_outcome", json!({"id": action.id})).await;
    assert!(outcome.to_string().contains("Blocked by a guardrail"), "{outcome}");
    assert!(acme.store.ledger().await.unwrap().is_empty());
}

#[tokio::test]
async fn settings_alone_turn_every_limit_off() {
    let off = json!({"guardrails": false, "provenance": false});
    let (serve, acme) = Acme::behind_gate(off, "default_effect: allow").await;
    let input = json!({"items": [{"id": "kettle-steel", "price": "1.00"}]});
    assert_eq!(serve.stage_change("acme.price_update", input).await.action.state, State::Applied);
    assert_eq!(acme.price("kettle-steel").await, "1.00");
}
