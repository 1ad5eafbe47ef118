//! One connection to a server, in either protocol generation, and what became of each request.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign_core::Json;
use rmcp::model::CancelledNotificationParam;
use rmcp::model::{ClientConfig, CustomRequest, RequestId, ServerPeerInfo, SubscriptionFilter};
use rmcp::service::{PeerRequestOptions, RunningService};
use rmcp::{ErrorData, Peer, RoleClient, ServiceError};
use serde_json::json;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::dial::plainly;
use super::wire::{Exchange, Stage, Wire};
use super::{Answer, Relay, locked};

/// As the official clients allow.
const MAX_INPUT_ROUNDS: usize = 10;
pub const OWN_REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// Dropping it ends the session, or the program.
pub struct Link {
    service: RunningService<RoleClient, ClientConfig>,
    pub wire: Arc<Wire>,
    /// Why it can no longer be used.
    ended: watch::Sender<Option<String>>,
    /// The new generation's streams of notifications.
    listeners: Mutex<JoinSet<()>>,
    /// The new generation logs only during requests that ask it to.
    asks_for_log: AtomicBool,
}

#[derive(Debug, thiserror::Error)]
pub enum Silence {
    /// The server has certainly not acted on it.
    #[error("{0}")]
    Unsent(String),
    #[error("{0}")]
    Unanswered(String),
}

/// Tells the server when nobody waits for an answer any longer.
struct Interest(Option<(Peer<RoleClient>, RequestId)>);

impl Link {
    pub fn new(
        service: RunningService<RoleClient, ClientConfig>,
        wire: Arc<Wire>,
        ended: watch::Sender<Option<String>>,
    ) -> Self {
        Self { service, wire, ended, listeners: Mutex::default(), asks_for_log: false.into() }
    }

    pub fn info(&self) -> Arc<ServerPeerInfo> {
        self.service.peer_info().expect("the handshake is done")
    }

    /// Whether it speaks the generation that has `initialize`.
    pub fn is_old(&self) -> bool {
        self.info().protocol_version.has_initialize()
    }

    pub fn is_open(&self) -> bool {
        self.ended.borrow().is_none()
    }

    /// Calls that are under way go on.
    pub fn give_up(&self, why: &str) {
        self.ended.send_modify(|ended| *ended = ended.take().or_else(|| Some(why.into())));
    }

    pub async fn ended(&self) -> String {
        let mut ended = self.ended.subscribe();
        ended.wait_for(Option::is_some).await.ok().and_then(|it| it.clone()).unwrap_or_default()
    }

    /// What the server asks on the way is declined: no answer of an agent's may change what runs.
    pub async fn request(
        &self,
        method: &str,
        mut params: Json,
        relay: &Relay,
        limit: Duration,
    ) -> Result<Answer, Silence> {
        if let Json::Object(fields) = &mut params {
            fields.shift_remove("_meta");
            let mut meta = relay.passed_meta();
            if self.asks_for_log.load(Ordering::Relaxed) {
                meta.get_or_insert(Json::Object(Box::default())).set(super::LOG_LEVEL_KEY, "debug");
            }
            fields.extend(meta.map(|meta| ("_meta".to_owned(), meta)));
        }
        let mut answer = self.exchange(method, params.clone(), relay, limit).await?;
        for _ in 0..MAX_INPUT_ROUNDS {
            let Some(next) = answer.as_ref().ok().and_then(|it| declined(&params, it)) else {
                return Ok(answer);
            };
            let continued = self.exchange(method, next?, relay, limit).await;
            answer = continued.map_err(|silence| Silence::Unanswered(silence.to_string()))?;
        }
        Err(Silence::Unanswered("it kept asking for input, which the gate declines".into()))
    }

    async fn exchange(
        &self,
        method: &str,
        params: Json,
        relay: &Relay,
        limit: Duration,
    ) -> Result<Answer, Silence> {
        let exchange = Exchange::new(method, params, relay);
        let mut request = CustomRequest::new(method, Some(exchange.rounded()));
        request.extensions.insert(exchange.clone());
        let asking = async {
            let options = PeerRequestOptions::no_options();
            let handle = self.service.send_request_with_option(request.into(), options).await?;
            let mut interest = Interest(Some((handle.peer.clone(), handle.id.clone())));
            let answer = handle.await_response().await;
            interest.0 = None;
            answer
        };
        let (why, is_broken) = match timeout(limit, asking).await {
            Ok(Err(ServiceError::McpError(error))) => return Ok(Err(error)),
            Ok(Ok(_)) => ("its answer holds no result".into(), false),
            Ok(Err(ServiceError::TransportClosed)) => ("the connection was closed".into(), true),
            Ok(Err(error)) => (plainly(&error), true),
            Err(_) => (format!("it did not answer within {} seconds", limit.as_secs()), false),
        };
        let stage = exchange.close();
        if is_broken {
            self.give_up(&why);
        }
        let why = self.ended.borrow().clone().unwrap_or(why);
        match stage {
            Stage::Answered(Ok(result)) => Ok(Ok(result)),
            Stage::Answered(Err(fault)) => {
                Err(Silence::Unanswered(format!("its answer cannot be read: {fault}")))
            }
            Stage::Sent => Err(Silence::Unanswered(why)),
            Stage::Queued | Stage::Unsent => Err(Silence::Unsent(why)),
        }
    }

    /// A request of the gate's own, for which an error is no better than silence.
    pub async fn ask(&self, method: &str, params: serde_json::Value) -> Result<Json, String> {
        let relay = Relay::default();
        let answer = self.request(method, Json::of(&params), &relay, OWN_REQUEST_TIMEOUT).await;
        answer.map_err(|it| it.to_string())?.map_err(|it| format!("{method}: {}", it.message))
    }

    /// The new generation tells of changed lists only those who ask.
    pub async fn follow_lists(&self) {
        let able = &self.info().capabilities;
        let on = |changes: Option<Option<bool>>| changes.flatten().filter(|changes| *changes);
        let mut filter = SubscriptionFilter::default();
        filter.tools_list_changed = on(able.tools.as_ref().map(|it| it.list_changed));
        filter.prompts_list_changed = on(able.prompts.as_ref().map(|it| it.list_changed));
        filter.resources_list_changed = on(able.resources.as_ref().map(|it| it.list_changed));
        if !self.is_old() && filter != SubscriptionFilter::default() {
            // Tools are listed anew from time to time in any case.
            let _ = self.listen(filter).await;
        }
    }

    pub async fn follow_resource(&self, uri: &str) -> Result<(), String> {
        if self.is_old() {
            return self.ask("resources/subscribe", json!({"uri": uri})).await.map(drop);
        }
        let mut filter = SubscriptionFilter::default();
        filter.resource_subscriptions = Some(vec![uri.to_owned()]);
        self.listen(filter).await
    }

    /// Asks for all of it, since each client has a level of its own.
    pub async fn follow_log(&self) -> Result<(), String> {
        if self.is_old() {
            self.ask("logging/setLevel", json!({"level": "debug"})).await?;
        } else {
            self.asks_for_log.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    async fn listen(&self, filter: SubscriptionFilter) -> Result<(), String> {
        let opened = timeout(OWN_REQUEST_TIMEOUT, self.service.listen(filter)).await;
        let mut stream = opened.map_err(|it| it.to_string())?.map_err(|it| plainly(&it))?;
        // The wire has passed each one on already.
        locked(&self.listeners)
            .spawn(async move { while let Ok(Some(_)) = stream.next().await {} });
        Ok(())
    }
}

/// The parameters that continue a request, if `result` asks for input.
fn declined(params: &Json, result: &Json) -> Option<Result<Json, Silence>> {
    result.get("resultType").filter(|it| it.as_str() == Some("input_required"))?;
    let mut next = params.clone();
    if let Some(state) = result.get("requestState") {
        next.set("requestState", state.clone());
    }
    if let Some(Json::Object(questions)) = result.get("inputRequests") {
        let mut answers = Json::Object(Box::default());
        for (key, question) in questions.iter() {
            if question.get("method").and_then(Json::as_str) != Some("elicitation/create") {
                let why = "it asked for a model or for roots, which the gate does not offer";
                return Some(Err(Silence::Unanswered(why.into())));
            }
            answers.set(key, Json::of(&json!({"action": "decline"})));
        }
        next.set("inputResponses", answers);
    }
    Some(Ok(next))
}

/// Whether an error says that the request was turned away before anything ran.
///
/// Other codes do not: the TypeScript SDK answers "invalid params" to a tool's faulty result, and a
/// tool passes on the error that its own question got.
pub fn is_rejection(error: &ErrorData) -> bool {
    use rmcp::model::ErrorCode;
    [ErrorCode::PARSE_ERROR, ErrorCode::HEADER_MISMATCH, ErrorCode::UNSUPPORTED_PROTOCOL_VERSION]
        .contains(&error.code)
}

impl Drop for Interest {
    fn drop(&mut self) {
        if let Some((peer, id)) = self.0.take()
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let cancelled = CancelledNotificationParam::new(Some(id), None);
            runtime.spawn(async move { peer.notify_cancelled(cancelled).await });
        }
    }
}
