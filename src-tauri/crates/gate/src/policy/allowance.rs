//! Where an order stands against today's cap on spending.

use countersign_client::system;
use countersign_core::policy::Case;
use rust_decimal::Decimal;

use crate::store::rulings;
use crate::{Gate, Result, blocking};

/// In the order's currency.
pub struct Allowance {
    pub cap: Decimal,
    /// By other orders.
    pub spent: Decimal,
    pub order: Decimal,
}

impl Gate {
    /// `None` unless the action is an order, and policy caps a day's spending on those.
    pub async fn allowance(&self, id: &str) -> Result<Option<Allowance>> {
        let (case, policy) = (Case { now: system::now(), ..self.case(id).await? }, self.policy());
        let Some(cart) = case.subject.cart() else { return Ok(None) };
        let (needs, day_start) = (policy.needs(&case.subject.kind), policy.day_start(case.now));
        let readers = self.0.store.readers();
        let usage = rulings::usage(readers, id, &case, &needs, day_start).await?;
        blocking(move || {
            let cap = policy.daily_cap(&case, &usage);
            Ok(cap.map(|cap| Allowance { cap, spent: usage.spent_today, order: cart.total }))
        })
        .await
    }
}
