//! Business changes: their figures, their text, and edits of their rows.

use countersign_core::Json;
use countersign_core::backend::Described;
use countersign_core::canonical::Target;
use serde_json::{Value, json};

use super::{printed, targeted};
use crate::change::standing::{self, RowNote};
use crate::change::{Change, ChangeEditor};
use crate::form::Changes;
use crate::{Body, Document};

fn described(items: Value, facts: Value) -> Described {
    Described {
        items: Json::of(&items).decode().unwrap(),
        facts: Json::of(&facts),
        ..<_>::default()
    }
}

fn document(args: &str, described: Described) -> Document {
    targeted("shop.price_update", args, Target::Backend(described))
}

fn change(args: &str, described: Described) -> Change {
    let preview = document(args, described).preview();
    assert!(preview.checked);
    let Body::Change(change) = preview.body else { panic!("not a change") };
    *change
}

fn price(target: &str, before: &str, after: &str, currency: &str) -> Value {
    json!({"target": target, "field": "price", "before": before, "after": after, "currency": currency})
}

#[test]
fn moves_and_totals_are_exact_and_currencies_stay_apart() {
    let items = json!([
        price("a", "0.10", "0.20", "USD"),
        price("b", "19.90", "17.90", "USD"),
        price("c", "0", "5.00", "EUR"),
        {"target": "a", "field": "code", "before": "007", "after": "12345678901234567890"},
    ]);
    let facts = json!({"labels": {"b": "Mug\u{202e}"}, "margins": {"b": {"before": "40", "after": "-3.5"}}});
    let mut described = described(items, facts);
    let limit = |target, value| json!({"name": "max_price_move_pct", "target": target, "value": value, "limit": "20"});
    described.limits = Json::of(&[limit("b", "10.1"), limit("a", "100")]).decode().unwrap();
    assert_eq!(
        printed(&document("{}", described))[..7],
        [
            " a price: 0.10 → 0.20 USD (+0.10, +100%)",
            " b (Mug⟨U+202E⟩) price: 19.90 → 17.90 USD (−2.00, −10.1%), margin 40% → -3.5%",
            " c price: 0 → 5.00 EUR (+5.00)",
            " a code: 007 → 12345678901234567890",
            "total price: 0 → 5.00 EUR (+5.00)",
            "total price: 20.00 → 18.10 USD (−1.90, −9.5%)",
            "guardrail max_price_move_pct: 100 is over 20 for a",
        ]
    );
}

#[test]
fn a_total_that_cannot_be_exact_is_left_out() {
    for odd in ["1_000", "1e3", "free", "79228162514264337593543950335"] {
        let items = json!([price("a", "1.25", "1.50", "USD"), price("b", "1", odd, "USD")]);
        assert!(change("{}", described(items, json!({}))).totals.is_empty(), "{odd}");
    }
}

#[test]
fn long_text_marks_its_words_and_says_where_it_is_cut() {
    let text = |word| format!("A sturdy kettle for every kitchen, sold at {word} all year.");
    let items = json!([
        {"target": "a", "field": "about", "before": text("pay.example"), "after": text("p\u{430}y.example")},
        {"target": "b", "field": "about", "after": "é".repeat(20_007)},
    ]);
    let rows = change("{}", described(items, json!({}))).rows;
    let spans = &rows[0].after.as_ref().unwrap().spans;
    let changed: Vec<_> = spans.iter().filter(|it| it.changed).map(|it| &*it.text).collect();
    assert_eq!(changed, ["p", "U+0430", "y"]);
    assert_eq!(rows[1].after.as_ref().unwrap().more, 7);
}

const ARGS: &str = r#"{"a/b":[{"id":"a","price":19.90},{"id":"b","price":"007"},{"id":"c","price":"9.999"}],"id":12345678901234567890}"#;

fn pointed() -> Described {
    let item = |(number, (target, after)): (usize, (&str, &str))| {
        let (mut item, row) = (price(target, "10", after, "USD"), format!("/a~1b/{number}"));
        item["value"] = json!(format!("{row}/price"));
        item["row"] = json!(row);
        item
    };
    let items = [("a", "19.90"), ("b", "007"), ("c", "10.00")].into_iter().enumerate().map(item);
    described(items.collect(), json!({}))
}

#[test]
fn input_that_no_row_shows_is_listed() {
    let extras = change(ARGS, pointed()).extras;
    let listed: Vec<_> = extras.iter().map(|it| (&*it.path[0].text, &*it.value[0].text)).collect();
    assert_eq!(listed, [("a/b[3].price", "9.999"), ("id", "12345678901234567890")]);
}

#[test]
fn an_edit_keeps_types_and_spelling_and_removes_the_rows_meant() {
    let editor =
        ChangeEditor::new(&Json::parse(ARGS.as_bytes()).unwrap(), &pointed().items).unwrap();
    let edit = |typed: &[(usize, &str)], left_out: &[usize]| {
        let typed = typed.iter().map(|&(number, text)| (number, text.into())).collect();
        let edited = editor.args(Changes { typed, left_out: left_out.iter().copied().collect() });
        edited.map_or_else(|error| error.to_string(), |args| args.to_string())
    };
    assert_eq!(
        edit(&[(0, "18.50"), (1, "0080")], &[]),
        ARGS.replace("19.90", "18.50").replace("007", "0080")
    );
    assert_eq!(
        edit(&[(0, "not a number"), (2, "9.90")], &[0, 1]),
        r#"{"a/b":[{"id":"c","price":"9.90"}],"id":12345678901234567890}"#
    );
    assert!(edit(&[(0, "18,50")], &[]).starts_with("the field price of a holds \"18,50\""));
    assert!(edit(&[], &[0, 1, 2]).contains("leaves nothing to do"));
    assert!(edit(&[(1, "007")], &[]).contains("changes nothing"));
    assert!(edit(&[], &[3]).contains("no field 3"));
}

#[test]
fn the_tenth_row_is_removed_before_the_ninth_moves_it() {
    let item = |row| json!({"target": "t", "field": "f", "row": format!("/rows/{row}")});
    let items = described((0..12).map(item).collect(), json!({})).items;
    let input = Json::of(&json!({"rows": (0..12).collect::<Vec<_>>()}));
    let changes = Changes { left_out: [2, 9, 10].into(), ..Changes::default() };
    let edited = ChangeEditor::new(&input, &items).unwrap().args(changes).unwrap();
    assert_eq!(edited.to_string(), r#"{"rows":[0,1,3,4,5,6,7,8,11]}"#);
}

#[test]
fn a_row_that_the_results_leave_out_is_not_called_applied() {
    let results = json!([
        {"target": "b", "field": "price", "ok": false, "message": "locked"},
        {"target": "a", "field": "price", "ok": true},
    ]);
    let notes: Vec<_> =
        standing::results(&pointed().items, &Json::of(&results)).into_values().collect();
    assert!(matches!(
        notes[..],
        [RowNote::Applied, RowNote::Failed { message: Some(_) }, RowNote::Unreported]
    ));
}

#[test]
fn a_post_prints_as_text_with_where_its_links_lead() {
    let body = "Sale\u{1b}[2J\nhttps://acme.example@evil.example/x";
    let items = json!([{"target": "post", "field": "body", "after": body, "new": true}]);
    let post = described(items, json!({"post": {"channel": "blog", "body": body}}));
    assert_eq!(
        printed(&document("{}", post))[..4],
        [
            "publish in blog",
            "+Sale⟨U+001B⟩[2J",
            "+https://acme.example@evil.example/x",
            "link to evil.example, though its text names acme.example: https://acme.example@evil.example/x",
        ]
    );
}
