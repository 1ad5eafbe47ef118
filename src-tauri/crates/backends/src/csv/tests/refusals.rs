use super::*;

#[test]
fn a_file_that_could_be_misread_names_the_cause() {
    for (text, cause) in [
        (&b"sku,price\r\nA,1\r\n\r\nA,2\r\n"[..], "the id \"A\" is on lines 2 and 4"),
        (b"sku,price\na,1\n", "did you mean \"a\"?"),
        (b"sku,price\nA,12,50\n", "A (line 2): it has more cells than the header"),
        (b"sku,price\nA,=B2*2\n", "its price is not a number"),
        (b"sku,price\nA,1.2k\n", "its price is not a number"),
        (b"sku,price\nA,1.2E+3\n", "is not a number"),
        (b"sku,price\nA,1\nB,\"2\nC,3\n", "a quote opens on line 3 and is never closed"),
        (b"sku,Price (net),Price (gross)\nA,1,2\n", "both \"Price (net)\" and \"Price (gross)\""),
        (b"sku;price\nA;1\n", "does not show its decimal mark"),
        (b"PK\x03\x04\0\0", "save it as CSV UTF-8"),
        (b"", "none of its first 50 rows is a header"),
    ] {
        let refusal = Saved::new(text).refusal(price("A", "1.10"));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_value_that_the_list_cannot_hold_is_refused() {
    let field = |field| {
        call("listing_update", json!({ "items": [{ "id": "7", "field": field, "value": "1" }] }))
    };
    let twice = json!({ "items": [{ "id": 7, "price": 11 }, { "id": "7", "price": 10 }] });
    let saved = Saved::new([LIST.as_bytes(), b"8,Caf\xe9\n"].concat());
    for (change, cause) in [
        (price("7", "11.999"), "more than the 2 decimals"),
        (price("7", "-1"), "below zero"),
        (price("7", "1,50"), "must be a plain decimal"),
        (price("7", "=1+1"), "must be a plain decimal"),
        (restock("7", -301), "would leave -1 in stock"),
        (restock("8", 1), "its stock is empty"),
        (rename("7", "茶"), "windows-1252, cannot hold"),
        (call("price_update", twice), "two lines change its price"),
        (field("sale_price"), "not one of the listing fields [name, notes]"),
        (field("weight"), "not one of the listing fields"),
        (field("sku"), "not one of the listing fields"),
    ] {
        let refusal = saved.refusal(change);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn no_value_becomes_a_formula_under_any_delimiter() {
    let saved = Saved::new(LIST);
    for name in ["=A1", "+A1", "-A1", "@A1", " \t-A1", "＝A1", "a;=A1", "a, \"=A1", "a\n+A1"] {
        assert!(saved.refusal(rename("7", name)).contains("could run as a formula"), "{name}");
    }
    assert!(saved.refusal(rename("7", "\u{200b}=A1")).contains("invisible"));
    saved.change(rename("7", "T-shirt, -5 °C + hood = warm"));
}
