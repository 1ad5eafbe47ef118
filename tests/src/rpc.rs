//! A program that speaks JSON-RPC in lines: an MCP server, `countersign mcp`, or a client's driver.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

use crate::PATIENCE;

pub struct Rpc {
    process: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    last_id: u64,
    /// What arrived while something else was awaited.
    pub unread: Vec<Value>,
}

pub fn initialize_params() -> Value {
    let client = json!({ "name": "test", "version": "0" });
    json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client })
}

impl Rpc {
    pub fn spawn(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = piped.kill_on_drop(true).spawn().unwrap();
        let input = process.stdin.take().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { process, input, output, last_id: 0, unread: Vec::new() }
    }

    /// An MCP server, after the older generation's handshake.
    pub async fn initialized(command: &mut Command) -> Self {
        let mut server = Self::spawn(command);
        server.ask("initialize", initialize_params()).await;
        server.notify("notifications/initialized", json!({})).await;
        server
    }

    pub async fn write(&mut self, line: &str) {
        self.input.write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    pub async fn read(&mut self) -> String {
        let line = timeout(PATIENCE, self.output.next_line()).await;
        let line = line.unwrap_or_else(|_| panic!("timed out, having read {:?}", self.unread));
        line.unwrap().expect("the program closed its output")
    }

    pub async fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string())
            .await;
    }

    /// Gives the request's id.
    pub async fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let request =
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        self.write(&request.to_string()).await;
        self.last_id
    }

    /// Takes the first message that fits, whenever it arrived.
    pub async fn message(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&fits) {
                return self.unread.remove(at);
            }
            let line = self.read().await;
            self.unread.push(serde_json::from_str(&line).unwrap());
        }
    }

    pub async fn notification(&mut self, method: &str) -> Value {
        self.message(|message| message["method"] == method).await["params"].take()
    }

    pub async fn response(&mut self, id: u64) -> Value {
        self.message(|message| message["id"] == id && message.get("method").is_none()).await
    }

    pub async fn result(&mut self, id: u64) -> Value {
        let mut response = self.response(id).await;
        assert!(response.get("error").is_none(), "{response}");
        response["result"].take()
    }

    pub async fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params).await;
        self.result(id).await
    }

    pub async fn send_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({ "name": tool, "arguments": arguments })).await
    }

    pub async fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let id = self.send_call(tool, arguments).await;
        self.result(id).await
    }

    /// Closes its input, and waits for it to end well.
    pub async fn close(self) {
        let Self { mut process, input, .. } = self;
        drop(input);
        assert!(timeout(PATIENCE, process.wait()).await.unwrap().unwrap().success());
    }
}
