//! `countersign hook`: one event of a runtime comes in, and one answer in its dialect goes out.
//!
//! Most runtimes go ahead when a hook fails, so every failure here is turned into an answer.

mod apply_patch;
mod away;
mod dialect;
mod edit;
mod entries;
mod event;
mod files;
mod identity;
mod intent;
mod report;
mod review;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;
use std::time::Duration;

use countersign_core::Json;
use countersign_core::api::StageRequest;
use countersign_core::call::Departure;
use entries::WAIT_SECONDS;
use event::{Event, Phase};
use futures_util::FutureExt;
use review::Waiting;
use tokio::task::spawn_blocking;

use crate::Runtime;

/// Short of the runtime's own timeout, after which it might go ahead.
pub const LONGEST_DEADLINE_SECONDS: u64 = WAIT_SECONDS - 60;

pub enum Response {
    /// For standard output, with exit code 0.
    Answer(Json),
    /// The event is unknown. Exit code 2 with this on standard error blocks in every runtime.
    Block(String),
}

/// What a runtime is told, in no dialect.
#[derive(Debug, PartialEq)]
enum Answer {
    /// Its own permissions decide.
    Pass,
    Allow(Option<Rewrite>),
    Deny(String),
    /// After the call, for the model.
    Tell {
        event_name: String,
        notice: String,
    },
}

/// An operator's edit, as the tool's input.
#[derive(Debug, PartialEq)]
struct Rewrite {
    input: Json,
    notice: String,
}

/// Why a call got no decision, as the end of a sentence.
#[derive(Debug)]
struct Failure(String);

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// `stop` ends when the runtime cancels the hook.
pub async fn respond(
    runtime: Runtime,
    input: impl Read + Send + 'static,
    deadline: Duration,
    stop: impl Future<Output = ()>,
) -> Response {
    let (phase, waiting) = (OnceLock::new(), OnceLock::<Waiting>::new());
    let work = async {
        let (named, event) = spawn_blocking(move || Event::read(runtime, input)).await?;
        if let Some(named) = named {
            phase.get_or_init(|| named);
        }
        match event? {
            event if event.phase == Phase::After => report::report(&event).await,
            event => review::review(event, deadline, &waiting).await,
        }
    };
    let (outcome, departure) = tokio::select! {
        outcome = unless_it_panics(work) => {
            let reason = outcome.as_ref().err().map(|Failure(why)| why.clone());
            (outcome, reason.map(|reason| Departure::Withdrawn { reason }))
        }
        () = tokio::time::sleep(deadline) => {
            let reason = "it expired while waiting".to_owned();
            (Err(Failure(review::EXPIRED.into())), Some(Departure::Withdrawn { reason }))
        }
        () = stop => (Err(Failure("it was cancelled while waiting".into())), Some(Departure::Elsewhere)),
    };
    if let Some((waiting, why)) = waiting.get().zip(departure) {
        waiting.depart(&why).await;
    }
    conclude(runtime, phase.get().copied(), outcome)
}

/// What an event would put to the gate, with no gate asked. The fuzz targets enter here.
pub fn request(runtime: Runtime, input: impl Read) -> Option<StageRequest> {
    let event = Event::read(runtime, input).1.ok()?;
    Some(event.dialect().intent(&event).ok()?.request(&event))
}

async fn unless_it_panics(
    work: impl Future<Output = Result<Answer, Failure>>,
) -> Result<Answer, Failure> {
    let fault = |_| Err(Failure("the hook hit a fault of its own".into()));
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(fault)
}

fn conclude(runtime: Runtime, phase: Option<Phase>, outcome: Result<Answer, Failure>) -> Response {
    let answer = match (outcome, phase) {
        (Ok(answer), _) => answer,
        // A prompt is left to the terminal, and what has run cannot be stopped.
        (Err(_), Some(Phase::Prompt | Phase::After)) => Answer::Pass,
        (Err(Failure(why)), _) => {
            let told = format!("Countersign did not run this call: {}.", why.trim_end_matches('.'));
            match phase {
                Some(_) => Answer::Deny(told),
                None => return Response::Block(told),
            }
        }
    };
    Response::Answer(dialect::of(runtime).say(phase.unwrap_or(Phase::Before), answer))
}

fn object<const N: usize>(fields: [(&str, Json); N]) -> Json {
    Json::Object(Box::new(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()))
}
