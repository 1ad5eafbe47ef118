//! A real `serve` gate in front of a backend.

mod acme;
mod portal;
mod stand_in;

pub use acme::Acme;
use countersign_core::api::StageRequest;
use countersign_core::backend::{ReadReply, ReadRequest};
use countersign_core::{Json, Reply, State};
pub use portal::{Portal, Scripted};
use serde_json::{Value, json};
pub use stand_in::{Fault, StandIn};

use crate::request;
use crate::serve::{Sandbox, Serve};

/// The session of [`Serve::read_backend`] and [`Serve::stage_change`].
pub const SESSION: &str = "s1";

impl Serve {
    /// `backend` is its entry in the settings. `policy` is YAML; empty for the default.
    pub async fn with_backend(backend: Value, policy: &str) -> Self {
        let sandbox = Sandbox::default();
        std::fs::write(sandbox.path().join("policy.yaml"), policy).unwrap();
        Self::start_in(sandbox, &["env", &acme_token()], |settings| {
            settings["backends"] = json!([backend]);
            if !policy.is_empty() {
                settings["policy"] = "policy.yaml".into();
            }
        })
        .await
    }

    /// `kind` is `BACKEND.OPERATION`.
    pub async fn read_backend(&self, kind: &str, input: Value) -> ReadReply {
        let (backend, operation) = kind.split_once('.').unwrap();
        self.agent.read(backend, &reading(operation, input)).await.unwrap()
    }

    pub async fn stage_change(&self, kind: &str, input: Value) -> Reply {
        self.agent.stage(&change(kind, input)).await.unwrap()
    }

    /// Restarts the gate with the settings as `change` leaves them.
    pub async fn restart_with(&mut self, change: impl FnOnce(&mut Value)) {
        let path = self.sandbox.settings();
        let mut settings = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        change(&mut settings);
        std::fs::write(path, settings.to_string()).unwrap();
        self.restart_under(&["env", &acme_token()]).await;
    }
}

fn acme_token() -> String {
    format!("ACME_TOKEN={}", Acme::TOKEN)
}

/// Checks that `reply` is a refusal for `reason` whose message has `words`.
#[track_caller]
pub fn blocked(reply: &Reply, reason: &str, words: &str) {
    let (found, message) = ((reply.action.state, reply.reason.as_deref()), &reply.message);
    assert_eq!(found, (State::Refused, Some(reason)), "{message}");
    assert!(reply.exit_code() == 4 && message.contains(words), "{words}: {message}");
}

pub fn reading(operation: &str, input: Value) -> ReadRequest {
    ReadRequest {
        operation: operation.into(),
        input: Json::of(&input),
        session: Some(SESSION.into()),
    }
}

pub fn change(kind: &str, input: Value) -> StageRequest {
    StageRequest { session: Some(SESSION.into()), ..request(kind, input) }
}

impl StandIn {
    /// A gate that knows a new stand-in as `shop`, with `settings` added to that entry.
    pub async fn behind_gate(mut settings: Value, policy: &str) -> (Serve, Self) {
        let shop = Self::start().await;
        (settings["name"], settings["url"]) = ("shop".into(), shop.url.clone().into());
        (Serve::with_backend(settings, policy).await, shop)
    }
}

/// The input of a write of the stand-in, from `(id, field, value)`.
pub fn rows(rows: &[(&str, &str, &str)]) -> Value {
    let row = |(id, field, value): &(_, _, _)| json!({"id": id, "field": field, "value": value});
    json!({"items": Value::from_iter(rows.iter().map(row))})
}
