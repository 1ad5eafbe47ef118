//! Who the hook is to which gate: by the environment, or else by the runtime's connection.

use std::fs;
use std::path::PathBuf;

use countersign_client::agent::{self, Agent};
use countersign_client::home::{self, Home};
use countersign_client::{Link, Result};
use countersign_core::{Digest, PublicKey};

use super::Failure;
use crate::Runtime;

pub struct Identity {
    pub home: Home,
    token: String,
    /// `None` where the environment names the gate.
    link: Option<Link>,
}

impl Identity {
    pub fn find(runtime: Runtime) -> Result<Self, Failure> {
        let home = Home::locate()?;
        Ok(match agent::variable("COUNTERSIGN_TOKEN") {
            Some(token) => Self { home, token: token.trim().into(), link: None },
            None => {
                let link = Link::load(&home, runtime.into())?;
                Self { home, token: link.token.clone(), link: Some(link) }
            }
        })
    }

    pub fn agent(&self) -> Result<Agent> {
        self.link.as_ref().map_or_else(|| Agent::find(None), |link| link.open(&self.home))
    }

    pub fn token_sha256(&self) -> Digest {
        Digest::of(&self.token)
    }

    pub fn without_token(&self, text: &str) -> String {
        text.replace(&self.token, "[secret]")
    }

    pub fn gated_servers(&self) -> &[String] {
        self.link.as_ref().map_or(&[], |link| &link.gated_servers)
    }

    pub fn gate_key(&self) -> Option<PublicKey> {
        let pinned = || fs::read_to_string(self.pin()).ok()?.parse().ok();
        self.link.as_ref().and_then(|link| link.gate_key).or_else(pinned)
    }

    /// Once, after the gate has taken the token, and only where there is a copy to verify.
    pub async fn pin_gate_key(&self, agent: &Agent) {
        if self.gate_key().is_none()
            && self.home.policy_copy().exists()
            && let Ok(gate) = agent.gate_info().await
        {
            // Without a pin, every call is denied while the gate is away.
            let _ = home::create_private(&self.pin(), gate.public_key.to_string().as_bytes());
        }
    }

    fn pin(&self) -> PathBuf {
        self.home.path().join(format!("pin-{}", &self.token_sha256().to_string()[..16]))
    }
}
