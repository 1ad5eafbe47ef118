//! A stand-in for the commerce-agents merchant portal. It has not been compared with the original.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::ports::free_address;

const MOST_LISTED: usize = 6;

pub struct Portal {
    pub url: String,
    desk: Shared,
    server: JoinHandle<()>,
}

type Shared = Arc<Mutex<Desk>>;
type Answer = (StatusCode, Json<Value>);

#[derive(Default)]
pub struct Desk {
    pub pending: Vec<Value>,
    pub sessions: Vec<String>,
    /// Each apply and discard that arrived, as `apply ID`.
    pub sent: Vec<String>,
    /// The answer to the next of them.
    pub next: Option<Scripted>,
}

pub struct Scripted {
    pub status: u16,
    pub body: Value,
    pub takes_effect: bool,
}

impl Portal {
    pub const AGENT_SESSION: &str = "session-of-the-agent";

    pub async fn start() -> Self {
        let listener = TcpListener::bind(free_address()).await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let desk = Desk { sessions: vec![Self::AGENT_SESSION.into()], ..Desk::default() };
        let desk = Arc::new(Mutex::new(desk));
        let routes = Router::new()
            .route("/session", post(open_session))
            .route("/overview", get(overview))
            .route("/changes/{id}/{route}", post(decide));
        let router = Router::new().nest("/api/merchant", routes).with_state(desk.clone());
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { url, desk, server }
    }

    pub fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap()
    }

    /// A change that takes the price of a kettle from 100 to `price`.
    pub fn repricing(id: &str, price: u32) -> Value {
        json!({
            "change_id": id, "kind": "price_update", "status": "staged",
            "summary": "Reprice the kettle",
            "items": [{"target": "kettle", "field": "price", "before": 100, "after": price}],
            "created_at": "2027-01-02T10:00:00Z", "created_by": "assistant",
            "created_by_kind": "agent", "guardrail_notes": [], "currency": "USD",
        })
    }
}

impl Drop for Portal {
    fn drop(&mut self) {
        self.server.abort();
    }
}

impl Desk {
    fn session<'a>(&self, headers: &'a HeaderMap) -> Result<&'a str, Answer> {
        let id = headers.get("x-session-id").and_then(|id| id.to_str().ok());
        id.filter(|id| self.sessions.iter().any(|known| known == id))
            .ok_or((StatusCode::UNAUTHORIZED, Json(json!({"detail": "unknown session"}))))
    }
}

async fn open_session(State(desk): State<Shared>) -> Json<Value> {
    let mut desk = desk.lock().unwrap();
    let id = format!("fresh-{}", desk.sessions.len());
    desk.sessions.push(id.clone());
    Json(json!({"session_id": id}))
}

async fn overview(State(desk): State<Shared>, headers: HeaderMap) -> Result<Json<Value>, Answer> {
    let desk = desk.lock().unwrap();
    desk.session(&headers)?;
    let first = Vec::from_iter(desk.pending.iter().take(MOST_LISTED));
    Ok(Json(json!({"needs_attention": {"pending_changes": first}})))
}

async fn decide(
    State(desk): State<Shared>,
    Path((id, route)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Answer, Answer> {
    let mut desk = desk.lock().unwrap();
    desk.sent.push(format!("{route} {id}"));
    let is_agent = desk.session(&headers)? == Portal::AGENT_SESSION;
    let is_pending = desk.pending.iter().any(|change| change["change_id"] == *id);
    let (status, body, takes_effect) = match desk.next.take() {
        Some(Scripted { status, body, takes_effect }) => (status, body, takes_effect),
        None if !is_agent => (200, json!({"ok": false, "reason": "not this session's"}), false),
        None if !is_pending => (400, json!({"detail": "no such change"}), false),
        None => (200, json!({"ok": true}), true),
    };
    desk.pending.retain(|change| !takes_effect || change["change_id"] != *id);
    Ok((StatusCode::from_u16(status).unwrap(), Json(body)))
}
