//! The inbox's two lists, a window of rows at a time.

use std::path::{Path, PathBuf};

use countersign_core::{Action, Flag, State, Time, Verb};
use countersign_gate::{Order, Query};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::problem::Result;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Tab {
    Waiting,
    History,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct InboxPage {
    offset: u32,
    entries: Vec<InboxEntry>,
    total: u64,
    waiting: u64,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct InboxEntry {
    id: String,
    state: State,
    agent: String,
    verb: Verb,
    /// A file's name, a command or a tool.
    title: String,
    /// A file's folder, starting at its workspace's name if it has one.
    folder: Option<String>,
    flags: Vec<Flag>,
    created_at: Time,
    updated_at: Time,
}

/// The number on the Waiting tab.
pub async fn count_waiting(gate: &countersign_gate::Gate) -> Result<u64> {
    Ok(gate.count(&Tab::Waiting.query()).await?)
}

impl Tab {
    fn query(self) -> Query {
        use State::*;

        let (order, states) = match self {
            // Oldest first, so that an arrival moves no row.
            Self::Waiting => (Order::Oldest, vec![Staged, Applying, Stale, Unknown]),
            Self::History => (
                Order::LatestChange,
                vec![
                    Approved,
                    Released,
                    Applied,
                    Failed,
                    Partial,
                    Refused,
                    Discarded,
                    Expired,
                    Superseded,
                    AnsweredElsewhere,
                ],
            ),
        };
        Query { order, states, ..Query::default() }
    }
}

impl InboxEntry {
    pub fn new(action: Action, workspaces: &[PathBuf]) -> Self {
        let Action { id, state, agent, headline, flags, created_at, updated_at, .. } = action;
        let (title, folder) = match headline.verb {
            Verb::Run | Verb::Call | Verb::Mail | Verb::Request => (headline.subject, None),
            _ => name_and_folder(&headline.subject, workspaces),
        };
        Self { id, state, agent, verb: headline.verb, title, folder, flags, created_at, updated_at }
    }
}

fn name_and_folder(subject: &str, workspaces: &[PathBuf]) -> (String, Option<String>) {
    let path = Path::new(subject);
    let (Some(name), Some(folder)) = (path.file_name(), path.parent()) else {
        return (subject.to_owned(), None);
    };
    let workspace = workspaces.iter().find(|workspace| folder.starts_with(workspace));
    let short = workspace.and_then(|workspace| folder.strip_prefix(workspace.parent()?).ok());
    (name.display().to_string(), Some(short.unwrap_or(folder).display().to_string()))
}

#[tauri::command]
pub async fn list(
    desktop: tauri::State<'_, Desktop>,
    tab: Tab,
    offset: u32,
    limit: u32,
) -> Result<InboxPage> {
    let gate = &desktop.session()?.gate;
    let page = gate.list(&Query { offset, limit, ..tab.query() }).await?;
    let waiting = gate.count(&Tab::Waiting.query()).await?;
    let total = if tab == Tab::Waiting { waiting } else { gate.count(&tab.query()).await? };
    let workspaces = &gate.settings().workspaces;
    let entries = page.actions.into_iter().map(|action| InboxEntry::new(action, workspaces));
    Ok(InboxPage { offset, entries: entries.collect(), total, waiting })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_inside_a_workspace_is_shortened() {
        let folder = |path| name_and_folder(path, &["/srv/site".into()]).1.unwrap();
        assert_eq!(folder("/srv/site/css/main.css"), "site/css");
        assert_eq!(folder("/srv/site-old/main.css"), "/srv/site-old");
    }
}
