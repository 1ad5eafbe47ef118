//! What settings must satisfy before they are put in force.

use std::collections::HashSet;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use countersign_core::text;

use super::{AgentSettings, AlertSettings, MailSettings, Settings};
use crate::scope::OWN_AGENT;

pub(super) const MAX_NAME_CHARS: usize = 64;

impl Settings {
    /// Resolves folders from `base`. One that `current` already has is kept as it was resolved
    /// then: it may be gone for now, or have been swapped for a link.
    pub(crate) fn checked(mut self, base: &Path, current: &Self) -> Result<Self, String> {
        let resolve = |folder: &mut PathBuf| {
            if !current.folders().any(|known| known == folder) {
                *folder = existing_folder(&base.join(&*folder))?;
            }
            Ok::<_, String>(())
        };
        self.workspaces.iter_mut().try_for_each(resolve)?;
        let mut seen = HashSet::new();
        self.workspaces.retain(|workspace| seen.insert(workspace.clone()));

        if let Some(file) =
            self.policy.as_mut().filter(|file| current.policy.as_ref() != Some(file))
        {
            // Without links, as the paths that it is protected from are.
            let path = base.join(&*file);
            let unusable = |error| format!("the policy {} cannot be used: {error}", path.display());
            *file = path.canonicalize().map_err(unusable)?;
        }

        for agent in &mut self.agents {
            check_name(&agent.name)?;
            if agent.name.eq_ignore_ascii_case(OWN_AGENT) {
                return Err(format!("the name {OWN_AGENT} is kept for the gate's own actions"));
            }
            for folder in agent.workspaces.iter_mut().flatten() {
                resolve(folder)?;
                if !self.workspaces.iter().any(|workspace| folder.starts_with(workspace)) {
                    let (name, folder) = (&agent.name, folder.display());
                    return Err(format!("{folder}, of the agent {name}, is in no workspace"));
                }
            }
        }
        self.operators.iter().try_for_each(|operator| check_name(&operator.name))?;

        for endpoint in &self.endpoints {
            check_name(&endpoint.name)?;
            endpoint.check()?;
        }
        self.mail.iter().try_for_each(MailSettings::check)?;
        self.alert.iter().try_for_each(AlertSettings::check)?;
        self.check_connectors()?;
        self.check_https(base)?;
        for backend in &mut self.backends {
            backend.resolve(base, &current.backends)?;
            backend.check()?;
        }
        if let Some(backend) = self.backends.iter().find(|it| self.mcp_server(&it.name).is_some()) {
            return Err(format!("a backend and an MCP server are both named {}", backend.name));
        }
        if let Some(backend) = repeated(&self.backends, |backend| &backend.name) {
            return Err(format!("two backends are named {}", backend.name));
        }
        self.mcp_servers.iter_mut().try_for_each(|server| server.check(base))?;
        if let Some(server) = repeated(&self.mcp_servers, |server| &server.name) {
            return Err(format!("two MCP servers are named {}", server.name));
        }

        let is_lost =
            |it: &&AgentSettings| it.callback.is_some() && self.callback_of(&it.name).is_none();
        if let Some(AgentSettings { name, callback: Some(callback), .. }) =
            self.agents.iter().find(is_lost)
        {
            return Err(format!(
                "the callback of the agent {name} is {callback}, which is no endpoint"
            ));
        }
        if let Some(endpoint) = repeated(&self.endpoints, |endpoint| &endpoint.name) {
            return Err(format!("two endpoints are named {}", endpoint.name));
        }
        if let Some(agent) = repeated(&self.agents, |agent| &agent.name) {
            return Err(format!("two agents are named {}", agent.name));
        }
        if let Some(agent) = repeated(&self.agents, |agent| &agent.token_sha256) {
            return Err(format!("the agent {} has another agent's token", agent.name));
        }
        if let Some(operator) = repeated(&self.operators, |operator| &operator.name) {
            return Err(format!("two operators are named {}", operator.name));
        }
        if let Some(operator) = repeated(&self.operators, |it| it.public_key.to_string()) {
            return Err(format!("the operator {} has another operator's key", operator.name));
        }
        Ok(self)
    }

    fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        let of_agents = self.agents.iter().flat_map(|agent| agent.workspaces.iter().flatten());
        self.workspaces.iter().chain(of_agents)
    }
}

fn existing_folder(path: &Path) -> Result<PathBuf, String> {
    let unusable = |cause| format!("the workspace {} cannot be used: {cause}", path.display());
    let folder = path.canonicalize().map_err(|error| unusable(error.to_string()))?;
    match (folder.is_dir(), folder.to_str()) {
        (true, Some(_)) => Ok(folder),
        (false, _) => Err(unusable("it is not a folder".into())),
        (_, None) => Err(unusable("its name is not UTF-8".into())),
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), String> {
    let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
    if fits && name.trim() == name && text::one_line(name) == name {
        return Ok(());
    }
    Err(format!("the name {name:?} must be 1 to {MAX_NAME_CHARS} visible characters on one line"))
}

pub(super) fn repeated<'a, T, K: Eq + Hash>(
    items: &'a [T],
    key: impl Fn(&'a T) -> K,
) -> Option<&'a T> {
    let mut seen = HashSet::new();
    items.iter().find(|item| !seen.insert(key(item)))
}
