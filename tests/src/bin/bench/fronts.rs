//! A gate with every effect set up, each interface to it, and what each costs with nothing to do.

use std::fs::{self, File};
use std::time::Duration;

use countersign_core::State;
use countersign_tests::rpc::Rpc;
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::servers::{ENDPOINT, MAIL_PASSWORD, Security, Server};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::process::Command;

use crate::figures::elapsed;

pub struct Fronts {
    pub serve: Serve,
    /// `countersign mcp`.
    pub mcp: Rpc,
    pub mail: Server,
    /// An HTTP server that reads each request and does nothing.
    sink: String,
    http: reqwest::Client,
}

/// One call through each interface that asks for nothing.
pub struct Empty {
    pub http: Duration,
    pub cli: Duration,
    pub mcp: Duration,
}

impl Fronts {
    /// An MCP call is held for `hold` seconds.
    pub async fn start(preset: &str, hold: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let sink = format!("http://{}", listener.local_addr().unwrap());
        let router = axum::Router::new().fallback(async |_: axum::body::Bytes| {});
        tokio::spawn(axum::serve(listener, router).into_future());

        let (mail, sandbox) = (Server::mail(Security::Plain).await, Sandbox::default());
        fs::write(sandbox.path().join("policy.yaml"), format!("extends: {preset}")).unwrap();
        let password = format!("MAIL_PASSWORD={MAIL_PASSWORD}");
        let serve = Serve::start_in(sandbox, &["env", &password], |settings| {
            settings["policy"] = json!("policy.yaml");
            settings["mail"] = mail.as_mail();
            settings["endpoints"] = json!([{ "name": ENDPOINT, "url": sink }]);
            settings["agents"][0]["commands"] = json!(true);
        })
        .await;
        let mcp = Rpc::initialized(&mut serve.command(&["mcp", "--hold", hold])).await;
        Self { serve, mcp, mail, sink, http: reqwest::Client::new() }
    }

    pub async fn empty_calls(&mut self) -> Empty {
        // The first also wakes the threads, as the call before each timed one does.
        self.post(String::new()).await;
        Empty {
            http: elapsed(self.post(String::new())).await,
            cli: elapsed(exits(0, self.serve.command(&["--version"]))).await,
            mcp: elapsed(self.mcp.ask("ping", json!({}))).await,
        }
    }

    pub async fn post(&self, body: String) {
        self.http.post(&self.sink).body(body).send().await.unwrap().error_for_status().unwrap();
    }

    /// `countersign`, with `input` to read.
    pub fn command_reading(&self, args: &[&str], input: &Value) -> Command {
        let file = self.serve.sandbox.path().join("input.json");
        fs::write(&file, input.to_string()).unwrap();
        let mut command = self.serve.command(args);
        command.stdin(File::open(file).unwrap());
        command
    }
}

/// Gives what it printed.
pub async fn exits(code: i32, mut command: Command) -> String {
    let output = command.output().await.unwrap();
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The id of the action that an MCP result is about.
pub fn action_in(state: State, result: &Value) -> String {
    let action = &result["_meta"]["countersign/action"];
    assert_eq!(action["state"], json!(state), "{result}");
    action["id"].as_str().unwrap().to_owned()
}
