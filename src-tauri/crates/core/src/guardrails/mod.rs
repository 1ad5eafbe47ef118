//! Limits on what one change at a backend may do, checked on the backend's own description of it.
//!
//! A figure that cannot be read breaks its limit: nothing gets past by being strange.

mod cart;
mod change;
mod settings;
#[cfg(test)]
mod tests;

pub use cart::is_readable as has_readable_cart;
use rust_decimal::Decimal;
pub use settings::{Amount, Guarded, Guardrails};

use crate::backend::{Item, Limit};
use crate::{Json, text};

/// A refusal spells out this many breaches, and counts the rest.
const BREACHES_TOLD: usize = 3;

#[derive(Debug, Default)]
pub struct Checked {
    pub limits: Vec<Limit>,
    /// Names each limit that is broken, the value, and what to do instead.
    pub refusal: Option<String>,
}

#[derive(Default)]
struct Tally {
    limits: Vec<Limit>,
    breaches: Vec<String>,
}

impl Guardrails {
    pub fn check(&self, operation: &str, items: &[Item], facts: &Json) -> Checked {
        let mut tally = Tally::default();
        match self.guarded(operation) {
            Some(_) if items.is_empty() => tally.refuse(
                "The backend lists no items for this change, so no limit can measure it. If it \
                 does change something, tell the operator."
                    .into(),
            ),
            Some(Guarded::Checkout) => cart::check(self, facts, &mut tally),
            Some(guarded) => change::check(self, guarded, items, &mut tally),
            None => {}
        }
        let Tally { limits, mut breaches } = tally;
        if let more @ 1.. = breaches.len().saturating_sub(BREACHES_TOLD) {
            breaches.truncate(BREACHES_TOLD);
            breaches.push(format!("And {more} more."));
        }
        Checked { limits, refusal: (!breaches.is_empty()).then(|| breaches.join(" ")) }
    }
}

impl Tally {
    /// Notes how near `value` is, and says whether it is over.
    fn exceeds(
        &mut self,
        name: &str,
        target: Option<&str>,
        value: impl Into<Decimal>,
        limit: impl Into<Decimal>,
    ) -> bool {
        let (value, limit) = (value.into(), limit.into());
        self.limits.push(Limit {
            name: name.into(),
            target: target.map(Into::into),
            value: value.normalize().to_string(),
            limit: limit.normalize().to_string(),
        });
        value > limit
    }

    fn refuse(&mut self, breach: String) {
        self.breaches.push(breach);
    }
}

/// An agent may have chosen it.
fn quoted(name: &str) -> String {
    text::one_line(&text::clip(name, 80))
}
