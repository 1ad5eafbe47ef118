//! The daily cap on spending. Rules state it in any words they like, so it is found by trying them.

use rust_decimal::Decimal;

use super::expression::Source;
use super::{Case, Effect, Policy, Usage};

/// In the smallest unit of the order's total.
const GREATEST_CAP: i64 = 1 << 50;

impl Policy {
    /// The most that today's spending may come to with this order, before a rule on
    /// `spend.today_with_cart` denies it. `None` if no such rule holds it to an amount.
    pub fn daily_cap(&self, case: &Case, usage: &Usage) -> Option<Decimal> {
        let total = case.subject.cart()?.total;
        let caps: Vec<_> = self
            .rules_for(&case.subject.kind)
            .filter(|rule| rule.info.effect == Effect::Deny)
            .filter(|rule| rule.when.reads.sources.contains(&Source::SpendWithCart))
            .map(|rule| &rule.info.id)
            .collect();
        let amount = |units| Decimal::new(units, total.scale());
        let denies = |units| {
            let usage = Usage { spent_today: amount(units).saturating_sub(total), ..usage.clone() };
            let considered = self.decide(case, &usage).considered;
            considered.iter().any(|rule| rule.matched && caps.contains(&&rule.rule))
        };
        let (mut allowed, mut denied) = (0, GREATEST_CAP);
        if caps.is_empty() || denies(allowed) || !denies(denied) {
            return None;
        }
        while denied - allowed > 1 {
            let middle = allowed.midpoint(denied);
            if denies(middle) { denied = middle } else { allowed = middle }
        }
        Some(amount(allowed))
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;
    use serde_json::json;

    use super::*;
    use crate::policy::Trial;
    use crate::{Json, Time};

    fn cap(when: &str, currency: &str) -> Option<String> {
        let text = format!(
            "vars: {{cap: 1000}}\nrules:\n- {{id: cap, effect: deny, when: \"{when}\"}}\n\
             - {{id: closed, effect: deny, priority: 9}}"
        );
        let policy = Policy::load(&text, &TimeZone::UTC).unwrap();
        let facts = json!({"cart": {"total": "19.90", "currency": currency}});
        let trial: Trial =
            Json::of(&json!({"kind": "shop.checkout", "facts": facts})).decode().unwrap();
        let subject = trial.subject("/").unwrap();
        let (case, usage) = trial.case(subject, &policy, Time::from_millis(0)).unwrap();
        policy.daily_cap(&case, &usage).map(|cap| cap.to_string())
    }

    #[test]
    fn the_cap_is_found_however_the_rule_puts_it() {
        let in_euros = "cart.currency == 'EUR' && 250.5 < spend.today_with_cart";
        assert_eq!(cap("spend.today_with_cart > vars.cap", "USD").unwrap(), "1000.00");
        assert_eq!(cap("spend.today_with_cart >= vars.cap", "USD").unwrap(), "999.99");
        assert_eq!(cap(in_euros, "EUR").unwrap(), "250.50");
        assert_eq!(cap(in_euros, "USD"), None);
        assert_eq!(cap("cart.total > vars.cap", "USD"), None);
    }
}
