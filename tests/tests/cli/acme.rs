//! `acme`, behind its own gate and alone.

use std::process::Stdio;
use std::time::Duration;

use countersign_client::agent::Agent;
use countersign_core::api::StageRequest;
use countersign_core::backend::ReadRequest;
use countersign_core::{Json, State};
use countersign_tests::PATIENCE;
use countersign_tests::command::{run, start};
use countersign_tests::serve::Sandbox;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::TcpStream;
use tokio::process::{Child, ChildStdout};

struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(args);
        command.stdin(Stdio::piped()).kill_on_drop(true);
        let mut child = start(command);
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    async fn line_with(&mut self, text: &str) -> String {
        loop {
            let line = tokio::time::timeout(PATIENCE, self.lines.next_line()).await;
            let line = line.unwrap().unwrap().unwrap_or_else(|| panic!("no line has {text:?}"));
            if line.contains(text) {
                return line;
            }
        }
    }

    async fn last_word_after(&mut self, text: &str) -> String {
        self.line_with(text).await.rsplit(' ').next().unwrap().to_owned()
    }

    async fn type_line(&mut self, line: &str) {
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    async fn fault(&mut self, name: &str) {
        self.type_line(name).await;
        self.line_with(&format!("fault: {name}")).await;
    }
}

async fn status(url: &str, request_line: &str, bearer: &str) -> String {
    let mut stream = TcpStream::connect(url.trim_start_matches("http://")).await.unwrap();
    let request = format!(
        "{request_line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {bearer}\r\n\r\n"
    );
    stream.write_all(request.as_bytes()).await.unwrap();
    let first = BufReader::new(stream).lines().next_line().await.unwrap().unwrap();
    first.split(' ').nth(1).unwrap().to_owned()
}

#[tokio::test]
async fn behind_its_own_gate_a_refund_is_paid_once_though_the_connection_drops() {
    let sandbox = Sandbox::default();
    let mut acme = Running::start(&sandbox, &["acme"]);
    let entry: Value = serde_json::from_str(&acme.line_with("mcpServers").await).unwrap();
    let entry = &entry["mcpServers"]["acme"];
    let url = entry["url"].as_str().unwrap().trim_end_matches("/mcp");
    let token = entry["headers"]["Authorization"].as_str().unwrap().trim_start_matches("Bearer ");
    let agent = Agent::new(url, token).unwrap();
    let input = Json::of(&json!({ "id": "order-1042" }));
    let order = ReadRequest { operation: "get_order".into(), input, session: None };
    let refunded =
        async || agent.read("acme", &order).await.unwrap().facts.get("refunded").cloned();
    assert_eq!(refunded().await, Some("0.00".into()));

    acme.fault("drop_after_apply").await;
    let refund = Json::of(&json!({ "order": "order-1042", "amount": "10.00" }));
    let id = agent.stage(&StageRequest::new("acme.refund", refund)).await.unwrap().action.id;
    acme.line_with("The agent claims").await;
    acme.type_line("y").await;
    acme.line_with("Outcome").await;
    assert_eq!(agent.get(&id, Duration::ZERO).await.unwrap().action.state, State::Unknown);
    assert_eq!(refunded().await, Some("10.00".into()));
}

#[tokio::test]
async fn alone_it_answers_only_its_bearer_and_its_faults_switch_while_it_runs() {
    let sandbox = Sandbox::default();
    let mut acme = Running::start(&sandbox, &["acme", "--listen", "127.0.0.1:0", "--faults"]);
    let url = acme.last_word_after("listening on").await;
    let bearer = acme.last_word_after("bearer token").await;
    assert_eq!(status(&url, "POST /apply", "a guess").await, "401");
    acme.fault("down").await;
    assert_eq!(status(&url, "GET /operations", &bearer).await, "503");
    acme.fault("off").await;
    assert_eq!(status(&url, "GET /operations", &bearer).await, "200");
}

#[tokio::test]
async fn a_file_that_is_not_a_store_is_left_alone() {
    let sandbox = Sandbox::default();
    let file = sandbox.workspace().join("notes.txt");
    std::fs::write(&file, "not a database").unwrap();
    let command = sandbox.command(&["acme", "--data", file.to_str().unwrap()]);
    run(command).await.with_code(1).saying("cannot open");
    assert_eq!(std::fs::read_to_string(file).unwrap(), "not a database");
}
