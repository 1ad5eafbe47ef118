//! Opening and closing a gate, and the state that its modules share.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use countersign_client::home::{self, Home};
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::api::{GateInfo, Outage};
use countersign_core::audit::{GENESIS, Head, Record};
use countersign_core::{SigningKey, Time};
use tokio::sync::{RwLock, watch};

use crate::anchor::{self, Anchor, SavedHead};
use crate::backends::Backends;
use crate::calls::Presence;
use crate::clock::Clock;
use crate::cluster::Cluster;
use crate::connectors::Connectors;
use crate::policy::InForce;
use crate::settings::{Settings, Source};
use crate::store::{self, Database, Location, Store};
use crate::{Code, Error, Result, mcp};

pub struct Options {
    pub home: Home,
    /// A `postgres:` or `sqlite:` URL, or a path. By default the database is in `home`.
    pub database: Option<String>,
    pub settings: Source,
    /// Places besides `home`, the database and the settings that no file effect may reach.
    pub protected: Vec<PathBuf>,
}

impl Options {
    pub fn new(home: Home, settings: Source) -> Self {
        Self { home, database: None, settings, protected: Vec::new() }
    }
}

#[derive(Clone)]
pub struct Gate(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub info: GateInfo,
    pub home: Home,
    pub store: Store,
    pub anchor: Anchor,
    pub source: Source,
    pub settings: watch::Sender<Arc<Settings>>,
    pub policy: InForce,
    pub mcp: mcp::Host,
    pub backends: Backends,
    /// Signs the mark of an action that a rule allows.
    pub signer: Signer,
    pub editing_settings: tokio::sync::Mutex<()>,
    /// Signs an approved edit of the settings file.
    pub settings_signer: OnceLock<Signer>,
    pub protected: Vec<PathBuf>,
    /// When each agent last called, since the gate opened.
    pub seen: Mutex<HashMap<String, Time>>,
    pub outages: watch::Sender<Vec<Outage>>,
    pub clock: Clock,
    pub presence: Presence,
    pub cluster: Cluster,
    pub connectors: Connectors,
    /// Each decision under way holds it for reading; closing takes it for writing.
    pub deciding: RwLock<()>,
    /// Has a receiver for each outcome whose record is being retried.
    pub unrecorded: watch::Sender<()>,
    pub draining: AtomicBool,
    pub closing: watch::Sender<bool>,
}

impl Gate {
    pub async fn open(options: Options) -> Result<Self> {
        let Options { home, database, settings: source, mut protected } = options;
        // A mistake in the settings or the policy stops the gate before anything is created.
        let settings = source.initial()?;
        let policy = InForce::new(&settings)?;
        home.create().map_err(Error::own_file(home.path()))?;
        home.remove_unfinished_files();
        let location = store::locate(&home, database.as_deref())?;
        // In a home where no desktop has listened yet, a saved head is some other gate's.
        let may_be_lost = source.file().is_some() || home.gate_url().exists();
        if may_be_lost {
            anchor::check_not_gone(&home, &location)?;
        }
        let mut database = Database::open(&location).await?;

        let founding = store::leases::founding_turn(&location).await?;
        database.check_not_a_dump().await?;
        let identity = database.identity().await?;
        if identity.is_none() && may_be_lost {
            anchor::check_none_saved(&home, &location)?;
        }
        let _founding = founding.filter(|_| identity.is_none());
        let advice = match location {
            Location::File(_) => "copy gate.key back from a backup",
            Location::Postgres(_) => {
                "all its processes need the same key, so copy gate.key from the COUNTERSIGN_HOME \
                 of the first one"
            }
        };
        let key = signing_key(&home, identity.is_none())?.ok_or_else(|| {
            let path = home.gate_key();
            Code::Storage.because(format!(
                "{} is missing, and {location} already holds a gate; {advice}",
                path.display()
            ))
        })?;
        if identity.as_ref().is_some_and(|identity| identity.key != key.public()) {
            return Err(Code::Tampered.because(format!(
                "{} is not the key that signed the log in {location}; {advice}",
                home.gate_key().display()
            )));
        }
        let is_new = identity.is_none();
        let id = identity.map_or_else(system::new_id, |identity| identity.gate);
        let saved_head = SavedHead::new(&home, &id, key.public());
        saved_head.check(database.connection()).await?;

        protected.push(home.path().to_owned());
        protected.extend(source.file());
        let tls = settings.tls.clone().unwrap_or_default();
        protected.extend([tls.certificate, tls.key, tls.authority].into_iter().flatten());
        // Links are resolved now, as they are in the paths that these are compared with.
        protected = protected.into_iter().map(|path| path.canonicalize().unwrap_or(path)).collect();
        protected.extend(database.files());

        let settings = watch::Sender::new(Arc::new(settings));
        let version = env!("CARGO_PKG_VERSION").to_owned();
        let store = database.start(key.clone(), settings.subscribe()).await?;
        let gate = Self(Arc::new(Shared {
            signer: Signer { name: id.clone(), key: key.clone() },
            policy,
            mcp: Default::default(),
            backends: Backends::default(),
            info: GateInfo { id, public_key: key.public(), version },
            cluster: Cluster::new(&store),
            store,
            settings,
            editing_settings: Default::default(),
            settings_signer: OnceLock::new(),
            seen: Mutex::default(),
            outages: watch::Sender::default(),
            clock: Clock::default(),
            presence: Presence::default(),
            connectors: Connectors::default(),
            deciding: RwLock::new(()),
            unrecorded: watch::Sender::default(),
            draining: AtomicBool::new(false),
            closing: watch::Sender::new(false),
            home,
            anchor: saved_head.kept_by(key),
            source,
            protected,
        }));
        if let Err(error) = gate.begin(is_new).await {
            gate.0.store.close().await;
            return Err(error);
        }
        gate.start_copying_policy().await;
        gate.start_following();
        gate.start_upkeep();
        gate.start_watching_clock();
        gate.start_watching_storage();
        gate.start_watching_others();
        gate.start_hosting();
        gate.start_callbacks();
        gate.start_alerts();
        gate.start_connectors();
        Ok(gate)
    }

    async fn begin(&self, is_new: bool) -> Result<()> {
        if is_new {
            let GateInfo { id, public_key, .. } = self.info().clone();
            let genesis = Record {
                event: GENESIS.into(),
                actor: id,
                key: Some(public_key),
                ..Record::default()
            };
            self.0.store.log(genesis).await?;
        }
        self.adopt_settings().await?;
        self.adopt_policy().await?;
        self.expect_hooks().await?;
        self.recover().await?;
        self.join().await
    }

    /// For background tasks, which hold the gate weakly so that dropping the last handle ends it.
    pub(crate) fn while_open(shared: &Weak<Shared>) -> Option<Self> {
        shared.upgrade().map(Self).filter(|gate| !*gate.0.closing.borrow())
    }

    pub fn info(&self) -> &GateInfo {
        &self.0.info
    }

    /// The end of the audit chain.
    pub fn head(&self) -> Head {
        *self.0.store.heads().borrow()
    }

    /// Finishes what is being applied, then lets go of the database.
    pub async fn close(&self) {
        self.0.closing.send_replace(true);
        let _all_done = self.0.deciding.write().await;
        self.copy_policy().await;
        self.0.mcp.close().await;
        self.leave().await;
        self.0.store.close().await;
        self.0.anchor.save(self.head()).await;
    }
}

/// A key is made only for a new log, and only when there is certainly none.
pub(crate) fn signing_key(home: &Home, log_is_new: bool) -> Result<Option<SigningKey>> {
    let path = home.gate_key();
    match std::fs::read_to_string(&path) {
        Ok(text) => SigningKey::from_secret_text(&text)
            .map(Some)
            .map_err(|error| Code::Tampered.because(format!("{}: {error}", path.display()))),
        Err(error) if error.kind() == ErrorKind::NotFound && log_is_new => {
            let key = system::new_key();
            home::create_private(&path, key.expose_secret_text().as_bytes())
                .map_err(Error::own_file(&path))?;
            Ok(Some(key))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::own_file(&path)(error)),
    }
}
