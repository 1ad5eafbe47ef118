//! The webhook that hears when actions have waited too long.

use std::num::NonZeroU32;
use std::time::Duration;

use countersign_client::transport;
use serde::{Deserialize, Serialize};

use super::services::has_credentials;
use super::{Secret, Setting, check_name};

const DEFAULT_AFTER_SECONDS: u32 = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AlertSettings {
    pub format: AlertFormat,
    pub url: Setting,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bearer: Option<Secret>,
    /// What the message calls this gate. Its id by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after_seconds: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertFormat {
    Slack,
    Ntfy,
    Json,
}

impl AlertSettings {
    pub(crate) fn after(&self) -> Duration {
        Duration::from_secs(self.after_seconds.map_or(DEFAULT_AFTER_SECONDS, u32::from).into())
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let url = match &self.url {
            Setting::Text(_) => None,
            Setting::Secret(secret) => Some(secret),
        };
        url.into_iter().chain(&self.bearer)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if let Setting::Text(url) = &self.url {
            let url = transport::parse_url(url).map_err(|why| format!("the alert's url: {why}"))?;
            if has_credentials(&url) {
                return Err("the alert's url cannot have a user or a password here; \
                    name it as {env: NAME} or {keyring: NAME}"
                    .into());
            }
        }
        self.name.as_deref().map_or(Ok(()), check_name)
    }
}
