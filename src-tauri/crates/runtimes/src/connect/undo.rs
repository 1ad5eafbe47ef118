//! Works out what disconnecting changes.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use countersign_client::Link;
use countersign_client::home::Home;

use super::change::Change;
use super::document::Document;
use super::record::Record;
use super::{Authority, Client, Plan, hooks, identity, servers};

impl Plan {
    /// Reads files and the keyring, and changes nothing.
    pub fn undo(home: &Home, authority: Authority, client: Client) -> Result<Self> {
        let link = identity::link(home, client)?;
        let only_proposed = |link: &Link| {
            matches!(&authority, Authority::Window(in_force) if !identity::is_known(link, in_force))
                && identity::proposed_settings(home).is_ok_and(|it| identity::is_known(link, &it))
        };
        // An identity that still waits for approval is nowhere but in the file.
        let waits = link.as_ref().is_some_and(only_proposed);
        let mut plan = Self::empty(home, if waits { Authority::File } else { authority })?;
        let record = Record::load(home, client)?;
        let here = client.places()?;
        let profiles = record.places.iter().chain([&here]);
        let paths: BTreeSet<_> =
            profiles.flat_map(|it| it.hooks.iter().chain([&it.servers])).collect();
        for path in paths {
            plan.masks.gather(&Document::open(path)?);
            plan.files.push(without_ours(path, client, &record)?);
        }

        if let Some(link) = link {
            identity::revoke(&link, &mut plan.settings);
            plan.litter.push(home.first_call(&link.token));
            if let Some(url) = link.url {
                plan.notes.push(format!(
                    "The token is forgotten here. To revoke it, take its agent \
                     out of the settings of the gate at {url}."
                ));
            }
        }
        let was_moved = |name: &String| record.moved.iter().any(|it| it.hosted.name == *name);
        plan.settings.mcp_servers.retain(|server| !was_moved(&server.name));
        if record.secrets.iter().any(|secret| secret.value.is_empty()) {
            plan.notes.push(
                "A moved server's secret is no longer in the keyring, and comes back empty.".into(),
            );
        }
        plan.private = vec![
            Change::to(Record::path(home, client), None)?,
            Change::to(home.connection(&client.to_string()), None)?,
        ];
        record.secrets.iter().for_each(|secret| plan.masks.add(&secret.value));
        plan.litter.extend(record.new_folders);
        plan.spent_secrets = record.secrets;
        Ok(plan)
    }
}

/// The original bytes if nothing else has changed, and otherwise the file less our entries.
pub(super) fn without_ours(path: &Path, client: Client, record: &Record) -> Result<Change> {
    let mut document = Document::open(path)?;
    let way_back = record.ways_back.get(path).zip(document.before.as_deref());
    if let Some(after) = way_back.and_then(|(way, text)| way.follow(text)) {
        return Ok(Change { after, ..document.into_change() });
    }
    if let Some(runtime) = client.runtime() {
        hooks::remove(&mut document, runtime);
    }
    for (name, entry) in servers::all(&document, client) {
        if !servers::is_written_for(client, &entry) {
            continue;
        }
        match record.moved.iter().find(|it| it.file == path && it.name == name) {
            Some(moved) => moved.put_back(&mut document, client)?,
            None if name == servers::OWN_NAME => document.prune(&[client.servers_key(), &name]),
            // The user copied this one from ours.
            None => {}
        }
    }
    Ok(document.into_change())
}
