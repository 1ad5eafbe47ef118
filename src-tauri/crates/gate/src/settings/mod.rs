//! Who may stage, who may decide, and what effects may reach.

mod alert;
mod backends;
mod checks;
mod connectors;
mod documents;
mod file;
mod file_events;
mod file_watch;
mod following;
mod https;
mod lists;
mod mcp;
mod operators;
mod services;
mod source;
mod succession;
mod waiting;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

pub use alert::{AlertFormat, AlertSettings};
pub use backends::BackendSettings;
pub(crate) use checks::check_name;
pub use connectors::ConnectorSettings;
use countersign_client::bounded;
use countersign_core::policy::Grant;
use countersign_core::{Digest, PublicKey};
pub use documents::Document;
pub use file::SettingsFile;
pub use file_watch::{Stamp, stamp};
pub use https::TlsSettings;
pub use mcp::{McpServerSettings, Setting};
pub use operators::PairedOperator;
use serde::{Deserialize, Serialize};
pub use services::{EndpointSettings, MailSettings, Secret, Security, check_url};
pub use source::Source;

use crate::{Code, Result};

const MAX_FILE_BYTES: usize = 16 << 20;
const DEFAULT_MAX_WAITING: u32 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(deserialize_with = "or_empty")]
    pub agents: Vec<AgentSettings>,
    /// Among the settings in force, also those that paired, with their signing keys.
    #[serde(deserialize_with = "or_empty")]
    pub operators: Vec<OperatorSettings>,
    /// From the database of a `serve` gate, never from a file.
    #[serde(skip)]
    pub paired: Vec<PairedOperator>,
    /// Where callers reach a `serve` gate over HTTPS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub public_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tls: Option<TlsSettings>,
    pub workspaces: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grants: Vec<Grant>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub endpoints: Vec<EndpointSettings>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub connectors: Vec<ConnectorSettings>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub backends: Vec<BackendSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mail: Option<MailSettings>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mcp_servers: Vec<McpServerSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alert: Option<AlertSettings>,
    /// What a scraper must send to read `/metrics`, which is off without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metrics_token: Option<Secret>,
    /// How long the payloads of ended actions are kept. For ever by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retention_days: Option<NonZeroU32>,
    /// No approval is taken and none is redeemed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentSettings {
    pub name: String,
    pub token_sha256: Digest,
    /// Globs over the kinds that it may stage. All of them by default.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub kinds: Option<Vec<String>>,
    /// The workspaces, or folders in them, that it may reach. All of them by default.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub workspaces: Option<Vec<PathBuf>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_waiting: Option<u32>,
    /// Whether the gate itself may run commands for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub commands: bool,
    /// The name of the endpoint that its outcomes are posted to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub callback: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OperatorSettings {
    pub name: String,
    pub public_key: PublicKey,
}

/// A limit whose entries were all removed or commented out allows nothing, not everything.
fn present<'de, D, T>(deserializer: D) -> Result<Option<Vec<T>>, D::Error>
where
    D: serde::Deserializer<'de>,
    T: Deserialize<'de>,
{
    or_empty(deserializer).map(Some)
}

/// Commenting out the last agent must revoke it, not leave a file that does not load.
fn or_empty<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: serde::Deserializer<'de>,
    T: Deserialize<'de>,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

fn read_file(path: &Path) -> Result<String, String> {
    bounded::text_file(path, MAX_FILE_BYTES).map_err(|error| error.to_string())
}

impl AgentSettings {
    pub fn new(name: impl Into<String>, token: &str) -> Self {
        let token_sha256 = Digest::of(token);
        Self {
            name: name.into(),
            token_sha256,
            kinds: None,
            workspaces: None,
            max_waiting: None,
            commands: false,
            callback: None,
        }
    }

    pub(crate) fn waiting_limit(&self) -> u32 {
        self.max_waiting.unwrap_or(DEFAULT_MAX_WAITING)
    }
}

impl Settings {
    pub fn load(path: &Path) -> Result<Self> {
        Self::load_over(path, &Self::default())
    }

    fn load_over(path: &Path, current: &Self) -> Result<Self> {
        let read = read_file(path).and_then(|yaml| Self::parse_at(&yaml, path, current));
        read.map_err(|cause| Code::Settings.because(format!("{}: {cause}", path.display())))
    }

    /// As if `yaml` were the file at `path`.
    fn parse_at(yaml: &str, path: &Path, current: &Self) -> Result<Self, String> {
        let path = std::path::absolute(path).map_err(|error| error.to_string())?;
        Self::from_yaml(yaml)?.checked(path.parent().unwrap_or(&path), current)
    }

    /// Only parses: nothing is checked or resolved.
    pub fn from_yaml(yaml: &str) -> Result<Self, String> {
        // The syntax first, or a line that is indented wrongly reads as a field that is missing.
        let parsed = serde_saphyr::from_str::<serde::de::IgnoredAny>(yaml)
            .and_then(|_| serde_saphyr::from_str::<Option<Self>>(yaml));
        // A snippet could quote a secret that was pasted here by mistake.
        parsed.map(Option::unwrap_or_default).map_err(|error| {
            countersign_core::yaml::excess(&error)
                .unwrap_or_else(|| error.without_snippet().to_string())
        })
    }

    /// [`Self::from_yaml`] of a file, which is held to the limit on size.
    pub fn as_written(path: &Path) -> Result<Self, String> {
        Self::from_yaml(&read_file(path)?)
    }

    pub fn to_yaml(&self) -> String {
        serde_saphyr::to_string(self).expect("checked settings hold only text")
    }

    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let bearers = self.endpoints.iter().filter_map(|endpoint| endpoint.bearer.as_ref());
        let bearers = bearers.chain(self.connectors.iter().filter_map(|it| it.secret().as_ref()));
        let bearers = bearers.chain(self.mcp_servers.iter().flat_map(McpServerSettings::secrets));
        let bearers = bearers.chain(self.backends.iter().filter_map(|it| it.bearer.as_ref()));
        let bearers = bearers.chain(self.alert.iter().flat_map(AlertSettings::secrets));
        let bearers = bearers.chain(&self.metrics_token);
        bearers.chain(self.mail.as_ref().and_then(|mail| mail.password.as_ref()))
    }

    pub fn agent(&self, name: &str) -> Option<&AgentSettings> {
        self.agents.iter().find(|agent| agent.name == name)
    }

    pub fn backend(&self, name: &str) -> Option<&BackendSettings> {
        self.backends.iter().find(|backend| backend.name == name)
    }

    pub fn mcp_server(&self, name: &str) -> Option<&McpServerSettings> {
        self.mcp_servers.iter().find(|server| server.name == name)
    }

    pub(crate) fn callback_of(&self, agent: &str) -> Option<&EndpointSettings> {
        let name = self.agent(agent)?.callback.as_ref()?;
        self.endpoints.iter().find(|endpoint| endpoint.name == *name)
    }

    pub fn agent_with_token(&self, token: &str) -> Option<&AgentSettings> {
        // Comparing digests tells a timing observer nothing about the token.
        let digest = Digest::of(token);
        self.agents.iter().find(|agent| agent.token_sha256 == digest)
    }

    pub(crate) fn operator_key(&self, name: &str) -> Option<PublicKey> {
        let operator = self.operators.iter().find(|operator| operator.name == name);
        operator.map(|operator| operator.public_key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(yaml: &str) -> Result<Settings> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("site/docs")).unwrap();
        std::fs::write(folder.path().join("a.csv"), "").unwrap();
        let path = folder.path().join("gate.yaml");
        std::fs::write(&path, yaml.replace("HASH", &Digest::of("t").to_string())).unwrap();
        Settings::load(&path)
    }

    #[test]
    fn a_file_from_a_windows_editor_loads_with_paths_from_its_folder() {
        let settings = load("\u{feff}# Gate\r\n\r\nworkspaces:\r\n  - site/docs/..\r\n").unwrap();
        assert!(settings.workspaces[0].is_absolute() && settings.workspaces[0].ends_with("site"));
        assert_eq!(Settings::from_yaml(&settings.to_yaml()).unwrap(), settings);
    }

    #[test]
    fn an_emptied_limit_allows_nothing() {
        let yaml = "agents:\n  - name: a\n    token_sha256: HASH\n    kinds:\n    # - file.*\n";
        assert_eq!(load(yaml).unwrap().agents[0].kinds, Some(vec![]));
        assert_eq!(load("# nothing yet\n").unwrap(), Settings::default());
    }

    #[test]
    fn guardrails_are_on_unless_they_are_false_and_are_written_as_they_were_read() {
        let price_move = |guardrails: &str| {
            let yaml = format!("backends:\n- name: a\n  url: https://a.test\n  {guardrails}\n");
            let settings = load(&yaml).unwrap();
            assert_eq!(Settings::from_yaml(&settings.to_yaml()).unwrap(), settings);
            settings.backends[0].guardrails.as_ref().map(|it| it.max_price_move_pct.0.to_string())
        };
        for usual in ["", "guardrails:", "guardrails: true", "guardrails: {max_items: 3}"] {
            assert_eq!(price_move(usual).unwrap(), "20", "{usual}");
        }
        assert_eq!(price_move("guardrails: {max_price_move_pct: 12.1}").unwrap(), "12.1");
        assert_eq!(price_move("guardrails: false"), None);
    }

    #[test]
    fn each_mistake_is_named() {
        for (yaml, expected) in [
            ("agents: []\nworkspace: [site]", "line 2"),
            ("agents: []\nagents: []", "line 2"),
            ("agents:\n  - name: a\n    token_sha256: secret", "64 hex digits"),
            (
                "endpoints: [{name: a, url: 'https://a.test', bearer: secret}]",
                "never write it here",
            ),
            ("endpoints: [{name: a, url: 'https://u:secret@a.test'}]", "cannot have a user"),
            ("endpoints: [{name: a, url: 'http://a.test'}]", "plain http"),
            ("mail: {url: 'smtp://a.test?tls=off', from: a@a.test}", "on this machine only"),
            ("agents:\n\t- name: a", "line 2"),
            ("agents:\n  - name: a\n   token_sha256: HASH", "line 3"),
            ("policy: polcy.yaml", "polcy.yaml cannot be used"),
            ("agents: [{name: a, token_sha256: HASH, callback: hook}]", "is no endpoint"),
            ("backends: [{name: a}]", "either `url` or `csv`"),
            ("backends: [{name: a, url: 'https://a.test', csv: a.csv}]", "either `url` or `csv`"),
            ("backends: [{name: a, url: 'https://a.test', layout: {id: A}}]", "only a `csv`"),
            ("backends: [{name: a, csv: b.csv}]", "b.csv cannot be used"),
            ("backends: [{name: a, csv: gate.yaml}]", "must end in one of .csv"),
            ("backends: [{name: a, csv: a.csv, bearer: {env: A}}]", "takes no `bearer`"),
            ("backends: [{name: a, csv: a.csv, layout: {currency: euro}}]", "three capitals"),
            ("mcp_servers: [{name: a.b, command: [x]}]", "letters, digits"),
            ("mcp_servers: [{name: a}]", "either `command` or `url`"),
            ("mcp_servers: [{name: a, command: [x], env: {PORT: 80}}]", "text in quotes"),
            ("mcp_servers: [{name: a, url: 'http://a.test/mcp'}]", "plain http"),
            ("mcp_servers: [{name: a, url: 'https://u:secret@a.test'}]", "cannot have a user"),
            ("mcp_servers: [{name: a, command: [x]}, {name: a, command: [y]}]", "two MCP servers"),
            ("connectors: [{name: a, type: langchain, url: 'https://a.test'}]", "langgraph"),
            ("connectors: [{name: a, type: langgraph, url: 'http://a.test'}]", "plain http"),
            (
                "connectors: [{name: file, type: merchant_portal, url: 'https://a.test'}]",
                "own kinds",
            ),
            (
                "{agents: [{name: a, token_sha256: HASH}], connectors: [{name: a, type: langgraph, url: 'https://a.test'}]}",
                "cannot both be named a",
            ),
            ("backends: [{name: file, url: 'https://a.test'}]", "the gate's own kinds"),
            ("backends: [{name: My.Shop, url: 'https://a.test'}]", "small letters"),
            ("backends: [{name: a, url: 'http://a.test'}]", "plain http"),
            (
                "backends:\n- name: a\n  url: https://a.test\n  guardrails:\n    max_item: 3",
                "line 5",
            ),
            (
                "backends: [{name: a, url: 'https://a.test', guardrails: {max_promotion_pct: 90.5}}]",
                "at most 90",
            ),
            (
                "backends: [{name: a, url: 'https://a.test', guardrails: {max_price_move_pct: -1}}]",
                "not negative",
            ),
            ("workspaces: [stie]", "stie cannot be used"),
            ("agents: [{name: '', token_sha256: HASH}]", "visible characters"),
            ("agents: [{name: a, token_sha256: HASH, workspaces: [site]}]", "is in no workspace"),
            ("agents: [{name: a, token_sha256: HASH}, {name: b, token_sha256: HASH}]", "token"),
        ] {
            let message = load(yaml).unwrap_err().to_string();
            assert!(message.contains(expected) && !message.contains("secret"), "{message}");
        }
    }
}
