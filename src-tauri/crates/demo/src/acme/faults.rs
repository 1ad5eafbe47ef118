//! Ways for the store to misbehave, which can be switched while it runs.

use std::io;
use std::sync::Mutex;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use super::Store;

const DEFAULT_DELAY_MS: u64 = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub kind: FaultKind,
    /// `None` for every route to which the kind can apply.
    pub on: Option<Route>,
    /// `None` for as long as it is not switched off.
    pub times: Option<u32>,
    #[serde(default = "default_delay")]
    pub delay_ms: u64,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FaultKind {
    /// Waits, then does the work.
    Slow,
    /// Answers 503 and does nothing.
    Down,
    /// Answers 200 with a web page and does nothing.
    Nonsense,
    /// Applies, then closes the connection in place of an answer.
    DropAfterApply,
    /// The next apply answers `failed`.
    FailOnce,
    /// Applies every row but the last.
    Partial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    Read,
    Describe,
    Apply,
}

fn default_delay() -> u64 {
    DEFAULT_DELAY_MS
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self { kind, on: None, times: None, delay_ms: DEFAULT_DELAY_MS }
    }
}

#[derive(Default)]
pub struct Switch(Mutex<Option<Fault>>);

impl Switch {
    pub fn set(&self, fault: Option<Fault>) {
        *self.0.lock().expect("no holder panics") = fault.filter(|it| it.times != Some(0));
    }

    /// Uses up one of the fault's times, if it is one of `kinds` and is meant for this route.
    pub fn take(&self, route: Option<Route>, kinds: &[FaultKind]) -> Option<Fault> {
        let mut current = self.0.lock().expect("no holder panics");
        let fault = current.filter(|fault| {
            kinds.contains(&fault.kind) && (fault.on.is_none() || fault.on == route)
        })?;
        let times = fault.times.or((fault.kind == FaultKind::FailOnce).then_some(1));
        *current = match times {
            Some(1) => None,
            times => Some(Fault { times: times.map(|times| times - 1), ..fault }),
        };
        Some(fault)
    }
}

/// The faults of the wire. Those of the work itself are in `apply`.
pub async fn misbehave(State(store): State<Store>, request: Request, next: Next) -> Response {
    use FaultKind::{Down, DropAfterApply, Nonsense, Slow};
    let (route, kinds): (_, &[_]) = match request.uri().path() {
        "/apply" => (Some(Route::Apply), &[Slow, Down, Nonsense, DropAfterApply]),
        "/describe" => (Some(Route::Describe), &[Slow, Down, Nonsense]),
        "/read" => (Some(Route::Read), &[Slow, Down, Nonsense]),
        _ => (None, &[Slow, Down, Nonsense]),
    };
    let Some(fault) = store.0.fault.take(route, kinds) else { return next.run(request).await };
    match fault.kind {
        Down => (StatusCode::SERVICE_UNAVAILABLE, "ACME is down").into_response(),
        Nonsense => axum::response::Html("<h1>It works!</h1>").into_response(),
        DropAfterApply => {
            next.run(request).await;
            // A body that fails makes the server hang up.
            let broken = async { Err::<Bytes, _>(io::Error::from(io::ErrorKind::ConnectionReset)) };
            Response::new(Body::from_stream(futures_util::stream::once(broken)))
        }
        _ => {
            tokio::time::sleep(Duration::from_millis(fault.delay_ms)).await;
            next.run(request).await
        }
    }
}
