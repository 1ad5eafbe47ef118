//! The five merchant changes. The store sets no limits of its own: those are the gate's.

use std::collections::{BTreeMap, HashMap};

use countersign_core::Json;
use countersign_core::backend::Item;
use serde::Deserialize;
use serde_json::json;
use sqlx::SqliteConnection;

use super::fields::{BUDGET, DISCOUNT, Field, LISTING, PRICE, STOCK};
use super::numbers::{Count, Money};
use super::plan::{Effect, Plan};
use super::products::Variant;
use super::{CURRENCY, Error, Result, check_name};

const MAX_ROWS: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rows<T> {
    items: Vec<T>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PriceRow {
    id: String,
    price: Json,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StockRow {
    id: String,
    add: Option<Count>,
    stock: Option<Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListingRow {
    id: String,
    field: String,
    value: Json,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PromotionRow {
    id: String,
    discount_pct: Json,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Campaign {
    name: String,
    budget: Money,
}

struct Edit {
    id: String,
    field: Field,
    to: To,
}

enum To {
    /// With its key in the row.
    Value(&'static str, Json),
    Add(i64),
}

pub async fn price_update(db: &mut SqliteConnection, rows: Rows<PriceRow>) -> Result<Plan> {
    let edit = |row: PriceRow| Edit { id: row.id, field: PRICE, to: To::Value("price", row.price) };
    plan(db, "price_update", "Reprice", rows.items.into_iter().map(edit).collect()).await
}

pub async fn inventory_action(db: &mut SqliteConnection, rows: Rows<StockRow>) -> Result<Plan> {
    let edits = rows.items.into_iter().map(|row| {
        let to = match (row.add, row.stock) {
            (Some(Count(add)), None) => To::Add(add),
            (None, Some(stock)) => To::Value("stock", stock),
            _ => return Err(Error::invalid(format!("{}: give either add or stock", row.id))),
        };
        Ok(Edit { id: row.id, field: STOCK, to })
    });
    plan(db, "inventory_action", "Change the stock of", edits.collect::<Result<_>>()?).await
}

pub async fn listing_update(db: &mut SqliteConnection, rows: Rows<ListingRow>) -> Result<Plan> {
    let edits = rows.items.into_iter().map(|ListingRow { id, field, value }| {
        Ok(Edit { id, field: Field::among(&LISTING, &field)?, to: To::Value("value", value) })
    });
    plan(db, "listing_update", "Edit the listing of", edits.collect::<Result<_>>()?).await
}

pub async fn promotion(db: &mut SqliteConnection, rows: Rows<PromotionRow>) -> Result<Plan> {
    let edits = rows.items.into_iter().map(|PromotionRow { id, discount_pct }| Edit {
        id,
        field: DISCOUNT,
        to: To::Value("discount_pct", discount_pct),
    });
    plan(db, "promotion", "Set a discount on", edits.collect()).await
}

pub async fn campaign(db: &mut SqliteConnection, campaign: Campaign) -> Result<Plan> {
    let Campaign { name, budget } = campaign;
    check_name("name", &name)?;
    let target = format!("campaign:{name}");
    let before = BUDGET.read(db, &target).await?;
    let committed = before.as_ref().map_or(Ok(Money(0)), Json::decode)?;
    let undo = json!({ "operation": "campaign", "input": { "name": name, "budget": committed } });
    Ok(Plan {
        summary: format!("Give the campaign “{name}” a budget of {budget} {CURRENCY}"),
        facts: Json::of(&json!({ "labels": { &target: name }, "undo": undo })),
        items: vec![Item {
            target,
            field: BUDGET.name.into(),
            new: before.is_none(),
            before: before.unwrap_or_default(),
            after: Json::of(&budget),
            currency: Some(CURRENCY.into()),
            row: None,
            value: Some("/budget".into()),
        }],
        spent: (budget > committed).then(|| (Money(budget.0 - committed.0), CURRENCY.into())),
        effect: Effect::Campaign,
    })
}

async fn plan(
    db: &mut SqliteConnection,
    operation: &str,
    verb: &str,
    edits: Vec<Edit>,
) -> Result<Plan> {
    if !(1..=MAX_ROWS).contains(&edits.len()) {
        return Err(Error::invalid(format!("items: give from 1 to {MAX_ROWS} rows")));
    }
    let (mut items, mut undo) = (Vec::new(), Vec::new());
    let (mut labels, mut margins) = (BTreeMap::new(), BTreeMap::new());
    // A second row for one field starts from where the first left it.
    let mut latest = HashMap::new();
    for (index, Edit { id, field, to }) in edits.into_iter().enumerate() {
        let variant = Variant::find(db, &id).await?;
        let before = match latest.remove(&(id.clone(), field.name)) {
            Some(value) => value,
            None => field.read(db, &id).await?.ok_or_else(|| misplaced(field, &id, &variant))?,
        };
        let (after, key) = match to {
            To::Value(key, value) => (value, Some(key)),
            To::Add(add) => (Json::of(&(before.decode::<i64>()? + add)), None),
        };
        let after = field.accept(&after).map_err(|why| Error::invalid(format!("{id}: {why}")))?;
        latest.insert((id.clone(), field.name), after.clone());

        if let Some(changed) = repriced(&variant, field, &after)?
            && let (Some(before), Some(after)) = (variant.margin(), changed.margin())
        {
            margins.insert(id.clone(), json!({ "before": before, "after": after }));
        }
        undo.push(match key {
            Some("value") => json!({ "id": id, "field": field.name, "value": before }),
            Some(key) => json!({ "id": id, key: before }),
            None => json!({ "id": id, "add": before.decode::<i64>()? - after.decode::<i64>()? }),
        });
        let label = if id == variant.id { variant.label() } else { variant.title };
        labels.insert(id.clone(), label);
        items.push(Item {
            target: id,
            field: field.name.into(),
            before,
            after,
            currency: (field.name == PRICE.name).then_some(variant.currency),
            new: false,
            row: Some(format!("/items/{index}")),
            value: key.map(|key| format!("/items/{index}/{key}")),
        });
    }
    undo.reverse();
    let summary = match labels.len() {
        1 => format!("{verb} {}", items[0].target),
        count => format!("{verb} {count} items"),
    };
    let undo = json!({ "operation": operation, "input": { "items": undo } });
    let facts = Json::of(&json!({ "labels": labels, "margins": margins, "undo": undo }));
    Ok(Plan { summary, items, facts, spent: None, effect: Effect::Fields })
}

/// The variant as it would be, if the field bears on its margin.
fn repriced(variant: &Variant, field: Field, after: &Json) -> Result<Option<Variant>> {
    Ok(if field.name == PRICE.name {
        Some(Variant { price: after.decode()?, ..variant.clone() })
    } else if field.name == DISCOUNT.name {
        Some(Variant { discount_pct: after.decode()?, ..variant.clone() })
    } else {
        None
    })
}

fn misplaced(field: Field, id: &str, variant: &Variant) -> Error {
    let Field { name, owner, .. } = field;
    let other = if id == variant.id { &variant.product } else { &variant.id };
    Error::invalid(format!("{id} has no {name}: that belongs to a {owner}, such as {other}"))
}
