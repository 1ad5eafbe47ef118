//! The gate: it stores what agents stage, checks marks, and performs what was approved.
//!
//! [`Gate`] is the handle that the desktop and the HTTP front share. Each of its jobs has a module.

pub mod admin;
mod admission;
mod alerts;
mod anchor;
pub mod audit;
pub mod backends;
pub mod backup;
mod callbacks;
mod calls;
mod clock;
mod cluster;
mod connectors;
mod effects;
mod error;
mod executor;
mod feed;
mod gate;
mod health;
pub mod http;
mod inbox;
pub mod mcp;
mod monitor;
mod policy;
mod recovery;
mod release;
mod replay;
pub mod replica;
mod revision;
mod schema;
mod scope;
mod settings;
mod staging;
mod store;
mod team;
mod untrusted;
mod upkeep;

pub use connectors::{ConnectorType, interrupt_calls};
pub use error::{Code, Error, Result};
pub use gate::{Gate, Options};
pub use inbox::Changes;
pub use policy::Allowance;
pub use scope::OWN_AGENT;
pub use settings::{
    AgentSettings, BackendSettings, ConnectorSettings, EndpointSettings, MailSettings,
    McpServerSettings, OperatorSettings, Secret, Security, Setting, Settings, SettingsFile, Source,
};
pub use store::{Group, Order, Query};
pub use untrusted::HandedOver;

/// Runs file work and the hashing of large payloads off the async threads.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await?
}

/// For work on `bytes` of memory and nothing else. A little is done sooner than a thread wakes.
async fn computing<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if bytes <= 64 * 1024 { work() } else { blocking(work).await }
}
