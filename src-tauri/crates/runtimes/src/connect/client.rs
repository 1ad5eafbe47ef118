//! The programs that can be connected: where each keeps its settings, and what it cannot promise.

use std::path::PathBuf;

use anyhow::{Context, Result};
use countersign_client::agent::variable;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Runtime;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Serialize,
    Deserialize,
    TS,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[ts(export)]
pub enum Client {
    ClaudeCode,
    Codex,
    Gemini,
    Cursor,
    ClaudeDesktop,
}

/// The files of one profile of a client. Gemini CLI's two are the same file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Places {
    pub folder: PathBuf,
    pub hooks: Option<PathBuf>,
    pub servers: PathBuf,
}

impl Client {
    /// `None` for a client that is connected through MCP alone.
    pub fn runtime(self) -> Option<Runtime> {
        match self {
            Self::ClaudeCode => Some(Runtime::ClaudeCode),
            Self::Codex => Some(Runtime::Codex),
            Self::Gemini => Some(Runtime::Gemini),
            Self::Cursor | Self::ClaudeDesktop => None,
        }
    }

    pub fn title(self) -> &'static str {
        match self.runtime() {
            Some(runtime) => runtime.title(),
            None if self == Self::Cursor => "Cursor",
            None => "Claude Desktop",
        }
    }

    /// Its own command, if that is on the `PATH`.
    pub fn command(self) -> Option<PathBuf> {
        let name = if self == Self::ClaudeCode { "claude".to_owned() } else { self.to_string() };
        which::which_global(name).ok()
    }

    pub(super) fn places(self) -> Result<Places> {
        let user = || dirs::home_dir().context("this account has no home folder");
        let chosen = |name| variable(name).map(std::path::absolute).transpose();
        let at = |folder: PathBuf, hooks: Option<&str>, servers| Places {
            hooks: hooks.map(|name| folder.join(name)),
            servers: folder.join(servers),
            folder,
        };
        Ok(match self {
            Self::ClaudeCode => match chosen("CLAUDE_CONFIG_DIR")? {
                Some(folder) => at(folder, Some("settings.json"), ".claude.json"),
                None => Places {
                    servers: user()?.join(".claude.json"),
                    ..at(user()?.join(".claude"), Some("settings.json"), "")
                },
            },
            Self::Codex => {
                let folder = chosen("CODEX_HOME")?.unwrap_or(user()?.join(".codex"));
                at(folder, Some("hooks.json"), "config.toml")
            }
            Self::Gemini => {
                let folder = chosen("GEMINI_CLI_HOME")?.unwrap_or(user()?).join(".gemini");
                at(folder, Some("settings.json"), "settings.json")
            }
            Self::Cursor => at(user()?.join(".cursor"), None, "mcp.json"),
            Self::ClaudeDesktop => {
                let folder = dirs::config_dir().context("this account has no home folder")?;
                at(folder.join("Claude"), None, "claude_desktop_config.json")
            }
        })
    }

    pub(super) fn servers_key(self) -> &'static str {
        if self == Self::Codex { "mcp_servers" } else { "mcpServers" }
    }

    /// The key that limits a tool call, and how many of its units make a second.
    pub(super) fn tool_timeout(self) -> Option<(&'static str, u32)> {
        match self {
            Self::Codex => Some(("tool_timeout_sec", 1)),
            Self::Gemini => Some(("timeout", 1000)),
            _ => None,
        }
    }

    pub(super) fn caveats(self) -> &'static [&'static str] {
        match self {
            Self::ClaudeCode => &[
                "Claude Code runs no hooks when it is started with --bare or --safe-mode.",
                "Its own deny and ask rules still apply to what you approve.",
            ],
            Self::Codex => &[
                "Codex skips a hook, without a warning, until you trust it. Open Codex, type /hooks \
                 and trust Countersign's; do so again whenever they change.",
                "Codex does not tell a hook in which folder a command will run.",
            ],
            Self::Gemini => &[
                "Gemini CLI asks again in its terminal after you approve, unless its own settings \
                 allow the tool.",
                "If the hook is killed, Gemini CLI goes on with the call. It cannot be made to \
                 fail closed.",
                "In a folder that it does not trust, Gemini CLI runs no hooks and no MCP servers.",
            ],
            Self::Cursor | Self::ClaudeDesktop => &[
                "Untested: this client has never been run against Countersign.",
                "Only MCP servers behind the gate are gated. The client's own tools are not.",
            ],
        }
    }
}
