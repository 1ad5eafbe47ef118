//! The demo: two scripted agents, ordinary API clients, deal with a shop's shipping bug. They work
//! in a scratch project, and their mail and requests go to sinks in this process.

pub mod acme;
mod project;
mod script;
mod sinks;
mod tasks;

use std::io;
use std::path::{Path, PathBuf};

use countersign_client::agent::Agent;
use countersign_client::system;
use countersign_gate::{AgentSettings, EndpointSettings, MailSettings, Settings};

use crate::script::Script;
use crate::sinks::Sinks;
use crate::tasks::Role;

/// The shop's rules, which must be in force before the story plays.
pub const POLICY: &str = include_str!("../policy.yaml");

pub struct Story {
    scratch: PathBuf,
    sinks: Sinks,
    tokens: [String; Role::ALL.len()],
}

/// A line of the story. It may quote the operator, and is not yet safe for a terminal.
pub struct Remark {
    pub speaker: &'static str,
    pub text: String,
}

impl Story {
    /// Writes the project as it is before the agents start, and opens the sinks.
    pub async fn prepare(scratch: &Path) -> io::Result<Self> {
        project::write(scratch)?;
        Ok(Self {
            scratch: scratch.canonicalize()?,
            sinks: Sinks::open().await?,
            tokens: Role::ALL.map(|_| system::new_token()),
        })
    }

    /// Adds all that the agents need.
    pub fn grant(&self, settings: &mut Settings) {
        settings.workspaces.push(self.scratch.clone());
        settings.agents.extend(Role::ALL.iter().zip(&self.tokens).map(|(role, token)| {
            AgentSettings { commands: true, ..AgentSettings::new(role.name(), token) }
        }));
        settings.endpoints.push(EndpointSettings {
            name: tasks::ENDPOINT.into(),
            url: format!("http://{}/v1", self.sinks.http.address),
            bearer: None,
        });
        settings.mail = Some(MailSettings {
            url: format!("smtp://{}?tls=off", self.sinks.mail.address),
            from: "ACME shop <support@acme.example>".into(),
            user: None,
            password: None,
        });
    }

    /// Returns once every action is settled. It calls `say` once when the opening actions all
    /// wait, and once after each outcome, by which time whatever follows from that waits too.
    pub async fn play(
        &self,
        gate_url: &str,
        say: impl Fn(Vec<Remark>) + Send + Sync,
    ) -> anyhow::Result<()> {
        let agents = self.tokens.iter().map(|token| Agent::new(gate_url, token));
        let agents = agents.collect::<Result<_, _>>()?;
        Script { agents, scratch: &self.scratch, sinks: &self.sinks, say: &say }.run().await
    }
}
