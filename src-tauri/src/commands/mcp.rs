//! The MCP servers that the gate hosts, as the settings screen shows and changes them.

use countersign_core::text;
use countersign_gate::mcp::ServerStatus;
use countersign_gate::{Gate, McpServerSettings, Setting};
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, State};
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::problem::{Result, problem};
use crate::secrets::{self, SecretInput};
use crate::window::{self, WindowEvent};

#[derive(Serialize, TS)]
#[ts(export)]
pub struct McpServerView {
    name: String,
    /// Its command line or its URL.
    address: String,
    status: ServerStatus,
}

#[derive(Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export)]
pub enum McpAddress {
    /// The secret, if there is one, is given to it as `variable`.
    Program {
        line: String,
        variable: String,
    },
    Url {
        url: String,
    },
}

impl McpServerView {
    pub fn new(server: &McpServerSettings, gate: &Gate) -> Self {
        let line =
            || shlex::try_join(server.command.iter().map(String::as_str)).unwrap_or_default();
        Self {
            name: server.name.clone(),
            address: text::one_line(&server.url.clone().unwrap_or_else(line)),
            status: gate.mcp_status(&server.name),
        }
    }
}

#[tauri::command]
pub async fn add_mcp_server(
    desktop: State<'_, Desktop>,
    name: String,
    address: McpAddress,
    secret: SecretInput,
) -> Result<()> {
    let mut server = McpServerSettings { name: name.trim().to_owned(), ..Default::default() };
    let variable = match address {
        McpAddress::Program { line, variable } => {
            let unclosed = || problem("mcp", "the command has a quote that is not closed");
            server.command = shlex::split(&line).ok_or_else(unclosed)?;
            Some(variable.trim().to_owned())
        }
        McpAddress::Url { url } => {
            server.url = Some(url.trim().to_owned());
            None
        }
    };
    let add = |settings: &mut countersign_gate::Settings, secret| {
        match (variable, secret) {
            (Some(name), Some(secret)) => server.env.extend([(name, Setting::Secret(secret))]),
            (_, secret) => server.bearer = secret,
        }
        settings.mcp_servers.push(server);
    };
    secrets::save_entry(&*desktop.session()?, secret, |_| None, add).await
}

#[tauri::command]
pub async fn remove_mcp_server(desktop: State<'_, Desktop>, name: String) -> Result<()> {
    let session = desktop.session()?;
    let edit = session.edit_settings(|settings| settings.mcp_servers.retain(|it| it.name != name));
    edit.await.map(drop)
}

/// If it fails to start, its status says why.
#[tauri::command]
pub async fn start_mcp_server(desktop: State<'_, Desktop>, name: String) -> Result<()> {
    match desktop.session()?.gate.restart_mcp_server(&name).await {
        Err(error) if error.code() != "target_unreachable" => Err(error.into()),
        _ => Ok(()),
    }
}

/// Opens the card that accepts its changed tools.
#[tauri::command]
pub async fn review_mcp_server(
    app: AppHandle,
    desktop: State<'_, Desktop>,
    name: String,
) -> Result<()> {
    let id = desktop.session()?.gate.review_mcp_changes(&name).await?;
    window::tell(&app, WindowEvent::Open { id });
    Ok(())
}
