//! Sends a client's requests to the gate, and picks up again when the gate has restarted.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use countersign_client::agent::Agent;
use countersign_client::mcp::{Channel, Messages, Post};
use countersign_client::{Error, Result, system};
use countersign_runtimes::Runtime;
use futures_util::StreamExt;
use serde_json::json;
use tokio::time::sleep;

use super::stdio::{self, Message};
use super::{Args, away};
use crate::output;

/// A request that was cut off waits for the gate until its hold is over, or until it is this old.
const RESTART_PATIENCE: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(500);

pub struct Bridge {
    connection: Option<String>,
    channel: Channel,
    hold: Duration,
    has_session: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Looked up anew after a failure, because the app may listen elsewhere when it is back.
    agent: Option<Agent>,
    /// The version that `initialize` settled on.
    version: Option<&'static str>,
    /// Requests that a restarted gate has forgotten: subscriptions by URI, and the log level.
    standing: HashMap<Option<String>, Arc<Message>>,
    /// The client has been told that the gate is away.
    is_behind: bool,
}

impl Bridge {
    pub fn new(Args { connection, server, hold }: Args) -> Self {
        Self {
            connection,
            channel: Channel { server, session: system::new_id() },
            hold: Duration::from_secs(hold),
            has_session: AtomicBool::new(false),
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether this is the first time.
    pub fn begin_session(&self) -> bool {
        !self.has_session.swap(true, Ordering::Relaxed)
    }

    fn agent(&self) -> Result<Agent> {
        let mut state = self.state();
        let agent =
            state.agent.take().map_or_else(|| Agent::find(self.connection.as_deref()), Ok)?;
        Ok(state.agent.insert(agent).clone())
    }

    async fn post(&self, message: &Message, key: &str, hold: Duration) -> Result<Messages> {
        let Message { method, params, bytes, .. } = message;
        let own_version = params.meta.as_ref().and_then(|meta| meta.version.as_deref());
        let post = Post {
            body: bytes,
            method,
            name: params.name.as_deref().or(params.uri.as_deref()),
            version: own_version.or(self.state().version).filter(|_| method != "initialize"),
            key,
            hold_seconds: hold.as_secs_f64().round() as u64,
        };
        let agent = self.agent()?;
        agent.mcp_post(&self.channel, &post).await.inspect_err(|_| self.state().agent = None)
    }

    /// Sent again if it is cut off: its key joins what it has staged, and all else only reads.
    pub async fn request(self: Arc<Self>, message: Message) {
        let message = Arc::new(message);
        self.note(&message);
        let (key, started) = (system::new_id(), Instant::now());
        let (mut was_cut_off, patience) = (false, self.hold.max(RESTART_PATIENCE));
        let error = loop {
            let error = match self
                .exchange(&message, &key, self.hold.saturating_sub(started.elapsed()))
                .await
            {
                Ok(()) => return,
                Err(error) => error,
            };
            was_cut_off |= matches!(error, Error::NoAnswer { .. });
            if !error.is_outage() || !was_cut_off || started.elapsed() > patience {
                break error;
            }
            sleep(PAUSE).await;
        };
        if !std::mem::replace(&mut self.state().is_behind, true) {
            output::tell(&error.to_string());
        }
        let fate = match (message.method.as_str(), was_cut_off) {
            ("tools/call", false) => ". Nothing ran",
            ("tools/call", true) => {
                ". The call may have been staged first: once the gate is back, look with \
                 countersign_list before you repeat it"
            }
            _ => "",
        };
        away::answer(&message, &format!("{error}{fate}"));
    }

    async fn exchange(&self, message: &Message, key: &str, hold: Duration) -> Result<()> {
        let mut answers = self.post(message, key, hold).await?;
        if message.params.name.as_deref() == Some(away::STAND_IN) {
            away::call(message, "Countersign is running now. List the tools again.", false);
            return Ok(());
        }
        // A runtime's connection is verified by its hook alone, which may be off while this works.
        let has_hook = self.connection.as_ref().is_some_and(|name| name.parse::<Runtime>().is_ok());
        if message.method == "tools/call" && !has_hook {
            self.agent()?.note_call();
        }
        while let Some(answer) = answers.next().await {
            stdio::send(&answer?);
        }
        Ok(())
    }

    fn note(&self, message: &Arc<Message>) {
        let (mut state, params) = (self.state(), &message.params);
        match message.method.as_str() {
            "initialize" => state.version = Some(away::version(params.protocol_version.as_deref())),
            "resources/subscribe" | "logging/setLevel" => {
                state.standing.insert(params.uri.clone(), message.clone());
            }
            "resources/unsubscribe" => drop(state.standing.remove(&params.uri)),
            _ => {}
        }
    }

    /// For the older generation. After a gap, any list may have changed.
    pub async fn pass_notifications(self: Arc<Self>) {
        loop {
            if let Ok(agent) = self.agent()
                && let Ok(mut notifications) = agent.mcp_notifications(&self.channel).await
            {
                if std::mem::take(&mut self.state().is_behind) {
                    self.catch_up().await;
                }
                while let Some(Ok(notification)) = notifications.next().await {
                    stdio::send(&notification);
                }
            }
            self.fall_behind().await;
        }
    }

    async fn catch_up(&self) {
        let standing: Vec<_> = self.state().standing.values().cloned().collect();
        for request in standing {
            // The client has had its answer, and another outage leads here again.
            let _ = self.post(&request, &system::new_id(), Duration::ZERO).await;
        }
        for list in ["tools", "prompts", "resources"] {
            let method = format!("notifications/{list}/list_changed");
            stdio::send(&json!({ "jsonrpc": "2.0", "method": method }).to_string());
        }
    }

    async fn fall_behind(&self) {
        {
            let mut state = self.state();
            (state.agent, state.is_behind) = (None, true);
        }
        sleep(PAUSE).await;
    }

    /// For the newer generation. Once acknowledged, the subscription outlasts any one gate.
    pub async fn listen(self: Arc<Self>, message: Message) {
        let mut is_acknowledged = false;
        loop {
            match self.post(&message, &system::new_id(), Duration::ZERO).await {
                Err(error) if !is_acknowledged => {
                    return away::answer(&message, &error.to_string());
                }
                Err(_) => {}
                Ok(mut answers) => {
                    if let Some(Ok(first)) = answers.next().await
                        && !std::mem::replace(&mut is_acknowledged, true)
                    {
                        stdio::send(&first);
                        if stdio::is_response(&first) {
                            return;
                        }
                    }
                    while let Some(Ok(answer)) = answers.next().await {
                        if !stdio::is_response(&answer) {
                            stdio::send(&answer);
                        }
                    }
                }
            }
            self.fall_behind().await;
        }
    }
}
