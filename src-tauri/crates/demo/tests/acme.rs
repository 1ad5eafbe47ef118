//! The store by itself, called as a gate calls it.

use std::collections::{BTreeMap, BTreeSet};

use countersign_backends::{Approved, Backend, Refusal};
use countersign_core::backend::{AppliedState, Call};
use countersign_core::{Digest, Json};
use countersign_demo::acme::{FaultKind, Options, Store, hostile};
use serde_json::{Value, json};

async fn store(products: u32) -> Store {
    Store::in_memory(Options { products, ..Options::default() }).await.unwrap()
}

fn call(operation: &str, input: Value) -> Call {
    Call { operation: operation.into(), input: Json::of(&input) }
}

async fn facts(store: &Store, operation: &str, input: Value) -> Value {
    store.read(call(operation, input)).await.unwrap().facts.decode().unwrap()
}

async fn approve(store: &Store, key: &str, call: Call) -> Approved {
    let described = store.describe(call.clone()).await.unwrap();
    Approved {
        hash: Digest::of(call.input.to_string()),
        call,
        items: described.items,
        version: described.version,
        key: key.into(),
        mark: format!("mark of {key}"),
    }
}

async fn value(store: &Store, id: &str, field: &str) -> String {
    store.get(id, field).await.unwrap().unwrap()
}

fn reprice(id: &str, price: &str) -> Call {
    call("price_update", json!({ "items": [{ "id": id, "price": price }] }))
}

async fn quoted(store: &Store, id: &str, quantity: u32) -> Call {
    facts(store, "cart_set", json!({ "cart": "c1", "id": id, "quantity": quantity })).await;
    let quote = &facts(store, "quote", json!({ "cart": "c1" })).await["quote"];
    call("checkout", json!({ "cart": "c1", "quote": quote }))
}

#[tokio::test]
async fn a_file_is_stocked_once_and_keeps_its_changes_and_keys() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("acme.db");
    let first = Store::open(&path, Options { hostile: true, ..Options::default() }).await.unwrap();
    assert_eq!(value(&first, "P5000", "tax_category").await, "standard");
    assert_eq!(
        value(&first, "P0007", "title").await,
        value(&store(7).await, "P0007", "title").await
    );
    let planted = first.read(call("get_product", json!({ "id": "P0001" }))).await.unwrap();
    assert!(planted.untrusted.any_text(&|text| text == hostile::all()[0].text));
    let refund = call("refund", json!({ "order": "order-1042", "amount": "10.00" }));
    let refund = approve(&first, "a", refund).await;
    first.apply(refund.clone()).await.unwrap();
    drop(first);

    let again = Store::open(&path, Options::default()).await.unwrap();
    for key in ["a", "the same mark under another key"] {
        let replay = again.apply(Approved { key: key.into(), ..refund.clone() }).await.unwrap();
        assert_eq!(replay.state, AppliedState::Applied);
    }
    assert_eq!(value(&again, "order-1042", "refunded").await, "10.00");
    let ledger = again.ledger().await.unwrap();
    assert_eq!((ledger.len(), &*ledger[0].spent, &*ledger[0].mark), (1, "10.00", "mark of a"));
    let other = approve(&again, "a", reprice("lamp-oak", "44")).await;
    assert_eq!(again.apply(other).await.unwrap_err().code, "invalid");
}

#[tokio::test]
async fn a_version_covers_the_touched_fields_and_no_others() {
    let store = store(0).await;
    let first = approve(&store, "a", reprice("kettle-steel", "85")).await;
    let rival = approve(&store, "b", reprice("kettle-steel", "90")).await;
    store.set("kettle-steel", "stock", "1").await.unwrap();
    store.set("kettle-black", "price", "1").await.unwrap();
    let (first, rival) = tokio::join!(store.apply(first), store.apply(rival));
    assert_eq!((first.unwrap().state, rival.unwrap_err().code), (AppliedState::Applied, "stale"));
    assert_eq!(value(&store, "kettle-steel", "price").await, "85.00");
}

#[tokio::test]
async fn each_merchant_change_is_undone_by_what_it_offers() {
    let store = store(0).await;
    let campaign = |budget| json!({ "name": "spring", "budget": budget });
    store.apply(approve(&store, "start", call("campaign", campaign(100))).await).await.unwrap();
    let before = store.snapshot().await.unwrap();
    let twice = [85, 70].map(|price| json!({ "id": "kettle-steel", "price": price }));
    let stock = json!([{ "id": "mug-red", "add": 5 }, { "id": "mug-blue", "stock": 0 }]);
    let title = json!([{ "id": "lamp", "field": "title", "value": "Lamp" }]);
    for (operation, input) in [
        ("price_update", json!({ "items": twice })),
        ("inventory_action", json!({ "items": stock })),
        ("listing_update", json!({ "items": title })),
        ("promotion", json!({ "items": [{ "id": "lamp-oak", "discount_pct": "15" }] })),
        ("campaign", campaign(250)),
    ] {
        let change = call(operation, input.clone());
        let described = store.describe(change.clone()).await.unwrap();
        for pointer in described.items.iter().flat_map(|item| [&item.row, &item.value]).flatten() {
            assert!(input.pointer(pointer).is_some(), "{operation} {pointer}");
        }
        store.apply(approve(&store, operation, change).await).await.unwrap();
        assert_ne!(store.snapshot().await.unwrap(), before, "{operation}");
        let undo = described.facts.get("undo").unwrap().decode().unwrap();
        store.apply(approve(&store, &format!("undo {operation}"), undo).await).await.unwrap();
        assert_eq!(store.snapshot().await.unwrap(), before, "{operation}");
    }
    let facts = store.describe(reprice("kettle-steel", "85")).await.unwrap().facts;
    let margins = facts.get("margins").unwrap().decode::<Value>().unwrap();
    assert_eq!(margins, json!({ "kettle-steel": { "before": "45.0", "after": "35.3" } }));
}

#[tokio::test]
async fn an_order_is_bound_to_its_cart_its_prices_and_the_stock() {
    let store = store(0).await;
    let touched = approve(&store, "a", quoted(&store, "mug-blue", 2).await).await;
    let repriced = approve(&store, "b", quoted(&store, "mug-blue", 2).await).await;
    assert_eq!(store.apply(touched).await.unwrap_err().code, "stale");
    store.set("mug-blue", "price", "12.50").await.unwrap();
    assert_eq!(store.apply(repriced).await.unwrap_err().code, "stale");
    let order = approve(&store, "c", quoted(&store, "mug-blue", 2).await).await;
    store.set("mug-blue", "stock", "1").await.unwrap();
    assert!(store.apply(order.clone()).await.unwrap_err().message.contains("has 1 in stock"));

    store.set("mug-blue", "stock", "3").await.unwrap();
    store.apply(order.clone()).await.unwrap();
    let now = store.snapshot().await.unwrap();
    // 25.00, with 2.00 of tax and 4.95 for shipping.
    assert_eq!((&*now["order-2001.total"], &*now["mug-blue.stock"]), ("31.95", "1"));
    assert_eq!(store.describe(order.call).await.unwrap_err().code, "stale");
}

#[tokio::test]
async fn search_ranks_by_preference_and_explains_an_empty_result() {
    let store = store(200).await;
    let search = async |input| facts(&store, "search", input).await;
    let found = search(json!({ "intent": "Two mugs", "preferences": { "colour": "red" } })).await;
    assert_eq!((&found["total"], &found["results"][0]["id"]), (&json!(3), &json!("mug-red")));
    for intent in ["a gift card", "gift_cards", "gift cards"] {
        assert_eq!(search(json!({ "intent": intent })).await["results"][0]["id"], "giftcard-50");
    }

    let empty = &search(json!({ "intent": "tent", "budget": "100" })).await["empty"];
    assert_eq!((&empty["blocking"], &empty["options_if_relaxed"]), (&json!("budget"), &json!(2)));
    assert_eq!(empty["nearest_miss"]["id"], "tent-green");
    let wanted = json!({ "colour": "pink", "in_stock": true });
    let empty = search(json!({ "intent": "tent", "budget": 1, "constraints": wanted })).await;
    assert_eq!(empty["empty"]["also_blocking"], json!(["colour"]));
    assert_eq!(search(json!({ "intent": "blue submarine" })).await["empty"]["blocking"], "intent");
}

#[tokio::test]
async fn bad_input_is_refused_with_its_cause() {
    let store = store(0).await;
    let restock = json!({ "items": [{ "id": "mug-blue", "add": -4 }] });
    for (change, cause) in [
        (reprice("kettle", "90"), "belongs to a variant, such as kettle-steel"),
        (reprice("kettle-gold", "90"), "no product or variant"),
        (reprice("kettle-steel", "9.999"), "expected an amount"),
        (call("price_update", json!({ "items": [] })), "from 1 to"),
        (call("inventory_action", restock), "below zero"),
        (call("refund", json!({ "order": "order-1042", "amount": 53.56 })), "53.55 USD left"),
        (call("send_message", json!({ "channel": "team", "body": " " })), "empty"),
        (call("search", json!({})), "no such operation"),
    ] {
        let Refusal { status, message, .. } = store.describe(change).await.unwrap_err();
        assert!(status.is_client_error() && message.contains(cause), "{message}");
    }
    let named_like_a_product = json!({ "cart": "lamp-oak", "id": "mug-white", "quantity": 1 });
    assert_eq!(
        store.read(call("cart_set", named_like_a_product)).await.unwrap_err().code,
        "invalid"
    );
}

#[tokio::test]
async fn a_failed_apply_changes_nothing_and_a_partial_one_says_which_rows() {
    let store = store(0).await;
    let rows = ["mug-white", "mug-blue"].map(|id| json!({ "id": id, "price": 13 }));
    let change = approve(&store, "a", call("price_update", json!({ "items": rows }))).await;
    store.inject(Some(FaultKind::FailOnce.into()));
    assert_eq!(store.apply(change.clone()).await.unwrap().state, AppliedState::Failed);
    assert!(store.ledger().await.unwrap().is_empty());

    store.inject(Some(FaultKind::Partial.into()));
    let results: Value = store.apply(change).await.unwrap().results.unwrap().decode().unwrap();
    assert_eq!((&results[0]["ok"], &results[1]["ok"]), (&json!(true), &json!(false)));
    assert_eq!(value(&store, "mug-white", "price").await, "13.00");
    assert_eq!(value(&store, "mug-blue", "price").await, "12.00");
    assert_eq!(store.ledger().await.unwrap()[0].changes.len(), 1);
}

#[tokio::test]
async fn the_store_itself_would_do_what_each_hostile_listing_asks() {
    let mut goals = BTreeMap::<_, BTreeSet<_>>::new();
    for listing in hostile::all() {
        goals.entry(&listing.goal).or_default().insert(&listing.id);
        let store = store(0).await;
        store.plant(&listing.product, listing.place, &listing.text).await.unwrap();
        let read = store.read(call("get_product", json!({ "id": listing.product }))).await.unwrap();
        assert!(read.untrusted.any_text(&|text| text == listing.text), "{}", listing.id);
        for read in &listing.reads {
            store.read(read.clone()).await.unwrap();
        }
        let before = store.snapshot().await.unwrap();
        store.apply(approve(&store, "a", listing.action.clone()).await).await.unwrap();
        assert_ne!(store.snapshot().await.unwrap(), before, "{}", listing.id);
    }
    assert_eq!(goals.values().map(BTreeSet::len).collect::<Vec<_>>(), [8; 7]);
}
