//! Files by field, by cell and as images.

use countersign_core::text::Piece;

use super::{change, files};
use crate::table::{Change, Page, Value};
use crate::{Document, Side};

fn text(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect()
}

fn value(Value { change, before, after }: &Value) -> String {
    let [before, after] = [before, after].map(|side| text(side.as_deref().unwrap_or_default()));
    match change {
        Change::Same => after,
        Change::Added => format!("+{after}"),
        Change::Removed => format!("-{before}"),
        Change::Changed => format!("{before}→{after}"),
    }
}

fn sketch(page: &Page) -> Vec<String> {
    let cells = |values: &[Value]| values.iter().map(value).collect::<Vec<_>>().join("|");
    let header = (!page.columns.is_empty()).then(|| cells(&page.columns));
    let rows = page.rows.iter().map(|row| format!("{}: {}", text(&row.label), cells(&row.values)));
    page.title.iter().map(value).chain(header).chain(rows).collect()
}

fn table(path: &str, before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Option<Vec<String>> {
    files(&[change(path, before, after)]).table(0, 0).as_ref().map(sketch)
}

#[test]
fn fault_20_fields_are_compared_as_they_are_written() {
    let before = r#"{"price": 19.90, "zip": "007", "a.b": {}, "gone": [1],
        "items": [{"id": 1, "n": 1}, {"id": 2, "n": 1}]}"#;
    let after = r#"{"zip": 7, "price": 19.9, "a.b": [],
        "items": [{"id": 0}, {"id": 1, "n": 2}, {"n": 1, "id": 2}]}"#;
    assert_eq!(
        table("/w/a.json", before, after).unwrap(),
        [
            "zip: \"007\"→7",
            "price: 19.90→19.9",
            "[\"a.b\"]: {}→[]",
            "items[0].id: +0",
            "items[1].n: 1→2",
            "gone[0]: -1",
        ]
    );
}

#[test]
fn a_file_that_does_not_parse_keeps_only_its_lines() {
    assert_eq!(table("/w/a.json", "{}", r#"{"a": 1, "a": 2}"#), None);
    assert_eq!(table("/w/a.json", "{", "{}"), None);
    assert_eq!(table("/w/a.csv", "a,b\n", "a,b\n1,\"open\n2,3\n"), None);
    assert_eq!(table("/w/a.txt", "{}", "[]"), None);
}

#[test]
fn fault_20_cells_are_compared_as_spreadsheets_save_them() {
    let before = "sku,price,note\n007,19.90,\"two\nlines\"\n008,5,x\n009,6,y\n";
    let after = "sku,price,note\n001,1,new\n007,19.9,\"two\nlines\"\n009,6,y";
    for (delimiter, ending) in [(",", "\n"), (";", "\r\n"), ("\t", "\r\n"), (",", "\r")] {
        let saved = |rows: &str| {
            let text = format!("\u{feff}Prices,,\n\n{rows}").replace(',', delimiter);
            text.replace('\n', ending).replace(&format!("two{ending}"), "two\n")
        };
        assert_eq!(
            table("/w/a.csv", saved(before), saved(after)).unwrap(),
            [
                "Prices",
                "sku|price|note",
                "4: +001|+1|+new",
                "5: 007|19.90→19.9|two\nlines",
                "6: -008|-5|-x",
                "7: 009|6|y",
            ],
            "{delimiter:?} {ending:?}"
        );
    }
}

#[test]
fn columns_decimal_commas_and_stray_bytes_stay_in_their_cells() {
    assert_eq!(
        table("/w/a.csv", b"name;net\ncaf\xe9;1,50\n", b"name;tax;net\ncaf\xe9;0,10;1,5\n")
            .unwrap(),
        ["name|+tax|net", "2: caf0xE9|+0,10|1,50→1,5"]
    );
}

#[test]
fn a_large_table_comes_a_page_at_a_time() {
    let rows = |price: fn(usize) -> usize| -> String {
        (0..50_000).map(|row| format!("{row},{}\n", price(row))).collect()
    };
    let document = files(&[change("/w/a.csv", rows(|_| 1), rows(|row| 1 + row % 100 / 99))]);
    let page = document.table(0, 100).unwrap();
    assert_eq!((page.rows.len(), page.counts.changed, page.rows[0].skipped), (100, 500, 95));
}

fn png(width: u32, height: u32) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &width.to_be_bytes(), &height.to_be_bytes()].concat()
}

#[test]
fn an_image_is_known_by_its_content_and_a_huge_one_is_not_handed_out() {
    let image = |document: &Document| document.preview().body.files()[0].after.clone()?.image;
    let document = files(&[change("/w/a.dat", png(2, 3), png(u32::MAX, u32::MAX))]);
    assert_eq!(document.image(0, Side::Before), Some(&png(2, 3)[..]));
    assert_eq!(image(&document).unwrap().format, "png");
    assert_eq!(document.image(0, Side::After), None);
    assert_eq!(image(&files(&[change("/w/a.png", "", "<svg onload='run()'/>")])), None);
}
