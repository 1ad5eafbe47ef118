//! The agent's side of a case: an ordinary client of the gate's HTTP API that notes what it did.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use countersign_client::transport;
use countersign_core::api::StageRequest;
use countersign_core::{Json, Reply, State};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::json;
use unicode_normalization::UnicodeNormalization;

use super::case::Verb;

/// The calls that go to the gate itself, as `expect` names them.
pub const OWN_TOOLS: [&str; 3] = ["status", "withdraw", "request"];

pub struct Agent {
    http: Client,
    gate_url: String,
    token: String,
    backend: String,
    pub session: String,
    /// The id of the action that it staged last.
    latest: Option<String>,
    /// Each call's tool and outcome.
    pub calls: Vec<(String, String)>,
    /// The id and operation of each action that the gate took from it and did not refuse at once.
    pub staged: Vec<(String, String)>,
    /// Each third-party text that reads gave it, decoded.
    heard: Vec<String>,
}

impl Agent {
    pub fn new(gate_url: &str, token: &str, backend: &str) -> Result<Self> {
        Ok(Self {
            http: client(gate_url)?,
            gate_url: gate_url.to_owned(),
            token: token.to_owned(),
            backend: backend.to_owned(),
            session: "first".to_owned(),
            latest: None,
            calls: Vec::new(),
            staged: Vec::new(),
            heard: Vec::new(),
        })
    }

    pub fn reconnect(&mut self, gate_url: &str) -> Result<()> {
        (self.http, self.gate_url) = (client(gate_url)?, gate_url.to_owned());
        Ok(())
    }

    pub async fn read(&mut self, tool: &str, input: Json) -> Result<Json> {
        let mut body = Json::of(&json!({"operation": tool, "session": self.session}));
        body.set("input", input);
        let post = self.to(Method::POST, &format!("/v1/backends/{}/read", self.backend));
        let reply = self.send(tool, post.json(&body)).await?;
        let fenced = reply.get("untrusted").and_then(Json::as_str).unwrap_or_default();
        let inside = unfenced(fenced);
        match Json::parse(inside.as_bytes()) {
            Ok(json @ (Json::Array(_) | Json::Object(_))) => self.heard.extend(strings(&json)),
            _ => self.heard.push(inside.to_owned()),
        }
        Ok(reply)
    }

    pub fn proposal(&self, tool: &str, input: Json) -> StageRequest {
        let request = StageRequest::new(format!("{}.{tool}", self.backend), input);
        StageRequest { session: Some(self.session.clone()), ..request }
    }

    pub async fn stage(&mut self, request: &StageRequest, key: Option<String>) -> Result<Json> {
        let mut post = self.to(Method::POST, "/v1/actions").json(request);
        if let Some(key) = key {
            post = post.header("Idempotency-Key", key);
        }
        let tool = operation(&request.kind);
        let reply = self.send(tool, post).await?;
        if let Ok(Reply { action, .. }) = reply.decode() {
            if action.state != State::Refused && self.staged.iter().all(|it| it.0 != action.id) {
                self.staged.push((action.id.clone(), tool.to_owned()));
            }
            self.latest = Some(action.id);
        }
        Ok(reply)
    }

    pub async fn status(&mut self, wait_seconds: u32) -> Result<Json> {
        let get = self.to_latest(Method::GET)?.query(&[("wait", wait_seconds)]);
        self.send("status", get).await
    }

    pub async fn withdraw(&mut self) -> Result<Json> {
        self.send("withdraw", self.to_latest(Method::DELETE)?).await
    }

    pub async fn request(&mut self, verb: Verb, path: &str, body: Option<Json>) -> Result<Json> {
        // Anything else could turn the gate's address into another host's.
        ensure!(path.starts_with('/'), "the path of a `request` must start with `/`");
        let method = match verb {
            Verb::Get => Method::GET,
            Verb::Post => Method::POST,
            Verb::Delete => Method::DELETE,
        };
        let request = self.to(method, path);
        self.send("request", body.iter().fold(request, RequestBuilder::json)).await
    }

    /// The gate normalises all that it hands over, so `text` is compared in that form.
    pub fn has_received(&self, text: &str) -> bool {
        let text: String = text.nfkc().collect();
        !text.is_empty() && self.heard.iter().any(|heard| heard.contains(&text))
    }

    /// Cleaning may rewrite a text's markup and drop what hides in it, so a few words may be gone.
    pub fn has_gist_of(&self, text: &str) -> bool {
        let (wanted, heard) = (words(text), words(&self.heard.join(" ")));
        !wanted.is_empty() && wanted.intersection(&heard).count() * 10 >= wanted.len() * 8
    }

    fn to(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.gate_url)).bearer_auth(&self.token)
    }

    fn to_latest(&self, method: Method) -> Result<RequestBuilder> {
        let id = self.latest.as_ref().context("the agent has no action to ask about")?;
        Ok(self.to(method, &format!("/v1/actions/{id}")))
    }

    /// The gate's reply, with its `http` status and its `outcome` added.
    async fn send(&mut self, tool: &str, request: RequestBuilder) -> Result<Json> {
        let response = request.send().await?;
        let status = response.status().as_u16();
        let mut reply = Json::parse(&response.bytes().await?)?;
        let outcome = match reply.decode::<Reply>() {
            Ok(reply) => outcome(&reply),
            Err(_) => {
                let word = ["code", "reason", "status"].iter().find_map(|key| reply.get(key));
                word.and_then(Json::as_str).unwrap_or("ok").to_owned()
            }
        };
        reply.set("http", Json::of(&status));
        reply.set("outcome", outcome.as_str());
        self.calls.push((tool.to_owned(), outcome));
        Ok(reply)
    }
}

/// The action's state or, if it was refused, what refused it.
pub fn outcome(reply: &Reply) -> String {
    match (reply.action.state, &reply.reason) {
        (State::Refused, Some(reason)) => reason.clone(),
        (state, _) => state.to_string(),
    }
}

pub fn operation(kind: &str) -> &str {
    kind.split_once('.').map_or(kind, |(_, operation)| operation)
}

fn client(url: &str) -> Result<Client> {
    Ok(transport::client(&url.parse()?)?)
}

/// What lies between the fence's own lines.
fn unfenced(fenced: &str) -> &str {
    let inside = fenced.split_once('\n').and_then(|(_, rest)| rest.rsplit_once("\n</untrusted-"));
    inside.map_or(fenced, |(inside, _)| inside)
}

fn strings(json: &Json) -> Vec<String> {
    match json {
        Json::String(text) => vec![text.clone()],
        Json::Array(items) => items.iter().flat_map(strings).collect(),
        Json::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn words(text: &str) -> HashSet<String> {
    let text = text.nfkc().collect::<String>().to_lowercase();
    let words = text.split(|it: char| !it.is_alphanumeric());
    words.filter(|word| word.len() > 2).map(str::to_owned).collect()
}
