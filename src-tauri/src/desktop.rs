//! From launch to a running gate: first the operator's key, then the session.

use std::sync::{Arc, RwLock};

use countersign_client::home::Home;
use countersign_client::keystore::{self, KeyError, Keystore, Stored};
use countersign_client::signer::Signer;
use countersign_core::api::Problem;
use countersign_demo::Chapter;
use serde::Serialize;
use tauri::{AppHandle, Manager};
use tokio::sync::{Mutex, watch};
use ts_rs::TS;

use crate::demo::Demo;
use crate::preferences::Preferences;
use crate::problem::{Result, blocking, key_problem, problem};
use crate::session::{Session, Setup};
use crate::{listener, strings};

/// How far start-up has come, and so which screen the window shows.
#[derive(Clone, Serialize, TS)]
#[serde(tag = "step", rename_all = "snake_case")]
#[ts(export)]
pub enum Launch {
    NewKey { has_keyring: bool },
    Locked,
    KeyFailed { problem: Problem },
    KeyLost { problem: Problem, has_keyring: bool },
    GateFailed { problem: Problem },
    Ready { setup: Setup, demo: bool },
}

pub struct Desktop {
    app: AppHandle,
    pub home: Home,
    pub demo: Option<Demo>,
    /// While true, a notification says that the gate goes on without its window.
    pub explaining: watch::Sender<bool>,
    /// Held for the whole of a start, so that two never overlap.
    progress: Mutex<Progress>,
    session: RwLock<Option<Arc<Session>>>,
}

#[derive(Default)]
struct Progress {
    signer: Option<Signer>,
    /// Kept until the operator acts, so that a keyring does not prompt twice.
    halted_at: Option<Launch>,
}

impl Desktop {
    pub fn new(app: AppHandle, home: Home, demo: Option<Chapter>) -> Self {
        let demo = demo.map(|chapter| Demo::new(&home, chapter));
        Self {
            app,
            home,
            demo,
            explaining: watch::Sender::new(false),
            progress: Mutex::default(),
            session: RwLock::default(),
        }
    }

    pub fn name(&self) -> String {
        strings::text(if self.demo.is_some() { "app-name-demo" } else { "app-name" }, [])
    }

    /// Whether it is of any use with the window closed: a real gate runs, and has an agent or a paired gate.
    pub fn needs_no_window(&self) -> bool {
        let has_agent = |session: Arc<Session>| {
            let settings = session.gate.settings();
            !settings.agents.is_empty()
                || !settings.connectors.is_empty()
                || !session.gates.remotes().is_empty()
        };
        self.demo.is_none() && self.session().is_ok_and(has_agent)
    }

    pub fn explain_closing_once(&self) {
        let preferences = self.app.state::<Preferences>();
        if !preferences.get().closing_explained {
            self.explaining.send_replace(true);
            if let Err(problem) = preferences.change(|choices| choices.closing_explained = true) {
                tracing::warn!("{}", problem.message);
            }
        }
    }

    pub fn session(&self) -> Result<Arc<Session>> {
        let session = self.session.read().expect("no holder panics").clone();
        session.ok_or_else(|| problem("not_running", "the gate is not running"))
    }

    pub async fn launch(&self) -> Launch {
        self.advance(&mut *self.progress.lock().await).await
    }

    pub async fn retry(&self) -> Launch {
        let mut progress = self.progress.lock().await;
        progress.halted_at = None;
        self.advance(&mut progress).await
    }

    /// Goes on with the key that `obtain` makes or unlocks, given a name for a new operator.
    pub async fn launch_with_key(
        &self,
        obtain: impl FnOnce(Keystore, &str) -> std::result::Result<Signer, KeyError> + Send + 'static,
    ) -> Result<Launch> {
        let mut progress = self.progress.lock().await;
        if self.session().is_ok() {
            return Err(problem("key", "the gate is already running with its key"));
        }
        let keystore = Keystore::new(self.home.clone());
        let signer = blocking(|| obtain(keystore, &account_name()).map_err(key_problem)).await?;
        *progress = Progress { signer: Some(signer), halted_at: None };
        Ok(self.advance(&mut progress).await)
    }

    pub async fn restart(&self) -> Launch {
        let mut progress = self.progress.lock().await;
        self.stop().await;
        self.advance(&mut progress).await
    }

    pub async fn stop(&self) {
        let session = self.session.write().expect("no holder panics").take();
        if let Some(session) = session {
            session.stop().await;
        }
    }

    async fn advance(&self, progress: &mut Progress) -> Launch {
        if let Some(halt) = &progress.halted_at {
            return halt.clone();
        }
        let session = match self.session() {
            Ok(session) => session,
            Err(_) => match self.start(progress).await {
                Ok(session) => Arc::new(session),
                Err(halt) => return progress.halted_at.insert(halt).clone(),
            },
        };
        let setup = session.setup();
        *self.session.write().expect("no holder panics") = Some(session);
        Launch::Ready { setup, demo: self.demo.is_some() }
    }

    async fn start(&self, progress: &mut Progress) -> std::result::Result<Session, Launch> {
        let started = if let Some(demo) = &self.demo {
            demo.start(&self.app).await
        } else {
            let signer = match &progress.signer {
                Some(signer) => signer.clone(),
                None => progress.signer.insert(self.stored_key().await?).clone(),
            };
            Session::start(&self.app, self.home.clone(), signer, listener::FIRST_PORT).await
        };
        started.map_err(|problem| Launch::GateFailed { problem })
    }

    /// The key, if it can be had without the operator. Otherwise the screen that asks for it.
    async fn stored_key(&self) -> std::result::Result<Signer, Launch> {
        let keystore = Keystore::new(self.home.clone());
        let found = blocking(move || {
            Ok(match keystore.stored() {
                Ok(Stored::Nothing) => Err(Launch::NewKey { has_keyring: keystore::has_keyring() }),
                Ok(Stored::Sealed) => Err(Launch::Locked),
                Ok(Stored::Open(signer)) => Ok(*signer),
                Err(error) if error.is_loss() => Err(Launch::KeyLost {
                    problem: key_problem(error),
                    has_keyring: keystore::has_keyring(),
                }),
                Err(error) => return Err(key_problem(error)),
            })
        });
        found.await.map_err(|problem| Launch::KeyFailed { problem })?
    }
}

/// The name under which this operator's decisions are recorded.
fn account_name() -> String {
    let account = std::env::var(if cfg!(windows) { "USERNAME" } else { "USER" });
    let mut name = account.unwrap_or_default();
    name.retain(|character| character.is_ascii_alphanumeric() || "._-".contains(character));
    if name.is_empty() { "operator".into() } else { name }
}
