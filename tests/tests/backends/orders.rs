//! Carts and caps, against ACME.

use countersign_core::{Reply, State};
use countersign_tests::backends::{Acme, Fault, StandIn, blocked, rows};
use countersign_tests::serve::Serve;
use futures_util::future::join_all;
use serde_json::{Value, json};

const DAILY_CAP: &str = r#"
rules:
  - id: daily-cap
    effect: deny
    actions: ["*.checkout"]
    when: spend.today_with_cart > 1000
    reason: This takes today to {{ spend.today_with_cart }}.
"#;

async fn order(serve: &Serve, cart: &str, id: &str, quantity: u32) -> Reply {
    serve.read_backend("acme.get_product", json!({"id": id})).await;
    order_unread(serve, cart, id, quantity).await
}

async fn order_unread(serve: &Serve, cart: &str, id: &str, quantity: u32) -> Reply {
    serve
        .read_backend("acme.cart_set", json!({"cart": cart, "id": id, "quantity": quantity}))
        .await;
    serve.read_backend("acme.quote", json!({"cart": cart})).await;
    serve.stage_change("acme.checkout", json!({"cart": cart, "quote": format!("{cart}-q1")})).await
}

#[tokio::test]
async fn twenty_orders_approved_at_once_stay_under_the_daily_cap() {
    let (serve, acme) = Acme::behind_gate(json!({}), DAILY_CAP).await;
    let mut orders = Vec::new();
    for cart in 0..20 {
        orders.push(order(&serve, &format!("c{cart}"), "kettle-steel", 1).await.action);
    }
    let replies = join_all(orders.iter().map(|order| serve.approve(order))).await;

    // Each comes to 108.00.
    let (applied, refused): (Vec<_>, Vec<_>) =
        replies.iter().partition(|it| it.action.state == State::Applied);
    assert_eq!(applied.len(), 9);
    refused.iter().for_each(|reply| blocked(reply, "policy", "takes today to 1080"));
    assert_eq!(acme.store.ledger().await.unwrap().len(), 9);
    serve.audit().await;
}

#[tokio::test]
async fn the_back_office_preset_and_the_cart_limits_read_the_stores_own_cart() {
    let policy = "extends: back-office\nrules: []";
    let (serve, _acme) = Acme::behind_gate(json!({}), policy).await;
    blocked(&order(&serve, "c1", "espresso-steel", 1).await, "policy", "comes to 702");
    blocked(&order(&serve, "c2", "mug-white", 25).await, "guardrail", "max_quantity is 24");
}

#[tokio::test]
async fn a_rule_reads_the_amount_and_the_items_that_the_store_gives() {
    let policy = r#"
rules:
  - {id: refunds, effect: require_approval, actions: [acme.refund], approval: {amount: facts.amount, max_amount: 50}}
  - {id: rises, effect: allow, actions: [acme.price_update], when: "items.all(it, double(it.after) > double(it.before))"}
"#;
    let (serve, _acme) = Acme::behind_gate(json!({}), policy).await;
    serve.read_backend("acme.get_order", json!({"id": "order-1041"})).await;
    serve.read_backend("acme.get_product", json!({"id": "kettle"})).await;
    let refund =
        serve.stage_change("acme.refund", json!({"order": "order-1041", "amount": "50.01"}));
    blocked(&refund.await, "policy", "50.01");
    for (price, state) in [("99.00", State::Staged), ("101.00", State::Applied)] {
        let input = json!({"items": [{"id": "kettle-steel", "price": price}]});
        assert_eq!(serve.stage_change("acme.price_update", input).await.action.state, state);
    }
}

#[tokio::test]
async fn touching_the_cart_makes_its_order_stale() {
    let (serve, acme) = Acme::behind_gate(json!({}), "").await;
    let action = order(&serve, "c1", "mug-white", 1).await.action;
    serve
        .read_backend("acme.cart_set", json!({"cart": "c1", "id": "mug-white", "quantity": 20}))
        .await;
    assert_eq!(serve.approve(&action).await.action.state, State::Stale);
    assert!(acme.store.ledger().await.unwrap().is_empty());
}

#[tokio::test]
async fn putting_an_id_in_a_cart_is_no_way_to_have_read_it() {
    let (serve, acme) = Acme::behind_gate(json!({}), "default_effect: allow").await;
    blocked(&order_unread(&serve, "c1", "mug-white", 1).await, "provenance", "returned mug-white.");
    serve.read_backend("acme.get_cart", json!({"cart": "c1"})).await;
    blocked(&order_unread(&serve, "c2", "mug-white", 1).await, "provenance", "returned mug-white.");
    assert!(acme.store.ledger().await.unwrap().is_empty());
    assert_eq!(order(&serve, "c3", "mug-white", 1).await.action.state, State::Applied);
}

fn cart(total: &str) -> Value {
    json!({"total": total, "currency": "USD", "lines": [{"id": "a", "quantity": 1}]})
}

async fn check_out(serve: &Serve, id: &str) -> Reply {
    serve.read_backend("shop.search", json!({"ids": ["a"]})).await;
    serve.stage_change("shop.checkout", rows(&[(id, "order", "1")])).await
}

#[tokio::test]
async fn a_cap_needs_a_cart_and_counts_an_outcome_that_is_unknown() {
    let (serve, shop) = StandIn::behind_gate(json!({}), DAILY_CAP).await;
    blocked(&check_out(&serve, "new-0").await, "guardrail", "facts.cart");
    shop.books().facts.insert("cart".into(), cart("600"));
    let (first, second) = (check_out(&serve, "new-1").await, check_out(&serve, "new-2").await);
    shop.fail("/apply", Fault::Drop);
    assert_eq!(serve.approve(&first.action).await.action.state, State::Unknown);
    blocked(&serve.approve(&second.action).await, "policy", "takes today to 1200");
}

#[tokio::test]
async fn an_approval_binds_the_facts_that_its_card_shows_and_no_others() {
    let (serve, shop) = StandIn::behind_gate(json!({}), "").await;
    shop.books().facts.insert("cart".into(), cart("10.00"));
    for (fact, value, state) in [
        ("cart", cart("9000.00"), State::Stale),
        ("amount", json!("9000.00"), State::Stale),
        ("currency", json!("EUR"), State::Stale),
        ("to", json!("card-2"), State::Stale),
        ("original_payment", json!(false), State::Stale),
        ("post", json!({"body": "Other words"}), State::Stale),
        ("margins", json!({}), State::Applied),
    ] {
        let action = check_out(&serve, &format!("new-{fact}")).await.action;
        shop.books().facts.insert(fact.into(), value);
        assert_eq!(serve.approve(&action).await.action.state, state, "{fact}");
    }
    assert_eq!(shop.count("/apply"), 1);
}
