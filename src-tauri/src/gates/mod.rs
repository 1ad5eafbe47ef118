//! The embedded gate and the paired ones, behind one interface.
//!
//! In the window, an action of the embedded gate goes by its id, and any other by `NAME/ID`. The
//! name is the one that its gate was paired under here, so no gate can pose as another.

mod key;
mod merged;
mod origin;
mod remote;

use std::sync::{Arc, Mutex};

use countersign_client::home::Home;
use countersign_client::keystore::{self, SecretString};
use countersign_client::pairing::{self, Invitation, Paired};
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::api::{Outage, Problem};
use countersign_core::text;
use countersign_gate::Gate;
use futures_util::future::join_all;
use tokio::sync::watch;

pub use self::origin::Origin;
pub use self::remote::{GateView, Hold, Remote};
use crate::problem::{NO_KEYRING, Result, blocking, problem};
use crate::strings;

const SEPARATOR: char = '/';

/// The name of the paired gate that an action is from.
pub fn name_in(id: &str) -> Option<&str> {
    id.split_once(SEPARATOR).map(|(name, _)| name)
}

/// What an action's own gate calls it.
fn own_id(id: &str) -> &str {
    id.split_once(SEPARATOR).map_or(id, |(_, own)| own)
}

pub struct Gates {
    pub local: Gate,
    home: Home,
    signer: Signer,
    /// In the order of their names.
    remotes: watch::Sender<Vec<Arc<Remote>>>,
    /// Why the pairings cannot be read.
    unreadable: Option<Outage>,
    /// The action for which the passphrase has just been typed.
    confirmed: Mutex<Option<String>>,
}

impl Gates {
    /// It waits for no network, and a pairing that is broken does not keep the others from working.
    pub async fn open(local: Gate, home: Home, signer: Signer) -> Self {
        let (paired, unreadable) = match Paired::all(&home) {
            Ok(paired) => (paired, None),
            Err(error) => {
                let source = strings::text("gates-unreadable", []);
                let (problem, since) = (text::one_line(&error.to_string()), system::now());
                (Vec::new(), Some(Outage { source, problem, since, partial: false }))
            }
        };
        let remotes = join_all(paired.into_iter().map(|it| Remote::open(&home, it))).await;
        let remotes = watch::Sender::new(remotes);
        Self { local, home, signer, remotes, unreadable, confirmed: Mutex::default() }
    }

    pub async fn close(&self) {
        join_all(self.remotes().iter().map(|remote| remote.close())).await;
        self.local.close().await;
    }

    pub fn remotes(&self) -> Vec<Arc<Remote>> {
        self.remotes.borrow().clone()
    }

    pub fn watch_remotes(&self) -> watch::Receiver<Vec<Arc<Remote>>> {
        self.remotes.subscribe()
    }

    pub fn remote(&self, name: &str) -> Result<Arc<Remote>> {
        let found = self.remotes.borrow().iter().find(|remote| remote.name() == name).cloned();
        found.ok_or_else(|| problem("not_paired", format!("no gate named {name} is paired")))
    }

    /// Every gate that can be read, the embedded one first.
    pub fn all(&self) -> Vec<Origin> {
        let remotes = self.remotes().into_iter().filter_map(|remote| remote.origin().ok());
        [self.own()].into_iter().chain(remotes).collect()
    }

    /// The gate that an action is from.
    pub fn of(&self, id: &str) -> Result<Origin> {
        name_in(id).map_or_else(|| Ok(self.own()), |name| self.remote(name)?.origin())
    }

    fn own(&self) -> Origin {
        Origin::Local { gate: self.local.clone(), operator: self.signer.name.clone() }
    }

    /// The connectors and hosted servers that are down, at any gate.
    pub fn outages(&self) -> Vec<Outage> {
        let mut outages = self.local.watch_health().borrow().clone();
        outages.extend(self.unreadable.clone());
        outages.extend(self.remotes().iter().flat_map(|remote| remote.outages()));
        outages
    }

    /// How many gates, connectors and hosted servers cannot send what waits there.
    pub fn count_down(&self) -> usize {
        let gates = self.remotes().iter().filter(|remote| remote.view().is_down()).count();
        gates + self.outages().iter().filter(|outage| !outage.partial).count()
    }

    pub async fn pair(&self, invitation: &Invitation, passphrase: SecretString) -> Result<()> {
        if !blocking(|| Ok(keystore::has_keyring())).await? {
            return Err(problem(NO_KEYRING, strings::text("gate-needs-keyring", [])));
        }
        let paired = pairing::pair(&self.home, invitation, passphrase, true).await?;
        // Pairing again takes the place of the earlier pairing, and takes over its cache.
        if let Some(earlier) = self.remotes().iter().find(|it| it.paired.id == paired.id) {
            earlier.close().await;
        }
        let remote = Remote::open(&self.home, paired).await;
        self.remotes.send_modify(|remotes| {
            remotes.retain(|other| other.paired.id != remote.paired.id);
            remotes.insert(remotes.partition_point(|it| it.name() < remote.name()), remote);
        });
        Ok(())
    }

    /// If its keys cannot be deleted, it stays as it was.
    pub async fn forget(&self, name: &str) -> Result<()> {
        let remote = self.remote(name)?;
        remote.close().await;
        let (paired, home) = (remote.paired.clone(), self.home.clone());
        let forgotten = blocking(move || paired.forget(&home).map_err(Problem::from)).await;
        let reopened = match forgotten {
            Ok(()) => None,
            Err(_) => Some(Remote::open(&self.home, remote.paired.clone()).await),
        };
        self.remotes.send_modify(|remotes| {
            if let Some(at) = remotes.iter().position(|other| Arc::ptr_eq(other, &remote)) {
                remotes.splice(at..=at, reopened);
            }
        });
        forgotten
    }
}
