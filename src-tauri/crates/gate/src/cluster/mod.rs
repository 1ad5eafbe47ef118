//! One gate in several processes, which share a PostgreSQL database. On SQLite a file lock makes
//! the process the only one, so it always leads and none of this runs.

use tokio::sync::watch;

use crate::Gate;

pub struct Cluster {
    lead: watch::Sender<bool>,
}

impl Default for Cluster {
    fn default() -> Self {
        Self { lead: watch::Sender::new(true) }
    }
}

impl Gate {
    /// Whether this process does what only one may do. Ask right before each such thing.
    pub fn leads(&self) -> bool {
        *self.0.cluster.lead.borrow()
    }

    pub fn watch_lead(&self) -> watch::Receiver<bool> {
        self.0.cluster.lead.subscribe()
    }
}
