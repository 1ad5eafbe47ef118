//! One line of a change: checks it against its row, and spells the cell's new value.

use countersign_core::Json;
use countersign_core::backend::Item;
use countersign_core::text::clip;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::{Value, json};

use super::formula;
use super::list::{List, Row};
use crate::{Refusal, Result};

/// Excel's limit.
const MAX_CELL_CHARS: usize = 32_767;
/// A spreadsheet keeps 15 digits.
const LARGEST: i64 = 999_999_999_999;

pub struct Edit<'a> {
    pub row: Row<'a>,
    pub column: usize,
    /// What the cell will hold.
    pub written: String,
    pub item: Item,
    /// The field of its line that is `item.after`.
    pub value_field: Option<&'static str>,
    /// The line that reverses it, without its id.
    pub reverse: Option<Value>,
    pub margin: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PriceLine {
    id: Json,
    price: Json,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StockLine {
    id: Json,
    add: Option<Json>,
    stock: Option<Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListingLine {
    id: Json,
    field: String,
    value: String,
}

pub fn reprice<'a>(list: &List<'a>, column: usize, line: PriceLine) -> Result<Edit<'a>> {
    let row = list.row(scalar("id", &line.id)?)?;
    let fault = |why: String| list.fault(&row, why);
    let (before, asked) =
        (list.figure(&row, column).map_err(fault)?, amount("price", &line.price)?);
    if asked < Decimal::ZERO {
        return Err(fault("a price cannot be below zero".into()));
    }
    let after = match before.filter(|before| *before == asked) {
        Some(unchanged) => unchanged,
        None => (list.spelling(column).fit(asked, before))
            .map_err(|why| fault(format!("the price {asked} {why}")))?,
    };
    let currency = list.currency(&row, column);
    let is_comparable = |at: &usize| list.currency(&row, *at).is_none_or(|it| Some(it) == currency);
    let cost = list.header.cost.filter(is_comparable).and_then(|at| list.figure(&row, at).ok()?);
    let margin = |price: Decimal| {
        let share = (price - cost?).checked_div(price)?.checked_mul(Decimal::ONE_HUNDRED)?;
        Some(share.round_dp(1).to_string())
    };
    let money = |price: Decimal| Json::String(price.to_string());
    Ok(Edit {
        written: list.spell(&row, column, after)?,
        item: Item {
            currency,
            ..item(&row, "price", before.map_or(Json::Null, money), money(after))
        },
        value_field: Some("price"),
        reverse: (before.filter(|it| *it >= Decimal::ZERO))
            .map(|it| json!({ "price": it.to_string() })),
        margin: (before.and_then(margin).zip(margin(after)))
            .map(|(before, after)| json!({ "before": before, "after": after })),
        row,
        column,
    })
}

pub fn restock<'a>(list: &List<'a>, column: usize, line: StockLine) -> Result<Edit<'a>> {
    let row = list.row(scalar("id", &line.id)?)?;
    let fault = |why: String| list.fault(&row, why);
    let before = list.figure(&row, column).map_err(fault)?;
    let (after, value_field) = match (&line.add, &line.stock, before) {
        (Some(add), None, Some(before)) => (before + amount("add", add)?, None),
        (Some(_), None, None) => {
            return Err(fault("its stock is empty; give the new count as `stock`".into()));
        }
        (None, Some(stock), _) => (amount("stock", stock)?, Some("stock")),
        _ => return Err(fault("give either `add` or `stock`".into())),
    };
    if after < before.unwrap_or_default().min(Decimal::ZERO) {
        return Err(fault(format!("that would leave {after} in stock")));
    }
    let fitted = (list.spelling(column).fit(after, before))
        .map_err(|why| fault(format!("the stock {after} {why}")))?;
    // A difference, so that what was sold in between stays sold.
    let reverse = (before.filter(|it| *it >= Decimal::ZERO))
        .map(|before| json!({ "add": (before - after).normalize().to_string() }));
    Ok(Edit {
        written: list.spell(&row, column, fitted)?,
        item: item(&row, "stock", before.map_or(Json::Null, count), count(after)),
        value_field,
        reverse,
        margin: None,
        row,
        column,
    })
}

pub fn reword<'a>(
    list: &List<'a>,
    fields: &[(String, usize)],
    line: ListingLine,
) -> Result<Edit<'a>> {
    let ListingLine { id, field, value } = line;
    let row = list.row(scalar("id", &id)?)?;
    let fault = |why: String| list.fault(&row, why);
    let Some(&(_, column)) = fields.iter().find(|(name, _)| *name == field) else {
        let names: Vec<_> = fields.iter().map(|(name, _)| name.as_str()).collect();
        return Err(fault(format!(
            "{:?} is not one of the listing fields [{}]; prices and stock have their own operations",
            clip(&field, 80),
            names.join(", ")
        )));
    };
    list.check_width(&row).map_err(fault)?;
    if value.chars().nth(MAX_CELL_CHARS).is_some() {
        return Err(fault(format!("a cell holds at most {MAX_CELL_CHARS} characters")));
    }
    (formula::check(&value).map_err(String::from).and_then(|()| list.charset.encode(&value)))
        .map_err(|why| fault(format!("the new {field} {why}")))?;
    let before = row.record.value(column);
    Ok(Edit {
        item: item(&row, &field, Json::from(&*before), value.as_str().into()),
        written: value,
        value_field: Some("value"),
        reverse: formula::check(&before).ok().map(|()| json!({ "field": field, "value": before })),
        margin: None,
        row,
        column,
    })
}

fn item(row: &Row, field: &str, before: Json, after: Json) -> Item {
    Item { target: row.id.to_string(), field: field.into(), before, after, ..Item::default() }
}

pub fn count(stock: Decimal) -> Json {
    Json::Number(stock.normalize().to_string())
}

/// A string, or a number as it was spelt.
pub fn scalar<'a>(name: &str, value: &'a Json) -> Result<&'a str> {
    match value {
        Json::String(text) | Json::Number(text) => Ok(text),
        _ => Err(Refusal::invalid(format!("{name} must be a string or a number"))),
    }
}

pub fn amount(name: &str, value: &Json) -> Result<Decimal> {
    let text = scalar(name, value)?;
    let number = Decimal::from_str_exact(text).ok().filter(|_| !text.contains('_'));
    number.filter(|it| it.abs() <= LARGEST.into()).ok_or_else(|| {
        Refusal::invalid(format!(
            "{name} must be a plain decimal of at most 12 digits before the point, such as \
             1234.50, and not {:?}",
            clip(text, 40)
        ))
    })
}
