//! What an agent may read: ids and figures as facts, and all words as untrusted text.

use countersign_core::Json;
use countersign_core::backend::Reading;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::json;

use super::edit::{amount, count, scalar};
use super::list::{List, Row};
use crate::{Refusal, Result};

pub const MAX_RESULTS: usize = 100;
pub const MAX_RECORDS: usize = 25;
const USUAL_RESULTS: usize = 25;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    text: Option<String>,
    min_price: Option<Json>,
    max_price: Option<Json>,
    min_stock: Option<Json>,
    max_stock: Option<Json>,
    limit: Option<usize>,
    offset: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Get {
    ids: Vec<Json>,
}

pub fn search(list: &List, search: &Search) -> Result<Reading> {
    let (limit, offset) = (search.limit.unwrap_or(USUAL_RESULTS), search.offset.unwrap_or(0));
    if !(1..=MAX_RESULTS).contains(&limit) {
        return Err(Refusal::invalid(format!("limit must be from 1 to {MAX_RESULTS}")));
    }
    let mut ranges = Vec::new();
    for (name, column, bounds) in [
        ("price", list.header.price, [&search.min_price, &search.max_price]),
        ("stock", list.header.stock, [&search.min_stock, &search.max_stock]),
    ] {
        let [least, most] = bounds.map(|it| it.as_ref().map(|it| amount(name, it)).transpose());
        if bounds.iter().any(|bound| bound.is_some()) {
            let absent = || Refusal::invalid(format!("this list has no {name} column"));
            let range = least?.unwrap_or(Decimal::MIN)..=most?.unwrap_or(Decimal::MAX);
            ranges.push((column.ok_or_else(absent)?, range));
        }
    }
    let wanted = search.text.as_deref().unwrap_or_default().to_lowercase();
    let fields = list.other_fields();
    let has_words = |row: &Row| {
        let cells = fields.iter().map(|(_, column)| row.record.value(*column));
        let all = cells.fold(row.id.to_string(), |all, cell| all + " " + &cell).to_lowercase();
        wanted.split_whitespace().all(|word| all.contains(word))
    };

    let (mut page, mut total, mut without_figure) = (Vec::new(), 0, 0);
    for row in list.rows().filter(|row| wanted.is_empty() || has_words(row)) {
        let fits = ranges.iter().try_fold(true, |fits, (column, range)| {
            Some(range.contains(&list.figure(&row, *column).ok()??) && fits)
        });
        without_figure += usize::from(fits.is_none());
        if fits == Some(true) {
            page.extend((total >= offset && page.len() < limit).then_some(row));
            total += 1;
        }
    }
    let name = fields.into_iter().filter(|(_, column)| Some(*column) == list.header.name);
    let mut reading = reading(list, &page, &name.collect::<Vec<_>>());
    reading.facts.set("total", Json::of(&total));
    if offset.saturating_add(limit) < total {
        reading.facts.set("next_offset", Json::of(&(offset + limit)));
    }
    if without_figure > 0 {
        reading.facts.set("left_out_for_lack_of_a_figure", Json::of(&without_figure));
    }
    Ok(reading)
}

pub fn get(list: &List, Get { ids }: &Get) -> Result<Reading> {
    if !(1..=MAX_RECORDS).contains(&ids.len()) {
        return Err(Refusal::invalid(format!("give from 1 to {MAX_RECORDS} ids")));
    }
    let rows: Vec<_> = ids.iter().map(|id| list.row(scalar("id", id)?)).collect::<Result<_>>()?;
    let reading = reading(list, &rows, &list.other_fields());
    Ok(Reading { full_ids: reading.ids.clone(), ..reading })
}

fn reading(list: &List, rows: &[Row], fields: &[(String, usize)]) -> Reading {
    let object = || Json::Object(Box::default());
    let (mut facts, mut untrusted) = (object(), object());
    facts.set("products", Json::Array(rows.iter().map(|row| figures(list, row)).collect()));
    for row in rows.iter().filter(|_| !fields.is_empty()) {
        let mut words = object();
        fields.iter().for_each(|(field, column)| words.set(field, &*row.record.value(*column)));
        untrusted.set(&row.id, words);
    }
    let ids = rows.iter().map(|row| row.id.to_string()).collect();
    Reading { facts, untrusted, ids, full_ids: Vec::new() }
}

fn figures(list: &List, row: &Row) -> Json {
    let header = &list.header;
    let mut facts = Json::of(&json!({ "id": row.id }));
    let mut problem = list.row(&row.id).err();
    for (field, column) in [("price", header.price), ("cost", header.cost), ("stock", header.stock)]
    {
        let Some(column) = column else { continue };
        let figure = list.figure(row, column).unwrap_or_else(|why| {
            problem.get_or_insert_with(|| list.fault(row, why));
            None
        });
        let shown =
            |it: Decimal| if field == "stock" { count(it) } else { Json::String(it.to_string()) };
        facts.set(field, figure.map_or(Json::Null, shown));
    }
    if let Some(currency) = header.price.and_then(|column| list.currency(row, column)) {
        facts.set("currency", currency.as_str());
    }
    if let Some(problem) = problem {
        facts.set("problem", problem.message.as_str());
    }
    facts
}
