//! What lies between rmcp and a server's bytes, whichever the transport.
//!
//! rmcp runs the protocol, but its types round numbers and drop keys that they do not know. So a
//! request carries an [`Exchange`] beside it: its exact parameters are spliced in on the way out,
//! and its exact result is kept on the way in. Secrets are taken out of all that comes in.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use countersign_core::Json;
use rmcp::model::{
    ClientJsonRpcMessage, GetExtensions, GetMeta, ProgressNotificationParam, ProgressToken,
    ServerNotification,
};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::{Notify, broadcast, mpsc};

use super::{Notice, Relay, locked};
use crate::effects::Redactor;

pub const MAX_MESSAGE_BYTES: usize = 32 * 1024 * 1024;

pub struct Wire {
    server: String,
    pub redactor: Redactor,
    notices: broadcast::Sender<Notice>,
    /// By the text of the request's id.
    waiting: Mutex<HashMap<String, Waiting>>,
    /// Set before any later message is read, so no call outruns the news.
    tools_changed: AtomicBool,
    pub news: Notify,
}

struct Waiting {
    exchange: Weak<Exchange>,
    token: Option<ProgressToken>,
}

/// One request, and what is known of its fate.
pub struct Exchange {
    method: String,
    params: Json,
    agent: Option<String>,
    progress: Option<mpsc::UnboundedSender<ProgressNotificationParam>>,
    stage: Mutex<Stage>,
}

pub enum Stage {
    Queued,
    Sent,
    /// The server has certainly not acted on it, and never will.
    Unsent,
    Answered(Result<Json, String>),
}

#[derive(Deserialize)]
struct Envelope<'a> {
    id: Option<Value>,
    method: Option<String>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
}

impl Exchange {
    pub fn new(method: &str, params: Json, relay: &Relay) -> Arc<Self> {
        let (agent, progress) = (relay.agent.clone(), relay.progress.clone());
        let stage = Mutex::new(Stage::Queued);
        Arc::new(Self { method: method.into(), params, agent, progress, stage })
    }

    pub fn of(message: &ClientJsonRpcMessage) -> Option<Arc<Self>> {
        match message {
            ClientJsonRpcMessage::Request(sent) => sent.request.extensions().get().cloned(),
            _ => None,
        }
    }

    /// rmcp's copy, from which it derives HTTP headers.
    pub fn rounded(&self) -> Value {
        let field = |key| Some((key, serde_json::to_value(self.params.get(key)?).ok()?));
        ["name", "uri", "arguments"].into_iter().filter_map(field).collect()
    }

    /// Takes what is known. From here on it is not sent, if it has not been.
    pub fn close(&self) -> Stage {
        std::mem::replace(&mut locked(&self.stage), Stage::Unsent)
    }
}

impl Wire {
    pub fn new(server: String, redactor: Redactor, notices: broadcast::Sender<Notice>) -> Self {
        let (waiting, tools_changed, news) = Default::default();
        Self { server, redactor, notices, waiting, tools_changed, news }
    }

    pub fn mark_tools_changed(&self) {
        self.tools_changed.store(true, Ordering::SeqCst);
        self.news.notify_one();
    }

    pub fn take_tools_changed(&self) -> bool {
        self.tools_changed.swap(false, Ordering::SeqCst)
    }

    /// The text to send. An exchange gives it once, so nothing below can repeat a call.
    pub fn write(&self, message: &ClientJsonRpcMessage) -> Option<String> {
        let (ClientJsonRpcMessage::Request(sent), Some(exchange)) =
            (message, Exchange::of(message))
        else {
            return serde_json::to_string(message).ok();
        };
        match &mut *locked(&exchange.stage) {
            stage @ Stage::Queued => *stage = Stage::Sent,
            _ => return None,
        }
        let (id, own_meta) = (json!(sent.id).to_string(), sent.request.get_meta());
        let mut params = exchange.params.clone();
        let mut meta = params.get("_meta").cloned().unwrap_or(Json::Object(Box::default()));
        own_meta.iter().for_each(|(key, value)| meta.set(key, Json::of(value)));
        params.set("_meta", meta);

        let method = json!(exchange.method);
        let text = format!(r#"{{"jsonrpc":"2.0","id":{id},"method":{method},"params":{params}}}"#);
        let mut waiting = locked(&self.waiting);
        waiting.retain(|_, other| other.exchange.strong_count() > 0);
        let (exchange, token) = (Arc::downgrade(&exchange), own_meta.get_progress_token());
        waiting.insert(id, Waiting { exchange, token });
        Some(text)
    }

    /// What rmcp is to read in place of `bytes`. `None` if they are no message.
    pub fn read(&self, bytes: &[u8]) -> Option<String> {
        let Envelope { id, method, result } = serde_json::from_slice(bytes).ok()?;
        if let (Some(id), Some(result)) = (&id, result)
            && let Some(exchange) = self.take_waiting(id)
        {
            let exact = self.clean(result.get().as_bytes());
            // rmcp reads a list of tools for the headers that each wants, and needs nothing else.
            let copy = exact.as_ref().ok().filter(|_| exchange.method == "tools/list");
            let copy = copy.map_or("{}".into(), Json::to_string);
            *locked(&exchange.stage) = Stage::Answered(exact);
            return Some(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{copy}}}"#));
        }
        let message = self.clean(bytes).ok()?;
        if id.is_none() && method.is_some() {
            self.hear(message.clone());
        }
        Some(message.to_string())
    }

    fn take_waiting(&self, id: &Value) -> Option<Arc<Exchange>> {
        // Some servers give a number back as text.
        let key = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
        locked(&self.waiting).remove(&key)?.exchange.upgrade()
    }

    fn clean(&self, bytes: &[u8]) -> Result<Json, String> {
        let json = Json::parse(bytes).map_err(|error| self.redactor.clean(&error.to_string()))?;
        Ok(self.redactor.clean_json(json))
    }

    /// Here rather than in a handler, which rmcp would run out of order.
    fn hear(&self, mut message: Json) {
        if let Some(Json::Object(params)) = message.get("params") {
            // It names a subscription of the gate's, which means nothing to an agent.
            let mut params = params.clone();
            params.shift_remove("_meta");
            message.set("params", Json::Object(params));
        }
        match message.decode() {
            Ok(ServerNotification::ToolListChangedNotification(_)) => self.mark_tools_changed(),
            Ok(ServerNotification::ProgressNotification(progress)) => self.relay(progress.params),
            Ok(message @ ServerNotification::LoggingMessageNotification(_)) => self.log(message),
            Ok(
                notification @ (ServerNotification::PromptListChangedNotification(_)
                | ServerNotification::ResourceListChangedNotification(_)
                | ServerNotification::ResourceUpdatedNotification(_)),
            ) => self.notify(None, notification),
            _ => {}
        }
    }

    /// A message may quote a request, and does not say which. So while several agents have requests
    /// under way, none of them hears it.
    fn log(&self, message: ServerNotification) {
        let asker = |waiting: &Waiting| waiting.exchange.upgrade()?.agent.clone();
        let agents: HashSet<_> = locked(&self.waiting).values().filter_map(asker).collect();
        if agents.len() <= 1 {
            self.notify(agents.into_iter().next(), message);
        }
    }

    fn notify(&self, agent: Option<String>, notification: ServerNotification) {
        let _ = self.notices.send(Notice { server: self.server.clone(), agent, notification });
    }

    fn relay(&self, progress: ProgressNotificationParam) {
        let waiting = locked(&self.waiting);
        let asker = waiting.values().find(|it| it.token.as_ref() == Some(&progress.progress_token));
        if let Some(listener) = asker.and_then(|it| it.exchange.upgrade()?.progress.clone()) {
            let _ = listener.send(progress);
        }
    }
}
