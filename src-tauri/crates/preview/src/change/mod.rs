//! A business change as its backend described it: rows of before and after, and what they add up to.

mod edit;
mod feature;
pub mod figures;
mod input;
pub mod standing;
mod value;

use std::collections::{HashMap, HashSet};

use countersign_core::backend::{Described, Item};
use countersign_core::text::Piece;
use countersign_core::{Json, Verb};
use serde::Serialize;
use ts_rs::TS;

pub use self::edit::{Cell, ChangeEditor};
pub use self::feature::{Feature, Order, Post, Refund};
use self::figures::{Gauge, Margin, Move, Total};
pub use self::input::Extra;
pub use self::value::{Span, Value};
use crate::document::Sheets;
use crate::{excerpt, fields};

const MAX_NAME_CHARS: usize = 300;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangePreview")]
pub struct Change {
    pub kind: String,
    pub feature: Option<Feature>,
    /// One for each of the backend's items, in its order.
    pub rows: Vec<Row>,
    /// One for each row, or none if the items do not point into the input.
    pub cells: Vec<Cell>,
    pub totals: Vec<Total>,
    /// For each guardrail, the place where the change comes nearest to it.
    pub gauges: Vec<Gauge>,
    /// The first values of the input that nothing above shows.
    pub extras: Vec<Extra>,
    pub extra_count: usize,
    /// The sheets with the agent's whole input, and the backend's whole description.
    pub input: usize,
    pub description: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeRow")]
pub struct Row {
    pub target: Vec<Piece>,
    pub label: Option<Vec<Piece>>,
    pub field: Vec<Piece>,
    /// The change creates its target.
    pub new: bool,
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// Its values are too long for a column.
    pub prose: bool,
    pub currency: Option<Vec<Piece>>,
    pub moved: Option<Move>,
    pub margin: Option<Margin>,
    /// Its target is beyond a guardrail.
    pub over: bool,
    /// The change's feature says all that it does.
    pub featured: bool,
}

impl Change {
    pub(crate) fn new(kind: &str, args: &Json, described: &Described, sheets: &mut Sheets) -> Self {
        let Described { items, facts, limits, .. } = described;
        let feature = Feature::of(facts);
        let shown = feature::shown_values(feature.as_ref(), facts);
        let over: HashSet<_> = limits
            .iter()
            .filter(|limit| figures::is_over(limit))
            .filter_map(|limit| limit.target.as_deref())
            .collect();
        let margin_rows = margin_rows(items);
        let row = |(number, item): (usize, &Item)| {
            let margins = facts.get("margins").filter(|_| margin_rows[&*item.target] == number);
            let [before, after] = Value::pair(&item.before, &item.after);
            Row {
                target: name(&item.target),
                label: label(facts, &item.target),
                field: name(&item.field),
                new: item.new,
                before,
                after,
                prose: value::is_prose(&item.before) || value::is_prose(&item.after),
                currency: item.currency.as_deref().map(name),
                moved: Move::of(item),
                margin: margins.and_then(|margins| Margin::of(margins.get(&item.target)?)),
                over: over.contains(&*item.target),
                featured: item.before == Json::Null
                    && (shown.contains(&(&*item.field, &item.after))
                        || feature.is_some() && feature::is_the_order(item, facts)),
            }
        };
        let (extras, extra_count) = input::extras(args, items, &shown);
        Self {
            kind: kind.to_owned(),
            rows: items.iter().enumerate().map(row).collect(),
            cells: ChangeEditor::new(args, items).map(|it| it.cells()).unwrap_or_default(),
            totals: figures::totals(items),
            gauges: figures::gauges(limits, facts),
            feature,
            extras,
            extra_count,
            input: sheets.add(fields::section(args)),
            description: sheets.add(fields::section(&whole(described))),
        }
    }
}

pub(crate) fn verb(described: &Described) -> Verb {
    match Feature::of(&described.facts) {
        Some(Feature::Order(_)) => Verb::Order,
        Some(Feature::Refund(_)) => Verb::Refund,
        Some(Feature::Post(_)) => Verb::Publish,
        None => Verb::Update,
    }
}

/// Put together by hand, as a backend's data may be nested as deep as JSON is read.
fn whole(Described { summary, items, version, facts, .. }: &Described) -> Json {
    fn object<const N: usize>(fields: [(&str, Json); N]) -> Json {
        Json::Object(Box::new(fields.into_iter().map(|(key, it)| (key.into(), it)).collect()))
    }
    let item = |item: &Item| {
        object([
            ("target", item.target.as_str().into()),
            ("field", item.field.as_str().into()),
            ("before", item.before.clone()),
            ("after", item.after.clone()),
        ])
    };
    object([
        ("summary", summary.as_str().into()),
        ("items", Json::Array(items.iter().map(item).collect())),
        ("version", version.clone()),
        ("facts", facts.clone()),
    ])
}

/// A target's margin goes on its first row of money, or else on its first row.
fn margin_rows(items: &[Item]) -> HashMap<&str, usize> {
    let mut rows = HashMap::new();
    let all = items.iter().enumerate();
    for (number, item) in all.clone().filter(|(_, item)| item.currency.is_some()).chain(all) {
        rows.entry(&*item.target).or_insert(number);
    }
    rows
}

fn name(text: &str) -> Vec<Piece> {
    excerpt::line(text, MAX_NAME_CHARS)
}

fn label(facts: &Json, target: &str) -> Option<Vec<Piece>> {
    facts.get("labels")?.get(target)?.as_str().map(name)
}

/// Text or a number, as it is spelt.
fn spelling(value: &Json) -> Option<&str> {
    match value {
        Json::String(text) | Json::Number(text) => Some(text),
        _ => None,
    }
}

fn fact(parent: &Json, key: &str) -> Option<Vec<Piece>> {
    parent.get(key).and_then(spelling).map(name)
}
