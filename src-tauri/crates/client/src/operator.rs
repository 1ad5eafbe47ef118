//! The operator's side of a `serve` gate: read what waits, decide it, and follow changes.

mod sync;

use std::sync::{Arc, Mutex, PoisonError};

use countersign_core::api::{
    ActionPage, Change, DecisionRequest, Detail, EditRequest, GateInfo, Health, RespondRequest,
    SettleRequest,
};
use countersign_core::lifecycle::Verdict;
use countersign_core::mark::Decision;
use countersign_core::{Digest, Json, Reply, State};
use futures_util::stream::{BoxStream, StreamExt};
use reqwest::{Method, RequestBuilder};
use sse_stream::SseByteStream;

use crate::Result;
use crate::connection::{ANSWER_TIMEOUT, Connection, listing};
use crate::signer::Signer;

#[derive(Clone)]
pub struct Operator {
    connection: Connection,
    gate: GateInfo,
    signer: Signer,
    passphrase_typed: bool,
    /// The token in use, and the half minute in which it was made.
    token: Arc<Mutex<(i64, String)>>,
}

impl Operator {
    /// Learns the gate's id, which every token and mark names.
    pub async fn connect(url: &str, signer: Signer) -> Result<Self> {
        let connection = Connection::new(url)?;
        Ok(Self {
            gate: connection.gate_info().await?,
            connection,
            signer,
            passphrase_typed: false,
            token: Arc::default(),
        })
    }

    /// Asks nothing yet. Before each request, the gate must prove that it holds `gate`'s key.
    pub fn pinned(
        url: &str,
        authority: Option<&str>,
        gate: GateInfo,
        signer: Signer,
    ) -> Result<Self> {
        let connection = Connection::pinned(url, authority, gate.clone())?;
        Ok(Self { gate, connection, signer, passphrase_typed: false, token: Arc::default() })
    }

    pub fn name(&self) -> &str {
        &self.signer.name
    }

    pub fn gate(&self) -> &GateInfo {
        &self.gate
    }

    /// One page of the actions in `states`, or in any if that is empty.
    /// `after` is the `next` of the page before.
    pub async fn list(&self, states: &[State], after: Option<&str>) -> Result<ActionPage> {
        let request = self.request(Method::GET, &["actions"]).timeout(ANSWER_TIMEOUT);
        self.connection.json(request.query(&listing(states, after))).await
    }

    pub async fn detail(&self, id: &str) -> Result<Detail> {
        let request = self.request(Method::GET, &["actions", id]).timeout(ANSWER_TIMEOUT);
        self.connection.json(request).await
    }

    /// Answers once the effect has settled. `hash` must be that of the bytes that were reviewed:
    /// `detail.canonical.hash()`, not the gate's word for it.
    pub async fn decide(
        &self,
        id: &str,
        hash: Digest,
        decision: Decision,
        reason: Option<&str>,
    ) -> Result<Reply> {
        self.offer(id, self.mark(id, hash, decision, reason)).await
    }

    /// For the one approval that the key was just unlocked for, where a rule asks for that.
    pub fn passphrase_typed(&self) -> Self {
        Self { passphrase_typed: true, ..self.clone() }
    }

    /// Hands over a mark that is already signed.
    pub async fn offer(&self, id: &str, mark: String) -> Result<Reply> {
        let request = self.request(Method::POST, &["actions", id, "decision"]);
        self.connection.json(request.json(&DecisionRequest { mark })).await
    }

    /// Stages it anew against today's target, and answers with the new action.
    pub async fn refresh(&self, id: &str) -> Result<Reply> {
        let request = self.request(Method::POST, &["actions", id, "refresh"]);
        self.connection.json(request.timeout(ANSWER_TIMEOUT)).await
    }

    /// Stages `args` in the place of the action that has this `hash`, and answers with the new one.
    pub async fn edit(&self, id: &str, hash: Digest, args: Json) -> Result<Reply> {
        let request = self.request(Method::POST, &["actions", id, "edit"]);
        self.connection
            .json(request.json(&EditRequest { hash, args }).timeout(ANSWER_TIMEOUT))
            .await
    }

    /// Stages a reply to an interrupt in the place of the action that has this `hash`.
    pub async fn respond(&self, id: &str, hash: Digest, message: &str) -> Result<Reply> {
        let request = self.request(Method::POST, &["actions", id, "respond"]);
        let body = RespondRequest { hash, message: message.to_owned() };
        self.connection.json(request.json(&body).timeout(ANSWER_TIMEOUT)).await
    }

    /// The connectors and hosted servers that are down.
    pub async fn health(&self) -> Result<Health> {
        self.connection.json(self.request(Method::GET, &["health"]).timeout(ANSWER_TIMEOUT)).await
    }

    /// Stages the reverse of an applied file action, which needs an approval of its own.
    pub async fn undo(&self, id: &str) -> Result<Reply> {
        let request = self.request(Method::POST, &["actions", id, "undo"]);
        self.connection.json(request.timeout(ANSWER_TIMEOUT)).await
    }

    pub async fn settle(&self, id: &str, outcome: Verdict) -> Result<Reply> {
        let request = self.request(Method::POST, &["actions", id, "settle"]);
        self.connection.json(request.json(&SettleRequest { outcome }).timeout(ANSWER_TIMEOUT)).await
    }

    /// Every change after `after`, then new ones as they happen. The stream ends when the gate
    /// closes it; to resume, ask again with the last `seq` seen.
    pub async fn events(&self, after: u64) -> Result<BoxStream<'static, Result<Change>>> {
        let request = self.request(Method::GET, &["events"]).query(&[("after", after)]);
        let response = self.connection.send(request).await?;
        let (connection, status) = (self.connection.clone(), response.status().as_u16());
        let changes = SseByteStream::new(response.bytes_stream()).filter_map(move |event| {
            std::future::ready(match event {
                Ok(event) => event.data.map(|data| connection.decode(status, data.as_bytes())),
                Err(error) => Some(Err(connection.cut_off(&error))),
            })
        });
        Ok(changes.boxed())
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let request = self.connection.request(method, &[&["operator"], path].concat());
        let half_minute = crate::system::now().seconds() / 30;
        let mut token = self.token.lock().unwrap_or_else(PoisonError::into_inner);
        if token.0 != half_minute {
            *token = (half_minute, self.signer.token(&self.gate.id));
        }
        request.bearer_auth(&token.1)
    }
}
