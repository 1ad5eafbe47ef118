//! Any number of `countersign serve` processes that make up one gate, and an endpoint that counts
//! what they send it.

use std::collections::HashMap;
use std::fs;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use axum::http::Uri;
use countersign_client::agent::Agent;
use countersign_client::operator::Operator;
use countersign_client::signer::Signer;
use countersign_client::{Result, system};
use countersign_core::api::StageRequest;
use countersign_core::audit::Entry;
use countersign_core::mark::{Decision, Subject};
use countersign_core::{Action, Reply, State};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpListener;
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::serve::{AGENT, OPERATOR, Sandbox, agent_settings};
use crate::{PATIENCE, all_actions, request};

/// The endpoint's name in the settings.
pub const COUNTER: &str = "counter";

pub struct Fleet {
    pub sandbox: Sandbox,
    pub token: String,
    /// What the next process starts with.
    pub settings: Value,
    signer: Signer,
    database: String,
    received: Arc<Mutex<HashMap<String, u32>>>,
}

pub struct Process {
    pub url: String,
    pub agent: Agent,
    pub operator: Operator,
    pub child: Child,
}

/// A request to the counting endpoint.
pub fn counted(name: impl ToString) -> StageRequest {
    let path = format!("/{}", name.to_string());
    request("http.request", json!({ "endpoint": COUNTER, "method": "POST", "path": path }))
}

impl Fleet {
    pub async fn on(database: String) -> Self {
        let received: Arc<Mutex<HashMap<String, u32>>> = Arc::default();
        let counts = received.clone();
        let count = async move |uri: Uri| {
            *counts.lock().unwrap().entry(uri.path()[1..].to_owned()).or_default() += 1;
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(count)).into_future());

        let token = system::new_token();
        let signer = Signer { name: OPERATOR.to_owned(), key: system::new_key() };
        let mut settings = json!({
            "agents": [agent_settings(AGENT, &token)],
            "operators": [{ "name": OPERATOR, "public_key": signer.key.public() }],
            "workspaces": ["workspace"],
            "endpoints": [{ "name": COUNTER, "url": url }],
        });
        settings["agents"][0]["commands"] = true.into();
        settings["agents"][0]["max_waiting"] = 100_000.into();
        Self { sandbox: Sandbox::default(), token, settings, signer, database, received }
    }

    /// `serve`, with a settings file of its own and the home folder that all share.
    pub fn command(&self, wrapper: &[&str]) -> Command {
        let file = format!("{}.yaml", system::new_id());
        fs::write(self.sandbox.path().join(&file), self.settings.to_string()).unwrap();
        let args =
            ["serve", "--config", &file, "--listen", "127.0.0.1:0", "--database", &self.database];
        self.sandbox.command_under(wrapper, &args)
    }

    pub async fn start(&self) -> Process {
        self.run(self.command(&[])).await
    }

    pub async fn run(&self, mut command: Command) -> Process {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let first = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap();
        let url = first.expect("serve ended without listening").replace("listening on ", "");
        let operator = Operator::connect(&url, self.signer.clone()).await.unwrap();
        Process { agent: Agent::new(&url, &self.token).unwrap(), operator, url, child }
    }

    /// How many requests the endpoint has had, by path without its first slash.
    pub fn received(&self) -> HashMap<String, u32> {
        self.received.lock().unwrap().clone()
    }

    pub fn approval(&self, process: &Process, action: &Action) -> String {
        let gate = &process.operator.gate().id;
        let subject = Subject { gate, action: &action.id, hash: action.hash };
        self.signer.mark(subject, Decision::Approve, None)
    }

    pub async fn audit(&self) -> Vec<Entry> {
        self.sandbox.audit(&["--database", &self.database]).await
    }
}

impl Process {
    pub async fn stage(&self, request: &StageRequest) -> Action {
        self.agent.stage(request).await.unwrap().action
    }

    pub async fn approve(&self, action: &Action) -> Result<Reply> {
        self.operator.decide(&action.id, action.hash, Decision::Approve, None).await
    }

    pub async fn state(&self, action: &Action) -> State {
        self.agent.get(&action.id, Default::default()).await.unwrap().action.state
    }

    /// Those in `states`, or in any if that is empty.
    pub async fn all(&self, states: &[State]) -> Result<Vec<Action>> {
        all_actions(&self.operator, states).await
    }

    /// Its sockets too.
    pub fn open_files(&self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.child.id().unwrap())).unwrap().count()
    }
}
