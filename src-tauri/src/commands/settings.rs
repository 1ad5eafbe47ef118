//! Workspaces and agents. Each change is signed with the operator's key.

use std::path::{Path, PathBuf};

use countersign_client::system;
use countersign_gate::AgentSettings;
use serde::Serialize;
use tauri::{State, WebviewWindow};
use tauri_plugin_dialog::DialogExt;
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::problem::{Result, blocking, problem};
use crate::session::Setup;
use crate::{first_request, strings};

#[derive(Serialize, TS)]
#[ts(export)]
pub struct NewAgent {
    setup: Setup,
    /// Holds the token, which is not kept and cannot be shown again.
    command: String,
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
    let program = first_request::program();
    Ok(NewAgent {
        setup,
        command: first_request::command(&program, &session.url, &token, &workspace),
    })
}

#[tauri::command]
pub async fn remove_agent(desktop: State<'_, Desktop>, name: String) -> Result<Setup> {
    let session = desktop.session()?;
    session.edit_settings(|settings| settings.agents.retain(|kept| kept.name != name)).await
}

/// The gate checks that it is a folder. A window has no working folder for a relative path.
fn full_path(typed: &str, user_home: Option<PathBuf>) -> Result<PathBuf> {
    let path = Path::new(typed.trim());
    match (path.strip_prefix("~"), user_home) {
        (Ok(rest), Some(user_home)) => Ok(user_home.join(rest)),
        _ if path.is_absolute() => Ok(path.to_owned()),
        _ => Err(problem("workspace", format!("“{typed}” is not a full path, such as ~/{typed}"))),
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
