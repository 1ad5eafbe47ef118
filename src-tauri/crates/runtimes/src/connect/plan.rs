//! Works out what connecting changes, shows it, and applies all of it or none.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use countersign_client::Link;
use countersign_client::home::Home;
use countersign_gate::Settings;

use super::change::{Change, FileDiff};
use super::document::Document;
use super::identity::{self, Authority};
use super::record::{Kept, Record, WayBack};
use super::secrets::Masks;
use super::servers::Bridge;
use super::{Client, hooks, status, undo};

pub struct Request {
    pub client: Client,
    pub move_mcp: bool,
    /// An identity at a `serve` gate. Otherwise the client keeps its gate, or gets the desktop's.
    pub remote: Option<Link>,
}

pub struct Plan {
    pub(super) home: Home,
    authority: Authority,
    settings_before: Settings,
    pub(super) settings: Settings,
    /// The client's files.
    pub(super) files: Vec<Change>,
    /// Countersign's own, which hold a token and are not shown.
    pub(super) private: Vec<Change>,
    /// The settings file as it was read, where the change goes there.
    settings_file: Option<String>,
    pub(super) masks: Masks,
    new_secrets: Vec<Kept>,
    pub(super) spent_secrets: Vec<Kept>,
    /// Files and empty folders that may go at the end.
    pub(super) litter: Vec<PathBuf>,
    /// What the user should know before saying yes.
    pub notes: Vec<String>,
}

impl Plan {
    pub(super) fn empty(home: &Home, authority: Authority) -> Result<Self> {
        let settings_file = super::change::read(&home.settings())?;
        let settings = match &authority {
            Authority::File => identity::proposed_settings(home)?,
            Authority::Window(in_force) => Settings::clone(in_force),
        };
        Ok(Self {
            home: home.clone(),
            authority,
            settings_before: settings.clone(),
            settings,
            settings_file,
            files: Vec::new(),
            private: Vec::new(),
            masks: Masks::default(),
            new_secrets: Vec::new(),
            spent_secrets: Vec::new(),
            litter: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// Reads files and the keyring, and changes nothing.
    pub fn connect(home: &Home, authority: Authority, request: Request) -> Result<Self> {
        let Request { client, move_mcp, remote } = request;
        let program = super::program()
            .context("the `countersign` command is neither beside this program nor on the PATH")?;
        let is_text = [program.as_path(), home.path()].iter().all(|path| path.to_str().is_some());
        ensure!(is_text, "the paths of Countersign and its data must be UTF-8");
        let mut plan = Self::empty(home, authority)?;
        let (places, mut record) = (client.places()?, Record::load(home, client)?);

        let old = identity::link(home, client)?;
        let mut link = match remote {
            Some(remote) => {
                old.iter().for_each(|old| identity::revoke(old, &mut plan.settings));
                remote
            }
            None => identity::grant(home, client, old.clone(), &mut plan.settings),
        };
        ensure!(
            link.url.is_none() || !move_mcp && record.moved.is_empty(),
            "MCP servers can be moved only behind the desktop's gate; those of a `serve` gate are \
             listed in its own settings"
        );

        let mut paths: Vec<_> = places.hooks.iter().chain([&places.servers]).collect();
        paths.dedup();
        for path in paths {
            let original = undo::without_ours(path, client, &record)?.after;
            let mut document = Document::open(path)?;
            plan.masks.gather(&document);
            plan.notes.extend(status::unreadable(client, &document).map(|it| it.to_string()));
            if let Some(runtime) = client.runtime().filter(|_| places.hooks.as_ref() == Some(path))
            {
                hooks::add(&mut document, runtime, &program, home)?;
                if document.text() != document.before {
                    // The hook has to prove itself again.
                    plan.litter.push(home.first_call(&link.token));
                }
            }
            if *path == places.servers {
                let bridge = Bridge { client, program: &program, home };
                link.gated_servers =
                    plan.route_servers(&mut document, bridge, move_mcp, &mut record)?;
            }
            let change = document.into_change();
            if let Some(after) = change.after.as_ref().filter(|_| change.is_real()) {
                record.ways_back.insert(path.clone(), WayBack::new(after, original.as_deref()));
            }
            plan.files.push(change);
        }
        // Also when the operator has since turned them down, or taken them out.
        for moved in &record.moved {
            if plan.settings.mcp_servers.iter().all(|it| it.name != moved.hosted.name) {
                plan.settings.mcp_servers.push(moved.hosted.clone());
            }
        }

        let switches = client.runtime().map(|runtime| status::switches(runtime, &places));
        plan.notes.extend(switches.iter().flatten().map(ToString::to_string));

        if !places.folder.exists() {
            record.new_folders.push(places.folder.clone());
        }
        record.places.retain(|known| *known != places);
        record.places.push(places);
        plan.private = vec![
            Change::to(Record::path(home, client), Some(record.to_text()?))?,
            Change::to(home.connection(&client.to_string()), Some(link.to_text()))?,
        ];
        plan.litter.extend(
            old.filter(|old| old.token != link.token).map(|old| home.first_call(&old.token)),
        );
        plan.new_secrets = record.secrets;
        plan.new_secrets.retain(|secret| !secret.value.is_empty());
        plan.notes.extend(client.caveats().iter().map(|&caveat| caveat.to_owned()));
        Ok(plan)
    }

    pub fn changes_settings(&self) -> bool {
        self.settings != self.settings_before
    }

    pub fn is_empty(&self) -> bool {
        !self.changes_settings() && !self.files.iter().chain(&self.private).any(Change::is_real)
    }

    fn settings_change(&self) -> Option<Change> {
        let before = match self.authority {
            Authority::File => self.settings_file.clone(),
            Authority::Window(_) => Some(self.settings_before.to_yaml()),
        };
        let (path, after) = (self.home.settings(), Some(self.settings.to_yaml()));
        self.changes_settings().then_some(Change { path, before, after })
    }

    /// Countersign's own settings come first, as that is where power is granted.
    pub fn diffs(&self) -> Vec<FileDiff> {
        let files = self.files.iter().filter(|it| it.is_real()).map(|it| it.diff(&self.masks));
        self.settings_change()
            .map(|it| it.diff(&Masks::default()))
            .into_iter()
            .chain(files)
            .collect()
    }

    /// For [`Authority::File`]. Blocks.
    pub fn apply(self) -> Result<()> {
        self.apply_signed(|_, _| bail!("only the window can sign the settings"))
    }

    /// Blocks. `sign` puts the second settings in force if the first still are.
    pub fn apply_signed(self, sign: impl FnOnce(&Settings, &Settings) -> Result<()>) -> Result<()> {
        let is_signed = matches!(self.authority, Authority::Window(_));
        let settings = self.settings_change().filter(|_| !is_signed);
        // Comments do not survive, here or when the app adopts the file, so both keep a copy.
        let is_typed =
            |it: &&Change| it.before.is_some() && it.before != Some(self.settings_before.to_yaml());
        let copy = |it: &Change| Change::to(it.path.with_added_extension("bak"), it.before.clone());
        let copy = settings.as_ref().filter(is_typed).map(copy).transpose()?;

        // Cut short at any point, a client is never left to rely on what is missing.
        let mut changes: Vec<_> =
            self.private.iter().chain(&copy).chain(&settings).chain(&self.files).collect();
        changes.retain(|change| change.is_real());
        if self.private.iter().all(|it| it.after.is_none()) {
            changes.reverse();
        }
        changes.iter().try_for_each(|change| change.check())?;

        let mut written = 0;
        let outcome = (|| {
            self.new_secrets.iter().try_for_each(|secret| secret.store(&self.home))?;
            for change in &changes {
                change.apply()?;
                written += 1;
            }
            match is_signed && self.changes_settings() {
                true => sign(&self.settings_before, &self.settings),
                false => Ok(()),
            }
        })();
        if let Err(error) = outcome {
            let reverted = changes[..written].iter().rev().try_for_each(|change| change.revert());
            reverted.with_context(|| format!("{error:#}; and then, while taking the rest back"))?;
            return Err(error);
        }
        self.litter.iter().for_each(|path| discard(path));
        self.spent_secrets.iter().try_for_each(|secret| secret.forget(&self.home))
    }
}

/// A folder that the client has since used stays.
fn discard(path: &Path) {
    let _ = if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
}
