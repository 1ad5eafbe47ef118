//! What the operator sees of the servers, and can do about them.

use countersign_core::text;
use countersign_preview::kinds::mcp_call;
use serde::Serialize;
use ts_rs::TS;

use super::catalog::Listed;
use super::server::Status;
use super::{LIST_LIFE, locked};
use crate::{Code, Gate, Result};

const MAX_DESCRIPTION_CHARS: usize = 300;

#[derive(Clone, Debug, Default, Serialize, TS)]
#[ts(export, rename = "McpStatus")]
pub struct ServerStatus {
    pub is_up: bool,
    /// Why it is down. Neither this nor `is_up` holds until it has first been started.
    pub problem: Option<String>,
    pub has_changes: bool,
    /// As last seen.
    pub tools: Vec<ToolStatus>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "McpTool")]
pub struct ToolStatus {
    pub name: String,
    /// One line, safe to show as it is.
    pub description: String,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "McpStanding")]
pub enum Standing {
    ReadOnly,
    Gated,
    Changed,
    New,
}

impl From<&Listed> for ToolStatus {
    fn from(tool: &Listed) -> Self {
        let standing = match &tool.pinned {
            None => Standing::New,
            Some(_) if !tool.is_accepted() => Standing::Changed,
            Some(_) if tool.is_read_only() => Standing::ReadOnly,
            Some(_) => Standing::Gated,
        };
        let description = mcp_call::description(&tool.definition).trim();
        let description = text::one_line(&text::clip(description, MAX_DESCRIPTION_CHARS));
        Self { name: tool.name.clone(), description, standing }
    }
}

impl Gate {
    /// It starts nothing.
    pub fn mcp_status(&self, server: &str) -> ServerStatus {
        let Some(server) = self.0.mcp.started(&self.settings(), server) else {
            return ServerStatus::default();
        };
        let Status { link, catalog, problem, .. } = server.status();
        let catalog = catalog.unwrap_or_default();
        ServerStatus {
            is_up: link.is_some(),
            problem,
            has_changes: catalog.changes != Default::default(),
            tools: catalog.tools.iter().map(Into::into).collect(),
        }
    }

    /// Starts it afresh, with its secrets as they are now, and waits for its tools.
    pub async fn restart_mcp_server(&self, server: &str) -> Result<()> {
        self.retire(&mut locked(&self.0.mcp.servers), |it| it.settings.name == server);
        self.hosted(server)?.live(self, LIST_LIFE).await?;
        self.0.mcp.announce(server);
        Ok(())
    }

    /// The id of the action that accepts the server's changes, staged anew if none waits.
    pub async fn review_mcp_changes(&self, server: &str) -> Result<String> {
        let live = self.hosted(server)?.live(self, LIST_LIFE).await?;
        let offer = self.offer_changes(server, &live.catalog.changes).await?;
        offer.ok_or_else(|| Code::WrongState.because("none of its tools has changed"))
    }
}
