//! The settings screen, and its workspaces, agents and retention. Each change is signed with the
//! operator's key.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use countersign_client::{keystore, system};
use countersign_core::Time;
use countersign_gate::{AgentSettings, ConnectorType, Settings};
use countersign_runtimes::connect;
use serde::Serialize;
use strum::VariantArray;
use tauri::{AppHandle, Manager, State, WebviewWindow};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_dialog::DialogExt;
use ts_rs::TS;

use super::backends::BackendView;
use super::mcp::McpServerView;
use super::services::{EndpointView, MailView};
use crate::desktop::Desktop;
use crate::preferences::Preferences;
use crate::problem::{Result, blocking, problem};
use crate::quiet_hours::QuietHours;
use crate::session::Setup;
use crate::{first_request, strings};

#[derive(Serialize, TS)]
#[ts(export)]
pub struct NewAgent {
    name: String,
    setup: Setup,
    /// Holds the token, which is not kept and cannot be shown again.
    command: String,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct SettingsView {
    agents: Vec<AgentView>,
    mcp_servers: Vec<McpServerView>,
    mail: Option<MailView>,
    endpoints: Vec<EndpointView>,
    backends: Vec<BackendView>,
    connectors: Vec<(ConnectorType, Vec<EndpointView>)>,
    retention_days: Option<u32>,
    quiet_hours: Option<QuietHours>,
    /// `None` where it cannot be chosen, as in the demo.
    start_at_login: Option<bool>,
    has_keyring: bool,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct AgentView {
    name: String,
    commands: bool,
    last_seen: Option<Time>,
}

fn connectors(settings: &Settings) -> Vec<(ConnectorType, Vec<EndpointView>)> {
    let group = |&kind: &ConnectorType| {
        let of_kind = settings.connectors.iter().filter(|connector| connector.r#type == kind);
        (kind, of_kind.map(EndpointView::of_connector).collect())
    };
    ConnectorType::VARIANTS.iter().map(group).collect()
}

#[tauri::command]
pub async fn setup(desktop: State<'_, Desktop>) -> Result<Setup> {
    Ok(desktop.session()?.setup())
}

#[tauri::command]
pub async fn settings(app: AppHandle, desktop: State<'_, Desktop>) -> Result<SettingsView> {
    let session = desktop.session()?;
    let settings = session.gate.settings();
    let mut agents = Vec::new();
    for AgentSettings { name, commands, .. } in &settings.agents {
        let last_seen = session.gate.last_seen(name).await?;
        agents.push(AgentView { name: name.clone(), commands: *commands, last_seen });
    }
    let view = |server| McpServerView::new(server, &session.gate);
    let mcp_servers = settings.mcp_servers.iter().map(view).collect();
    let demo = desktop.demo.is_some();
    blocking(move || {
        Ok(SettingsView {
            agents,
            mcp_servers,
            mail: settings.mail.as_ref().and_then(MailView::new),
            endpoints: settings.endpoints.iter().map(EndpointView::new).collect(),
            backends: settings.backends.iter().map(BackendView::new).collect(),
            connectors: connectors(&settings),
            retention_days: settings.retention_days.map(NonZeroU32::get),
            quiet_hours: app.state::<Preferences>().get().quiet_hours,
            start_at_login: app.autolaunch().is_enabled().ok().filter(|_| !demo),
            has_keyring: keystore::has_keyring(),
        })
    })
    .await
}

#[tauri::command]
pub async fn pick_folder(window: WebviewWindow) -> Result<Option<String>> {
    let title = strings::text("pick-workspace", []);
    let dialog = window.dialog().file().set_parent(&window).set_title(title);
    blocking(|| Ok(dialog.blocking_pick_folder().map(|folder| folder.to_string()))).await
}

#[tauri::command]
pub async fn add_workspace(desktop: State<'_, Desktop>, path: String) -> Result<Setup> {
    let folder = full_path(&path, std::env::home_dir())?;
    desktop.session()?.edit_settings(|settings| settings.workspaces.push(folder)).await
}

#[tauri::command]
pub async fn remove_workspace(desktop: State<'_, Desktop>, path: PathBuf) -> Result<Setup> {
    let session = desktop.session()?;
    session.edit_settings(|settings| settings.workspaces.retain(|kept| *kept != path)).await
}

#[tauri::command]
pub async fn add_agent(desktop: State<'_, Desktop>, name: String) -> Result<NewAgent> {
    let session = desktop.session()?;
    let workspace = session.gate.settings().workspaces.last().cloned();
    let workspace = workspace.ok_or_else(|| problem("workspace", "add a workspace first"))?;
    let token = system::new_token();
    let agent = AgentSettings::new(name.trim(), &token);
    let setup = session.edit_settings(|settings| settings.agents.push(agent)).await?;
    let program = connect::program().unwrap_or_else(|| "countersign".into());
    Ok(NewAgent {
        name: name.trim().to_owned(),
        setup,
        command: first_request::command(&program, &session.url, &token, &workspace),
    })
}

#[tauri::command]
pub async fn remove_agent(desktop: State<'_, Desktop>, name: String) -> Result<Setup> {
    let session = desktop.session()?;
    session.edit_settings(|settings| settings.agents.retain(|kept| kept.name != name)).await
}

#[tauri::command]
pub async fn allow_commands(
    desktop: State<'_, Desktop>,
    name: String,
    allowed: bool,
) -> Result<Setup> {
    let session = desktop.session()?;
    let edit = session.edit_settings(|settings| {
        let named = settings.agents.iter_mut().filter(|agent| agent.name == name);
        named.for_each(|agent| agent.commands = allowed);
    });
    edit.await
}

#[tauri::command]
pub async fn set_retention(desktop: State<'_, Desktop>, days: Option<NonZeroU32>) -> Result<Setup> {
    desktop.session()?.edit_settings(|settings| settings.retention_days = days).await
}

/// Puts `entry` in the place of the one that is being edited, or else at the end.
pub(super) fn put<T>(list: &mut Vec<T>, entry: T, is_edited: impl Fn(&T) -> bool) {
    match list.iter_mut().find(|saved| is_edited(saved)) {
        Some(saved) => *saved = entry,
        None => list.push(entry),
    }
}

/// The gate checks what is there. A window has no working folder for a relative path.
pub(super) fn full_path(typed: &str, user_home: Option<PathBuf>) -> Result<PathBuf> {
    let path = Path::new(typed.trim());
    match (path.strip_prefix("~"), user_home) {
        (Ok(rest), Some(user_home)) => Ok(user_home.join(rest)),
        _ if path.is_absolute() => Ok(path.to_owned()),
        _ => Err(problem("workspace", format!("give a full path, such as ~/{typed}"))),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_typed_workspace_starts_at_the_root_or_the_home_folder() {
        let typed = |text| full_path(text, Some("/home/ops".into())).ok();
        assert_eq!(typed(" ~/site "), Some("/home/ops/site".into()));
        assert_eq!(typed("/srv/~"), Some("/srv/~".into()));
        for relative in ["", "site", "~other/site"] {
            assert_eq!(typed(relative), None);
        }
    }
}
