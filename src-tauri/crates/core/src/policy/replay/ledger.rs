//! What `recent()` and `spend` would have read, rebuilt as the history goes by.

use std::collections::{HashMap, VecDeque};

use rust_decimal::Decimal;
use wildmatch::WildMatch;

use crate::Time;
use crate::policy::{Case, Policy, Usage, Window};

pub struct Ledger {
    windows: Vec<Counter>,
    /// The start of the day that `spent` is for.
    today: Option<Time>,
    /// By currency.
    spent: HashMap<String, Decimal>,
}

struct Counter {
    window: Window,
    kinds: WildMatch,
    /// By agent, oldest first.
    times: HashMap<String, VecDeque<Time>>,
}

impl Ledger {
    pub fn new(windows: &[Window]) -> Self {
        let counter = |window: &Window| Counter {
            kinds: WildMatch::new(&window.kinds),
            window: window.clone(),
            times: HashMap::new(),
        };
        Self { windows: windows.iter().map(counter).collect(), today: None, spent: HashMap::new() }
    }

    /// Moves on to the case's time.
    pub fn usage(&mut self, policy: &Policy, case: &Case) -> Usage {
        let recent = self.windows.iter_mut().map(|counter| counter.count(case)).collect();
        let spent_today = case.subject.cart().and_then(|cart| {
            let today = Some(policy.day_start(case.now));
            if std::mem::replace(&mut self.today, today) != today {
                self.spent.clear();
            }
            self.spent.get(&cart.currency).copied()
        });
        Usage { recent, spent_today: spent_today.unwrap_or_default() }
    }

    /// Counts the case that `usage` was last asked about.
    pub fn add(&mut self, case: &Case, is_paid: bool) {
        for counter in &mut self.windows {
            if counter.kinds.matches(&case.subject.kind) {
                counter.times.entry(case.agent.clone()).or_default().push_back(case.now);
            }
        }
        if let Some(cart) = case.subject.cart().filter(|_| is_paid) {
            let spent = self.spent.entry(cart.currency).or_default();
            *spent = spent.saturating_add(cart.total);
        }
    }
}

impl Counter {
    fn count(&mut self, case: &Case) -> (Window, u64) {
        let count = self.times.get_mut(&case.agent).map_or(0, |times| {
            let start = case.now.minus(self.window.span);
            while times.pop_front_if(|time| *time <= start).is_some() {}
            times.len()
        });
        (self.window.clone(), count as u64)
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;
    use serde_json::json;

    use super::*;
    use crate::Json;
    use crate::policy::Trial;

    #[test]
    fn todays_spend_is_exact_and_keeps_to_the_policys_day_and_the_currency() {
        let text =
            "timezone: Europe/Berlin\nrules: [{id: cap, effect: deny, when: spend.today > 9}]";
        let policy = Policy::load(text, &TimeZone::UTC).unwrap();
        let order = |now: &str, total: &str, currency: &str| {
            let facts = json!({"cart": {"total": total, "currency": currency}});
            let request = json!({"kind": "shop.checkout", "facts": facts, "now": now});
            let trial: Trial = Json::of(&request).decode().unwrap();
            let subject = trial.subject("/").unwrap();
            trial.case(subject, &policy, Time::from_millis(0)).unwrap().0
        };
        let mut ledger = Ledger::new(&[]);
        // Midnight in Berlin is at 22:00 UTC.
        for (now, total, currency, is_paid, spent_before) in [
            ("2026-07-01T21:59:59Z", "100", "EUR", true, "0"),
            ("2026-07-01T22:00:00Z", "0.10", "EUR", true, "0"),
            ("2026-07-02T00:30:00Z", "0.20", "eur", true, "0.10"),
            ("2026-07-02T01:00:00Z", "7", "USD", true, "0"),
            ("2026-07-02T02:00:00Z", "1000", "EUR", false, "0.30"),
            ("2026-07-02T21:59:59Z", "1", "EUR", true, "0.30"),
            ("2026-07-02T22:00:00Z", "1", "USD", true, "0"),
        ] {
            let case = order(now, total, currency);
            assert_eq!(ledger.usage(&policy, &case).spent_today.to_string(), spent_before, "{now}");
            ledger.add(&case, is_paid);
        }
    }
}
