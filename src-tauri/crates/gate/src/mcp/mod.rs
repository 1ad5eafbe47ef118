//! The MCP servers that the gate hosts. Each starts when it is first needed.
//!
//! A `Server` keeps a `Link` up, and a `Catalog` of its tools beside their pins. An agent reaches
//! it as an [`Upstream`], which cannot call a gated tool: only `effects::mcp` does that.

mod catalog;
mod dial;
mod folders;
mod http;
mod link;
mod pins;
mod server;
mod status;
mod stdio;
mod upstream;
mod wire;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use catalog::Tool;
use countersign_core::Json;
pub(crate) use link::{Silence, is_rejection};
pub(crate) use pins::Pins;
use rmcp::ErrorData;
use rmcp::model::{
    ProgressNotificationParam, PromptListChangedNotification, ResourceListChangedNotification,
    ServerNotification, ToolListChangedNotification,
};
use server::Server;
pub(crate) use server::{LIST_LIFE, Live};
pub use status::{ServerStatus, Standing, ToolStatus};
use tokio::sync::{broadcast, mpsc, watch};
pub use upstream::Upstream;

use crate::{Code, Gate, Result, Settings};

const BACKLOG: usize = 256;
/// In the `_meta` of a request of the new generation.
pub(crate) const LOG_LEVEL_KEY: &str = "io.modelcontextprotocol/logLevel";

/// A server's result, exactly as it gave it, or its error.
pub type Answer = Result<Json, ErrorData>;

/// What goes with a request on its client's behalf.
#[derive(Default)]
pub struct Relay {
    /// Whose request it is. `None` for the gate's own.
    pub agent: Option<String>,
    /// The client's `_meta`.
    pub meta: Option<Json>,
    pub progress: Option<mpsc::UnboundedSender<ProgressNotificationParam>>,
}

/// A changed list, an updated resource or a log message.
#[derive(Clone, Debug)]
pub struct Notice {
    pub server: String,
    /// The only agent that may hear it, if it came of that agent's request.
    pub agent: Option<String>,
    pub notification: ServerNotification,
}

pub(crate) struct Host {
    servers: Mutex<HashMap<String, Arc<Server>>>,
    notices: broadcast::Sender<Notice>,
    /// By the id of the action that is being applied.
    pub progress: broadcast::Sender<(String, ProgressNotificationParam)>,
    /// Each task that must end before the gate has closed holds a receiver.
    ending: watch::Sender<bool>,
}

impl Relay {
    /// The protocol's own keys describe the client's connection, not the gate's.
    fn passed_meta(&self) -> Option<Json> {
        let Some(Json::Object(mut meta)) = self.meta.clone() else { return None };
        meta.retain(|key, _| {
            key != "progressToken" && !key.starts_with("io.modelcontextprotocol/")
        });
        Some(Json::Object(meta))
    }
}

impl Default for Host {
    fn default() -> Self {
        let (servers, ending) = Default::default();
        let (notices, progress) =
            (broadcast::Sender::new(BACKLOG), broadcast::Sender::new(BACKLOG));
        Self { servers, notices, progress, ending }
    }
}

impl Host {
    /// Returns once every program's process group has ended.
    pub async fn close(&self) {
        self.ending.send_replace(true);
        self.ending.closed().await;
    }

    /// If it has been started under `settings`.
    pub fn started(&self, settings: &Settings, name: &str) -> Option<Arc<Server>> {
        let server = locked(&self.servers).get(name).cloned();
        server.filter(|server| settings.mcp_server(name) == Some(&server.settings))
    }

    fn announce_tools(&self, server: &str) {
        self.notify(server, ToolListChangedNotification::default().into());
    }

    fn announce(&self, server: &str) {
        self.announce_tools(server);
        self.notify(server, PromptListChangedNotification::default().into());
        self.notify(server, ResourceListChangedNotification::default().into());
    }

    fn notify(&self, server: &str, notification: ServerNotification) {
        // An error only means that nobody listens.
        let _ = self.notices.send(Notice { server: server.to_owned(), agent: None, notification });
    }
}

impl Gate {
    pub fn watch_mcp(&self) -> broadcast::Receiver<Notice> {
        self.0.mcp.notices.subscribe()
    }

    /// The progress of staged calls while they are applied, by action id.
    pub fn watch_mcp_progress(&self) -> broadcast::Receiver<(String, ProgressNotificationParam)> {
        self.0.mcp.progress.subscribe()
    }

    /// Starts it, unless that has been done.
    pub(crate) fn hosted(&self, name: &str) -> Result<Arc<Server>> {
        let mut servers = locked(&self.0.mcp.servers);
        let settings = self.settings();
        self.retire(&mut servers, |it| {
            settings.mcp_server(&it.settings.name) != Some(&it.settings)
        });
        let missing = || Code::NotFound.because(format!("there is no MCP server named {name:?}"));
        let wanted = settings.mcp_server(name).ok_or_else(missing)?;
        let start = || Server::start(self, wanted.clone());
        Ok(servers.entry(name.to_owned()).or_insert_with(start).clone())
    }

    /// A program ends once the calls that it is answering have.
    fn retire(&self, servers: &mut HashMap<String, Arc<Server>>, goes: impl Fn(&Server) -> bool) {
        for (name, server) in servers.extract_if(|_, server| goes(server)) {
            server.retired.notify_one();
            self.report_health(&source(&name), None);
        }
    }

    /// Follows changes of the settings.
    pub(crate) fn start_hosting(&self) {
        let (shared, mut changes) = (Arc::downgrade(&self.0), self.watch_settings());
        let mut earlier = changes.borrow_and_update().clone();
        tokio::spawn(async move {
            while changes.changed().await.is_ok()
                && let Some(gate) = Gate::while_open(&shared)
            {
                let replaced = std::mem::replace(&mut earlier, gate.settings());
                gate.follow_settings(&replaced).await;
            }
        });
    }

    async fn follow_settings(&self, earlier: &Settings) {
        let (host, now) = (&self.0.mcp, self.settings());
        self.retire(&mut locked(&host.servers), |it| {
            self.settings().mcp_server(&it.settings.name) != Some(&it.settings)
        });
        let kinds_changed = now.agents.iter().any(|agent| {
            earlier.agent(&agent.name).is_some_and(|earlier| earlier.kinds != agent.kinds)
        });
        let removed = earlier.mcp_servers.iter().filter(|it| now.mcp_server(&it.name).is_none());
        for server in removed {
            host.announce(&server.name);
            if let Err(error) = self.offer_changes(&server.name, &Pins::default()).await {
                tracing::warn!("{error}");
            }
        }
        for server in &now.mcp_servers {
            if kinds_changed || earlier.mcp_server(&server.name) != Some(server) {
                host.announce(&server.name);
            }
        }
    }
}

/// Its name among the sources that can be down.
fn source(server: &str) -> String {
    format!("MCP server {server}")
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
