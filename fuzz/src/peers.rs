//! Price lists, and a graph's interrupts.

use std::fs;

use countersign_backends::csv::{CsvList, Layout};
use countersign_backends::{Approved, Backend};
use countersign_core::backend::{AppliedState, Call, Description};
use countersign_core::{Blobs, Digest, Json};
use serde_json::{Value, json};

use crate::cards::{proposal, show};
use crate::{block_on, json, scratch, texts};

/// Once a change to the first product is applied, the list reads as was approved, with the same ids.
pub fn csv_list(input: &[u8]) -> Option<()> {
    let (_folder, path) = scratch();
    let list = CsvList { path: path.join("list.csv"), layout: Layout::default() };
    fs::write(&list.path, input).unwrap();
    let call = |name: &str, input: Value| Call { operation: name.into(), input: Json::of(&input) };
    let ids = || block_on(list.read(call("search", json!({})))).ok().map(|reading| reading.ids);
    let listed = ids()?;
    let id = listed.first()?;
    let changes = [
        ("price_update", json!({"id": id, "price": "1234.5"}), json!({"id": id, "price": "1"})),
        ("inventory_action", json!({"id": id, "stock": 1000}), json!({"id": id, "stock": 1})),
        (
            "listing_update",
            json!({"id": id, "field": "name", "value": "a,;|\"b\"\nc"}),
            json!({"id": id, "field": "name", "value": "d"}),
        ),
    ];
    for (operation, first, second) in changes {
        let [first, second] = [first, second].map(|it| call(operation, json!({"items": [it]})));
        let Ok(Description { items, version, .. }) = block_on(list.describe(first.clone())) else {
            continue;
        };
        let (approved, [key, mark]) = (items[0].after.clone(), ["key", "mark"].map(String::from));
        let change = Approved { call: first, items, version, key, hash: Digest::ZERO, mark };
        // It refuses a change after which the file would read differently.
        let Ok(applied) = block_on(list.apply(change)) else { continue };
        assert_eq!(applied.state, AppliedState::Applied);
        assert_eq!(ids().as_ref(), Some(&listed));
        assert_eq!(block_on(list.describe(second)).unwrap().items[0].before, approved);
    }
    Some(())
}

/// An interrupt's value, then its response schema. Whatever it asks is a tool's call, with a card.
pub fn interrupt(input: &[u8]) -> Option<()> {
    let [value, schema] = texts(input)?;
    for call in countersign_gate::interrupt_calls(&json(value)?, json(schema).as_ref()).ok()? {
        assert!(call.kind.starts_with("tool."), "{}", call.kind);
        show(&proposal(&call.kind, call.args, None), &Blobs::default()).expect("it has a card");
    }
    Some(())
}
