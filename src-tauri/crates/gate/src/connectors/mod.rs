//! Connectors pull requests from runtimes that pause for a person, and send the decisions back.
//!
//! A new one implements [`Runtime`], and has a line in [`ConnectorType`] and in its `open`.

mod answering;
mod asking;
mod http;
mod langgraph;
mod polling;
mod portal;
mod question;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use async_trait::async_trait;
pub use langgraph::calls as interrupt_calls;
pub use question::{Call, Choice, Question};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use tokio::sync::{OwnedMutexGuard, Semaphore, watch};
use ts_rs::TS;

use crate::effects::Outcome;
use crate::{Code, ConnectorSettings, Gate, Result, blocking};

const THREADS_READ_AT_ONCE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum ConnectorType {
    #[serde(rename = "langgraph")]
    LangGraph,
    MerchantPortal,
}

impl ConnectorType {
    /// The path below its address that the connector adds by itself.
    pub(crate) fn base(self) -> &'static str {
        if self == Self::MerchantPortal { portal::BASE } else { "" }
    }

    /// May block.
    fn open(
        self,
        settings: &ConnectorSettings,
        secret: Option<SecretString>,
    ) -> Result<Box<dyn Runtime>> {
        Ok(match self {
            Self::LangGraph => Box::new(langgraph::Server::new(settings.server(), secret)?),
            Self::MerchantPortal => Box::new(portal::Portal::new(settings, secret)?),
        })
    }
}

#[async_trait]
pub trait Runtime: Send + Sync {
    /// Every thread that may be paused, oldest first. It is a hint; [`Self::look`] is the truth.
    async fn survey(&self) -> Result<Survey>;

    async fn look(&self, thread: &str) -> Result<Look>;

    /// Whether the request at `position` can take `choice`. It sends nothing.
    fn check(&self, question: &Question, position: usize, choice: &Choice) -> Result<(), String>;

    /// One attempt, with a choice for each request. `Failed` means that it was certainly not taken.
    /// It stops waiting for the outcome when `closing` turns true.
    async fn send(
        &self,
        question: &Question,
        choices: &[Choice],
        closing: watch::Receiver<bool>,
    ) -> Outcome;
}

pub struct Survey {
    pub listed: Vec<Listed>,
    /// Why more may be waiting than are listed.
    pub caveat: Option<String>,
}

pub struct Listed {
    pub thread: String,
    /// Changes whenever the thread does.
    pub version: String,
}

pub enum Look {
    /// It is running or out of sight, as this says, so nothing can be concluded or sent.
    Busy(&'static str),
    /// What it waits for: nothing, if it has ended or is gone.
    Idle(Vec<Question>),
}

struct Connector {
    settings: ConnectorSettings,
    runtime: Box<dyn Runtime>,
    reading: Semaphore,
}

#[derive(Default)]
pub struct Connectors {
    open: Mutex<HashMap<String, Arc<Connector>>>,
    turns: Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>,
}

impl Connectors {
    /// One task at a time tends a thread.
    async fn turn(&self, thread: &str) -> OwnedMutexGuard<()> {
        let turn = {
            let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
            if turns.len() == turns.capacity() {
                turns.retain(|_, turn| turn.strong_count() > 0);
            }
            let known = turns.entry(thread.to_owned()).or_default();
            let turn = known.upgrade().unwrap_or_default();
            *known = Arc::downgrade(&turn);
            turn
        };
        turn.lock_owned().await
    }
}

impl Gate {
    /// Counts the paused threads of a server, and stages nothing. `typed` is a key not yet saved.
    pub async fn test_connector(
        &self,
        settings: &ConnectorSettings,
        typed: Option<SecretString>,
    ) -> Result<usize> {
        settings.check().map_err(|why| Code::Settings.because(why))?;
        Ok(self.open_runtime(settings, typed).await?.survey().await?.listed.len())
    }

    /// As today's settings describe it.
    async fn connector(&self, name: &str) -> Result<Arc<Connector>> {
        let settings = self.settings().connector(name).cloned().ok_or_else(|| {
            Code::OutOfScope.because(format!("the connector {name} is no longer in the settings"))
        })?;
        let open = || self.0.connectors.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(connector) = open().get(name).filter(|it| it.settings == settings) {
            return Ok(connector.clone());
        }
        let runtime = self.open_runtime(&settings, None).await?;
        let reading = Semaphore::new(THREADS_READ_AT_ONCE);
        let connector = Arc::new(Connector { settings, runtime, reading });
        open().insert(name.to_owned(), connector.clone());
        Ok(connector)
    }

    async fn open_runtime(
        &self,
        settings: &ConnectorSettings,
        typed: Option<SecretString>,
    ) -> Result<Box<dyn Runtime>> {
        let secret = typed.or(self.secret(settings.secret().clone()).await?);
        let settings = settings.clone();
        blocking(move || settings.r#type.open(&settings, secret)).await
    }
}
