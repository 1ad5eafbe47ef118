//! What a client of the older generation has subscribed to, and which requests it has cancelled.
//!
//! Sessions are kept by agent, and grant nothing. An id shows whom it was given to, so a gate that
//! has restarted takes it up again.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use countersign_client::system;
use countersign_core::api::MCP_SESSION_HEADER;
use countersign_core::{Digest, Json};
use rmcp::model::ServerNotification;
use tokio::sync::{broadcast, watch};

use super::notices::Level;
use crate::{Code, Result};

/// Past this, an agent's longest unused session is forgotten.
const MAX_SESSIONS: usize = 1000;
const MAX_NAME_BYTES: usize = 255;
pub const MAX_SUBSCRIPTIONS: usize = 1000;

/// By agent, then by name.
#[derive(Default)]
pub struct Sessions(Mutex<HashMap<String, HashMap<String, Arc<Session>>>>);

pub struct Session {
    pub name: String,
    state: Mutex<State>,
    cancelled: broadcast::Sender<Json>,
    /// Touched to end the stream that is open.
    stream: watch::Sender<()>,
}

struct State {
    used: Instant,
    has_ended: bool,
    level: Option<Level>,
    resources: HashSet<String>,
}

pub fn new_id(agent: &str) -> String {
    id_of(agent, &system::new_id())
}

fn id_of(agent: &str, name: &str) -> String {
    format!("{name}.{}", &Digest::of(format!("{name} {agent}")).to_string()[..16])
}

impl Sessions {
    pub fn with_id(&self, agent: &str, id: &str) -> Result<Arc<Session>> {
        match id.split_once('.') {
            Some((name, _)) if id_of(agent, name) == id => self.named(agent, name),
            _ => Err(Code::NotFound.because("this agent has no such session")),
        }
    }

    pub fn named(&self, agent: &str, name: &str) -> Result<Arc<Session>> {
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) {
            let limit = format!("{MCP_SESSION_HEADER} must be 1 to {MAX_NAME_BYTES} characters");
            return Err(Code::BadRequest.because(limit));
        }
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let own = all.entry(agent.to_owned()).or_default();
        if own.len() >= MAX_SESSIONS && !own.contains_key(name) {
            let idle = own.values().filter(|session| Arc::strong_count(session) == 1);
            let oldest = idle.min_by_key(|session| session.state().used).map(|it| it.name.clone());
            oldest.map(|name| own.remove(&name));
        }
        let session = own.entry(name.to_owned()).or_insert_with(|| Session::new(name).into());
        let mut state = session.state();
        if state.has_ended {
            return Err(Code::NotFound.because("this session has ended"));
        }
        state.used = Instant::now();
        Ok(session.clone())
    }
}

impl Session {
    fn new(name: &str) -> Self {
        let state = State {
            used: Instant::now(),
            has_ended: false,
            level: None,
            resources: HashSet::new(),
        };
        Self {
            name: name.to_owned(),
            state: Mutex::new(state),
            cancelled: broadcast::Sender::new(64),
            stream: watch::Sender::new(()),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn end(&self) {
        self.state().has_ended = true;
        self.stream.send_replace(());
    }

    /// Ends any earlier stream. The future is ready when this one must end in its turn.
    pub fn open_stream(&self) -> impl Future<Output = ()> + use<> {
        self.stream.send_replace(());
        let mut ended = self.stream.subscribe();
        async move { ended.changed().await.unwrap_or_default() }
    }

    pub fn cancel(&self, request: &Json) {
        // Nobody listens if the request has been answered.
        let _ = self.cancelled.send(request.clone());
    }

    pub async fn cancelled(&self, request: &Json) {
        let mut cancelled = self.cancelled.subscribe();
        while cancelled.recv().await.ok().as_ref() != Some(request) {}
    }

    pub fn set_level(&self, level: Level) {
        self.state().level = Some(level);
    }

    /// Whether there was room for it.
    pub fn subscribe(&self, uri: &str) -> bool {
        let resources = &mut self.state().resources;
        if resources.len() < MAX_SUBSCRIPTIONS {
            resources.insert(uri.to_owned());
        }
        resources.contains(uri)
    }

    pub fn unsubscribe(&self, uri: &str) {
        self.state().resources.remove(uri);
    }

    pub fn wants(&self, notice: &ServerNotification) -> bool {
        let state = self.state();
        match notice {
            // An update may name a part of what was subscribed to.
            ServerNotification::ResourceUpdatedNotification(update) => {
                state.resources.iter().any(|uri| {
                    let rest = update.params.uri.strip_prefix(uri.trim_end_matches('/'));
                    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '#', '?']))
                })
            }
            _ => Level::of(notice).is_none_or(|level| Some(level) >= state.level),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_serves_its_own_agent_even_after_a_restart() {
        let id = new_id("a");
        assert!(Sessions::default().with_id("a", &id).is_ok());
        assert!(Sessions::default().with_id("b", &id).is_err());
    }

    #[test]
    fn idle_sessions_are_forgotten_and_those_in_use_are_not() {
        let sessions = Sessions::default();
        let first = sessions.named("a", "first").unwrap();
        for name in 0..MAX_SESSIONS + 10 {
            sessions.named("a", &name.to_string()).unwrap();
        }
        assert_eq!(sessions.0.lock().unwrap()["a"].len(), MAX_SESSIONS);
        assert!(Arc::ptr_eq(&first, &sessions.named("a", "first").unwrap()));
    }
}
