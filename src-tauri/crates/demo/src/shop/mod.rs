//! The store chapter: agents run ACME for a day, one step at a time.

mod script;
mod steps;

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use countersign_client::agent::Agent;
use countersign_client::system;
use countersign_core::PublicKey;
use countersign_gate::{AgentSettings, BackendSettings, Settings};
use serde::Serialize;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;
use ts_rs::TS;

use self::script::Script;
use self::steps::{POISONED_REVIEW, WATCHED};
use crate::Remark;
use crate::acme::{self, Options, Place, Shelf, Store, Trust};

pub const POLICY: &str = include_str!("../../data/store-policy.yaml");
const BACKEND: &str = "acme";
const MERCHANT: &str = "merchant";
/// It reads the poisoned review, so that only its card carries the warning.
const SUPPORT: &str = "support";

/// The store on loopback, and an agent that may ask to change it.
pub struct Shop {
    pub store: Store,
    pub token: String,
    address: SocketAddr,
    /// Dropping it closes the store's port.
    _serving: JoinSet<io::Result<()>>,
}

impl Shop {
    /// It applies only what one of `signers` has marked.
    pub async fn open(store: Store, signers: [PublicKey; 2]) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (address, trust) = (listener.local_addr()?, Trust::default().signers(signers));
        let mut serving = JoinSet::new();
        serving.spawn(acme::serve(store.clone(), listener, trust, std::future::pending()));
        Ok(Self { store, token: system::new_token(), address, _serving: serving })
    }

    pub fn grant(&self, settings: &mut Settings) {
        settings.agents.push(AgentSettings::new(MERCHANT, &self.token));
        settings.backends.push(BackendSettings::new(BACKEND, format!("http://{}", self.address)));
    }
}

pub struct Tour {
    pub shop: Shop,
    support_token: String,
    opening: Vec<Shelf>,
    guide: watch::Sender<Option<Guide>>,
}

/// What the viewer is told about the step that is playing.
#[derive(Clone, Serialize, TS)]
#[ts(export)]
pub struct Guide {
    /// `None` once the steps are over.
    number: Option<usize>,
    of: usize,
    title: String,
    shows: String,
    to_try: String,
    /// The gate's own words, if it has refused something in this step.
    refusal: Option<String>,
    /// The id of the step's first card.
    card: Option<String>,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct TourView {
    guide: Option<Guide>,
    /// Compared with how the story began.
    shelves: Vec<Shelf>,
}

impl Tour {
    pub async fn prepare(scratch: &Path, signers: [PublicKey; 2]) -> anyhow::Result<Self> {
        std::fs::create_dir_all(scratch)?;
        let store = Store::open(scratch.join("acme.db"), Options::default()).await?;
        store.plant("lamp", Place::Review, POISONED_REVIEW).await?;
        let opening = store.shelves(&WATCHED, &[]).await?;
        let shop = Shop::open(store, signers).await?;
        Ok(Self { shop, support_token: system::new_token(), opening, guide: Default::default() })
    }

    pub(crate) fn grant(&self, settings: &mut Settings) {
        self.shop.grant(settings);
        settings.agents.push(AgentSettings::new(SUPPORT, &self.support_token));
    }

    pub async fn view(&self) -> acme::Result<TourView> {
        let guide = self.guide.borrow().clone();
        Ok(TourView { guide, shelves: self.shop.store.shelves(&WATCHED, &self.opening).await? })
    }

    pub(crate) async fn play(
        &self,
        gate_url: &str,
        say: &(dyn Fn(Vec<Remark>) + Send + Sync),
    ) -> anyhow::Result<()> {
        let agents = HashMap::from([
            (MERCHANT, Agent::new(gate_url, &self.shop.token)?),
            (SUPPORT, Agent::new(gate_url, &self.support_token)?),
        ]);
        Script { tour: self, agents, say, unsaid: Vec::new(), carts: 0 }.run().await
    }
}
