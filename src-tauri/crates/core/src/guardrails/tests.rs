use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;

/// Each row is `[target, field, before, after]`.
fn checked(limits: &Guardrails, operation: &str, rows: Value) -> Checked {
    let rows: Vec<(String, String, Json, Json)> = Json::of(&rows).decode().unwrap();
    let item =
        |(target, field, before, after)| Item { target, field, before, after, ..Item::default() };
    limits.check(operation, &Vec::from_iter(rows.into_iter().map(item)), &Json::Null)
}

fn refusal(operation: &str, rows: Value) -> Option<String> {
    checked(&Guardrails::default(), operation, rows).refusal
}

#[test]
fn a_refusal_names_the_limit_the_value_and_what_to_do() {
    let Checked { limits, refusal } =
        checked(&Guardrails::default(), "price_update", json!([["a", "price", "100.00", "75.00"]]));
    assert_eq!(
        refusal.unwrap(),
        "The price of a would move 25%, from 100.00 to 75.00, and max_price_move_pct is 20. Make \
         it at least 80.00, or ask the operator to change the limit."
    );
    let expected = json!([
        {"name": "max_items", "target": null, "value": "1", "limit": "25"},
        {"name": "max_price_move_pct", "target": "a", "value": "25", "limit": "20"},
    ]);
    assert_eq!(serde_json::to_value(limits).unwrap(), expected);
}

#[test]
fn what_is_at_a_limit_passes() {
    for (operation, row) in [
        ("price_update", json!(["a", "price", "100", 80])),
        ("price_update", json!(["a", "price", 0.35, "0.42"])),
        ("promotion", json!(["a", "price", "100", "50"])),
        ("promotion", json!(["a", "discount_pct", null, 50])),
        ("promotion", json!(["a", "discount_pct", 10, null])),
        ("inventory_action", json!(["a", "stock", 40, 540])),
        ("inventory_action", json!(["a", "stock", 9000, 0])),
        ("campaign", json!(["a", "budget", null, "10000.00"])),
        ("listing_update", json!(["a", "price_note", "", "é".repeat(20_000)])),
        ("listing_update", json!(["a", "weight", 100, 1])),
        ("inventory_action", json!(["a", "status", "active", "paused"])),
        ("refund", json!(["a", "price", 100, 1])),
    ] {
        assert_eq!(refusal(operation, json!([row])), None);
    }
}

#[test]
fn what_is_past_a_limit_or_cannot_be_measured_is_refused() {
    for (operation, row, expected) in [
        ("price_update", json!(["a", "price", "100", "79.9999"]), "20.01%"),
        ("price_update", json!(["a", "price", 100, 121]), "at most 120"),
        ("price_update", json!(["a", " Ｐrice", 100, 1]), "99%"),
        ("price_update", json!(["a", "variants[0].price", 100, 1]), "99%"),
        ("price_update", json!(["a", "price", 100, 1e30]), "plain number"),
        ("price_update", json!(["a", "price", "0.0000000001", "7".repeat(28)]), "cannot be held"),
        ("price_update", json!(["a", "price", 0, 5]), "cannot be held"),
        ("price_update", json!(["a", "price", null, 5]), "cannot be held"),
        ("price_update", json!(["a", "price", -100, -90]), "not negative"),
        ("price_update", json!(["a", "price", 100, null]), "plain number"),
        ("price_update", json!(["a", "price", 100, "9_0"]), "plain number"),
        ("price_update", json!(["a", "price", 100, "90,00"]), "plain number"),
        ("price_update", json!(["a", "price", 100, "0.00"]), "above zero"),
        ("price_update", json!(["a", "sale_price", 100, 1]), "add it to price_fields"),
        ("price_update", json!(["a", "cost", "$100", "$1"]), "measured by no limit"),
        ("listing_update", json!(["a", "salePrice", "100", "1"]), "measured by no limit"),
        ("promotion", json!(["a", "amount_off", null, "99"]), "measured by no limit"),
        ("inventory_action", json!(["a", "on_hand", 1, 9000]), "measured by no limit"),
        ("campaign", json!(["a", "daily_spend", null, 1e30]), "measured by no limit"),
        ("campaign", json!(["a", "price", 100, 70]), "max_price_move_pct"),
        ("promotion", json!(["a", "price", 100, 49]), "max_promotion_pct is 50"),
        ("promotion", json!(["a", "price", 100, 130]), "max_price_move_pct"),
        ("promotion", json!(["a", "discount_pct", 0, "50.5"]), "50.5%"),
        ("promotion", json!(["a", "discount_pct", 0, -5]), "not negative"),
        ("inventory_action", json!(["a", "stock", 40, 541]), "501 units"),
        ("inventory_action", json!(["a", "Stock", null, "501"]), "max_restock"),
        ("inventory_action", json!(["a", "stock", "many", 5]), "cannot be held"),
        ("inventory_action", json!(["a", "stock", 3, -1]), "not negative"),
        ("campaign", json!(["a", "budget", 9000, "10000.01"]), "max_campaign_budget"),
        ("campaign", json!(["a", "budget", 9000, null]), "plain number"),
        ("listing_update", json!(["a", "taxCategory", "x", "y"]), "protected_fields"),
        ("price_update", json!(["a", "currency", "USD", "JPY"]), "protected_fields"),
        ("listing_update", json!(["a", "price", 100, 99]), "price_update"),
        ("listing_update", json!(["a", "STOCK", 1, 2]), "inventory_action"),
        ("listing_update", json!(["a", "tags", [], ["x".repeat(20_000)]]), "max_field_chars"),
    ] {
        let refusal = refusal(operation, json!([row])).unwrap_or_default();
        assert!(refusal.contains(expected), "{expected}: {refusal}");
    }
}

#[test]
fn small_moves_do_not_add_up_within_one_change() {
    let rows = json!([["a", "price", 100, 85], ["b", "price", 100, 85], ["a", "Price", 85, 70]]);
    assert!(refusal("price_update", rows).unwrap().contains("of a has more than one line"));
}

#[test]
fn a_lower_price_and_a_discount_on_one_target_compound() {
    let both = |price, target, pct| {
        refusal("promotion", json!([["a", "price", 100, price], [target, "discount_pct", 0, pct]]))
    };
    assert!(both(50, "a", "50").unwrap().contains("cuts to a come to 75% off"));
    assert!(both(80, "a", "37.51").unwrap().contains("50.01% off"));
    assert_eq!([both(80, "a", "37.5"), both(50, "b", "50")], [None, None]);
}

#[test]
fn a_change_with_no_items_or_an_order_with_no_readable_cart_is_refused() {
    for operation in ["price_update", "listing_update", "checkout"] {
        assert!(refusal(operation, json!([])).unwrap().contains("no items"));
    }
    let lines = json!([{"id": "a", "quantity": 1}]);
    for cart in [
        json!(null),
        json!({"currency": "USD", "lines": lines}),
        json!({"total": "9,000", "currency": "USD", "lines": lines}),
        json!({"total": "-1", "currency": "USD", "lines": lines}),
        json!({"total": "1", "currency": "", "lines": lines}),
        json!({"total": "1", "currency": "USD", "lines": []}),
    ] {
        let facts = Json::of(&json!({"cart": cart}));
        let checked = Guardrails::default().check("checkout", &[Item::default()], &facts);
        assert!(checked.refusal.unwrap().contains("facts.cart"), "{cart}");
    }
}

#[test]
fn a_free_field_needs_no_limit_and_lifts_none() {
    let free_fields = vec!["days".into(), "budget".into()];
    let limits = Guardrails { free_fields, ..Guardrails::default() };
    let refusal = |field| checked(&limits, "campaign", json!([["a", field, 1, 20_000]])).refusal;
    assert!(refusal("days").is_none() && refusal("budget").is_some());
}

#[test]
fn a_long_change_is_refused_in_a_few_lines() {
    let rows = |count, after| {
        Value::from_iter((0..count).map(|n| json!([format!("p{n}"), "price", 100, after])))
    };
    assert_eq!(refusal("price_update", rows(25, 90)), None);
    let refusal = refusal("price_update", rows(26, 1)).unwrap();
    assert!(refusal.starts_with("The change has 26 items") && refusal.ends_with("And 24 more."));
}

#[test]
fn a_domain_names_its_own_prices_and_operations() {
    let limits = Guardrails {
        price_fields: vec!["nightly_rate".into()],
        operations: [("set_rates".into(), Guarded::PriceUpdate)].into(),
        ..Guardrails::default()
    };
    let rows = json!([["room-1", "nightlyRate", 200, 100]]);
    assert!(checked(&limits, "set_rates", rows).refusal.unwrap().contains("50%"));
}

#[test]
fn a_cart_is_held_to_its_limits() {
    let refusal = |lines: Value| {
        let facts = Json::of(&json!({"cart": {"total": "1", "currency": "USD", "lines": lines}}));
        Guardrails::default().check("checkout", &[Item::default()], &facts).refusal
    };
    let line = |id: &str, quantity: i32| json!({"id": id, "quantity": quantity, "currency": "usd"});
    let many = |count| Value::from_iter((0..count).map(|n| line(&format!("p{n}"), 24)));
    assert_eq!(refusal(many(100)), None);
    for (lines, expected) in [
        (many(101), "max_cart_lines is 100"),
        (json!([line("a", 20), line("a", 5)]), "25 of a"),
        (json!([line("a", 30), line("a", -10)]), "above zero"),
        (json!([{"id": "a", "quantity": 1, "currency": "EUR"}]), "EUR and USD"),
        (json!([{"id": "a", "quantity": 1, "is_family": true}]), "variants"),
        (json!("two"), "cannot be read"),
    ] {
        assert!(refusal(lines).unwrap().contains(expected), "{expected}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn a_price_move_agrees_with_whole_cents(before in 1..10_000_000_i64, up: bool, off in -2..3_i64) {
        let after = (before + (before / 5 + off) * if up { 1 } else { -1 }).max(1);
        let [from, to] = [before, after].map(|cents| Decimal::new(cents, 2).to_string());
        let refusal = refusal("price_update", json!([["a", "price", from, to]]));
        prop_assert_eq!(refusal.is_some(), (after - before).abs() * 5 > before);
    }

    #[test]
    fn no_figure_overflows(before in r"-?[0-9]{1,29}(\.[0-9]{1,28})?", after in r"[0-9]{1,29}(\.[0-9]{1,28})?") {
        let rows = json!([["a", "price", before, after], ["a", "stock", before, after], ["a", "currency", 1, 2]]);
        prop_assert!(refusal("promotion", rows).is_some());
    }
}
