//! Decides which of a client's MCP entries lead to the gate.

use anyhow::Result;
use countersign_core::text;
use serde_json::Value;

use super::document::Document;
use super::record::Record;
use super::servers::{self, Bridge, OWN_NAME};
use super::{Plan, moving};

impl Plan {
    /// Gives the names of the entries that then lead to the gate.
    pub(super) fn route_servers(
        &mut self,
        document: &mut Document,
        bridge: Bridge,
        move_mcp: bool,
        record: &mut Record,
    ) -> Result<Vec<String>> {
        let (client, file) = (bridge.client, document.path.clone());
        let entries = servers::all(document, client);
        for (name, entry) in &entries {
            if servers::is_written_for(client, entry) {
                bridge.write(document, name, None)?;
            } else if servers::leads_to_gate(entry) {
                self.note_left(name, "it leads to a gate as you set it up");
            } else if move_mcp {
                // What was moved under this name before has since been replaced by the user.
                for earlier in record.moved.extract_if(.., |it| it.file == file && it.name == *name)
                {
                    self.settings.mcp_servers.retain(|it| it.name != earlier.hosted.name);
                }
                match moving::convert(client, &file, (name, entry), &self.settings) {
                    Ok((moved, secrets)) => {
                        moved.take_out(document, client);
                        bridge.write(document, name, Some(&moved.hosted.name))?;
                        self.settings.mcp_servers.push(moved.hosted.clone());
                        record.secrets.extend(secrets);
                        record.moved.push(moved);
                    }
                    Err(why) => self.note_left(name, &why.to_string()),
                }
            }
        }
        // The user may have deleted a moved server's entry, or put another in its place.
        let routed = servers::all(document, client);
        let is_routed = |name: &String| routed.get(name).is_some_and(servers::leads_to_gate);
        let has_moved = record.moved.iter().any(|it| it.file == file && is_routed(&it.name));
        if move_mcp {
            self.note_project_servers(document);
        }
        if move_mcp && has_moved {
            self.notes.push(
                "A moved server runs once for all projects, outside their folders and without \
                 the variables of your shell. Your other agents can use it unless their settings \
                 rule it out."
                    .into(),
            );
        }

        // Beside the moved servers, this entry would offer each of their tools a second time.
        let is_moved = record.moved.iter().any(|it| it.file == file && it.name == OWN_NAME);
        match entries.get(OWN_NAME) {
            None if !has_moved => bridge.write(document, OWN_NAME, None)?,
            Some(own) if has_moved && !is_moved && servers::is_written_for(client, own) => {
                document.remove(&[client.servers_key(), OWN_NAME]);
            }
            _ => {}
        }
        let entries = servers::all(document, client).into_iter();
        Ok(entries.filter(|(_, it)| servers::leads_to_gate(it)).map(|(name, _)| name).collect())
    }

    /// Claude Code keeps these beside the account's.
    fn note_project_servers(&mut self, document: &Document) {
        let Some(Value::Object(projects)) = document.get(&["projects"]) else { return };
        for (folder, project) in &projects {
            for name in project["mcpServers"].as_object().into_iter().flat_map(|it| it.keys()) {
                self.note_left(name, &format!("it belongs to the project {folder}"));
            }
        }
    }

    fn note_left(&mut self, name: &str, why: &str) {
        self.notes
            .push(text::one_line(&format!("The MCP server {name} stays where it is: {why}.")));
    }
}
