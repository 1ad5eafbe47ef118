//! The inbox's two lists, a window of rows at a time.

use std::path::{Path, PathBuf};

use countersign_core::policy::Effect;
use countersign_core::{Action, Flag, State, Time, Verb, text};
use countersign_gate::Query;
use countersign_preview::kinds::{self, mcp_call};
use serde::Serialize;
use ts_rs::TS;

use super::view::{Tab, View};
use super::why;
use crate::desktop::Desktop;
use crate::gates::{self, Gates};
use crate::problem::Result;
use crate::strings;

/// The history is counted in steps of this, as far as the operator has scrolled.
const COUNT_STEP: u32 = 1000;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct InboxPage {
    tab: Tab,
    offset: u32,
    entries: Vec<InboxEntry>,
    total: u32,
    /// There are more than `total`, which were not counted.
    capped: bool,
    /// The position of the first row of each agent's session. The history has no groups.
    group_starts: Vec<u32>,
    /// Whatever the filter.
    waiting: u64,
    agents: Vec<String>,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct InboxEntry {
    pub id: String,
    gate: Option<String>,
    state: State,
    agent: String,
    session: Option<String>,
    /// The last name of the folder that its agent works in.
    project: Option<String>,
    verb: Verb,
    /// A file's name, a command or a tool.
    title: String,
    /// A file's folder, starting at its workspace's name if it has one.
    folder: Option<String>,
    flags: Vec<Flag>,
    pub created_at: Time,
    updated_at: Time,
    expires_at: Time,
    purged: bool,
    by_rule: Option<Effect>,
}

impl InboxEntry {
    pub fn new(action: Action, workspaces: &[PathBuf]) -> Self {
        let by_rule = why::by_rule(&action);
        let Action { id, state, agent, headline, flags, purged, .. } = action;
        let verb = headline.verb;
        let gate = gates::name_in(&id).map(str::to_owned);
        let workspaces = if gate.is_some() { &[] } else { workspaces };
        let project = action.folder.as_deref().map(text::one_line).map(PathBuf::from);
        let places: Vec<_> = workspaces.iter().chain(&project).cloned().collect();
        let (title, folder) = match verb {
            _ if action.kind == kinds::SETTINGS => {
                let is_policy = !purged && !headline.subject.ends_with("settings.yaml");
                (strings::text(if is_policy { "entry-policy" } else { "entry-settings" }, []), None)
            }
            _ if action.kind == mcp_call::ACCEPT && !purged => {
                let server = mcp_call::accepted_server(&headline.subject);
                (strings::text("entry-tools", [("server", server.into())]), None)
            }
            _ if purged => (strings::text("entry-purged", []), None),
            Verb::Run | Verb::Call | Verb::Mail | Verb::Request | Verb::Reply | Verb::Pause => {
                (headline.subject, None)
            }
            Verb::Update | Verb::Order | Verb::Refund | Verb::Publish => (headline.subject, None),
            _ => name_and_folder(&headline.subject, &places),
        };
        Self {
            id,
            gate,
            state,
            agent,
            verb,
            title,
            folder,
            flags,
            purged,
            by_rule,
            session: action.session.as_deref().map(text::one_line),
            project: project.and_then(|folder| Some(folder.file_name()?.display().to_string())),
            created_at: action.created_at,
            updated_at: action.updated_at,
            expires_at: action.expires_at,
        }
    }
}

fn name_and_folder(subject: &str, workspaces: &[PathBuf]) -> (String, Option<String>) {
    let path = Path::new(subject);
    let (Some(name), Some(folder)) = (path.file_name(), path.parent()) else {
        return (subject.to_owned(), None);
    };
    if workspaces.iter().any(|workspace| workspace == path) {
        return (name.display().to_string(), None);
    }
    let workspace = workspaces.iter().find(|workspace| folder.starts_with(workspace));
    let short = workspace.and_then(|workspace| folder.strip_prefix(workspace.parent()?).ok());
    (name.display().to_string(), Some(short.unwrap_or(folder).display().to_string()))
}

/// `reach` is a position that `total` must cover, though its row is not asked for.
#[tauri::command]
pub async fn list(
    desktop: tauri::State<'_, Desktop>,
    view: View,
    offset: u32,
    limit: u32,
    reach: u32,
) -> Result<InboxPage> {
    let gates = &desktop.session()?.gates;
    let query = Query { offset, limit, ..view.query() };
    let (actions, Extent { total, capped, group_starts }, waiting, agents) = tokio::try_join!(
        gates.list(&query),
        Extent::of(gates, view.tab, &query, reach.max(offset.saturating_add(limit))),
        count_waiting(gates),
        gates.known_agents()
    )?;
    let workspaces = &gates.local.settings().workspaces;
    let entries = actions.into_iter().map(|it| InboxEntry::new(it, workspaces)).collect();
    Ok(InboxPage { tab: view.tab, offset, entries, total, capped, group_starts, waiting, agents })
}

/// The number on the Waiting tab.
pub async fn count_waiting(gates: &Gates) -> Result<u64> {
    gates.count(&Tab::Waiting.query()).await
}

#[derive(Default)]
struct Extent {
    total: u32,
    capped: bool,
    group_starts: Vec<u32>,
}

impl Extent {
    async fn of(gates: &Gates, tab: Tab, query: &Query, reach: u32) -> Result<Self> {
        let mut extent = Self::default();
        if tab == Tab::History {
            let most = (reach / COUNT_STEP + 1).saturating_mul(COUNT_STEP);
            let counted = gates.count_to(query, most.saturating_add(1)).await?;
            return Ok(Self { total: counted.min(most), capped: counted > most, ..extent });
        }
        for group in gates.groups(query).await? {
            extent.group_starts.push(extent.total);
            extent.total += group.count as u32;
        }
        Ok(extent)
    }
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct RowPlace {
    /// The tab that lists the action now.
    tab: Tab,
    /// Its row in the view that was asked about, if it has one there.
    position: Option<u32>,
}

#[tauri::command]
pub async fn locate(
    desktop: tauri::State<'_, Desktop>,
    view: View,
    id: String,
) -> Result<RowPlace> {
    let gates = &desktop.session()?.gates;
    let action = gates.of(&id)?.action(&id).await?;
    let tab = Tab::of(&action);
    let position =
        if tab == view.tab { gates.position(&view.query(), &action).await? } else { None };
    Ok(RowPlace { tab, position })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_inside_a_workspace_is_shortened() {
        let folder = |path| name_and_folder(path, &["/srv/site".into()]).1.unwrap();
        assert_eq!(folder("/srv/site/css/main.css"), "site/css");
        assert_eq!(name_and_folder("/srv/site", &["/srv/site".into()]), ("site".into(), None));
        assert_eq!(folder("/srv/site-old/main.css"), "/srv/site-old");
    }
}
