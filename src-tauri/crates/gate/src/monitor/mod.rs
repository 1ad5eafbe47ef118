//! What an administrator watches: a log line for each audit entry, metrics, and readiness.

pub mod metrics;

use std::sync::atomic::Ordering;
use std::time::Duration;

use countersign_core::audit::Record;
use tokio::time::timeout;

use crate::{Code, Gate, Result};

/// A balancer must hear of a database that hangs before it gives up on the probe.
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

/// The part of an audit entry that may be logged: no mark, and no free text.
pub struct Logged {
    seq: u64,
    event: String,
    actor: String,
    action: Option<String>,
    kind: Option<String>,
    state: Option<&'static str>,
    rule: Option<String>,
}

impl Logged {
    pub fn new(seq: u64, record: &Record) -> Self {
        Self {
            seq,
            event: record.event.clone(),
            actor: record.actor.clone(),
            action: record.action.clone(),
            kind: record.kind.clone(),
            state: record.state.map(Into::into),
            rule: record.rule.clone(),
        }
    }

    /// Called by the process that wrote the entry, once it is durable.
    pub fn report(self) {
        let Self { seq, event, actor, action, kind, state, rule } = self;
        tracing::info!(target: "audit", seq, event, actor, action, kind, state, rule);
        metrics::count_event(event, state);
    }
}

impl Gate {
    /// From now on it says that it is not ready, and goes on serving.
    pub fn drain(&self) {
        self.0.draining.store(true, Ordering::Relaxed);
    }

    /// Returns at a moment when nothing is being applied, once each known outcome is recorded.
    pub async fn idle(&self) {
        drop(self.0.deciding.write().await);
        self.0.unrecorded.closed().await;
    }

    /// `Err` says why a balancer should send nothing here. Anyone may read it.
    pub(crate) async fn readiness(&self) -> Result<(), &'static str> {
        if self.0.draining.load(Ordering::Relaxed) {
            return Err("draining");
        }
        promptly(self.0.store.probe()).await.map_err(|_| "database")?;
        self.0.store.check_nothing_lost().map_err(|_| "older copy of the database")?;
        if self.0.cluster.lacks_lease() { Err("lease") } else { Ok(()) }
    }
}

async fn promptly<T>(read: impl Future<Output = Result<T>>) -> Result<T> {
    let late = |_| Code::Storage.because("the gate's database does not answer");
    timeout(PROBE_TIMEOUT, read).await.map_err(late)?
}
