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
