//! Connectors in the settings, and the operator's reply to one of their interrupts.

use countersign_core::Digest;
use countersign_gate::{ConnectorSettings, ConnectorType, Secret, Settings};
use tauri::State;

use super::settings::put;
use crate::desktop::Desktop;
use crate::problem::Result;
use crate::secrets::{self, SecretInput};

/// `replaces` names the connector that is being edited, here and in [`test_connector`].
#[tauri::command]
pub async fn save_connector(
    desktop: State<'_, Desktop>,
    kind: ConnectorType,
    replaces: Option<String>,
    name: String,
    url: String,
    key: SecretInput,
) -> Result<()> {
    let (session, replaces) = (desktop.session()?, replaces.as_deref());
    let save = |settings: &mut Settings, secret| {
        let mut connector = entered(kind, &name, &url, secret);
        if let Some(saved) = replaces.and_then(|name| settings.connector(name)) {
            connector.guardrails.clone_from(&saved.guardrails);
        }
        put(&mut settings.connectors, connector, |saved| Some(&*saved.name) == replaces);
    };
    secrets::save_entry(&session, key, |settings| saved_key(settings, replaces, &url), save).await
}

#[tauri::command]
pub async fn remove_connector(desktop: State<'_, Desktop>, name: String) -> Result<()> {
    let session = desktop.session()?;
    let edit = session.edit_settings(|settings| settings.connectors.retain(|one| one.name != name));
    edit.await.map(drop)
}

/// Counts the server's paused threads or pending changes. It saves nothing, so no rule answers one yet.
#[tauri::command]
pub async fn test_connector(
    desktop: State<'_, Desktop>,
    kind: ConnectorType,
    replaces: Option<String>,
    name: String,
    url: String,
    key: SecretInput,
) -> Result<usize> {
    let gate = &desktop.session()?.gate;
    let (named, typed) = key.on_trial(saved_key(&gate.settings(), replaces.as_deref(), &url))?;
    Ok(gate.test_connector(&entered(kind, &name, &url, named), typed).await?)
}

/// Gives the id of the action that takes its place. It approves nothing.
#[tauri::command]
pub async fn respond(
    desktop: State<'_, Desktop>,
    id: String,
    hash: Digest,
    message: String,
) -> Result<String> {
    desktop.session()?.gates.key(&id)?.respond(hash, &message).await
}

fn entered(
    kind: ConnectorType,
    name: &str,
    url: &str,
    secret: Option<Secret>,
) -> ConnectorSettings {
    ConnectorSettings::new(name.trim().into(), kind, url.trim().into(), secret)
}

fn saved_key(settings: &Settings, name: Option<&str>, url: &str) -> Option<Secret> {
    settings.connector(name?).filter(|saved| saved.url == url.trim())?.secret().clone()
}
