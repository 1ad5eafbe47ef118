use super::*;

#[test]
fn a_price_is_read_and_written_as_its_column_spells_it() {
    for (other, cell, before, asked, written) in [
        ("1.50", "12.00", "12.00", "13.5", "13.50"),
        ("1.5", "12", "12", "13.50", "13.5"),
        ("1.25", "12", "12", "13.5", "13.50"),
        ("1,50", "12,00", "12.00", "1300", "1300,00"),
        ("1.234,50 €", "999,00 €", "999.00", "1100", "1.100,00 €"),
        ("$1,234.50", "$999.00", "999.00", "1100.1", "$1,100.10"),
        ("1,50", "1\u{202f}234,00\u{a0}€", "1234.00", "1200", "1\u{202f}200,00\u{a0}€"),
        ("CHF 5.00", "CHF 1'234.50", "1234.50", "999", "CHF 999.00"),
        ("1,50", "1.234", "1234", "1250", "1.250"),
        ("1.50", "1.234", "1.234", "1.25", "1.250"),
        ("1,50", "12.50", "12.50", "13", "13.00"),
        ("0.125", "0.250", "0.250", "0.3", "0.300"),
        ("₹5.00", "₹1,23,456.00", "123456.00", "99000", "₹99,000.00"),
        ("£1.50", "\"£2.00\"", "2.00", "2.1", "\"£2.10\""),
        ("1.50", "  .50 ", "0.50", "0.55", "  0.55 "),
    ] {
        let text = |cell| format!("sku;price\nB;{other}\nA;{cell}\n");
        let saved = Saved::new(text(cell));
        assert_eq!(saved.approve(price("A", asked)).items[0].before, before.into(), "{cell}");
        saved.change(price("A", asked));
        assert_eq!(saved.text(), text(written));
    }
}

#[test]
fn a_list_is_found_however_it_was_saved() {
    for text in [
        "\u{feff}SKU,PRICE\r\n007,12.00\r\n",
        "sep=|\nsku|price\n007|12.00",
        "Prices, spring\n\n,,\n,Item No.,Unit Price ($)\n\n,007,12.00\n,Total,99.00\n",
        "\"Artikel-Nr.\"\t\"Preis in €\"\t\"VK\"\r\"007\"\t\"\"\t\"12.00\"\r",
        "id, sku, note, price\n1, 007, \"a, \"\"b\"\"\nc\", 12.00\n",
        "sku,size,price_eur\n=\"007\",12\" wide,12.00\nsku,size,price_eur\n",
    ] {
        let saved = Saved::new(text);
        assert_eq!(saved.read("search", json!({}))["ids"], json!(["007"]), "{text}");
        saved.change(price("007", "13"));
        assert_eq!(saved.text(), text.replace("12.00", "13.00"));
    }
}

#[test]
fn excels_encodings_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let saved = Saved::new(encode("sku;name;price\r\nÄ1;Café;2,50 €\r\n"));
        saved.change(price("Ä1", "2.6"));
        saved.change(rename("Ä1", "Crème"));
        assert_eq!(saved.bytes(), encode("sku;name;price\r\nÄ1;Crème;2,60 €\r\n"));
    }
}

#[test]
fn a_cell_that_a_short_row_lacks_is_added() {
    let saved = Saved::new("sku,name,note,price\nB,Mug,,\"1,50 €\"\nA,Pot\n");
    saved.change(price("A", "3"));
    assert!(saved.text().ends_with("\nA,Pot,,\"3,00 €\"\n"), "{}", saved.text());
}

#[test]
fn the_layout_settles_what_the_file_leaves_open() {
    let mut saved = Saved::new("Nr;Net;Gross\nA;1.000;1.190\n");
    assert!(saved.refusal(price("A", "1200")).contains("name them under the backend's `layout`"));
    (saved.list.layout.id, saved.list.layout.price) = (Some("nr".into()), Some("Gross".into()));
    let ambiguous = saved.refusal(price("A", "1200"));
    assert!(ambiguous.starts_with("A (line 2): its gross, 1.190, could have"), "{ambiguous}");
    saved.list.layout.decimal = Some(DecimalMark::Comma);
    saved.change(price("A", "1200"));
    assert_eq!(saved.text(), "Nr;Net;Gross\nA;1.000;1.200\n");
}

#[test]
fn a_heading_may_have_its_currency_in_wide_brackets() {
    let found = Saved::new("SKU,Price（JPY）\na,500\n").read("search", json!({}));
    assert_eq!(
        found["facts"]["products"],
        json!([{ "id": "a", "price": "500", "currency": "JPY" }])
    );
}
