//! Tells a client how its request is getting on, if it asked to be told.

use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use tokio::sync::mpsc;

use super::exact::Exchange;
use crate::mcp::Relay;

/// Progress must rise, so waiting counts in steps too small to overtake the server's own.
const WAITING_STEP: f64 = 1e-6;

pub struct Progress {
    peer: Peer<RoleServer>,
    token: Option<ProgressToken>,
    last: Option<f64>,
}

impl Progress {
    pub fn new(context: &RequestContext<RoleServer>) -> Self {
        Self { peer: context.peer.clone(), token: context.meta.get_progress_token(), last: None }
    }

    pub fn is_wanted(&self) -> bool {
        self.token.is_some()
    }

    pub async fn waiting(&mut self, message: String) {
        if let Some(token) = self.token.clone() {
            let progress = self.last.map_or(0.0, |last| last + WAITING_STEP);
            self.report(ProgressNotificationParam::new(token, progress).with_message(message))
                .await;
        }
    }

    pub async fn report(&mut self, mut step: ProgressNotificationParam) {
        if let Some(token) = self.token.clone().filter(|_| Some(step.progress) > self.last) {
            (self.last, step.progress_token) = (Some(step.progress), token);
            // A client that has gone needs no news.
            let _ = self.peer.notify_progress(step).await;
        }
    }

    /// Makes a request of a server, and passes on the progress that it reports.
    pub async fn relay<F: Future>(
        &mut self,
        exchange: &Exchange,
        request: impl FnOnce(Relay) -> F,
    ) -> F::Output {
        let (sender, mut steps) = mpsc::unbounded_channel();
        let meta = exchange.params.get("_meta").cloned();
        let progress = self.is_wanted().then_some(sender);
        let request = request(Relay { meta, progress, ..Relay::default() });
        let mut request = std::pin::pin!(request);
        loop {
            tokio::select! {
                Some(step) = steps.recv() => self.report(step).await,
                answer = &mut request => {
                    while let Ok(step) = steps.try_recv() {
                        self.report(step).await;
                    }
                    return answer;
                }
            }
        }
    }
}
