//! The secrets of mail and endpoints. Each goes to the keyring for one destination, is never read
//! back here, and is deleted when its entry goes or points elsewhere.

use std::collections::{HashMap, HashSet};
use std::env;

use countersign_client::home::Home;
use countersign_client::keystore::SecretString;
use countersign_client::{secrets, system};
use countersign_gate::{Gate, Secret, Settings};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::problem::{Result, blocking, key_problem, problem};
use crate::session::Session;

/// What the operator chose for a form's secret.
#[derive(Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export)]
pub enum SecretInput {
    None,
    Unchanged,
    Typed { value: String },
    Env { name: String },
}

/// All that the window learns of a secret.
#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export)]
pub enum SecretPlace {
    Keyring,
    Env { name: String },
}

impl From<&Secret> for SecretPlace {
    fn from(secret: &Secret) -> Self {
        match secret {
            Secret::Keyring(_) => Self::Keyring,
            Secret::Env(name) => Self::Env { name: name.clone() },
        }
    }
}

impl SecretInput {
    /// For a test that saves nothing: the secret that it names, or the one that was typed.
    pub fn on_trial(self, saved: Option<Secret>) -> Result<(Option<Secret>, Option<SecretString>)> {
        Ok(match self {
            Self::None => (None, None),
            Self::Typed { value } => (None, Some(value.into())),
            Self::Env { name } => (Some(variable(name.trim())?), None),
            Self::Unchanged => (Some(kept(saved)?), None),
        })
    }
}

/// Saves the entry that `edit` writes. `unchanged` finds the secret that it already has for the
/// same destination, if there is one.
pub async fn save_entry(
    session: &Session,
    input: SecretInput,
    unchanged: impl FnOnce(&Settings) -> Option<Secret>,
    edit: impl FnOnce(&mut Settings, Option<Secret>),
) -> Result<()> {
    let mut stored = None;
    let secret = match input {
        SecretInput::None => None,
        SecretInput::Unchanged => Some(kept(unchanged(&session.gate.settings()))?),
        SecretInput::Env { name } => Some(variable(name.trim())?),
        SecretInput::Typed { value } => {
            // A new name each time, so that a refused edit leaves the old secret as it was.
            let name = stored.insert(system::new_id()).clone();
            let (home, value) = (session.home.clone(), SecretString::from(value));
            let secret = Secret::Keyring(name.clone());
            blocking(move || secrets::set(&home, &name, &value).map_err(key_problem)).await?;
            Some(secret)
        }
    };
    let saved = session.edit_settings(|settings| edit(settings, secret)).await;
    if let (Err(_), Some(name)) = (&saved, stored) {
        forget(session.home.clone(), name).await;
    }
    saved.map(drop)
}

/// `saved` is the secret that the entry has for the same destination.
pub fn kept(saved: Option<Secret>) -> Result<Secret> {
    saved.ok_or_else(|| problem("secret", "type the secret again: it is not sent to a new address"))
}

/// This also keeps a secret that was pasted for a name out of the settings, and out of the error.
pub fn variable(name: &str) -> Result<Secret> {
    if env::var_os(name).is_some_and(|value| !value.is_empty()) {
        return Ok(Secret::Env(name.to_owned()));
    }
    Err(problem("secret", "no variable of that name was set when Countersign started"))
}

/// Deletes the secrets that the settings have done with, however those change.
pub fn sweep(gate: &Gate, home: Home) -> impl Future<Output = ()> + use<> {
    let mut settings = gate.watch_settings();
    let mut before = settings.borrow_and_update().clone();
    async move {
        while settings.changed().await.is_ok() {
            let after = settings.borrow_and_update().clone();
            for name in spent(&before, &after) {
                forget(home.clone(), name).await;
            }
            before = after;
        }
    }
}

async fn forget(home: Home, name: String) {
    let deleted = blocking(move || secrets::delete(&home, &name).map_err(key_problem)).await;
    if let Err(problem) = deleted {
        tracing::warn!("cannot delete a secret that is no longer used: {}", problem.message);
    }
}

/// The secrets that no entry names any more, or that would now go where they did not before.
fn spent(before: &Settings, after: &Settings) -> Vec<String> {
    let now = destinations(after);
    let stays = |name, urls: &HashSet<&str>| now.get(name).is_some_and(|now| now.is_subset(urls));
    let known = destinations(before).into_iter();
    known.filter(|(name, urls)| !stays(*name, urls)).map(|(name, _)| name.to_owned()).collect()
}

fn destinations(settings: &Settings) -> HashMap<&str, HashSet<&str>> {
    let mail = settings.mail.iter().map(|mail| (&mail.password, &mail.url));
    let endpoints = settings.endpoints.iter().map(|endpoint| (&endpoint.bearer, &endpoint.url));
    let endpoints = endpoints.chain(settings.connectors.iter().map(|it| (it.secret(), &it.url)));
    let endpoints = endpoints.chain(settings.backends.iter().map(|it| (&it.bearer, &it.url)));
    let mut urls = HashMap::<_, HashSet<_>>::new();
    for (secret, url) in mail.chain(endpoints) {
        if let Some(Secret::Keyring(name)) = secret {
            urls.entry(name.as_str()).or_default().insert(url.as_str());
        }
    }
    for server in &settings.mcp_servers {
        // A program keeps its secrets when its command changes, as it does at each upgrade.
        let place = server.url.as_ref().unwrap_or(&server.name);
        for secret in server.secrets() {
            if let Secret::Keyring(name) = secret {
                urls.entry(name.as_str()).or_default().insert(place.as_str());
            }
        }
    }
    urls
}

#[cfg(test)]
mod tests {
    use countersign_gate::EndpointSettings;

    use super::*;

    fn sending_to(urls: &[&str]) -> Settings {
        let endpoint = |url: &&str| EndpointSettings {
            name: url.to_string(),
            url: url.to_string(),
            bearer: Some(Secret::Keyring("token".into())),
        };
        Settings { endpoints: urls.iter().map(endpoint).collect(), ..Settings::default() }
    }

    #[test]
    fn a_secret_goes_with_its_last_entry_or_when_it_would_reach_a_new_address() {
        let goes = |before, after| spent(&sending_to(before), &sending_to(after)) == ["token"];
        assert!(goes(&["a"], &[]));
        assert!(goes(&["a"], &["b"]));
        assert!(goes(&["a"], &["a", "b"]));
        assert!(!goes(&["a", "b"], &["a"]));
        assert!(!goes(&[], &["a"]));
    }
}
