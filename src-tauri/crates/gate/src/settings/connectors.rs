//! The runtimes that the gate pulls requests from.

use countersign_core::Digest;
use countersign_core::guardrails::Guardrails;
use countersign_preview::kinds::backend_call;
use serde::{Deserialize, Serialize};

use super::backends::{is_usual, read_guardrails, usual, write_guardrails};
use super::checks::{check_name, repeated};
use super::services::check_url;
use super::{Secret, Settings};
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
    /// Of the agent at a merchant portal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<Secret>,
    /// On a merchant portal's changes. `None` is written `false`.
    #[serde(default = "usual", skip_serializing_if = "is_usual")]
    #[serde(serialize_with = "write_guardrails", deserialize_with = "read_guardrails")]
    pub guardrails: Option<Guardrails>,
}

impl ConnectorSettings {
    /// With the default guardrails. `secret` is the credential that its type takes.
    pub fn new(name: String, r#type: ConnectorType, url: String, secret: Option<Secret>) -> Self {
        let mut new =
            Self { name, r#type, url, api_key: None, session_id: None, guardrails: usual() };
        if new.is_portal() {
            new.session_id = secret;
        } else {
            new.api_key = secret;
        }
        new
    }

    pub fn secret(&self) -> &Option<Secret> {
        if self.is_portal() { &self.session_id } else { &self.api_key }
    }

    fn is_portal(&self) -> bool {
        self.r#type == ConnectorType::MerchantPortal
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let name = &self.name;
        check_url(&self.url).map_err(|why| format!("the url of the connector {name}: {why}"))?;
        if self.is_portal() {
            return self.check_portal();
        }
        if self.session_id.is_some() || !is_usual(&self.guardrails) {
            return Err(format!(
                "the connector {name}: only a merchant_portal takes session_id or guardrails"
            ));
        }
        Ok(())
    }

    fn check_portal(&self) -> Result<(), String> {
        let name = &self.name;
        if self.api_key.is_some() {
            return Err(format!(
                "the connector {name}: a merchant_portal takes session_id, not api_key"
            ));
        }
        // It starts the kinds of its changes, as a backend's name does.
        backend_call::check_backend_name(name)
            .map_err(|why| format!("the portal name {name:?} {why}"))?;
        let validated = self.guardrails.iter().try_for_each(Guardrails::validate);
        validated.map_err(|why| format!("the guardrails of the connector {name}: {why}"))
    }

    /// One spelling of the server's address.
    pub(crate) fn server(&self) -> &str {
        let url = self.url.trim_end_matches('/');
        url.strip_suffix(self.r#type.base()).unwrap_or(url)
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
            if connector.is_portal() && self.backend(name).is_some() {
                return Err(format!("a portal and a backend cannot both be named {name}"));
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
