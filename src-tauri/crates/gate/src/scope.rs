//! What one agent may ask for, under the settings in force at one moment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign_client::protected::Guard;
use countersign_core::interrupt::{Interrupt, REPLY, UNANSWERABLE};
use countersign_core::policy::Policy;
use countersign_preview::kinds::{SETTINGS, file_restore, mcp_call};
use wildmatch::WildMatch;

use crate::cluster::MARKER;
use crate::{AgentSettings, Code, Gate, Result, Settings};

/// Stands as the agent of undos and settings changes, which no real agent can stage.
pub const OWN_AGENT: &str = "Countersign";
const OWN_KINDS: [&str; 3] = [file_restore::KIND, SETTINGS, mcp_call::ACCEPT];

#[derive(Clone)]
pub struct Scope {
    pub agent: AgentSettings,
    pub settings: Arc<Settings>,
    pub policy: Arc<Policy>,
    pub gate: Gate,
    /// The request of a paused runtime that is being staged.
    pub interrupt: Option<Interrupt>,
}

impl Gate {
    pub(crate) fn scope(&self, agent: &str) -> Result<Scope> {
        let settings = self.settings();
        let found = settings.agent(agent).cloned();
        // Tokens are looked up in the settings, so none leads here.
        let is_own = agent == OWN_AGENT || settings.connector(agent).is_some();
        let own = || is_own.then(|| AgentSettings::new(agent, ""));
        let agent = found.or_else(own).ok_or_else(|| {
            Code::OutOfScope.because(format!("the agent {agent} is no longer in the settings"))
        })?;
        Ok(Scope { agent, settings, policy: self.policy(), gate: self.clone(), interrupt: None })
    }
}

impl Scope {
    pub fn is_connector(&self) -> bool {
        self.settings.connector(&self.agent.name).is_some()
    }

    pub fn allow_kind(&self, kind: &str) -> Result<()> {
        match &self.agent.kinds {
            _ if OWN_KINDS.contains(&kind) && self.agent.name != OWN_AGENT => {
                Err(Code::OutOfScope.because(format!("only the gate itself stages {kind}")))
            }
            _ if [REPLY, UNANSWERABLE].contains(&kind) && !self.is_connector() => {
                Err(Code::OutOfScope.because(format!("only a connector stages {kind}")))
            }
            Some(globs) if !globs.iter().any(|glob| WildMatch::new(glob).matches(kind)) => {
                Err(Code::OutOfScope.because(format!(
                    "the agent {} may not stage {kind}; its kinds are [{}]",
                    self.agent.name,
                    globs.join(", ")
                )))
            }
            _ => Ok(()),
        }
    }

    /// Whether its kinds could allow one that starts with `prefix`.
    pub fn allows_some(&self, prefix: &str) -> bool {
        // Then some start of the glob matches just the prefix.
        let could = |glob: &String| {
            let mut ends = glob.char_indices().map(|(at, it)| at + it.len_utf8());
            ends.any(|end| WildMatch::new(&glob[..end]).matches(prefix))
        };
        self.agent.kinds.as_ref().is_none_or(|globs| globs.iter().any(could))
    }

    /// Whether its kinds allow every one that starts with `prefix`.
    pub fn allows_all(&self, prefix: &str) -> bool {
        let does = |glob: &String| glob.ends_with('*') && WildMatch::new(glob).matches(prefix);
        self.agent.kinds.as_ref().is_none_or(|globs| globs.iter().any(does))
    }

    pub fn workspaces(&self) -> &[PathBuf] {
        self.agent.workspaces.as_ref().unwrap_or(&self.settings.workspaces)
    }

    /// `path` must have its links resolved, here and in [`Self::is_protected`].
    pub fn reaches(&self, path: &Path) -> bool {
        self.workspaces().iter().any(|workspace| path.starts_with(workspace))
    }

    pub fn is_protected(&self, path: &Path) -> bool {
        self.protected().any(|place| path.starts_with(place)) || path.iter().any(|it| it == MARKER)
    }

    /// For the arguments of a tool whose relative paths start at one of `bases`.
    pub fn guard(&self, bases: Vec<PathBuf>) -> Guard {
        Guard { places: self.protected().cloned().collect(), bases }
    }

    fn protected(&self) -> impl Iterator<Item = &PathBuf> {
        self.gate.0.protected.iter().chain(&self.settings.policy)
    }
}
