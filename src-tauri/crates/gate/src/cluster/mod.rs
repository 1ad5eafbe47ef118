//! One gate in several processes, which share a PostgreSQL database. On SQLite a file lock makes
//! the process the only one, so it always leads and none of this runs.

mod holds;
mod lease;
mod site;

use std::collections::HashMap;
use std::sync::Arc;

use lease::Lease;
pub use site::{MARKER, Site};
use tokio::sync::watch;

use crate::Gate;
use crate::store::Store;

pub struct Cluster {
    /// `None` for a sole process.
    lease: Option<Lease>,
    lead: watch::Sender<bool>,
    holds: holds::Holds,
    turns: site::Turns,
}

impl Cluster {
    pub fn new(store: &Store) -> Self {
        let lease = store.leases().map(|table| Lease::new(store.process(), table));
        Self {
            lead: watch::Sender::new(lease.is_none()),
            lease,
            holds: Default::default(),
            turns: Default::default(),
        }
    }

    /// The name by which an action that is `applying` knows this process.
    pub fn process(&self) -> Option<&str> {
        self.lease.as_ref().map(Lease::process)
    }

    pub fn is_shared(&self) -> bool {
        self.lease.is_some()
    }

    /// A sole process needs none.
    pub fn lacks_lease(&self) -> bool {
        self.lease.as_ref().is_some_and(|lease| !lease.is_held())
    }
}

impl Gate {
    /// Whether this process does what only one may do. Ask right before each such thing.
    pub fn leads(&self) -> bool {
        *self.0.cluster.lead.borrow() && !self.0.cluster.lacks_lease()
    }

    pub fn watch_lead(&self) -> watch::Receiver<bool> {
        self.0.cluster.lead.subscribe()
    }

    /// Looks after what other processes have left: their work, and the calls of their hooks.
    pub(crate) fn start_watching_others(&self) {
        if !self.0.cluster.is_shared() {
            return;
        }
        let shared = Arc::downgrade(&self.0);
        tokio::spawn(async move {
            let mut absences = HashMap::new();
            while let Some(gate) = Gate::while_open(&shared) {
                let is_steady = gate.0.cluster.lease.as_ref().is_some_and(Lease::is_steady);
                if let Err(error) = gate.recover_orphans(is_steady).await {
                    tracing::warn!("work that was cut off has not been settled yet: {error}");
                }
                if !(is_steady && gate.leads()) {
                    absences.clear();
                } else if let Err(error) = gate.clear_unattended(&mut absences).await {
                    tracing::warn!("calls whose hooks have gone were not cleared: {error}");
                }
                drop(gate);
                tokio::time::sleep(lease::RENEWAL).await;
            }
        });
    }
}
