//! The limits on a merchant's change: its rows, prices, stock, promotions, budgets and text.

use std::collections::HashSet;

use indexmap::IndexMap;
use rust_decimal::{Decimal, RoundingStrategy};

use super::{Guarded, Guardrails, Tally, quoted};
use crate::backend::Item;
use crate::{Json, untrusted};

const STOCK: &str = "stock";

/// A field in one spelling: `Tax Category`, `taxCategory` and `tax_category` are the same.
/// It has a part for each step of a path such as `variants.0.price`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Field(Vec<String>);

impl Field {
    fn new(name: &str) -> Self {
        let name = untrusted::clean(name).to_lowercase();
        let plain = |part: &str| part.chars().filter(|it| it.is_alphanumeric()).collect::<String>();
        Self(name.split(['.', '/', '[']).map(plain).filter(|part| !part.is_empty()).collect())
    }

    fn is_any(&self, fields: &[Field]) -> bool {
        let holds = |Field(parts): &Field| {
            !parts.is_empty() && self.0.windows(parts.len()).any(|run| run == parts)
        };
        fields.iter().any(holds)
    }

    /// As `sale_price` does `price`.
    fn resembles_any(&self, fields: &[Field]) -> bool {
        let name = self.0.concat();
        fields.iter().any(|Field(parts)| name.contains(&parts.concat()))
    }
}

pub(super) fn check(limits: &Guardrails, guarded: Guarded, items: &[Item], tally: &mut Tally) {
    let (count, most) = (items.len(), limits.max_items);
    if tally.exceeds("max_items", None, count, most) {
        tally.refuse(format!(
            "The change has {count} items, and max_items is {most}. Stage at most {most} at a \
             time."
        ));
    }
    let fields = |names: &[String]| Vec::from_iter(names.iter().map(|name| Field::new(name)));
    let (protected, prices) = (fields(&limits.protected_fields), fields(&limits.price_fields));
    let [stock, discount, budget] = [STOCK, "discount_pct", "budget"].map(|it| [Field::new(it)]);

    let free = fields(&limits.free_fields);

    let mut seen = HashSet::new();
    let mut cuts = IndexMap::<&str, Cuts>::new();
    for item in items {
        let field = Field::new(&item.field);
        let mut row = Row { item, limits, tally };
        let (is_price, is_stock) = (field.is_any(&prices), field.is_any(&stock));
        if !seen.insert((&item.target, field.clone())) {
            row.refuse(
                "has more than one line, and the limit is 1. Send one line with the final value.",
            );
        } else if field.is_any(&protected) && !item.new {
            row.refuse("is one of the protected_fields, which are never changed. Leave it out.");
        } else if guarded == Guarded::ListingUpdate && (is_price || is_stock) {
            let instead = if is_price { "price_update" } else { "inventory_action" };
            row.refuse(&format!("cannot change in a listing update. Stage that as {instead}."));
        } else if is_price {
            row.price(guarded == Guarded::Promotion);
            cuts.entry(&item.target).or_default().price(item);
        } else if is_stock {
            row.restock();
        } else if field.is_any(&discount) {
            row.discount();
            cuts.entry(&item.target).or_default().discount(item);
        } else if field.is_any(&budget) {
            row.budget();
        } else if needs_limit(guarded, item, field.resembles_any(&prices)) && !field.is_any(&free) {
            row.refuse(
                "is measured by no limit. Leave it out, or ask the operator to add it to \
                 price_fields, or to free_fields if it needs no limit.",
            );
        } else if guarded == Guarded::ListingUpdate {
            row.length();
        }
    }

    let limit = limits.max_promotion_pct.0;
    for (target, cuts) in cuts {
        let Some(depth) = cuts.together().map(|depth| rounded_up(depth, limit)) else { continue };
        if tally.exceeds("max_promotion_pct", Some(target), depth, limit) {
            tally.refuse(format!(
                "Together, the cuts to {} come to {}% off, and max_promotion_pct is {limit}. \
                 Offer at most {limit}% off in all.",
                quoted(target),
                depth.normalize()
            ));
        }
    }
}

/// Whether a field that no limit reads could still cost money.
fn needs_limit(guarded: Guarded, item: &Item, resembles_price: bool) -> bool {
    let is_figure = [&item.before, &item.after]
        .iter()
        .any(|value| matches!(value, Json::Number(_)) || value.decimal().is_some());
    match guarded {
        Guarded::PriceUpdate => true,
        _ if item.currency.is_some() => true,
        // A weight or a barcode is content.
        Guarded::ListingUpdate => is_figure && resembles_price,
        _ => is_figure,
    }
}

/// The shares of one target's price that a change's rows leave, each below 1.
#[derive(Default)]
struct Cuts {
    /// The deepest: two prices of one target are not paid on top of each other.
    price: Option<Decimal>,
    discounts: Vec<Decimal>,
}

impl Cuts {
    fn price(&mut self, item: &Item) {
        let prices = item.after.decimal().zip(item.before.decimal());
        let left = prices.and_then(|(after, before)| after.checked_div(before)).filter(is_cut);
        self.price = self.price.into_iter().chain(left).min();
    }

    fn discount(&mut self, item: &Item) {
        let left = item.after.decimal().map(|pct| Decimal::ONE - pct / Decimal::ONE_HUNDRED);
        self.discounts.extend(left.filter(is_cut));
    }

    /// In percent, if there is more than one.
    fn together(mut self) -> Option<Decimal> {
        self.discounts.extend(self.price);
        let left: Decimal = self.discounts.iter().product();
        (self.discounts.len() > 1).then(|| (Decimal::ONE - left) * Decimal::ONE_HUNDRED)
    }
}

fn is_cut(left: &Decimal) -> bool {
    (Decimal::ZERO..Decimal::ONE).contains(left)
}

/// So that a percentage which is over never reads as the limit itself.
fn rounded_up(percent: Decimal, limit: Decimal) -> Decimal {
    percent.round_dp_with_strategy(limit.scale().max(2), RoundingStrategy::AwayFromZero)
}

struct Row<'a> {
    item: &'a Item,
    limits: &'a Guardrails,
    tally: &'a mut Tally,
}

impl Row<'_> {
    fn refuse(&mut self, why: &str) {
        let Item { target, field, .. } = self.item;
        self.tally.refuse(format!("The {} of {} {why}", quoted(field), quoted(target)));
    }

    fn exceeds(&mut self, name: &str, value: Decimal, limit: Decimal) -> bool {
        self.tally.exceeds(name, Some(&self.item.target), value, limit)
    }

    fn after(&mut self) -> Option<Decimal> {
        let after = self.item.after.decimal().filter(|after| *after >= Decimal::ZERO);
        if after.is_none() {
            let value = quoted(&self.item.after.to_string());
            self.refuse(&format!("would be {value}. Give a plain number that is not negative."));
        }
        after
    }

    fn price(&mut self, is_promotion: bool) {
        let Some(after) = self.after() else { return };
        if after.is_zero() {
            return self.refuse("would be 0. Give a price above zero.");
        }
        if self.item.new && self.item.before == Json::Null && !is_promotion {
            return;
        }
        let before = self.item.before.decimal().filter(|before| *before > Decimal::ZERO);
        let is_discount = is_promotion && before.is_none_or(|before| after < before);
        let (name, limit) = match is_discount {
            true => ("max_promotion_pct", self.limits.max_promotion_pct.0),
            false => ("max_price_move_pct", self.limits.max_price_move_pct.0),
        };
        let Some((before, moved)) = before.and_then(|it| Some((it, percent_move(it, after)?)))
        else {
            let value = quoted(&self.item.before.to_string());
            return self.refuse(&format!(
                "is {value} now, so its move to {after} cannot be held to {name}. Ask the \
                 operator to set it in the system itself."
            ));
        };
        let moved = rounded_up(moved, limit);
        if self.exceeds(name, moved, limit) {
            let (moved, bound) = (moved.normalize(), furthest(before, after, limit));
            let side = if after < before { "at least" } else { "at most" };
            self.refuse(&format!(
                "would move {moved}%, from {before} to {after}, and {name} is {limit}. Make it \
                 {side} {bound}, or ask the operator to change the limit."
            ));
        }
    }

    fn restock(&mut self) {
        let Some(after) = self.after() else { return };
        let before = match &self.item.before {
            Json::Null => Some(Decimal::ZERO),
            before => before.decimal(),
        };
        let Some(added) = before.and_then(|before| after.checked_sub(before)) else {
            let value = quoted(&self.item.before.to_string());
            return self.refuse(&format!(
                "is {value} now, so a restock cannot be held to max_restock. Ask the operator to \
                 set it in the system itself."
            ));
        };
        let limit = self.limits.max_restock;
        if added > Decimal::ZERO && self.exceeds("max_restock", added, limit.into()) {
            self.refuse(&format!(
                "would grow by {added} units, and max_restock is {limit}. Add at most {limit}."
            ));
        }
    }

    fn discount(&mut self) {
        // It ends the promotion.
        if self.item.after == Json::Null {
            return;
        }
        let (Some(depth), limit) = (self.after(), self.limits.max_promotion_pct.0) else { return };
        if self.exceeds("max_promotion_pct", depth, limit) {
            self.refuse(&format!(
                "would be {depth}%, and max_promotion_pct is {limit}. Offer at most {limit}% off."
            ));
        }
    }

    fn budget(&mut self) {
        let (Some(sum), limit) = (self.after(), self.limits.max_campaign_budget.0) else { return };
        if self.exceeds("max_campaign_budget", sum, limit) {
            self.refuse(&format!(
                "would be {sum}, and max_campaign_budget is {limit}. Plan for at most {limit}."
            ));
        }
    }

    fn length(&mut self) {
        let chars = match &self.item.after {
            Json::String(text) => text.chars().count(),
            other => other.to_string().chars().count(),
        };
        let limit = self.limits.max_field_chars;
        if self.exceeds("max_field_chars", chars.into(), limit.into()) {
            self.refuse(&format!(
                "would have {chars} characters, and max_field_chars is {limit}. Shorten it."
            ));
        }
    }
}

fn percent_move(before: Decimal, after: Decimal) -> Option<Decimal> {
    (after - before).abs().checked_mul(Decimal::ONE_HUNDRED)?.checked_div(before)
}

/// The price nearest to `after` that `limit` allows. It lies between the two, so nothing overflows.
fn furthest(before: Decimal, after: Decimal, limit: Decimal) -> Decimal {
    let places = before.scale().max(after.scale());
    let step = (before / Decimal::ONE_HUNDRED * limit).trunc_with_scale(places);
    if after < before { before - step } else { before.saturating_add(step) }
}
