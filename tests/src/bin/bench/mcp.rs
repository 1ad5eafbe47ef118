//! The reference filesystem server through the gate, beside a second copy that is asked directly.

use std::env;

use countersign_core::{Json, State};
use countersign_tests::peers::node_bin;
use countersign_tests::rpc::Rpc;
use countersign_tests::serve::{Sandbox, Serve};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::bare::content;
use crate::figures::{Timings, each_round, print_table};

struct Bench {
    serve: Serve,
    direct: Rpc,
    bridge: Rpc,
    http: reqwest::Client,
}

pub async fn run() {
    let sandbox = Sandbox::default();
    let command = [node_bin("mcp-server-filesystem"), sandbox.workspace()];
    let servers = json!([{ "name": "fs", "command": command }]);
    let serve = Serve::start_in(sandbox, &[], |settings| settings["mcp_servers"] = servers).await;
    let mut direct = Command::new(&command[0]);
    direct.arg(&command[1]).env_clear().env("PATH", env::var_os("PATH").unwrap());
    let mut bench = Bench {
        direct: Rpc::initialized(direct.stderr(std::process::Stdio::null())).await,
        bridge: Rpc::initialized(&mut serve.command(&["mcp"])).await,
        http: reqwest::Client::new(),
        serve,
    };
    for (size, bytes, rounds) in [("1 KiB", 1 << 10, 300), ("1 MiB", 1 << 20, 30)] {
        bench.read(size, bytes, rounds).await;
        bench.write(size, bytes, rounds).await;
    }
    bench.start().await;
}

impl Bench {
    async fn call_by_http(&self, tool: &str, arguments: Value) -> Value {
        let params = json!({ "name": tool, "arguments": arguments });
        let request = self
            .http
            .post(format!("{}/mcp", self.serve.url))
            .bearer_auth(&self.serve.token)
            .header("Accept", "application/json, text/event-stream")
            .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
        request.send().await.unwrap().json::<Value>().await.unwrap()["result"].take()
    }

    async fn read(&mut self, size: &str, bytes: usize, rounds: usize) {
        const TOOL: &str = "read_text_file";
        let text = content(0, bytes);
        self.serve.write("read", &text);
        let path = || json!({ "path": self.serve.workspace().join("read") });
        let [mut direct, mut http, mut bridge, mut relayed] = <[Timings; 4]>::default();
        let answer = self.direct.call(TOOL, path()).await.to_string();
        for _ in each_round(rounds) {
            relayed.time(async { Json::parse(answer.as_bytes()).unwrap().text() }).await;
            for result in [
                direct.time(self.direct.call(TOOL, path())).await,
                bridge.time(self.bridge.call(TOOL, path())).await,
                http.time(self.call_by_http(TOOL, path())).await,
            ] {
                assert!(result["content"][0]["text"] == text);
            }
        }
        print_table(
            &format!("MCP read, {size} file"),
            &[
                ("straight to the server", &direct),
                ("through the gate, by HTTP", &http),
                ("through countersign mcp", &bridge),
                ("one parse and one serialisation of it, alone", &relayed),
            ],
        );
    }

    async fn write(&mut self, size: &str, bytes: usize, rounds: usize) {
        let path = self.serve.workspace().join("written");
        let [mut direct, mut approved] = <[Timings; 2]>::default();
        for round in each_round(rounds) {
            let arguments = json!({ "path": path, "content": content(2 * round, bytes) });
            direct.time(self.direct.call("write_file", arguments)).await;

            let text = content(2 * round + 1, bytes);
            let call =
                self.bridge.send_call("write_file", json!({ "path": path, "content": text })).await;
            let action = self.serve.waiting().await;
            let answered =
                async { tokio::join!(self.serve.approve(&action), self.bridge.result(call)) };
            assert_eq!(approved.time(answered).await.0.action.state, State::Applied);
            assert!(self.serve.read("written").unwrap() == text);
        }
        print_table(
            &format!("MCP write, {size} file"),
            &[
                ("straight to the server", &direct),
                ("approval to the held call's result", &approved),
            ],
        );
    }

    async fn start(&self) {
        let [mut bare, mut bridge] = <[Timings; 2]>::default();
        for _ in each_round(50) {
            bare.time(async { self.serve.command(&["--version"]).output().await }).await.unwrap();
            bridge.time(Rpc::initialized(&mut self.serve.command(&["mcp"]))).await.close().await;
        }
        print_table(
            "Starting countersign mcp",
            &[("countersign --version", &bare), ("to the end of the handshake", &bridge)],
        );
    }
}
