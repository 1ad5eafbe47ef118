//! One real `langgraph dev` server for a whole test program. Each [`LangGraph`] is a tenant of it,
//! whose API key sees only its own threads. The graphs are in `peers/langgraph/graphs.py`.

mod relay;

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use countersign_client::{system, transport};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

pub use self::relay::Relay;
use crate::peers::{python_bin, script};
use crate::ports::free_address;
use crate::serve::{Sandbox, Serve};
use crate::wait_until;

pub const CONNECTOR: &str = "support";

struct Server {
    url: String,
    folder: PathBuf,
    /// Its standard input closes when this program ends, and it then ends the server.
    _keeper: Child,
}

static SERVER: LazyLock<Server> = LazyLock::new(|| {
    let (address, folder) = (free_address(), tempfile::tempdir().unwrap().keep());
    let mut keeper = Command::new(python_bin("python"));
    keeper.arg(script("langgraph/serve.py")).arg(address.port().to_string()).arg(&folder);
    // In a group of its own, so that Ctrl+C leaves it to clean up.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut keeper, 0);
    let keeper = keeper.env_clear().stdin(Stdio::piped()).spawn().unwrap();
    Server { url: format!("http://{address}"), folder, _keeper: keeper }
});

pub struct LangGraph {
    pub url: String,
    pub key: String,
    client: Client,
}

#[derive(Clone)]
pub struct Thread {
    pub id: String,
    graph: String,
}

/// The input that has an agent's scripted model make these calls.
pub fn calls(calls: &[(&str, Value)]) -> Value {
    let script: Value =
        calls.iter().map(|(name, args)| json!({ "name": name, "args": args })).collect();
    json!({ "messages": [{ "role": "user", "content": script.to_string() }] })
}

pub fn refund(order: &str, amount: u32) -> (&'static str, Value) {
    ("refund", json!({ "order": order, "amount": amount }))
}

/// An interrupt's value in the shape of Agent Inbox, which allows every answer.
pub fn inbox(action: &str, args: Value) -> Value {
    let config = json!({
        "allow_accept": true, "allow_edit": true, "allow_respond": true, "allow_ignore": true,
    });
    json!([{ "action_request": { "action": action, "args": args }, "config": config }])
}

impl LangGraph {
    pub async fn tenant() -> Self {
        let url = SERVER.url.clone();
        let client = transport::client(&url.parse().unwrap()).unwrap();
        let tenant = Self { url, key: format!("key-{}", system::new_id()), client };
        let is_up = async || tenant.request(Method::GET, "ok").send().await.is_ok();
        wait_until("the LangGraph server", is_up).await;
        tenant
    }

    /// A gate whose connector reaches this tenant at `url`.
    pub async fn gate(&self, url: &str, policy: Option<&str>) -> Serve {
        let sandbox = Sandbox::default();
        let policy =
            policy.map(|text| fs::write(sandbox.path().join("policy.yaml"), text).unwrap());
        let connect = |settings: &mut Value| {
            settings["connectors"] = json!([
                { "name": CONNECTOR, "type": "langgraph", "url": url, "api_key": { "env": "KEY" } },
            ]);
            settings["policy"] = json!(policy.map(|()| "policy.yaml"));
        };
        Serve::start_in(sandbox, &["env", &format!("KEY={}", self.key)], connect).await
    }

    /// Kills the gate if it still runs, and starts it again.
    pub async fn restart(&self, gate: &mut Serve) {
        gate.restart_under(&["env", &format!("KEY={}", self.key)]).await;
    }

    /// Runs a graph on a new thread until it pauses.
    pub async fn start(&self, graph: &str, input: Value) -> Thread {
        let created = self.call(Method::POST, "threads", json!({})).await;
        let thread =
            Thread { id: created["thread_id"].as_str().unwrap().into(), graph: graph.into() };
        self.run(&thread, json!({ "input": input })).await;
        thread
    }

    /// Runs the thread as another client would, and gives the server's answer.
    pub async fn run(&self, thread: &Thread, mut body: Value) -> Value {
        body["assistant_id"] = json!(thread.graph);
        self.call(Method::POST, &format!("threads/{}/runs/wait", thread.id), body).await
    }

    pub async fn resume(&self, thread: &Thread, answer: Value) -> Value {
        self.run(thread, json!({ "command": { "resume": answer } })).await
    }

    /// Reads `path` below the thread.
    pub async fn read(&self, thread: &Thread, path: &str) -> Value {
        self.call(Method::GET, &format!("threads/{}{path}", thread.id), Value::Null).await
    }

    pub async fn delete(&self, thread: &Thread) {
        self.call(Method::DELETE, &format!("threads/{}", thread.id), Value::Null).await;
    }

    pub async fn interrupt_id(&self, thread: &Thread) -> String {
        self.read(thread, "/state").await["interrupts"][0]["id"].as_str().unwrap().into()
    }

    /// How many runs it has had since the one that started it.
    pub async fn resumes(&self, thread: &Thread) -> usize {
        self.read(thread, "/runs").await.as_array().unwrap().len() - 1
    }

    pub async fn ended(&self, thread: &Thread) {
        wait_until("the thread to end", async || self.read(thread, "").await["status"] == "idle")
            .await;
    }

    /// What the model was told of its tool calls, once the thread has ended.
    pub async fn told(&self, thread: &Thread) -> String {
        self.ended(thread).await;
        let state = self.read(thread, "/state").await;
        let messages = state["values"]["messages"].as_array().unwrap().iter();
        let results = messages.filter(|message| message["type"] == "tool");
        results
            .map(|it| format!("{}: {}\n", it["status"].as_str().unwrap(), it["content"]))
            .collect()
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}/{path}", self.url));
        // Or the server could close an idle connection just as it is reused.
        request.header("x-api-key", &self.key).header("connection", "close")
    }

    async fn call(&self, method: Method, path: &str, body: Value) -> Value {
        let request = self.request(method, path);
        let request = if body.is_null() { request } else { request.json(&body) };
        let response = request.send().await.unwrap().error_for_status().unwrap();
        response.json().await.unwrap_or_default()
    }
}

impl Thread {
    pub fn effects(&self) -> Vec<Value> {
        let lines = fs::read_to_string(self.file("")).unwrap_or_default();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// When its node next runs, it asks these instead.
    pub fn change_asks(&self, asks: Value) {
        fs::write(self.file(".asks"), asks.to_string()).unwrap();
    }

    /// Its run stays open after its next effect, until [`Self::release`].
    pub fn hold(&self) {
        fs::write(self.file(".hold"), "").unwrap();
    }

    pub fn release(&self) {
        fs::remove_file(self.file(".hold")).unwrap();
    }

    fn file(&self, suffix: &str) -> PathBuf {
        SERVER.folder.join(format!("{}{suffix}", self.id))
    }
}
