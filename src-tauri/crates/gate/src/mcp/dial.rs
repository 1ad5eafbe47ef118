//! From a server's settings to a connection: its secrets, its transport and the handshake.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use countersign_client::home::Home;
use countersign_client::transport::root_cause;
use reqwest::header::{AUTHORIZATION, HeaderName, HeaderValue};
use rmcp::RoleClient;
use rmcp::model::{ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, RunningService, serve_client_with_lifecycle,
};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::watch;
use tokio::time::timeout;

use super::link::Link;
use super::wire::Wire;
use super::{http, stdio};
use crate::effects::{Redactor, bare_command};
use crate::{Gate, McpServerSettings, Setting};

/// `npx` and `uvx` may first have to download the server.
const START_TIMEOUT: Duration = Duration::from_secs(60);
/// For a program that has failed to say why.
const LAST_WORDS_TIMEOUT: Duration = Duration::from_secs(4);
/// Redacting a shorter value would garble every answer, and hide nothing.
const MIN_SECRET_BYTES: usize = 4;

/// The settings' variables or headers, with their secrets read.
struct Values {
    named: BTreeMap<String, SecretString>,
    secrets: Vec<SecretString>,
}

/// Some servers of the old generation ignore the new one's first request, which costs ten seconds,
/// and some die of it. So `is_old` skips it, and a program that fails gets the other handshake.
pub async fn dial(gate: &Gate, server: &McpServerSettings, is_old: bool) -> Result<Link, String> {
    let (home, settings) = (gate.0.home.clone(), server.clone());
    let values = tokio::task::spawn_blocking(move || Values::read(&settings, &home)).await;
    let values = values.map_err(|error| error.to_string())??;
    let is_old = is_old && server.url.is_none();
    let both = async {
        match attempt(gate, server, &values, is_old).await {
            Err(_) if server.url.is_none() => attempt(gate, server, &values, !is_old).await,
            first => first,
        }
    };
    let late = |_| format!("it did not start within {} seconds", START_TIMEOUT.as_secs());
    timeout(START_TIMEOUT, both).await.map_err(late)?
}

async fn attempt(
    gate: &Gate,
    server: &McpServerSettings,
    values: &Values,
    is_old: bool,
) -> Result<Link, String> {
    let host = &gate.0.mcp;
    let long = values.secrets.iter().filter(|it| it.expose_secret().len() >= MIN_SECRET_BYTES);
    let wire = Arc::new(Wire::new(server.name.clone(), Redactor::new(long), host.notices.clone()));
    let ended = watch::Sender::new(None);

    // With no capabilities: nobody is there to answer a server's question, so rmcp refuses it.
    let mut client = ClientConfig::default();
    client.client_info = Implementation::new("countersign", &gate.info().version);
    client.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
    let mode = match is_old {
        true => ClientLifecycleMode::Initialize,
        false => ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::LATEST],
            legacy_version: None,
        },
    };
    let service: RunningService<RoleClient, _> = match &server.url {
        Some(url) => {
            let transport = http::start(url, values.headers()?, wire.clone())?;
            serve_client_with_lifecycle(client, transport, mode).await.map_err(describe)?
        }
        None => {
            let mut command = bare_command(&server.command, &gate.settings());
            let folder = gate.working_folder(server);
            let variables = values.named.iter().map(|(name, it)| (name, it.expose_secret()));
            command.command_mut().current_dir(&folder).envs(variables);
            let pipes = stdio::start(command, wire.clone(), ended.clone(), host.ending.subscribe());
            let pipes = pipes.map_err(|error| match folder.is_dir() {
                true => format!("{} could not be started: {error}", server.command[0]),
                false => format!("there is no folder {}", folder.display()),
            })?;
            match serve_client_with_lifecycle(client, pipes, mode).await {
                Ok(service) => service,
                Err(error) => return Err(last_words(error, &ended).await),
            }
        }
    };
    Ok(Link::new(service, wire, ended))
}

async fn last_words(error: ClientInitializeError, ended: &watch::Sender<Option<String>>) -> String {
    use ClientInitializeError::{ConnectionClosed, TransportError};
    if matches!(error, ConnectionClosed { .. } | TransportError { .. }) {
        let _ = timeout(LAST_WORDS_TIMEOUT, ended.subscribe().wait_for(Option::is_some)).await;
    }
    ended.borrow().clone().unwrap_or_else(|| describe(error))
}

fn describe(error: ClientInitializeError) -> String {
    match error {
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => describe(*fallback),
        ClientInitializeError::TransportError { error, .. } => plainly(&error),
        other => other.to_string(),
    }
}

/// Without rmcp's wrapping of a transport's own words.
pub fn plainly(error: &dyn std::error::Error) -> String {
    root_cause(error).trim_start_matches("unexpected server response: ").to_owned()
}

impl Values {
    /// May block.
    fn read(server: &McpServerSettings, home: &Home) -> Result<Self, String> {
        let (mut named, mut secrets) = (BTreeMap::new(), Vec::new());
        for (name, setting) in server.env.iter().chain(&server.headers) {
            let value = match setting {
                Setting::Text(text) => text.as_str().into(),
                Setting::Secret(secret) => {
                    let value = secret.read(home)?;
                    // A header's `Bearer TOKEN` may be echoed without its first word.
                    let scheme =
                        value.expose_secret().split_once(' ').filter(|_| server.url.is_some());
                    secrets.extend(scheme.map(|(_, token)| token.into()));
                    secrets.push(value.clone());
                    value
                }
            };
            named.insert(name.clone(), value);
        }
        if let Some(bearer) = &server.bearer {
            let token = bearer.read(home)?;
            let header = format!("Bearer {}", token.expose_secret().trim());
            named.insert(AUTHORIZATION.to_string(), header.into());
            secrets.push(token);
        }
        Ok(Self { named, secrets })
    }

    fn headers(&self) -> Result<HashMap<HeaderName, HeaderValue>, String> {
        let header = |(name, value): (&String, &SecretString)| {
            let invalid = || format!("the header {name} is not valid");
            let mut value =
                HeaderValue::try_from(value.expose_secret().trim()).map_err(|_| invalid())?;
            value.set_sensitive(true);
            Ok((HeaderName::try_from(name).map_err(|_| invalid())?, value))
        };
        self.named.iter().map(header).collect()
    }
}
