//! The MCP servers that the gate hosts: a program that it starts, or a URL that it calls.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use countersign_client::transport;
use reqwest::header::{HeaderName, HeaderValue};
use serde::{Deserialize, Serialize};

use super::Secret;
use super::checks::MAX_NAME_CHARS;
use super::services::has_credentials;

const DEFAULT_TIMEOUT_SECONDS: u32 = 600;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct McpServerSettings {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, Setting>,
    /// By default the folder of the settings file, or the user's home if that folder is Countersign's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bearer: Option<Secret>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, Setting>,
    /// How long it may take to answer one call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<NonZeroU32>,
}

/// The value of a variable or a header.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected text in quotes, {env: NAME} or {keyring: NAME}")]
pub enum Setting {
    Text(String),
    Secret(Secret),
}

impl McpServerSettings {
    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let named = self.env.values().chain(self.headers.values()).filter_map(|it| match it {
            Setting::Text(_) => None,
            Setting::Secret(secret) => Some(secret),
        });
        named.chain(&self.bearer)
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(DEFAULT_TIMEOUT_SECONDS, u32::from).into())
    }

    /// A relative `cwd` starts at `base`.
    pub fn check(&mut self, base: &Path) -> Result<(), String> {
        // A kind is split at its dots, and a tool of several servers at `__`.
        let is_plain = |it: char| it.is_ascii_alphanumeric() || it == '-' || it == '_';
        let name = &self.name;
        if !(1..=MAX_NAME_CHARS).contains(&name.len())
            || !name.chars().all(is_plain)
            || name.contains("__")
        {
            return Err(format!(
                "the MCP server name {name:?} must be 1 to {MAX_NAME_CHARS} letters, digits, - or \
                 single _"
            ));
        }
        self.cwd = self.cwd.take().map(|cwd| base.join(cwd));
        match (&self.command[..], &self.url) {
            ([_, ..], None) => self.check_program(),
            ([], Some(url)) => self.check_url(url),
            _ => Err("it needs either `command` or `url`".into()),
        }
        .map_err(|why| format!("the MCP server {name}: {why}"))
    }

    fn check_program(&self) -> Result<(), String> {
        if self.bearer.is_some() || !self.headers.is_empty() {
            return Err("`bearer` and `headers` go with `url`; a program takes `env`".into());
        }
        if self.command[0].is_empty() {
            return Err("its command starts with no program".into());
        }
        match self.env.keys().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
            Some(_) => Err("the name of a variable cannot be empty or hold =".into()),
            None => Ok(()),
        }
    }

    fn check_url(&self, url: &str) -> Result<(), String> {
        if self.cwd.is_some() || !self.env.is_empty() {
            return Err("`env` and `cwd` go with `command`; a url takes `headers`".into());
        }
        if has_credentials(&transport::parse_url(url)?) {
            return Err("its url cannot have a user or a password; use `bearer`".into());
        }
        for (name, value) in &self.headers {
            HeaderName::try_from(name).map_err(|_| "a header's name is not valid")?;
            if matches!(value, Setting::Text(text) if HeaderValue::try_from(text).is_err()) {
                return Err(format!("the value of the header {name} is not valid"));
            }
        }
        Ok(())
    }
}
