//! Pairing with gates on servers, and their signing keys.

use countersign_client::pairing::Invitation;
use countersign_core::{Time, text};
use serde::Serialize;
use tauri::State;
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::problem::Result;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct InvitationView {
    url: String,
    key: String,
    operator: String,
    expires_at: Time,
}

/// It contacts nobody.
#[tauri::command]
pub async fn read_invitation(text: String) -> Result<InvitationView> {
    let invitation: Invitation = text.parse()?;
    Ok(InvitationView {
        url: text::one_line(&invitation.url),
        key: invitation.gate_key.to_string(),
        operator: text::one_line(&invitation.operator),
        expires_at: invitation.expires,
    })
}

#[tauri::command]
pub async fn pair_gate(
    desktop: State<'_, Desktop>,
    text: String,
    passphrase: String,
) -> Result<()> {
    desktop.session()?.gates.pair(&text.parse()?, passphrase.into()).await
}

#[tauri::command]
pub async fn forget_gate(desktop: State<'_, Desktop>, name: String) -> Result<()> {
    let session = desktop.session()?;
    // Another gate may take the name, and nothing of that one has been shown.
    session.shown.forget_gate(&name);
    session.batch.withdraw();
    session.gates.forget(&name).await
}

#[tauri::command]
pub async fn reconnect_gate(desktop: State<'_, Desktop>, name: String) -> Result<()> {
    desktop.session()?.gates.remote(&name)?.replica()?.reconnect();
    Ok(())
}

/// Syncs afresh from a gate whose log was cut or rewritten.
#[tauri::command]
pub async fn accept_new_log(desktop: State<'_, Desktop>, name: String) -> Result<()> {
    desktop.session()?.gates.remote(&name)?.replica()?.accept_new_log().await
}

#[tauri::command]
pub async fn unlock_for(desktop: State<'_, Desktop>, id: String, passphrase: String) -> Result<()> {
    desktop.session()?.gates.unlock_for(&id, passphrase.into()).await
}

#[tauri::command]
pub async fn lock_gates(desktop: State<'_, Desktop>) -> Result<()> {
    desktop.session()?.gates.remotes().iter().for_each(|remote| remote.lock());
    Ok(())
}
