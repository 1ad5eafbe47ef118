//! Where most tests start: the app past its first run, and an agent that can reach it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use countersign_client::agent::Agent;
use countersign_core::api::StageRequest;
use countersign_core::{Reply, State};
use countersign_tests::desktop::{Desktop, Keyring, Pasted, Theme, Window, card, hook, row};
use countersign_tests::{PATIENCE, cli_binary, file_write};

pub struct Scene {
    pub window: Window,
    pub keyring: Keyring,
    pub desktop: Rc<Desktop>,
    pub pasted: Pasted,
    pub agent: Agent,
}

impl Scene {
    pub async fn new() -> Self {
        Self::themed(Theme::Light).await
    }

    pub async fn themed(theme: Theme) -> Self {
        let desktop = Desktop::start().await;
        let keyring = Keyring::start(&desktop).await;
        let window = Window::open_with(&desktop, &[], theme).await;
        let pasted = window.set_up().await;
        Self { window, keyring, desktop, agent: pasted.agent(), pasted }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.desktop.workspace().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The `countersign` command, with the agent's credentials.
    pub fn cli(&self, args: &[&str]) -> Command {
        let mut command = self.desktop.command(cli_binary());
        command.env("COUNTERSIGN_URL", &self.pasted.url);
        command.env("COUNTERSIGN_TOKEN", &self.pasted.token).args(args);
        command
    }

    /// Stages a file write, waits for its row, and gives its id.
    pub async fn stage(&self, name: &str, content: &str) -> String {
        self.stage_request(&file_write(name, content)).await
    }

    pub async fn stage_request(&self, request: &StageRequest) -> String {
        let id = self.agent.stage(request).await.unwrap().action.id;
        self.window.see(&row(&id)).await;
        id
    }

    /// What the agent hears once the action is settled.
    pub async fn outcome(&self, id: &str) -> Reply {
        self.agent.get(id, PATIENCE).await.unwrap()
    }

    pub async fn state(&self, id: &str) -> State {
        self.agent.get(id, Duration::ZERO).await.unwrap().action.state
    }

    pub async fn discard(&self, id: &str, reason: &str) {
        self.window.see(&card(id)).await;
        self.window.click(&hook("discard")).await;
        self.window.fill(&hook("discard-reason"), reason).await;
        self.window.click(&hook("discard-confirm")).await;
    }

    /// Shows that no earlier input decided it: a later decision, by the same route, still wins.
    pub async fn assert_undecided(&self, id: &str) {
        assert_eq!(self.state(id).await, State::Staged);
        self.window.review(id).await;
        self.discard(id, "the last word").await;
        assert_eq!(self.outcome(id).await.action.reason.as_deref(), Some("the last word"));
    }
}
