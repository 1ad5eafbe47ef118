//! What the gate does unasked: expiry, the audit head, search and retention.
//!
//! A gate that has its database and its settings to itself rests while nothing changes, so that a
//! desktop that waits all day does not wake the processor.

use std::sync::Arc;
use std::time::Duration;

use countersign_client::system;
use countersign_core::Time;
use countersign_core::audit::Head;
use countersign_core::lifecycle::Event;

use crate::store::{Actor, Step, Tx};
use crate::{Code, Gate, Result};

/// The shortest time between two rounds.
const TICK: Duration = Duration::from_secs(1);
/// A deadline is compared with the clock this often, because a timer set for it would miss sleep.
const CLOCK_CHECK: Duration = Duration::from_secs(10);
const LONGEST_REST: Duration = Duration::from_secs(60 * 60);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

impl Gate {
    pub(crate) fn start_upkeep(&self) {
        let shared = Arc::downgrade(&self.0);
        let (mut heads, mut leavings) =
            (self.0.store.heads(), self.0.presence.leavings.subscribe());
        tokio::spawn(async move {
            while let Some(gate) = Gate::while_open(&shared) {
                if gate.leads()
                    && let Err(error) = gate.expire_overdue().await
                {
                    tracing::warn!("overdue actions were not expired: {error}");
                }
                gate.clear_deserted().await;
                gate.reload_policy().await;
                gate.0.anchor.save(gate.head()).await;
                let due = gate.next_round().await;
                drop(gate);
                tokio::time::sleep(TICK).await;
                tokio::select! {
                    () = clock_reaches(due) => {}
                    _ = heads.changed() => {}
                    _ = leavings.changed() => {}
                }
            }
        });

        let shared = Arc::downgrade(&self.0);
        let (mut heads, mut settings) = (self.0.store.heads(), self.watch_settings());
        tokio::spawn(async move {
            let (mut last_head, mut last_purge, mut last_minute) = (None, None, None);
            let mut operators = None;
            while let Some(gate) = Gate::while_open(&shared) {
                if !gate.leads() {
                    drop(gate);
                    tokio::time::sleep(TICK).await;
                    continue;
                }
                let head = gate.head();
                let is_quiet = last_head.replace(head) == Some(head);
                if is_quiet && let Err(error) = gate.index_while_at(head).await {
                    tracing::warn!("the search index was not updated: {error}");
                }
                if let Err(error) = gate.recount(&mut operators).await {
                    tracing::warn!("approvals were not recounted: {error}");
                }
                let minute = system::now().seconds() / 60;
                if last_minute.replace(minute) != Some(minute)
                    && let Err(error) = gate.forget_reads(system::now()).await
                {
                    tracing::warn!("old reads were not forgotten: {error}");
                }
                // Once a day, and whenever the setting changes.
                let due = (
                    gate.settings().retention_days,
                    system::now().seconds() / DAY.as_secs().cast_signed(),
                );
                if last_purge.replace(due) != Some(due)
                    && let Err(error) = gate.purge(system::now()).await
                {
                    tracing::warn!("old payloads were not purged: {error}");
                }
                let rests = is_quiet && gate.is_alone();
                drop(gate);
                tokio::time::sleep(TICK).await;
                if rests {
                    tokio::select! {
                        () = tokio::time::sleep(LONGEST_REST) => {}
                        _ = heads.changed() => {}
                        _ = settings.changed() => {}
                    }
                }
            }
        });
    }

    /// Whether it hears of every change: no other process and no administrator's file makes any.
    fn is_alone(&self) -> bool {
        !self.0.cluster.is_shared() && self.0.source.file().is_none()
    }

    /// When there is next something to do, unless the log grows or a hook leaves before that.
    async fn next_round(&self) -> Option<Time> {
        let now = Some(system::now());
        let rests = self.is_alone()
            && !self.0.presence.awaits_a_return()
            && self.0.anchor.holds(self.head()).await;
        if rests { self.0.store.next_deadline().await.unwrap_or(now) } else { now }
    }

    /// Gives way as soon as there is other work.
    async fn index_while_at(&self, head: Head) -> Result<()> {
        while self.head() == head && self.0.store.index_some().await? {}
        Ok(())
    }

    /// Removes the payloads that the retention setting no longer keeps at `now`, and counts them.
    pub async fn purge(&self, now: Time) -> Result<usize> {
        let cutoff = self.settings().retention_days.map(|days| now.minus(DAY * days.get()));
        self.0.store.forget_flagged(now, cutoff).await?;
        match cutoff {
            Some(cutoff) => self.0.store.purge(cutoff).await,
            None => Ok(0),
        }
    }

    /// Removes the provenance that no longer counts at `now`.
    pub async fn forget_reads(&self, now: Time) -> Result<()> {
        self.0.store.forget_reads(now).await
    }

    async fn expire_overdue(&self) -> Result<()> {
        loop {
            let overdue = self.0.store.overdue(self.0.clock.now()).await?;
            if overdue.is_empty() {
                return Ok(());
            }
            self.expire(overdue).await?;
        }
    }

    pub(crate) async fn expire(&self, ids: Vec<String>) -> Result<()> {
        let job = async move |tx: &mut Tx| {
            for id in ids {
                match tx.advance(&id, Step::new(Event::Expire, Actor::Gate)).await {
                    Err(error) if error.code != Code::WrongState => return Err(error),
                    // Something else may have ended it first.
                    _ => {}
                }
            }
            Ok(())
        };
        self.0.store.write(|tx| Box::pin(job(tx))).await
    }
}

async fn clock_reaches(due: Option<Time>) {
    let Some(due) = due else { return std::future::pending().await };
    while let Ok(left @ 1..) = u64::try_from(due.millis() - system::now().millis()) {
        tokio::time::sleep(Duration::from_millis(left).min(CLOCK_CHECK)).await;
    }
}
