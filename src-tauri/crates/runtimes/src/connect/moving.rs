//! Turns a client's MCP server into one that the gate hosts, if it would work there as it did.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use countersign_client::agent::variable;
use countersign_client::{keystore, system, transport};
use countersign_gate::{McpServerSettings, Secret, Setting, Settings};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Client;
use super::document::Document;
use super::record::Kept;
use super::secrets::{holds_secret, may_be_secret};

/// How a server is reached. These leave the client's entry.
const TRANSPORT_KEYS: [&str; 9] =
    ["type", "command", "args", "env", "cwd", "url", "httpUrl", "headers", "http_headers"];
/// What the client does with a server. These stay, so that its permissions are as they were.
const CLIENT_KEYS: [&str; 18] = [
    "alwaysLoad",
    "autoApprove",
    "default_tools_approval_mode",
    "description",
    "disabled",
    "disabled_tools",
    "enabled",
    "enabled_tools",
    "excludeTools",
    "includeTools",
    "required",
    "startup_timeout_ms",
    "startup_timeout_sec",
    "supports_parallel_tool_calls",
    "timeout",
    "tool_timeout_sec",
    "tools",
    "trust",
];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Moved {
    pub file: PathBuf,
    /// In the client. The gate's name for it may differ.
    pub name: String,
    /// The keys of its entry that were taken out or may be changed.
    pub was: Map<String, Value>,
    pub hosted: McpServerSettings,
}

impl Moved {
    pub fn take_out(&self, document: &mut Document, client: Client) {
        for key in TRANSPORT_KEYS {
            document.remove(&[client.servers_key(), &self.name, key]);
        }
    }

    pub fn put_back(&self, document: &mut Document, client: Client) -> Result<()> {
        let (servers, name) = (client.servers_key(), self.name.as_str());
        let ours = TRANSPORT_KEYS.into_iter().chain(client.tool_timeout().map(|(key, _)| key));
        for key in ours {
            match self.was.get(key) {
                Some(value) => document.set(&[servers, name, key], value)?,
                None => document.remove(&[servers, name, key]),
            }
        }
        Ok(())
    }
}

/// The error says why the server is better left where it is.
pub(super) fn convert(
    client: Client,
    file: &Path,
    (name, entry): (&String, &Value),
    settings: &Settings,
) -> Result<(Moved, Vec<Kept>)> {
    let keys = entry.as_object().context("its entry is not a table")?;
    ensure!(entry["enabled"] != false && entry["disabled"] != true, "it is turned off");
    let is_known = |key: &str| TRANSPORT_KEYS.contains(&key) || CLIENT_KEYS.contains(&key);
    if let Some(key) = keys.keys().find(|key| !is_known(key)) {
        bail!("the gate has nothing like its `{key}`");
    }
    let mut was = keys.clone();
    was.retain(|key, _| TRANSPORT_KEYS.contains(&key.as_str()));
    let expands = match client {
        Client::Gemini => Some("$"),
        Client::ClaudeCode | Client::Cursor => Some("${"),
        Client::Codex | Client::ClaudeDesktop => None,
    };
    let has_variable =
        expands.is_some_and(|sign| Value::from(was.clone()).to_string().contains(sign));
    ensure!(!has_variable, "{} fills in variables in its entry", client.title());

    let is_free = |name: &String| settings.mcp_servers.iter().all(|it| it.name != *name);
    let gate_name = [name.clone(), format!("{client}-{name}")].into_iter().find(is_free);
    let gate_name = gate_name.context("the gate already has a server of that name")?;
    let mut hosted = McpServerSettings { name: gate_name, ..McpServerSettings::default() };
    let mut kept = Vec::new();
    match entry.get("httpUrl").or(entry.get("url")) {
        Some(url) => remote(client, entry, url, &mut hosted, &mut kept)?,
        None => local(entry, &mut hosted, &mut kept)?,
    }
    if let Some((key, unit)) = client.tool_timeout()
        && let Some(limit) = entry.get(key)
    {
        let seconds = limit.as_f64().unwrap_or_default() / f64::from(unit);
        if seconds > hosted.timeout().as_secs_f64() {
            hosted.timeout_seconds = NonZeroU32::new(seconds as u32);
        }
        was.insert(key.to_owned(), limit.clone());
    }
    hosted.check(file).map_err(|why| anyhow!(why))?;
    ensure!(kept.is_empty() || keystore::has_keyring(), "there is no keyring for its secrets");
    Ok((Moved { file: file.to_owned(), name: name.clone(), was, hosted }, kept))
}

fn local(entry: &Value, hosted: &mut McpServerSettings, kept: &mut Vec<Kept>) -> Result<()> {
    let command = entry["command"].as_str().context("it has neither a command nor a URL")?;
    let args: Option<Vec<String>> = serde_json::from_value(entry["args"].clone())
        .map_err(|_| anyhow!("its arguments are not a list of strings"))?;
    let args = args.unwrap_or_default();
    ensure!(
        !args.iter().any(|arg| holds_secret(arg)),
        "an argument may hold a secret, which would be written into Countersign's settings"
    );
    hosted.cwd = entry["cwd"].as_str().map(PathBuf::from);
    let mut values =
        entry["env"].as_object().into_iter().flatten().filter_map(|(_, it)| it.as_str());
    let is_anchored = match &hosted.cwd {
        Some(cwd) => cwd.is_absolute(),
        None => {
            let is_below = Path::new(command).is_relative() && command.contains(['/', '\\']);
            !is_below && !args.iter().any(|arg| is_relative(arg)) && !values.any(is_relative)
        }
    };
    ensure!(is_anchored, "it has a path that starts at the folder in which the client runs");

    hosted.env = settings(&entry["env"], kept)?;
    // The app is seldom started from the shell whose PATH finds the command and its interpreter.
    let path = entry["env"]["PATH"].as_str().map(str::to_owned).or_else(|| variable("PATH"));
    let program = which::which_in(command, path.as_ref(), hosted.cwd.clone().unwrap_or_default());
    let program = program.map_err(|_| anyhow!("its command is not found"))?;
    if let Some(path) = path {
        hosted.env.entry("PATH".into()).or_insert(Setting::Text(path));
    }
    hosted.command = [vec![program.to_string_lossy().into_owned()], args].concat();
    Ok(())
}

fn remote(
    client: Client,
    entry: &Value,
    url: &Value,
    hosted: &mut McpServerSettings,
    kept: &mut Vec<Kept>,
) -> Result<()> {
    let url = url.as_str().context("its URL is not a string")?;
    let is_streamable = match entry["type"].as_str() {
        Some(kind) => ["http", "streamable-http"].contains(&kind),
        None if client == Client::Gemini => entry.get("httpUrl").is_some(),
        None => !url.ends_with("/sse"),
    };
    ensure!(is_streamable, "it may use the older SSE transport, which the gate does not speak");
    ensure!(
        !holds_secret(url),
        "its URL may hold a secret, which would be written into Countersign's settings"
    );
    hosted.url = Some(url.to_owned());
    hosted.headers = settings(entry.get("http_headers").unwrap_or(&entry["headers"]), kept)?;
    let is_local = transport::is_loopback(&transport::parse_url(url).map_err(|why| anyhow!(why))?);
    ensure!(is_local || !kept.is_empty(), "it may rely on a sign-in that {} keeps", client.title());
    Ok(())
}

fn settings(table: &Value, kept: &mut Vec<Kept>) -> Result<BTreeMap<String, Setting>> {
    let table: Option<BTreeMap<String, String>> = serde_json::from_value(table.clone())
        .map_err(|_| anyhow!("a variable or header of it is not a string"))?;
    let setting = |(name, value): (String, String)| {
        if !may_be_secret(&name, &value) {
            return (name, Setting::Text(value));
        }
        let id = system::new_id();
        kept.push(Kept { id: id.clone(), value });
        (name, Setting::Secret(Secret::Keyring(id)))
    };
    Ok(table.into_iter().flatten().map(setting).collect())
}

/// As in `.`, `--root=../docs` and `server.js`.
fn is_relative(argument: &str) -> bool {
    let value = argument.rsplit('=').next().unwrap_or(argument);
    let is_script = [".js", ".mjs", ".cjs", ".ts", ".py", ".sh", ".jar", ".json", ".db"];
    let is_file = is_script.iter().any(|end| value.ends_with(end)) && !value.contains("://");
    Path::new(value).is_relative() && (value.starts_with('.') || is_file)
}
