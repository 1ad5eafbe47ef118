//! The calls that keep a copy of a gate's actions, and that learn the fate of a mark.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use countersign_core::Digest;
use countersign_core::api::Detail;
use countersign_core::feed::{Batch, HEARTBEAT_SECONDS, Trail, VoidRequest, Voided};
use countersign_core::mark::{Decision, Subject};
use futures_util::stream::{self, BoxStream, StreamExt};
use reqwest::Method;
use sse_stream::SseByteStream;

use super::Operator;
use crate::connection::ANSWER_TIMEOUT;
use crate::{Result, system};

/// Three heartbeats.
const LONGEST_SILENCE: Duration = Duration::from_secs(3 * HEARTBEAT_SECONDS);
const MAX_EVENT_BYTES: usize = 64 * 1024 * 1024;

impl Operator {
    /// What changed after the audit entry `after`, then changes as they happen. The stream ends
    /// with its token, and fails if the gate falls silent.
    pub async fn batches(&self, after: u64) -> Result<BoxStream<'static, Result<Batch>>> {
        let request = self.request(Method::GET, &["sync"]).query(&[("after", after)]);
        let response = unless_silent(self.connection.send(request)).await;
        let response = response.map_err(|error| self.connection.cut_off(&error))??;
        let (connection, status) = (self.connection.clone(), response.status().as_u16());
        // The bytes since the last whole event, which the parser holds in memory.
        let unfinished = Arc::new(AtomicUsize::new(0));
        let start = (response, unfinished.clone());
        let chunks = stream::try_unfold(start, |(mut response, unfinished)| async move {
            let chunk = unless_silent(response.chunk()).await?.map_err(io::Error::other)?;
            let Some(chunk) = chunk else { return Ok(None) };
            if unfinished.fetch_add(chunk.len(), Relaxed) > MAX_EVENT_BYTES {
                return Err(io::Error::other("it sent an event of more than 64 MiB"));
            }
            Ok(Some((chunk, (response, unfinished))))
        });
        let batches = SseByteStream::new(chunks).filter_map(move |event| {
            unfinished.store(0, Relaxed);
            std::future::ready(match event {
                Ok(event) => event.data.map(|data| connection.decode(status, data.as_bytes())),
                Err(error) => Some(Err(connection.cut_off(&error))),
            })
        });
        Ok(batches.boxed())
    }

    /// For a client that derives the preview itself, so the gate need not.
    pub async fn bare_detail(&self, id: &str) -> Result<Detail> {
        let request = self.request(Method::GET, &["actions", id]).query(&[("preview", false)]);
        self.connection.json(request.timeout(ANSWER_TIMEOUT)).await
    }

    pub async fn trail(&self, id: &str) -> Result<Trail> {
        let request = self.request(Method::GET, &["actions", id, "trail"]);
        self.connection.json(request.timeout(ANSWER_TIMEOUT)).await
    }

    /// Signs a mark for [`Self::offer`].
    pub fn mark(&self, id: &str, hash: Digest, decision: Decision, reason: Option<&str>) -> String {
        let subject = Subject { gate: &self.gate.id, action: id, hash };
        match decision {
            Decision::Approve if self.passphrase_typed => {
                self.signer.approve_with_passphrase(subject)
            }
            _ => self.signer.mark(subject, decision, reason),
        }
    }

    /// Makes sure that a mark which may still be on its way can no longer count.
    pub async fn void(&self, id: &str, jti: &str) -> Result<Voided> {
        let request = self.request(Method::POST, &["actions", id, "void"]);
        let body = VoidRequest { jti: jti.to_owned() };
        self.connection.json(request.json(&body).timeout(LONGEST_SILENCE)).await
    }
}

/// Goes by the wall clock, because timers stand still while the machine sleeps.
async fn unless_silent<T>(work: impl Future<Output = T>) -> io::Result<T> {
    let (mut work, since) = (std::pin::pin!(work), system::now());
    loop {
        if let Ok(done) = tokio::time::timeout(Duration::from_secs(1), &mut work).await {
            return Ok(done);
        }
        if u128::from(system::now().millis().abs_diff(since.millis())) > LONGEST_SILENCE.as_millis()
        {
            return Err(io::Error::other("it has fallen silent"));
        }
    }
}
