//! One task for each connector: it lists the runtime's threads, and tends those that have changed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use countersign_core::State;
use countersign_core::api::Change;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until};

use super::answering::Tended;
use super::{Listed, Survey};
use crate::{ConnectorSettings, Gate, Order, Query, Result};

const QUICK_PAUSE: Duration = Duration::from_millis(500);
const IDLE_PAUSE: Duration = Duration::from_secs(5);
/// How long after the last activity it stays quick.
const ALERT_FOR: Duration = Duration::from_secs(60);
const LONGEST_RETRY: Duration = Duration::from_secs(60);

struct Poller {
    gate: Gate,
    name: String,
    /// The version of each listed thread when it was last tended.
    seen: HashMap<String, String>,
    /// To be tended at the next poll, whatever the list says.
    later: HashSet<String>,
    /// The threads being tended, and whether there has been news of each since that began.
    under_way: HashMap<String, bool>,
    /// Dropping a handle lets its task finish.
    tasks: FuturesUnordered<JoinHandle<(String, Result<Tended>)>>,
    down: Option<String>,
    caveat: Option<String>,
    troubled: BTreeMap<String, Trouble>,
    last_activity: Instant,
}

/// Why a thread could not be tended. The pause before the next try doubles each time.
struct Trouble {
    why: String,
    pause: Duration,
    until: Instant,
}

impl Gate {
    /// Starts and stops pollers as the settings change. Only the leading process polls.
    pub(crate) fn start_connectors(&self) {
        let (shared, mut settings) = (Arc::downgrade(&self.0), self.watch_settings());
        let (mut closing, mut lead) = (self.0.closing.subscribe(), self.watch_lead());
        tokio::spawn(async move {
            let mut running: Vec<(ConnectorSettings, JoinHandle<()>)> = Vec::new();
            while let Some(gate) = Gate::while_open(&shared) {
                let mut wanted = settings.borrow_and_update().connectors.clone();
                if !*lead.borrow_and_update() {
                    wanted.clear();
                }
                let unwanted: Vec<_> =
                    running.extract_if(.., |(it, _)| !wanted.contains(it)).collect();
                for (connector, task) in unwanted {
                    task.abort();
                    let _ = task.await;
                    gate.report_health(&connector.name, None);
                }
                for connector in wanted {
                    if !running.iter().any(|(known, _)| *known == connector) {
                        let poller = Poller::new(gate.clone(), connector.name.clone());
                        running.push((connector, tokio::spawn(poller.run())));
                    }
                }
                drop(gate);
                tokio::select! {
                    _ = settings.changed() => {}
                    _ = lead.changed() => {}
                    _ = closing.changed() => {}
                }
            }
            running.iter().for_each(|(_, task)| task.abort());
        });
    }
}

impl Poller {
    fn new(gate: Gate, name: String) -> Self {
        Self {
            gate,
            name,
            seen: HashMap::new(),
            later: HashSet::new(),
            under_way: HashMap::new(),
            tasks: FuturesUnordered::new(),
            down: None,
            caveat: None,
            troubled: BTreeMap::new(),
            last_activity: Instant::now(),
        }
    }

    async fn run(mut self) {
        let mut changes = self.gate.changes(self.gate.head().seq);
        let mut next_poll = Instant::now();
        loop {
            tokio::select! {
                () = sleep_until(next_poll) => {
                    let began = Instant::now();
                    self.down = self.poll().await.err().map(|error| error.to_string());
                    let is_alert = self.last_activity.elapsed() < ALERT_FOR;
                    let pause = if is_alert { QUICK_PAUSE } else { IDLE_PAUSE };
                    // A server that is slow to list its threads is asked less often.
                    next_poll = Instant::now() + pause.max(began.elapsed().min(IDLE_PAUSE));
                }
                Ok(batch) = changes.next() => batch.into_iter().for_each(|it| self.hear(it)),
                Some(Ok((thread, tended))) = self.tasks.next() => self.finish(thread, tended),
            }
            let trouble = self.troubled.first_key_value();
            let trouble = trouble.map(|(thread, it)| format!("thread {thread}: {}", it.why));
            match (self.down.clone().or(trouble), &self.caveat) {
                (None, Some(caveat)) => self.gate.report_partial(&self.name, caveat.clone()),
                (problem, _) => self.gate.report_health(&self.name, problem),
            }
        }
    }

    async fn poll(&mut self) -> Result<()> {
        let Survey { listed, caveat } =
            self.gate.connector(&self.name).await?.runtime.survey().await?;
        self.caveat = caveat;
        let earlier = std::mem::take(&mut self.seen);
        let mut due = Vec::new();
        for Listed { thread, version } in listed {
            if earlier.get(&thread) != Some(&version) {
                self.last_activity = Instant::now();
                due.push(thread.clone());
            }
            self.seen.insert(thread, version);
        }
        due.into_iter().for_each(|thread| self.tend(thread));

        // Paging can miss a thread, so one with a card is read before anything is concluded.
        let open = Query {
            agent: Some(self.name.clone()),
            states: vec![State::Staged, State::Approved],
            order: Order::Grouped,
            ..Query::default()
        };
        let with_cards = self.gate.groups(&open).await?.into_iter().filter_map(|it| it.session);
        self.later.extend(with_cards.filter(|thread| !self.seen.contains_key(thread)));
        // After an outage, all are tried at once.
        let was_up = self.down.is_none();
        for thread in std::mem::take(&mut self.later) {
            if was_up && self.troubled.get(&thread).is_some_and(|it| it.until > Instant::now()) {
                self.later.insert(thread);
            } else if !self.under_way.contains_key(&thread) {
                self.tend(thread);
            }
        }
        Ok(())
    }

    fn hear(&mut self, Change { action, .. }: Change) {
        use State::*;

        let asks_for_more =
            matches!(action.state, Approved | Discarded | Refused | Expired | Failed | Stale);
        if let Some(thread) = action.session.filter(|_| asks_for_more && action.agent == self.name)
        {
            self.last_activity = Instant::now();
            self.tend(thread);
        }
    }

    fn tend(&mut self, thread: String) {
        if let Some(has_news) = self.under_way.get_mut(&thread) {
            *has_news = true;
            return;
        }
        self.under_way.insert(thread.clone(), false);
        let (gate, name) = (self.gate.clone(), self.name.clone());
        self.tasks.push(tokio::spawn(async move {
            let id = thread.clone();
            // In a task of its own, so that even a panic is reported for its thread.
            let tending = tokio::spawn(async move {
                let _deciding = gate.0.deciding.read().await;
                gate.tend(&name, &id).await
            });
            (thread, tending.await.unwrap_or_else(|fault| Err(fault.into())))
        }));
    }

    fn finish(&mut self, thread: String, tended: Result<Tended>) {
        let earlier = self.troubled.remove(&thread);
        if let Err(error) = &tended {
            let pause = earlier.map_or(QUICK_PAUSE, |it| LONGEST_RETRY.min(it.pause * 2));
            let trouble = Trouble { why: error.to_string(), pause, until: Instant::now() + pause };
            self.troubled.insert(thread.clone(), trouble);
        }
        if self.under_way.remove(&thread) == Some(true) {
            self.tend(thread);
        } else if !matches!(tended, Ok(Tended::Done)) {
            self.later.insert(thread);
        }
    }
}
