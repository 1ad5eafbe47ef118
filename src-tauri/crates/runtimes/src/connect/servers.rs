//! The entries among a client's MCP servers that lead to the gate.

use std::path::Path;

use anyhow::Result;
use countersign_client::home::Home;
use serde_json::{Map, Value, json};

use super::document::Document;
use super::{Client, is_ours};

/// The entry that offers every server behind the gate.
pub(super) const OWN_NAME: &str = "countersign";
/// The gate holds a call for under a minute, and by default gives a server ten to answer.
const SHORTEST_TIMEOUT_SECONDS: u32 = 90;
const TIMEOUT_SECONDS: u32 = 660;

/// Writes the entries of one client.
#[derive(Clone, Copy)]
pub(super) struct Bridge<'a> {
    pub client: Client,
    pub program: &'a Path,
    pub home: &'a Home,
}

pub(super) fn all(document: &Document, client: Client) -> Map<String, Value> {
    match document.get(&[client.servers_key()]) {
        Some(Value::Object(servers)) => servers,
        _ => Map::new(),
    }
}

pub(super) fn leads_to_gate(entry: &Value) -> bool {
    entry["command"].as_str().is_some_and(is_ours) && entry["args"][0] == "mcp"
}

/// Any other entry that leads to a gate is the user's, with an identity of their choice.
pub(super) fn is_written_for(client: Client, entry: &Value) -> bool {
    let args = entry["args"].as_array().map_or(&[][..], Vec::as_slice);
    leads_to_gate(entry)
        && args.windows(2).any(|pair| pair[0] == "--as" && pair[1] == client.to_string())
        && entry["env"]["COUNTERSIGN_TOKEN"].is_null()
}

impl Bridge<'_> {
    /// `server` is a name in the gate's settings, or `None` for them all.
    pub fn write(self, document: &mut Document, name: &str, server: Option<&str>) -> Result<()> {
        let (key, client) = (self.client.servers_key(), self.client.to_string());
        let mut args = vec!["mcp", "--as", &client];
        args.extend(server.into_iter().flat_map(|server| ["--server", server]));
        if self.client == Client::ClaudeCode {
            document.set(&[key, name, "type"], &json!("stdio"))?;
        }
        document.set(&[key, name, "command"], &json!(self.program))?;
        if document.get(&[key, name, "args"]).is_none() {
            document.set(&[key, name, "args"], &json!(args))?;
        }
        // Some clients pass on too little of their environment to find the folder by.
        if document.get(&[key, name, "env", "COUNTERSIGN_HOME"]) != Some(json!(self.home.path())) {
            let mut env =
                document.get(&[key, name, "env"]).filter(Value::is_object).unwrap_or_default();
            env["COUNTERSIGN_HOME"] = json!(self.home.path());
            document.set(&[key, name, "env"], &env)?;
        }
        let Some((limit, unit)) = self.client.tool_timeout() else { return Ok(()) };
        let given = document.get(&[key, name, limit]).and_then(|it| it.as_f64());
        if given.is_none_or(|given| given < f64::from(SHORTEST_TIMEOUT_SECONDS * unit)) {
            document.set(&[key, name, limit], &json!(TIMEOUT_SECONDS * unit))?;
        }
        Ok(())
    }
}
