//! Keeps the signed copy of the policy in the gate's home up to date.

use std::fs;
use std::sync::Arc;

use countersign_client::home;
use countersign_core::policy::{CopiedAgent, PolicyCopy};

use crate::{AgentSettings, Code, Error, Gate, blocking};

impl Gate {
    pub(crate) async fn start_copying_policy(&self) {
        let (mut policy, mut settings) = (self.watch_policy(), self.watch_settings());
        self.copy_policy().await;
        let shared = Arc::downgrade(&self.0);
        tokio::spawn(async move {
            while tokio::select! { it = policy.changed() => it, it = settings.changed() => it }
                .is_ok()
                && let Some(gate) = Gate::while_open(&shared)
            {
                gate.copy_policy().await;
            }
        });
    }

    pub(crate) async fn copy_policy(&self) {
        let _turn = self.0.policy.copying.lock().await;
        let settings = self.settings();
        let copied = |agent: &AgentSettings| CopiedAgent {
            name: agent.name.clone(),
            token_sha256: agent.token_sha256,
            kinds: agent.kinds.clone(),
            workspaces: agent.workspaces.as_ref().unwrap_or(&settings.workspaces).clone(),
        };
        let copy = PolicyCopy {
            text: self.policy().text().to_owned(),
            agents: settings.agents.iter().map(copied).collect(),
            protected: self.0.protected.iter().chain(&settings.policy).cloned().collect(),
        };
        let (path, text) = (self.0.home.policy_copy(), copy.signed(&self.0.signer.key));
        let write = move || {
            if text.as_ref().is_ok_and(|text| fs::read_to_string(&path).is_ok_and(|it| it == *text))
            {
                return Ok(());
            }
            // An outdated copy could pass what is now asked about, so it goes even if writing fails.
            let _ = fs::remove_file(&path);
            let text = text.map_err(|error| Code::Storage.because(error))?;
            home::write_private(&path, text.as_bytes()).map_err(Error::own_file(&path))
        };
        if let Err(error) = blocking(write).await {
            tracing::warn!("hooks will deny everything while the gate is away: {error}");
        }
    }
}
