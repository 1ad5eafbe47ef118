//! The arithmetic on a change card. It is decimal, and a figure that cannot be exact is left out.

use std::collections::BTreeMap;

use countersign_core::Json;
use countersign_core::backend::{Item, Limit};
use countersign_core::text::Piece;
use rust_decimal::{Decimal, RoundingStrategy};
use serde::Serialize;
use ts_rs::TS;

use super::{fact, label, name};

/// Without a currency, digits in any other field may as well be a code.
const QUANTITIES: [&str; 4] = ["price", "stock", "quantity", "budget"];
const NEAR_PERCENT: u8 = 80;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export, rename = "ChangeMove")]
pub struct Move {
    pub up: bool,
    /// With its sign.
    pub by: String,
    /// With its sign, to one decimal place. `None` from zero, and for a move too small for that.
    pub percent: Option<String>,
}

/// In percent.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeMargin")]
pub struct Margin {
    pub before: Option<Vec<Piece>>,
    pub after: Vec<Piece>,
    pub is_loss: bool,
}

/// Of one field in one currency.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeTotal")]
pub struct Total {
    pub field: Vec<Piece>,
    pub currency: Vec<Piece>,
    pub count: usize,
    pub before: String,
    pub after: String,
    pub moved: Option<Move>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeGauge")]
pub struct Gauge {
    /// The guardrail's setting.
    pub name: String,
    pub target: Option<Vec<Piece>>,
    pub value: String,
    pub limit: String,
    /// How much of the limit is used, up to 100.
    pub percent: u8,
    pub nearness: Nearness,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Nearness {
    Within,
    Near,
    Over,
}

/// The library rounds a sum that has too many digits, and drops the places of a zero.
fn add(left: Decimal, right: Decimal) -> Option<Decimal> {
    let scale = left.scale().max(right.scale());
    let mut sum = left.checked_add(right)?;
    sum.rescale(scale);
    (sum.scale() == scale).then_some(sum)
}

/// How much of `whole` is `part`, from 0 to 100.
pub fn share(part: Decimal, whole: Decimal) -> u8 {
    let percent = part.checked_div(whole).and_then(|it| it.checked_mul(Decimal::ONE_HUNDRED));
    let percent =
        percent.unwrap_or(if part > whole { Decimal::ONE_HUNDRED } else { Decimal::ZERO });
    u8::try_from(percent.clamp(Decimal::ZERO, Decimal::ONE_HUNDRED)).unwrap_or_default()
}

impl Nearness {
    pub fn of(value: Decimal, limit: Decimal) -> Self {
        match share(value, limit) {
            _ if value > limit => Self::Over,
            NEAR_PERCENT.. => Self::Near,
            _ => Self::Within,
        }
    }
}

impl Move {
    pub(super) fn of(item: &Item) -> Option<Self> {
        let is_quantity = item.currency.is_some() || QUANTITIES.contains(&&*item.field);
        Self::between(item.before.decimal()?, item.after.decimal()?).filter(|_| is_quantity)
    }

    fn between(before: Decimal, after: Decimal) -> Option<Self> {
        let by = add(after, -before).filter(|by| !by.is_zero())?;
        let up = by.is_sign_positive();
        let signed = |size: Decimal| format!("{}{}", if up { '+' } else { '−' }, size.abs());
        let percent = by.checked_div(before).and_then(|it| it.checked_mul(Decimal::ONE_HUNDRED));
        let percent = percent
            .map(|it| it.round_dp_with_strategy(1, RoundingStrategy::MidpointAwayFromZero))
            .filter(|percent| !percent.is_zero());
        Some(Self { up, by: signed(by), percent: percent.map(|it| signed(it.normalize())) })
    }
}

impl Margin {
    pub(super) fn of(margin: &Json) -> Option<Self> {
        let is_loss = margin.get("after")?.decimal().is_some_and(|after| after < Decimal::ZERO);
        Some(Self { before: fact(margin, "before"), after: fact(margin, "after")?, is_loss })
    }
}

/// None where no sum would have more than one row.
pub(super) fn totals(items: &[Item]) -> Vec<Total> {
    let mut groups: BTreeMap<(&str, &str), Vec<&Item>> = BTreeMap::new();
    for item in items {
        if let Some(currency) = &item.currency {
            groups.entry((&item.field, currency)).or_default().push(item);
        }
    }
    if groups.values().all(|items| items.len() == 1) {
        return Vec::new();
    }
    let total = |((field, currency), items): ((&str, &str), Vec<&Item>)| {
        let sum = |side: fn(&Item) -> &Json| {
            let mut values = items.iter().map(|item| side(item)).filter(|it| **it != Json::Null);
            values.try_fold(Decimal::ZERO, |sum, value| add(sum, value.decimal()?))
        };
        let (before, after) = (sum(|item| &item.before)?, sum(|item| &item.after)?);
        Some(Total {
            field: name(field),
            currency: name(currency),
            count: items.len(),
            before: before.to_string(),
            after: after.to_string(),
            moved: Move::between(before, after),
        })
    };
    groups.into_iter().filter_map(total).collect()
}

fn reading(limit: &Limit) -> Option<(Decimal, Decimal)> {
    Json::from(&*limit.value).decimal().zip(Json::from(&*limit.limit).decimal())
}

pub(super) fn is_over(limit: &Limit) -> bool {
    reading(limit).is_some_and(|(value, limit)| value > limit)
}

/// The nearest first.
pub(super) fn gauges(limits: &[Limit], facts: &Json) -> Vec<Gauge> {
    let mut nearest = BTreeMap::new();
    for (limit, reading) in limits.iter().filter_map(|limit| Some((limit, reading(limit)?))) {
        let held = nearest.entry(&limit.name).or_insert((limit, reading));
        if reading.0 > held.1.0 {
            *held = (limit, reading);
        }
    }
    let gauge =
        |(Limit { name: setting, target, .. }, (value, limit)): (&Limit, (_, Decimal))| Gauge {
            name: countersign_core::text::one_line(setting),
            target: target.as_deref().map(|id| label(facts, id).unwrap_or_else(|| name(id))),
            percent: share(value, limit),
            nearness: Nearness::of(value, limit),
            value: value.to_string(),
            limit: limit.to_string(),
        };
    let mut gauges: Vec<_> = nearest.into_values().map(gauge).collect();
    gauges.sort_by_key(|it| std::cmp::Reverse((it.nearness == Nearness::Over, it.percent)));
    gauges
}
