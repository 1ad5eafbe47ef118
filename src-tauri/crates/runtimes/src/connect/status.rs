//! How far a client's connection has come, and what in its files keeps it from working.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use anyhow::Result;
use countersign_client::agent::variable;
use countersign_client::home::Home;
use countersign_core::{Time, text};
use countersign_gate::Settings;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::client::Places;
use super::document::Document;
use super::record::Record;
use super::{Client, hooks, identity, servers};
use crate::Runtime;

#[derive(Serialize, TS)]
#[ts(export, rename = "ConnectionStatus")]
pub struct Status {
    pub client: Client,
    pub title: &'static str,
    pub is_installed: bool,
    /// Otherwise it is connected through MCP alone, which is untested.
    pub has_hook: bool,
    pub progress: Progress,
    pub faults: Vec<Fault>,
    pub caveats: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export, rename = "ConnectionProgress")]
pub enum Progress {
    NotConnected,
    /// Its agent is in the settings file, and waits for the operator.
    Unapproved,
    /// Or it was turned down.
    Revoked,
    Unverified,
    Verified {
        since: Time,
    },
}

#[derive(Serialize, TS)]
#[ts(export, rename = "ConnectionFault")]
pub struct Fault {
    pub what: String,
    pub fix: String,
}

impl Fault {
    pub fn new(what: impl fmt::Display, fix: impl fmt::Display) -> Self {
        Self { what: text::plain(&what.to_string()), fix: text::plain(&fix.to_string()) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}.", self.what, self.fix)
    }
}

impl Status {
    /// Reads files, and runs nothing. Without the settings `in_force`, their file stands for them.
    pub fn read(home: &Home, client: Client, in_force: Option<&Settings>) -> Self {
        let has_folder = client.places().is_ok_and(|it| it.folder.is_dir());
        let mut status = Self {
            client,
            title: client.title(),
            is_installed: has_folder || client.command().is_some(),
            has_hook: client.runtime().is_some(),
            progress: Progress::NotConnected,
            faults: Vec::new(),
            caveats: client.caveats(),
        };
        if let Err(error) = status.examine(home, in_force) {
            status
                .faults
                .push(Fault::new(text::without_errno(&format!("{error:#}")), "mend the file"));
        }
        status
    }

    fn examine(&mut self, home: &Home, in_force: Option<&Settings>) -> Result<()> {
        let client = self.client;
        let Some(link) = identity::link(home, client)? else {
            let places = client.places()?;
            if let (Some(runtime), Some(Ok(document))) =
                (client.runtime(), places.hooks.map(|it| Document::open(&it)))
                && !hooks::entries(&document, runtime).is_empty()
            {
                self.mendable(format!(
                    "{} calls the hook, but there is no connection in {}",
                    document.path.display(),
                    home.path().display()
                ));
            }
            return Ok(());
        };
        let since = fs::metadata(home.first_call(&link.token)).and_then(|it| it.modified());
        self.progress =
            since.map_or(Progress::Unverified, |it| Progress::Verified { since: it.into() });
        if link.url.is_none() && !in_force.is_some_and(|it| identity::is_known(&link, it)) {
            if !identity::is_known(&link, &identity::proposed_settings(home)?) {
                self.progress = Progress::Revoked;
            } else if in_force.is_some() || !home.database().exists() {
                self.progress = Progress::Unapproved;
            }
        }

        // The app may lack the variable that chose a profile in the terminal.
        let (here, mut known) = (client.places()?, Record::places(home, client)?);
        let places = if known.contains(&here) { here } else { known.pop().unwrap_or(here) };
        let settings = Document::open(&places.servers)?;
        if let (Some(runtime), Some(path)) = (client.runtime(), &places.hooks) {
            self.examine_hooks(Document::open(path)?, runtime, home)?;
            self.faults.extend(switches(runtime, &places));
        }
        let entries = servers::all(&settings, client);
        let mut ours = entries.iter().filter(|(_, it)| servers::is_written_for(client, it));
        if !self.has_hook && !entries.values().any(servers::leads_to_gate) {
            self.mendable(format!(
                "no MCP server in {} leads to the gate",
                places.servers.display()
            ));
        }
        // The hook leaves the calls of these servers to the gate.
        let is_replaced =
            |name: &&String| entries.get(*name).is_some_and(|it| !servers::leads_to_gate(it));
        for name in link.gated_servers.iter().filter(is_replaced) {
            self.mendable(format!(
                "the MCP server {name} no longer leads to the gate, so its calls are not gated"
            ));
        }
        let is_gone = |entry: &Value| {
            entry["command"].as_str().is_some_and(|it| which::which_global(it).is_err())
        };
        if let Some((name, _)) = ours.find(|(_, entry)| is_gone(entry)) {
            self.mendable(format!("the program of the MCP server {name} has moved"));
        }
        if link.url.is_none() && !matches!(self.progress, Progress::Revoked | Progress::Unapproved)
        {
            let hosted = in_force
                .cloned()
                .map_or_else(|| identity::proposed_settings(home), Ok)?
                .mcp_servers;
            for (name, entry) in
                entries.iter().filter(|(_, it)| servers::is_written_for(client, it))
            {
                if entry["args"][3] == "--server"
                    && hosted.iter().all(|it| entry["args"][4] != *it.name)
                {
                    self.mendable(format!("the gate does not host the MCP server {name}"));
                }
            }
        }
        Ok(())
    }

    fn examine_hooks(
        &mut self,
        mut document: Document,
        runtime: Runtime,
        home: &Home,
    ) -> Result<()> {
        self.faults.extend(unreadable(self.client, &document));
        let (entries, path) = (hooks::entries(&document, runtime), document.path.clone());
        let programs: Vec<_> = entries.iter().map(|entry| Path::new(&entry.words[0])).collect();
        if let Some(gone) = programs.iter().find(|it| which::which_global(it).is_err()) {
            self.mendable(format!("the hook calls {}, which is no longer there", gone.display()));
        } else if let Some(program) = programs.first() {
            hooks::add(&mut document, runtime, program, home)?;
            if document.text() != document.before {
                self.mendable(format!(
                    "the hooks in {} are incomplete or were changed",
                    path.display()
                ));
            }
        } else {
            self.mendable(format!("{} no longer calls the hook", path.display()));
        }
        Ok(())
    }

    fn mendable(&mut self, what: String) {
        self.faults.push(Fault::new(
            what,
            format!("connect it again: `countersign connect {}`", self.client),
        ));
    }
}

/// The runtimes take less than this crate does, and two of them skip such a file in silence.
pub(super) fn unreadable(client: Client, document: &Document) -> Option<Fault> {
    let runtime = client.runtime()?;
    let is_json = document.path.extension() == Some("json".as_ref());
    let (cause, fix) = if is_json && document.has_bom() && runtime != Runtime::ClaudeCode {
        ("it starts with a byte order mark".to_owned(), "save it as UTF-8 without one")
    } else {
        let line = document.loose_line(runtime == Runtime::Gemini)?;
        (format!("line {line} is not plain JSON"), "take out the comment or trailing comma")
    };
    let (title, path) = (client.title(), document.path.display());
    Some(Fault::new(format!("{title} cannot read {path}, as {cause}"), fix))
}

/// Settings of the account, and of the project in this folder, that turn hooks off.
pub(super) fn switches(runtime: Runtime, places: &Places) -> Vec<Fault> {
    let (keys, off, project_files): (&[&[&str]], _, &[&str]) = match runtime {
        Runtime::ClaudeCode => (
            &[&["disableAllHooks"]],
            true,
            &[".claude/settings.json", ".claude/settings.local.json"],
        ),
        Runtime::Codex => (
            &[&["features", "hooks"], &["features", "codex_hooks"]],
            false,
            &[".codex/config.toml"],
        ),
        Runtime::Gemini => (&[&["hooksConfig", "enabled"]], false, &[".gemini/settings.json"]),
    };
    let own = if runtime == Runtime::Codex { Some(&places.servers) } else { places.hooks.as_ref() };
    let here = env::current_dir().unwrap_or_default();
    let mut files: Vec<PathBuf> =
        own.cloned().into_iter().chain(project_files.iter().map(|it| here.join(it))).collect();
    files.dedup();

    let mut faults = Vec::new();
    for document in files.iter().filter_map(|path| Document::open(path).ok()) {
        let path = document.path.display();
        for keys in keys.iter().filter(|keys| document.get(keys) == Some(off.into())) {
            let what = format!("{} in {path} turns every hook off", keys.join("."));
            faults.push(Fault::new(what, "take that setting out"));
        }
        let disabled = document.get(&["hooksConfig", "disabled"]).unwrap_or_default();
        if disabled.as_array().is_some_and(|names| names.contains(&"countersign".into())) {
            let what = format!("hooksConfig.disabled in {path} turns the hook off");
            faults.push(Fault::new(what, "type /hooks enable countersign in Gemini CLI"));
        }
    }
    let variables = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"].into_iter();
    let is_on =
        |name: &&str| variable(name).is_some_and(|it| !["0", "false"].contains(&it.as_str()));
    for name in variables.filter(|_| runtime == Runtime::ClaudeCode).filter(is_on) {
        faults.push(Fault::new(format!("{name} turns every hook off"), "unset that variable"));
    }
    faults
}
