//! The agent's side of a gate: stage an action, then learn what became of it.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, io};

use countersign_core::api::{self, ActionPage, RedeemRequest, ReportRequest, StageRequest};
use countersign_core::backend::{Offers, ReadReply, ReadRequest};
use countersign_core::lifecycle::Verdict;
use countersign_core::reply::Answer;
use countersign_core::{Digest, Json, Reply, State, Time};
use reqwest::{Method, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};

use crate::connection::{ANSWER_TIMEOUT, Connection, listing};
use crate::home::Home;
use crate::{Error, Link, Result, system};

/// One request waits no longer, so that proxies keep it open and a dead link is noticed.
const LONGEST_POLL_SECONDS: u64 = 50;
const PAUSE_BEFORE_ASKING_AGAIN: Duration = Duration::from_millis(200);

#[derive(Clone, Debug)]
pub struct Agent {
    pub(crate) connection: Connection,
    pub(crate) token: SecretString,
    first_call: Option<PathBuf>,
}

/// `COUNTERSIGN_URL`, else where the desktop's gate last listened.
pub fn gate_url() -> Result<String> {
    if let Some(url) = variable("COUNTERSIGN_URL") {
        return Ok(url);
    }
    desktop_url(&Home::locate().map_err(|_| Error::NoGate)?)
}

pub(crate) fn desktop_url(home: &Home) -> Result<String> {
    let path = home.gate_url();
    match fs::read_to_string(&path) {
        Ok(url) => Ok(url.trim().to_owned()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(Error::NoGate),
        Err(cause) => Err(Error::SavedUrl { path, cause }),
    }
}

/// Which gate answers at `url`. It needs no credential.
pub async fn gate_info(url: &str) -> Result<api::GateInfo> {
    Connection::new(url)?.gate_info().await
}

/// An empty variable counts as unset.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

impl Agent {
    pub fn new(url: &str, token: &str) -> Result<Self> {
        Self::trusting(url, token, None)
    }

    /// An `authority`, in PEM, takes the place of all others.
    pub fn trusting(url: &str, token: &str, authority: Option<&str>) -> Result<Self> {
        let token = token.trim();
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::BadToken);
        }
        let connection = Connection::trusting(url, authority)?;
        Ok(Self { connection, token: token.into(), first_call: None })
    }

    pub(crate) fn noting_calls_in(self, home: &Home) -> Self {
        Self { first_call: Some(home.first_call(self.token.expose_secret())), ..self }
    }

    /// Marks its connection as verified. After the first time this is one refused system call.
    pub fn note_call(&self) {
        if let Some(path) = &self.first_call {
            let _ = fs::File::create_new(path);
        }
    }

    /// At [`gate_url`], with the token in `COUNTERSIGN_TOKEN`.
    pub fn from_env() -> Result<Self> {
        Self::new(&gate_url()?, &variable("COUNTERSIGN_TOKEN").ok_or(Error::NoToken)?)
    }

    /// As [`Self::from_env`] if `COUNTERSIGN_TOKEN` is set. Otherwise the connection `name`, or
    /// without a name the only one that there is.
    pub fn find(name: Option<&str>) -> Result<Self> {
        let names_a_gate = name.is_none() && variable("COUNTERSIGN_URL").is_some();
        let Ok(home) = Home::locate() else { return Self::from_env() };
        if names_a_gate || variable("COUNTERSIGN_TOKEN").is_some() {
            return Ok(Self::from_env()?.noting_calls_in(&home));
        }
        let names = name.map_or_else(|| Link::names(&home), |name| vec![name.to_owned()]);
        match &names[..] {
            [] => Self::from_env(),
            [name] => Link::load(&home, name)?.open(&home),
            _ => Err(Error::SeveralLinks(names.join(", "))),
        }
    }

    pub async fn stage(&self, request: &StageRequest) -> Result<Reply> {
        self.connection.json(self.request(Method::POST, &["actions"]).json(request)).await
    }

    /// Safe to repeat: the same `idempotency_key` returns the first action in its present state.
    pub async fn stage_once(&self, request: &StageRequest, idempotency_key: &str) -> Result<Reply> {
        let post = self.request(Method::POST, &["actions"]);
        self.connection.json(post.header("Idempotency-Key", idempotency_key).json(request)).await
    }

    /// For a request with `runtime_decides`. `None` means that policy has passed it.
    pub async fn offer(&self, request: &StageRequest, key: Option<&str>) -> Result<Option<Reply>> {
        let mut post = self.request(Method::POST, &["actions"]).json(request);
        if let Some(key) = key {
            post = post.header("Idempotency-Key", key);
        }
        self.connection.json(post).await.map(Answer::into_reply)
    }

    /// What policy would say of `request`. Nothing is staged.
    pub async fn explain(&self, request: &StageRequest) -> Result<api::Explanation> {
        self.connection.json(self.request(Method::POST, &["explain"]).json(request)).await
    }

    /// The backends and operations in this agent's scope.
    pub async fn backends(&self) -> Result<Offers> {
        self.connection.json(self.request(Method::GET, &["backends"])).await
    }

    /// Changes in the same session may then touch what it returned.
    pub async fn read(&self, backend: &str, request: &ReadRequest) -> Result<ReadReply> {
        let post = self.request(Method::POST, &["backends", backend, "read"]);
        self.connection.json(post.json(request)).await
    }

    /// Waits up to `wait`, in whole seconds, for the action or its replacement to be decided and
    /// no longer applying. A gate that restarts meanwhile is asked again.
    pub async fn get(&self, id: &str, wait: Duration) -> Result<Reply> {
        let deadline = system::now().plus(wait);
        loop {
            let answer = self.poll(id, seconds_until(deadline).min(LONGEST_POLL_SECONDS)).await;
            let is_final = match &answer {
                Ok(reply) => !reply.action.state.is_pending(),
                Err(error) => !error.is_outage(),
            };
            if is_final || system::now() >= deadline {
                return answer;
            }
            tokio::time::sleep(PAUSE_BEFORE_ASKING_AGAIN).await;
        }
    }

    async fn poll(&self, id: &str, seconds: u64) -> Result<Reply> {
        let request = self.request(Method::GET, &["actions", id]).query(&[("wait", seconds)]);
        self.connection.json(request).await
    }

    /// One page of this agent's actions in `states`, or in any if that is empty.
    /// `after` is the `next` of the page before.
    pub async fn list(&self, states: &[State], after: Option<&str>) -> Result<ActionPage> {
        let request = self.request(Method::GET, &["actions"]).query(&listing(states, after));
        self.connection.json(request).await
    }

    pub async fn withdraw(&self, id: &str) -> Result<Reply> {
        self.connection.json(self.request(Method::DELETE, &["actions", id])).await
    }

    /// Never retried: only an answer that arrives lets the agent perform the action.
    pub async fn redeem(&self, id: &str, hash: Digest) -> Result<Reply> {
        let request = self.request(Method::POST, &["actions", id, "redeem"]);
        self.connection.json(request.json(&RedeemRequest { hash })).await
    }

    pub async fn report(&self, id: &str, outcome: Verdict, result: Option<Json>) -> Result<Reply> {
        let request = self.request(Method::POST, &["actions", id, "report"]);
        self.connection.json(request.json(&ReportRequest { outcome, result })).await
    }

    pub(crate) fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let request = self.connection.request(method, path);
        request.bearer_auth(self.token.expose_secret()).timeout(ANSWER_TIMEOUT)
    }
}

fn seconds_until(deadline: Time) -> u64 {
    u64::try_from(deadline.millis() - system::now().millis()).unwrap_or(0).div_ceil(1000)
}
