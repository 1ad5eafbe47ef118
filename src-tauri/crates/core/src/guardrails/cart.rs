//! The limits on an order, whose lines are in `facts.cart`.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rust_decimal::Decimal;

use super::{Guardrails, Tally, quoted};
use crate::Json;
use crate::backend::{cart_lines, line_id};
use crate::policy::Cart;

/// Whether it has the total, currency and lines that spending caps and these limits read.
pub fn is_readable(facts: &Json) -> bool {
    Cart::of(facts).is_some_and(|it| it.total >= Decimal::ZERO && !it.currency.trim().is_empty())
        && !cart_lines(facts).is_empty()
}

pub(super) fn check(limits: &Guardrails, facts: &Json, tally: &mut Tally) {
    if !is_readable(facts) {
        return tally.refuse(
            "The order's total, currency and lines cannot be read from the backend's facts.cart, \
             so no cap or limit can measure it. Tell the operator."
                .into(),
        );
    }
    let lines = cart_lines(facts);
    let (count, most) = (lines.len(), limits.max_cart_lines);
    if tally.exceeds("max_cart_lines", None, count, most) {
        tally.refuse(format!(
            "The cart has {count} lines, and max_cart_lines is {most}. Take some out."
        ));
    }
    let currencies =
        lines.iter().chain(facts.get("cart")).filter_map(|it| it.get("currency")?.as_str());
    let currencies: BTreeSet<_> = currencies.map(str::to_uppercase).collect();
    if currencies.len() > 1 {
        let all = quoted(&Vec::from_iter(currencies).join(" and "));
        tally.refuse(format!(
            "The cart mixes {all}, and the limit is one currency. Make an order for each."
        ));
    }

    // Summed, so that several lines of one item do not add up past the limit.
    let mut quantities = IndexMap::<String, Decimal>::new();
    for line in lines {
        let id = line_id(line);
        if line.get("is_family") == Some(&Json::Bool(true)) {
            tally.refuse(format!(
                "{} is a family of products. Order one of its variants by its own id.",
                quoted(&id)
            ));
        }
        match line.get("quantity").and_then(Json::decimal).filter(|it| *it > Decimal::ZERO) {
            Some(quantity) => {
                let sum = quantities.entry(id).or_default();
                *sum = sum.saturating_add(quantity);
            }
            None => tally.refuse(format!(
                "The quantity of {} is not a number above zero. Set it, or take the line out.",
                quoted(&id)
            )),
        }
    }
    let most = limits.max_quantity;
    for (id, quantity) in quantities {
        if tally.exceeds("max_quantity", Some(&id), quantity, most) {
            tally.refuse(format!(
                "The cart has {quantity} of {}, and max_quantity is {most}. Order at most {most}.",
                quoted(&id)
            ));
        }
    }
}
