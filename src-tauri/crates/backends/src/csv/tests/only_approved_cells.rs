use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A row's note, whether its cells are quoted, and its new name if it gets one.
type Row = (String, bool, Option<String>);

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let words = "[a-c][a-cé ,;|\t\"\n]{0,8}";
    prop::collection::vec((words, any::<bool>(), prop::option::of(words)), 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), cases: 128, ..Default::default() })]

    #[test]
    fn every_other_byte_stays(
        rows in rows(),
        delimiter in "[,;\t|]",
        newline in "\n|\r\n|\n\n",
        title in "|\u{feff}|List\n\n",
        ends_line: bool,
    ) {
        let cell = |value: &str, quoted: bool| {
            let must = value.contains(['"', '\n']) || value.contains(&delimiter);
            let must = must || value.trim() != value;
            if quoted || must { format!("\"{}\"", value.replace('"', "\"\"")) } else { value.into() }
        };
        let file = |is_changed: bool| {
            let mut lines = vec![["sku", "note", "name", "price"].join(&delimiter)];
            for (id, (note, quoted, name)) in rows.iter().enumerate() {
                let name = name.as_deref().filter(|_| is_changed).unwrap_or("old");
                let cells = [&id.to_string(), note, name, "1.00"].map(|it| cell(it, *quoted));
                lines.push(cells.join(&delimiter));
            }
            title.clone() + &lines.join(&newline) + if ends_line { &newline } else { "" }
        };
        let items: Vec<_> = (rows.iter().enumerate())
            .filter_map(|(id, row)| Some(json!({ "id": id, "field": "name", "value": row.2.as_ref()? })))
            .collect();
        prop_assume!(!items.is_empty());
        let saved = Saved::new(file(false));
        saved.change(call("listing_update", json!({ "items": items })));
        prop_assert_eq!(saved.text(), file(true));

        // Another reader finds the same values.
        let text = saved.text();
        let mut reader = ::csv::ReaderBuilder::new();
        let reader = reader.delimiter(delimiter.as_bytes()[0]).from_reader(&text.as_bytes()[title.len()..]);
        for (record, (note, _, name)) in reader.into_records().flatten().zip(&rows) {
            prop_assert_eq!((&record[1], &record[2]), (&**note, name.as_deref().unwrap_or("old")));
        }
    }
}
