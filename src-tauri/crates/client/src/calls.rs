//! The hook's side of a runtime's tool call. Each method is one request, and none is retried.

use std::time::Duration;

use countersign_core::Reply;
use countersign_core::api::GateInfo;
use countersign_core::call::{Ask, Awaited, Call, Departure, Heard, Ran, Receipt, Release};
use reqwest::Method;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::agent::Agent;

/// A runtime stands still meanwhile, so a gate that takes longer counts as away.
const PROMPTLY: Duration = Duration::from_secs(15);
/// This is asked after every call, even one that the gate had no part in.
const AT_ONCE: Duration = Duration::from_secs(3);
/// Longer than the gate holds a wait open.
const WAIT: Duration = Duration::from_secs(35);

impl Agent {
    pub async fn gate_info(&self) -> Result<GateInfo> {
        self.connection.gate_info().await
    }

    pub async fn ask(&self, ask: &Ask) -> Result<Heard> {
        self.post_call(&["calls"], ask).await.inspect(|_| self.note_call())
    }

    /// Waits a while for a decision. If this is cut off and not repeated, the card is cleared.
    pub async fn attend(&self, id: &str) -> Result<Reply> {
        self.connection.json(self.request(Method::GET, &["calls", id]).timeout(WAIT)).await
    }

    pub async fn release(&self, id: &str, release: &Release) -> Result<Reply> {
        self.post_call(&["calls", id, "release"], release).await
    }

    pub async fn depart(&self, id: &str, why: &Departure) -> Result<Reply> {
        self.post_call(&["calls", id, "depart"], why).await
    }

    pub async fn awaited(&self, call: Call) -> Result<Awaited> {
        let request = self.request(Method::POST, &["calls", "awaited"]).timeout(AT_ONCE);
        self.connection.json(request.json(&call)).await
    }

    pub async fn ran(&self, ran: &Ran) -> Result<Receipt> {
        self.post_call(&["calls", "ran"], ran).await
    }

    async fn post_call<T: DeserializeOwned>(
        &self,
        path: &[&str],
        body: &impl Serialize,
    ) -> Result<T> {
        self.connection.json(self.request(Method::POST, path).timeout(PROMPTLY).json(body)).await
    }
}
