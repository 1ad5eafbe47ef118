//! A real `countersign serve` over TLS with a private authority, which has no operator until one
//! is invited.

use std::fs;
use std::path::PathBuf;

use countersign_client::agent::Agent;
use countersign_client::home::Home;
use countersign_client::pairing::{self, Invitation, Paired};
use countersign_client::system;
use countersign_core::Reply;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use serde_json::{Value, json};
use tokio::process::{Child, Command};

use super::{AGENT, Sandbox, agent_settings};
use crate::command::{Ended, run_with_input};

pub const PASSPHRASE: &str = "correct horse battery";
/// A name in the certificate that resolves nowhere, for a proxy to map to loopback.
pub const PUBLIC_HOST: &str = "gate.test";

pub struct Remote {
    pub url: String,
    /// Of the agent [`AGENT`].
    pub token: String,
    process: Child,
    pub sandbox: Sandbox,
}

/// Writes `ca.pem`, `gate.pem` and `gate.key`, from a new authority.
pub fn issue_certificate(sandbox: &Sandbox) {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, system::new_id());
    let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let names = ["127.0.0.1", "localhost", PUBLIC_HOST].map(String::from);
    let leaf = CertificateParams::new(names).unwrap().signed_by(&key, &authority).unwrap();
    let files =
        [("ca.pem", authority.pem()), ("gate.pem", leaf.pem()), ("gate.key", key.serialize_pem())];
    for (name, pem) in files {
        fs::write(sandbox.path().join(name), pem).unwrap();
    }
}

impl Remote {
    pub async fn start() -> Self {
        Self::start_with(|_| {}).await
    }

    /// `change` gets the settings, which hold one agent, one workspace and `tls`.
    pub async fn start_with(change: impl FnOnce(&mut Value)) -> Self {
        Self::start_in(Sandbox::default(), change).await
    }

    pub async fn start_in(sandbox: Sandbox, change: impl FnOnce(&mut Value)) -> Self {
        let token = system::new_token();
        let mut settings = json!({
            "agents": [agent_settings(AGENT, &token)],
            "workspaces": ["workspace"],
            "tls": { "certificate": "gate.pem", "key": "gate.key", "authority": "ca.pem" },
        });
        change(&mut settings);
        fs::write(sandbox.settings(), settings.to_string()).unwrap();
        issue_certificate(&sandbox);
        let (process, url) = sandbox.serve(&[], "127.0.0.1:0").await;
        Self { url, token, process, sandbox }
    }

    /// As `HOST:PORT`.
    pub fn address(&self) -> &str {
        self.url.split_once("://").unwrap().1
    }

    pub fn authority(&self) -> PathBuf {
        self.sandbox.path().join("ca.pem")
    }

    /// The agent [`AGENT`], with connections of its own.
    pub fn agent(&self) -> Agent {
        let authority = fs::read_to_string(self.authority()).unwrap();
        Agent::trusting(&self.url, &self.token, Some(&authority)).unwrap()
    }

    /// Runs one of the administrator's commands, which must succeed, and gives what it printed.
    pub async fn admin(&self, args: &[&str]) -> String {
        self.sandbox.admin(args).await.with_code(0).out.trim().to_owned()
    }

    /// The line to paste.
    pub async fn invite(&self, operator: &str) -> String {
        self.admin(&["invite", operator]).await
    }

    /// Invites an operator and pairs them in `home`, under [`PASSPHRASE`] and with no keyring.
    pub async fn pair(&self, home: &Home, operator: &str) -> Paired {
        let invitation: Invitation = self.invite(operator).await.parse().unwrap();
        pairing::pair(home, &invitation, PASSPHRASE.into(), false).await.unwrap()
    }

    /// `countersign`, as this gate's agent would run it.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.sandbox.command(args);
        command.env("COUNTERSIGN_URL", &self.url).env("COUNTERSIGN_TOKEN", &self.token);
        command.env("COUNTERSIGN_CA", self.authority());
        command
    }

    /// Stages a `file.write` in the workspace, through the command.
    pub async fn stage_file(&self, name: &str, content: &str) -> Reply {
        let args = json!({ "path": self.sandbox.workspace().join(name), "content": content });
        let command = self.command(&["stage", "file.write", "--args", "-"]);
        let Ended { out, err, .. } = run_with_input(command, &args.to_string()).await;
        serde_json::from_str(&out).unwrap_or_else(|_| panic!("{err}"))
    }

    pub async fn kill(&mut self) {
        self.process.kill().await.unwrap();
    }

    /// Kills it if it still runs, and starts it again at the same address.
    pub async fn restart(&mut self) {
        self.kill().await;
        self.process = self.sandbox.serve(&[], self.address()).await.0;
    }
}
