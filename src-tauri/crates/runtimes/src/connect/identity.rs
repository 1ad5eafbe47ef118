//! A client's own agent and token, and the gate's settings that give them power.

use std::fs;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use countersign_client::home::Home;
use countersign_client::{Error, Link, system};
use countersign_core::{Digest, PublicKey, SigningKey};
use countersign_gate::{AgentSettings, Settings};

use super::Client;
use super::change;

/// How a change to the desktop's settings comes into force.
#[derive(Clone)]
pub enum Authority {
    /// It is written to the settings file, which the operator is then asked to approve.
    File,
    /// The window signs it. These are the settings in force.
    Window(Arc<Settings>),
}

pub(super) fn link(home: &Home, client: Client) -> Result<Option<Link>> {
    match Link::load(home, &client.to_string()) {
        Err(Error::NotConnected(_)) => Ok(None),
        found => Ok(Some(found?)),
    }
}

/// The settings file as it is, with any edits that still wait for approval.
pub(super) fn proposed_settings(home: &Home) -> Result<Settings> {
    let yaml = change::read(&home.settings())?.unwrap_or_default();
    let parsed = Settings::from_yaml(&yaml);
    parsed.map_err(|cause| anyhow!("{} does not parse: {cause}", home.settings().display()))
}

pub(super) fn is_known(link: &Link, settings: &Settings) -> bool {
    settings.agent_with_token(&link.token).is_some()
}

pub(super) fn revoke(link: &Link, settings: &mut Settings) {
    settings.agents.retain(|agent| agent.token_sha256 != Digest::of(&link.token));
}

/// Keeps an identity that still holds. A token that was revoked is never brought back.
pub(super) fn grant(
    home: &Home,
    client: Client,
    old: Option<Link>,
    settings: &mut Settings,
) -> Link {
    // The app may not have made its key yet, and then pins it itself.
    let secret = fs::read_to_string(home.gate_key()).ok();
    let gate_key =
        secret.and_then(|it| SigningKey::from_secret_text(&it).ok()).map(|it| it.public());
    if let Some(link) = old.filter(|link| link.url.is_some() || is_known(link, settings)) {
        return Link { gate_key: link.gate_key.or(gate_key), ..link };
    }
    let numbered = (2..).map(|number: u64| format!("{client}-{number}"));
    let mut names = [client.to_string()].into_iter().chain(numbered);
    let agent = names.find(|name| settings.agent(name).is_none()).expect("numbers do not run out");
    let token = system::new_token();
    settings.agents.push(AgentSettings::new(&agent, &token));
    Link { agent, token, url: None, gate_key, gated_servers: Vec::new() }
}

/// Gives `key` to each connection of this gate that was made before the gate had one.
pub fn pin_gate_key(home: &Home, settings: &Settings, key: PublicKey) -> Result<()> {
    for name in Link::names(home) {
        if let Ok(link @ Link { url: None, gate_key: None, .. }) = Link::load(home, &name)
            && is_known(&link, settings)
        {
            Link { gate_key: Some(key), ..link }.save(home, &name)?;
        }
    }
    Ok(())
}
