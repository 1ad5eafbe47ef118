//! What has happened to a change's rows since it was staged. Rows are matched by target and field.

use std::collections::{BTreeMap, HashMap, HashSet};

use countersign_core::Json;
use countersign_core::backend::Item;
use countersign_core::text::Piece;
use serde::Serialize;
use ts_rs::TS;

use super::{Value, fact};

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export)]
pub enum RowNote {
    Applied,
    Failed {
        message: Option<Vec<Piece>>,
    },
    /// The backend's results leave it out.
    Unreported,
    /// The field no longer holds what the row calls before.
    Moved {
        now: Option<Value>,
    },
    /// The same input would now give it another value.
    Differs {
        after: Option<Value>,
    },
    /// The same input would no longer touch it.
    Gone,
    /// Another waiting change touches it.
    Overlaps,
}

/// By row number.
pub type Notes = BTreeMap<usize, RowNote>;

fn key(item: &Item) -> (&str, &str) {
    (&item.target, &item.field)
}

fn notes(items: &[Item], note: impl Fn(&Item) -> Option<RowNote>) -> Notes {
    items.iter().enumerate().filter_map(|(number, item)| Some((number, note(item)?))).collect()
}

/// `result` is that of a partly applied change.
pub fn results(items: &[Item], result: &Json) -> Notes {
    let listed = match result.get("results").unwrap_or(result) {
        Json::Array(listed) => &listed[..],
        _ => &[],
    };
    let by_key: HashMap<_, _> = listed
        .iter()
        .filter_map(|it| Some(((it.get("target")?.as_str()?, it.get("field")?.as_str()?), it)))
        .collect();
    notes(items, |item| {
        let result = by_key.get(&key(item));
        Some(match result.and_then(|result| Some((result, result.get("ok")?))) {
            Some((_, Json::Bool(true))) => RowNote::Applied,
            Some((result, Json::Bool(false))) => {
                RowNote::Failed { message: fact(result, "message") }
            }
            _ => RowNote::Unreported,
        })
    })
}

/// `today` is how the backend describes the same input now.
pub fn moved(items: &[Item], today: &[Item]) -> Notes {
    let today: HashMap<_, _> = today.iter().map(|item| (key(item), item)).collect();
    notes(items, |item| match today.get(&key(item)) {
        None => Some(RowNote::Gone),
        Some(now) if now.before != item.before => {
            let [_, now] = Value::pair(&item.before, &now.before);
            Some(RowNote::Moved { now })
        }
        Some(now) if now.after != item.after => {
            Some(RowNote::Differs { after: Value::of(&now.after) })
        }
        Some(_) => None,
    })
}

pub fn overlapping(items: &[Item], others: &[Item]) -> Notes {
    let touched: HashSet<_> = others.iter().map(key).collect();
    notes(items, |item| (!item.new && touched.contains(&key(item))).then_some(RowNote::Overlaps))
}
