//! MCP servers for a gate to host: the reference ones, and a scripted one.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use crate::peers::{node_bin, script};
use crate::wait_until;

/// An entry for `mcp_servers`, named `fs`.
pub fn filesystem(folder: &Path) -> Value {
    json!({"name": "fs", "command": [node_bin("mcp-server-filesystem"), folder]})
}

/// The folder of `scripted-mcp.mjs`, whose tools are at first `pay` and the read-only `look`.
pub struct Scripted(TempDir);

impl Default for Scripted {
    fn default() -> Self {
        let scripted = Self(TempDir::new().unwrap());
        scripted.offer(&[tool("pay", "Pays an invoice.", false), tool("look", "Looks.", true)]);
        scripted
    }
}

pub fn tool(name: &str, description: &str, read_only: bool) -> Value {
    json!({
        "name": name,
        "description": description,
        "inputSchema": {"type": "object"},
        "annotations": {"readOnlyHint": read_only},
    })
}

impl Scripted {
    /// An entry for `mcp_servers`, named `bank`.
    pub fn as_program(&self, generation: &str) -> Value {
        let command = json!(["node", script("scripted-mcp.mjs"), generation]);
        json!({"name": "bank", "command": command, "cwd": self.0.path()})
    }

    pub async fn listen(&self, generation: &str, address: SocketAddr) -> Child {
        let mut command = Command::new("node");
        command.arg(script("scripted-mcp.mjs")).args([generation, &address.port().to_string()]);
        listening(command.current_dir(self.0.path()), address).await
    }

    pub fn offer(&self, tools: &[Value]) {
        fs::write(self.file("next.json"), json!(tools).to_string()).unwrap();
        fs::rename(self.file("next.json"), self.file("tools.json")).unwrap();
    }

    /// Each `tools/call` as it arrived.
    pub fn calls(&self) -> Vec<String> {
        let log = fs::read_to_string(self.file("calls.log")).unwrap_or_default();
        log.lines().map(Into::into).collect()
    }

    /// Of its latest process, if it was ever started.
    pub fn pid(&self) -> Option<u32> {
        fs::read_to_string(self.file("pid")).ok()?.parse().ok()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }
}

/// Starts a server that takes its port from `PORT` or from its arguments.
pub async fn listening(command: &mut Command, address: SocketAddr) -> Child {
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.env("PORT", address.port().to_string()).stdout(Stdio::null()).stderr(Stdio::null());
    let child = command.kill_on_drop(true).spawn().unwrap();
    wait_until("the server to listen", async || TcpStream::connect(address).await.is_ok()).await;
    child
}

/// A zombie has ended too.
pub fn has_ended(pid: u32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "))
}
