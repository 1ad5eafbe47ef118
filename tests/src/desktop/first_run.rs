//! The steps of the first run, taken in the window as a newcomer takes them.

use countersign_client::agent::Agent;

use super::{Window, hook};

const AGENT_NAME: &str = "builder";

/// The command that the window offers to paste, and the credentials in it.
pub struct Pasted {
    pub command: String,
    pub url: String,
    pub token: String,
}

impl Pasted {
    pub fn parse(command: String) -> Self {
        let value = |name| {
            let found = command.split_whitespace().find_map(|word| word.strip_prefix(name));
            let found = found.unwrap_or_else(|| panic!("no {name} in {command}"));
            found.trim_matches(['\'', '"', ';']).to_owned()
        };
        Self { url: value("COUNTERSIGN_URL="), token: value("COUNTERSIGN_TOKEN="), command }
    }

    pub fn agent(&self) -> Agent {
        Agent::new(&self.url, &self.token).unwrap()
    }
}

impl Window {
    /// The whole first run, on a desktop that has a keyring.
    pub async fn set_up(&self) -> Pasted {
        self.click(&hook("setup-create-key")).await;
        self.finish_set_up().await
    }

    /// What follows the key: a workspace, an agent, and on to the inbox.
    pub async fn finish_set_up(&self) -> Pasted {
        self.fill(&hook("workspace-path"), self.desktop.workspace().to_str().unwrap()).await;
        self.click(&hook("workspace-add")).await;
        self.fill(&hook("agent-name"), AGENT_NAME).await;
        self.click(&hook("agent-add")).await;
        let pasted = Pasted::parse(self.see(&hook("agent-command")).await);
        self.click(&hook("setup-done")).await;
        self.see(&hook("inbox")).await;
        pasted
    }
}
