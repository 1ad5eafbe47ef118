//! Who asks the MCP front, for which servers, and how long its calls may be held.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use countersign_core::api::{MAX_WAIT_SECONDS, MCP_HOLD_SECONDS, MCP_SESSION_HEADER};
use countersign_core::text;
use futures_util::future::join_all;
use rmcp::transport::common::http_header::HEADER_SESSION_ID;
use serde::Deserialize;

use super::sessions::Session;
use crate::http::Front;
use crate::http::extract::{Agent, Params};
use crate::mcp::Upstream;
use crate::{Code, Error, Gate, Result};

/// Between a server's name and its tool's or prompt's, when several servers are served.
pub const SEPARATOR: &str = "__";

#[derive(Clone)]
pub struct Caller {
    pub front: Front,
    pub agent: String,
    pub session: Option<Arc<Session>>,
    pub hold: Duration,
    /// Its `Idempotency-Key`.
    pub key: Option<String>,
    /// The server or backend that the path names.
    only: Option<String>,
}

/// A server that the caller is served.
#[derive(Clone)]
pub struct Server {
    pub name: String,
    /// Goes before the names of its tools and prompts.
    pub prefix: String,
    pub upstream: Result<Upstream>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    hold: Option<u64>,
}

impl FromRequestParts<Front> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, front: &Front) -> Result<Self> {
        let Agent(agent) = Agent::from_request_parts(parts, front).await?;
        let Params(Options { hold }) = Params::from_request_parts(parts, front).await?;
        let hold = Duration::from_secs(hold.unwrap_or(MCP_HOLD_SECONDS).min(MAX_WAIT_SECONDS));
        let only = Option::<Path<String>>::from_request_parts(parts, front).await;
        let only =
            only.map_err(|rejection| Code::BadRequest.because(rejection))?.map(|path| path.0);
        if let Some(name) = &only
            && !front.gate.mcp_servers(&agent)?.contains(name)
            && !front.gate.scope(&agent)?.backend_names().any(|backend| backend == name)
        {
            let name = text::clip(name, 80);
            return Err(
                Code::NotFound.because(format!("the agent {agent} has no MCP server {name:?}"))
            );
        }

        let header = |name| parts.headers.get(name).and_then(|value| value.to_str().ok());
        let session = match (header(MCP_SESSION_HEADER), header(HEADER_SESSION_ID)) {
            (Some(name), _) => Some(front.sessions.named(&agent, name)?),
            (None, Some(id)) => Some(front.sessions.with_id(&agent, id)?),
            (None, None) => None,
        };
        let key = header("idempotency-key").map(str::to_owned);
        Ok(Self { front: front.clone(), agent, session, hold, key, only })
    }
}

impl Caller {
    pub fn gate(&self) -> &Gate {
        &self.front.gate
    }

    pub async fn stopped(&self) {
        self.front.clone().stopped().await;
    }

    /// So that a slow server does not hold up a shutdown.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            done = work => done,
            () = self.stopped() => Err(Code::TargetUnreachable.because("the gate is stopping")),
        }
    }

    pub fn is_served(&self, name: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only == name)
    }

    pub fn server_names(&self) -> Vec<String> {
        let mut names = self.gate().mcp_servers(&self.agent).unwrap_or_default();
        names.retain(|name| self.is_served(name));
        names
    }

    /// Starts them together. With `owning`, only those that such a tool or prompt could be from.
    /// Without, one that is slow counts as down.
    pub async fn servers(&self, owning: Option<&str>) -> Vec<Server> {
        let names = self.server_names();
        let is_alone = names.len() == 1;
        let servers = names.into_iter().filter_map(|name| {
            let prefix = if is_alone { String::new() } else { format!("{name}{SEPARATOR}") };
            owning.is_none_or(|item| item.starts_with(&prefix)).then_some(async move {
                let upstream = match owning {
                    Some(_) => self.gate().mcp_server(&self.agent, &name).await,
                    None => self.gate().mcp_server_soon(&self.agent, &name).await,
                };
                Server { name, prefix, upstream }
            })
        });
        join_all(servers.collect::<Vec<_>>()).await
    }
}

impl Server {
    /// If it is up, and the agent may have more of it than some tools.
    pub fn shared(&self) -> Option<&Upstream> {
        self.upstream.as_ref().ok().filter(|upstream| upstream.shares_all())
    }
}
