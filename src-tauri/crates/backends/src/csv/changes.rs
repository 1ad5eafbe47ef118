//! From a write's input to the cells that it changes, and to what the card says of them.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use countersign_core::backend::{Call, Description, Item};
use countersign_core::text::clip;
use countersign_core::{Digest, Json};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::edit::{Edit, reprice, restock, reword, scalar};
use super::list::List;
use crate::{Refusal, Result};

pub const MAX_ITEMS: usize = 10_000;

pub struct Plan<'a> {
    operation: &'a str,
    verb: &'static str,
    edits: Vec<Edit<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lines<T> {
    items: Vec<T>,
}

impl<'a> Plan<'a> {
    pub fn new(list: &List<'a>, call: &'a Call) -> Result<Self> {
        let (operation, input) = (call.operation.as_str(), &call.input);
        let (verb, edits) = match (operation, list.header.price, list.header.stock) {
            ("price_update", Some(at), _) => ("Reprice", each(input, |it| reprice(list, at, it))?),
            ("inventory_action", _, Some(at)) => {
                ("Change the stock of", each(input, |it| restock(list, at, it))?)
            }
            ("listing_update", ..) => {
                let fields = list.listing_fields();
                ("Edit", each(input, |it| reword(list, &fields, it))?)
            }
            _ => return Err(Refusal::unknown_operation(operation)),
        };
        let mut seen = HashSet::new();
        if let Some(it) = edits.iter().find(|it| !seen.insert((it.row.record.start(), it.column))) {
            let why = format!("two lines change its {}; send only the last value", it.item.field);
            return Err(list.fault(&it.row, why));
        }
        Ok(Self { operation, verb, edits })
    }

    pub fn describe(&self, list: &List) -> Description {
        let (mut items, mut labels, mut margins) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for (at, Edit { row, item, value_field, margin, .. }) in self.edits.iter().enumerate() {
            let value = value_field.map(|field| format!("/items/{at}/{field}"));
            items.push(Item { row: Some(format!("/items/{at}")), value, ..item.clone() });
            labels.extend(list.name(row).map(|name| (&item.target, clip(&name, 200))));
            margins.extend(margin.as_ref().map(|margin| (&item.target, margin)));
        }
        let mut facts = json!({ "labels": labels, "margins": margins });
        let reverse = |edit: &Edit| {
            let mut line = edit.reverse.clone()?;
            line["id"] = edit.item.target.as_str().into();
            Some(line)
        };
        if let Some(lines) = self.edits.iter().map(reverse).collect::<Option<Vec<_>>>() {
            facts["undo"] = json!({ "operation": self.operation, "input": { "items": lines } });
        }
        let summary = match items.iter().map(|it| &it.target).collect::<HashSet<_>>().len() {
            1 => labels.values().next().unwrap_or(&items[0].target).clone(),
            products => format!("{products} products"),
        };
        let touched: Vec<_> = items.iter().map(|it| (&it.target, &it.field, &it.before)).collect();
        let version = Json::of(&Digest::of(Json::of(&touched).to_string()));
        let summary = format!("{} {summary}", self.verb);
        Description { summary, items, version, facts: Json::of(&facts) }
    }

    pub fn splices(&self) -> Vec<(Range<usize>, String)> {
        let mut changed: Vec<_> =
            self.edits.iter().filter(|it| it.item.before != it.item.after).collect();
        changed.sort_by_key(|edit| edit.row.record.start());
        let of_row = |edits: &[&Edit]| {
            let values = edits.iter().map(|edit| (edit.column, edit.written.as_str()));
            edits[0].row.record.splices(values.collect())
        };
        changed.chunk_by(|one, next| one.row.id == next.row.id).flat_map(of_row).collect()
    }
}

/// Whether every cell already holds what these items were to put there.
pub fn is_done(list: &List, items: &[Item]) -> bool {
    let fields = list.other_fields();
    let holds = |Item { target, field, after, .. }: &Item| {
        let (row, after) = (list.row(target).ok()?, scalar(field, after).ok()?);
        let is_figure = |column| {
            Some(list.figure(&row, column).ok()?? == after.parse::<rust_decimal::Decimal>().ok()?)
        };
        match field.as_str() {
            "price" => is_figure(list.header.price?),
            "stock" => is_figure(list.header.stock?),
            _ => Some(row.record.value(fields.iter().find(|it| it.0 == *field)?.1) == after),
        }
    };
    !items.is_empty() && items.iter().all(|item| holds(item) == Some(true))
}

fn each<'a, T: DeserializeOwned>(
    input: &Json,
    edit: impl Fn(T) -> Result<Edit<'a>>,
) -> Result<Vec<Edit<'a>>> {
    let Lines { items } = input.decode()?;
    if !(1..=MAX_ITEMS).contains(&items.len()) {
        return Err(Refusal::invalid(format!("items must have from 1 to {MAX_ITEMS} lines")));
    }
    items.into_iter().map(edit).collect()
}
