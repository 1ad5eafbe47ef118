//! The limits on an order, whose lines are in `facts.cart`.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rust_decimal::Decimal;

use super::{Guardrails, Tally, decimal, quoted};
use crate::Json;

pub(super) fn check(limits: &Guardrails, facts: &Json, tally: &mut Tally) {
    let Some(cart) = facts.get("cart") else { return };
    let lines = match cart.get("lines") {
        Some(Json::Array(lines)) => lines,
        None => return,
        Some(_) => {
            return tally.refuse("The cart's lines cannot be read. Tell the operator.".into());
        }
    };
    let (count, most) = (lines.len(), limits.max_cart_lines);
    if tally.exceeds("max_cart_lines", None, count, most) {
        tally.refuse(format!(
            "The cart has {count} lines, and max_cart_lines is {most}. Take some out."
        ));
    }
    let currencies = lines.iter().chain([cart]).filter_map(|it| it.get("currency")?.as_str());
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
        let id = line.get("id").unwrap_or(&Json::Null);
        let id = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
        if line.get("is_family") == Some(&Json::Bool(true)) {
            tally.refuse(format!(
                "{} is a family of products. Order one of its variants by its own id.",
                quoted(&id)
            ));
        }
        match line.get("quantity").and_then(decimal).filter(|it| *it > Decimal::ZERO) {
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
