//! The code chapter: two agents deal with a shop's shipping bug. They work in a scratch project,
//! and their mail and requests go to sinks in this process.

mod project;
mod script;
mod sinks;
mod tasks;

use std::io;
use std::path::{Path, PathBuf};

use countersign_client::agent::Agent;
use countersign_client::system;
use countersign_gate::{AgentSettings, EndpointSettings, MailSettings, Settings};

use self::script::Script;
use self::sinks::Sinks;
use self::tasks::Role;
use crate::Remark;

pub const POLICY: &str = include_str!("../../data/code-policy.yaml");

pub struct Workshop {
    scratch: PathBuf,
    sinks: Sinks,
    tokens: [String; Role::ALL.len()],
}

impl Workshop {
    /// Writes the project as it is before the agents start, and opens the sinks.
    pub async fn prepare(scratch: &Path) -> io::Result<Self> {
        project::write(scratch)?;
        Ok(Self {
            scratch: scratch.canonicalize()?,
            sinks: Sinks::open().await?,
            tokens: Role::ALL.map(|_| system::new_token()),
        })
    }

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
