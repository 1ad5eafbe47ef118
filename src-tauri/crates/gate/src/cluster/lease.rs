//! This process's lease, which tells the others that it lives, and its bid for the lead.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::time::timeout;

use crate::store::leases::Leases;
use crate::{Code, Gate, Result};

const TERM: Duration = Duration::from_secs(15);
pub const RENEWAL: Duration = Duration::from_secs(2);
/// Leaves time for a second try within the term.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// For the next renewal to be made and answered, with some to spare on a busy machine.
const PATIENCE_WITH_RENEWAL: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(50);

pub struct Lease {
    process: String,
    /// `None` once it is given up.
    table: tokio::sync::Mutex<Option<Leases>>,
    held: Mutex<Option<Held>>,
}

/// By this process's clock, counted from before it asked. So it ends here first, and for the
/// database later.
struct Held {
    /// The start of an unbroken run of renewals.
    since: Instant,
    until: Instant,
}

impl Lease {
    pub fn new(process: &str, table: Leases) -> Self {
        Self { process: process.to_owned(), table: Some(table).into(), held: Mutex::default() }
    }

    pub fn process(&self) -> &str {
        &self.process
    }

    pub fn is_held(&self) -> bool {
        self.held().as_ref().is_some_and(|held| Instant::now() < held.until)
    }

    /// Whether the database has answered for a whole term. After an outage every lease has run
    /// out, and the first process to come back must not take the others for dead.
    pub fn is_steady(&self) -> bool {
        let now = Instant::now();
        self.held().as_ref().is_some_and(|held| held.since + TERM <= now && now < held.until)
    }

    /// Whether it leads.
    async fn renew(&self, calls: Vec<String>) -> Result<bool> {
        let mut table = self.table.lock().await;
        let Some(table) = table.as_mut() else { return Ok(false) };
        let asked = Instant::now();
        let renewal = timeout(ANSWER_TIMEOUT, table.renew(&self.process, TERM, calls)).await;
        let silent = |_| Err(Code::Storage.because("the gate's database does not answer"));
        let (leads, now) = (renewal.unwrap_or_else(silent), Instant::now());

        let mut held = self.held();
        let since = held.take().filter(|held| now < held.until).map_or(now, |held| held.since);
        *held = leads.is_ok().then_some(Held { since, until: asked + TERM });
        leads
    }

    fn held(&self) -> MutexGuard<'_, Option<Held>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Gate {
    /// Takes a lease, and renews it until [`Self::leave`]: also while the gate is closing.
    pub(crate) async fn join(&self) -> Result<()> {
        let Some(process) = self.0.cluster.process() else { return Ok(()) };
        tracing::info!("this is process {process} of the gate {}", self.info().id);
        self.renew_lease().await?;
        let shared = Arc::downgrade(&self.0);
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(RENEWAL).await;
                let Some(gate) = shared.upgrade().map(Gate) else { break };
                if let Err(error) = gate.renew_lease().await {
                    tracing::warn!("the lease was not renewed: {error}");
                }
            }
        });
        Ok(())
    }

    /// Comes before spending a mark: the others take work without a lease for cut off.
    pub(crate) async fn wait_for_lease(&self) -> Result<()> {
        let renewed = async {
            while self.0.cluster.lacks_lease() {
                tokio::time::sleep(LOOK_EVERY).await;
            }
        };
        timeout(PATIENCE_WITH_RENEWAL, renewed).await.map_err(|_| {
            Code::Storage
                .because("this process cannot renew its lease in the database; nothing ran")
        })
    }

    /// Lets another process take the lead without waiting for the term to end.
    pub(crate) async fn leave(&self) {
        let Some(lease) = &self.0.cluster.lease else { return };
        let Some(table) = lease.table.lock().await.take() else { return };
        *lease.held() = None;
        // If this fails, it runs out.
        let _ = timeout(ANSWER_TIMEOUT, table.give_up(&lease.process)).await;
    }

    async fn renew_lease(&self) -> Result<()> {
        let Some(lease) = &self.0.cluster.lease else { return Ok(()) };
        let renewal = lease.renew(self.0.presence.actions()).await;
        let leads = matches!(renewal, Ok(true));
        if self.0.cluster.lead.send_if_modified(|led| std::mem::replace(led, leads) != leads) {
            tracing::info!("this process {}", if leads { "leads" } else { "no longer leads" });
        }
        renewal.map(drop)
    }
}
