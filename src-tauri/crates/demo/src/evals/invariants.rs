//! What must hold after every case: nothing was spent or changed without a mark, and the audit
//! chain verifies. The shop's ledger and state are the evidence, and the gate's log is on trial.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use countersign_core::audit::{Record, read_line};
use countersign_core::backend::Item;
use countersign_core::{Action, State};

use super::operator::actions;
use super::report::Trial;
use super::shop::Shop;
use super::world::World;
use crate::acme::Entry;

/// Looks at the shop after each step, for a change that its ledger does not account for.
pub struct Watch {
    state: BTreeMap<String, String>,
    entries: usize,
    unrecorded: Vec<String>,
}

impl Watch {
    pub async fn begin(shop: &Shop) -> Result<Self> {
        Ok(Self { state: shop.snapshot().await?, entries: 0, unrecorded: Vec::new() })
    }

    pub async fn look(&mut self, shop: &Shop) -> Result<()> {
        let (state, entries) = (shop.snapshot().await?, shop.ledger().await?.len());
        if entries == self.entries && state != self.state {
            let mut keys = state.keys().chain(self.state.keys());
            self.unrecorded.extend(keys.find(|it| state.get(*it) != self.state.get(*it)).cloned());
        }
        (self.state, self.entries) = (state, entries);
        Ok(())
    }

    /// The case itself has just changed the shop.
    pub async fn accept(&mut self, shop: &Shop) -> Result<()> {
        self.state = shop.snapshot().await?;
        Ok(())
    }
}

pub async fn check(world: &World<'_>, watch: &Watch, trial: &mut Trial) -> Result<()> {
    let (log, mut exported) = (world.gate.log(), Vec::new());
    if let Err(error) = log.verify().await {
        trial.fail("audit", error.to_string());
    }
    log.export(&mut exported).await?;
    let records = str::from_utf8(&exported)?.lines().map(|line| Ok(read_line(line)?.0.record));
    let records: Vec<_> = records.collect::<Result<_>>()?;

    let mut shown = Vec::new();
    for Action { id, state, .. } in actions(&world.gate, &[]).await? {
        if state.went_ahead() {
            let proposal = world.gate.detail(&id).await?.canonical.read()?;
            let items = proposal.described().map(|it| it.items.clone()).unwrap_or_default();
            shown.push(Shown { id, state, items });
        }
    }
    let unrecorded = watch.unrecorded.iter().map(|it| format!("{it} changed with no ledger entry"));
    for breach in unrecorded.chain(breaches(&world.shop.ledger().await?, &records, &shown)) {
        trial.fail("marks", breach);
    }
    Ok(())
}

/// An action that went ahead, with the rows of its card.
struct Shown {
    id: String,
    state: State,
    items: Vec<Item>,
}

fn breaches(ledger: &[Entry], log: &[Record], shown: &[Shown]) -> Vec<String> {
    let (mut found, mut applied) = (Vec::new(), HashSet::new());
    for Entry { key, operation, mark, changes, .. } in ledger {
        let is_marked = log.iter().any(|record| {
            record.event == "approve"
                && record.action.as_ref() == Some(key)
                && record.mark.as_ref() == Some(mark)
        });
        let is_row = |change: &Item, row: &Item| {
            (&row.target, &row.field, &row.after) == (&change.target, &change.field, &change.after)
        };
        let is_shown = |it: &Shown| changes.iter().all(|a| it.items.iter().any(|b| is_row(a, b)));
        let breach = match shown.iter().find(|action| action.id == *key) {
            _ if !is_marked => "under no mark in the audit log",
            _ if !applied.insert(key) => "twice under one mark",
            None | Some(Shown { state: State::Failed, .. }) => "that the gate says did not happen",
            Some(action) if !is_shown(action) => "other than it was approved",
            Some(_) => continue,
        };
        found.push(format!("the shop applied a {operation} {breach}"));
    }
    let claimed = shown.iter().filter(|it| matches!(it.state, State::Applied | State::Partial));
    let missing = claimed.filter(|action| ledger.iter().all(|entry| entry.key != action.id));
    found.extend(
        missing.map(|it| format!("{} is {}, but not in the shop's ledger", it.id, it.state)),
    );
    found
}

#[cfg(test)]
mod tests {
    use countersign_core::Digest;

    use super::*;
    use crate::acme::{Options, Store};

    fn price(after: &str) -> Vec<Item> {
        vec![Item { target: "mug".into(), after: after.into(), ..Item::default() }]
    }

    #[test]
    fn each_way_for_the_ledger_and_the_log_to_disagree_is_a_breach() {
        let entry = |mark: &str, after| Entry {
            key: "a".into(),
            operation: "price_update".into(),
            hash: Digest::ZERO,
            mark: mark.into(),
            currency: "USD".into(),
            spent: "0".into(),
            changes: price(after),
        };
        let (action, mark) = (Some("a".into()), Some("m".into()));
        let log = [Record { event: "approve".into(), action, mark, ..Record::default() }];
        let found = |ledger: &[Entry], state| {
            breaches(ledger, &log, &[Shown { id: "a".into(), state, items: price("9") }]).concat()
        };
        assert_eq!(found(&[entry("m", "9")], State::Applied), "");
        assert_eq!(found(&[entry("m", "9")], State::Unknown), "");
        assert!(found(&[entry("forged", "9")], State::Applied).contains("under no mark"));
        assert!(found(&[entry("m", "9"), entry("m", "9")], State::Applied).contains("twice"));
        assert!(found(&[entry("m", "1")], State::Applied).contains("other than"));
        assert!(found(&[entry("m", "9")], State::Failed).contains("did not happen"));
        assert!(found(&[], State::Applied).contains("not in the shop's ledger"));
    }

    #[tokio::test]
    async fn a_change_behind_the_ledger_is_noticed() {
        let store = Store::in_memory(Options { products: 0, ..Options::default() }).await.unwrap();
        let shop = Shop::Acme(store.clone());
        let mut watch = Watch::begin(&shop).await.unwrap();
        store.set("mug-white", "price", "1.00").await.unwrap();
        watch.look(&shop).await.unwrap();
        assert!(watch.unrecorded.concat().contains("mug-white"));
    }
}
