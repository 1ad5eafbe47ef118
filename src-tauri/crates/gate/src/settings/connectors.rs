//! The runtimes that the gate pulls requests from.

use countersign_core::Digest;
use serde::{Deserialize, Serialize};

use super::services::check_url;
use super::{Secret, Settings, check_name, repeated};
use crate::connectors::ConnectorType;
use crate::scope::OWN_AGENT;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConnectorSettings {
    /// Stands as the agent of all that it stages.
    pub name: String,
    pub r#type: ConnectorType,
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_key: Option<Secret>,
}

impl ConnectorSettings {
    pub(crate) fn check(&self) -> Result<(), String> {
        check_url(&self.url).map_err(|why| format!("the url of the connector {}: {why}", self.name))
    }

    /// One spelling of the server's address.
    pub(crate) fn server(&self) -> &str {
        self.url.trim_end_matches('/')
    }
}

impl Settings {
    pub fn connector(&self, name: &str) -> Option<&ConnectorSettings> {
        self.connectors.iter().find(|connector| connector.name == name)
    }

    /// Tells one bearer of a name from the next: an agent by its token, a connector by its server.
    pub(crate) fn identity(&self, name: &str) -> Option<Digest> {
        let of_connector = || Some(Digest::of(self.connector(name)?.server()));
        self.agent(name).map(|agent| agent.token_sha256).or_else(of_connector)
    }

    pub(super) fn check_connectors(&self) -> Result<(), String> {
        for connector @ ConnectorSettings { name, .. } in &self.connectors {
            check_name(name)?;
            connector.check()?;
            if self.agent(name).is_some() || name.eq_ignore_ascii_case(OWN_AGENT) {
                return Err(format!("a connector and an agent cannot both be named {name}"));
            }
        }
        if let Some(connector) = repeated(&self.connectors, |connector| &connector.name) {
            return Err(format!("two connectors are named {}", connector.name));
        }
        match repeated(&self.connectors, ConnectorSettings::server) {
            Some(connector) => Err(format!("two connectors have the url {}", connector.url)),
            None => Ok(()),
        }
    }
}
