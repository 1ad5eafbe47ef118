//! A LangGraph server: its paused threads, and what each is waiting for.

mod run;
mod schemas;

use std::collections::HashSet;

use async_trait::async_trait;
use countersign_core::{Json, text};
use secrecy::SecretString;
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use tokio::sync::watch;

pub use self::schemas::calls;
use super::http::{Api, Failure, Peer};
use super::{Choice, Listed, Look, Question, Runtime, Survey};
use crate::effects::Outcome;
use crate::{Code, Result};

const LANGGRAPH: Peer = Peer { name: "a LangGraph server", secret: "API key", header: "x-api-key" };
const PAGE: usize = 100;
const MAX_ERROR_CHARS: usize = 300;

pub struct Server(Api);

#[derive(Deserialize)]
struct Found {
    thread_id: String,
    updated_at: String,
}

#[derive(Deserialize)]
struct Thread {
    status: String,
    metadata: Owner,
}

#[derive(Deserialize)]
struct Owner {
    assistant_id: Option<String>,
    graph_id: Option<String>,
}

#[derive(Deserialize)]
struct ThreadState {
    interrupts: Vec<Pending>,
    tasks: Vec<Task>,
}

#[derive(Deserialize)]
struct Pending {
    #[serde(default)]
    id: String,
    value: Box<RawValue>,
    response_schema: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
struct Task {
    error: Option<Json>,
}

impl Server {
    pub fn new(url: &str, api_key: Option<SecretString>) -> Result<Self> {
        Api::new(LANGGRAPH, url, api_key).map(Self)
    }

    async fn state(&self, thread: &str) -> Result<ThreadState, Failure> {
        self.0.get(&["threads", thread, "state"]).await
    }

    fn question(&self, thread: &str, owner: &Owner, pending: &Pending) -> Question {
        let parse = |raw: &RawValue| Json::parse(raw.get().as_bytes());
        let response_schema = pending.response_schema.as_deref().map(parse).transpose();
        let (value, response_schema, calls) = match (parse(&pending.value), response_schema) {
            (Ok(value), Ok(schema)) => {
                let calls = schemas::calls(&value, schema.as_ref());
                (value, schema, calls)
            }
            (Err(error), _) | (_, Err(error)) => {
                (pending.value.get().into(), None, Err(format!("It cannot be read: {error}.")))
            }
        };
        let assistant = owner.assistant_id.clone().or(owner.graph_id.clone());
        // Under any other key, the server would hand the graph the whole map as its answer.
        let has_id = pending.id.len() == 32 && pending.id.bytes().all(|it| it.is_ascii_hexdigit());
        let calls = calls.and_then(|calls| match (has_id, &assistant) {
            (true, Some(_)) => Ok(calls),
            (false, _) => Err("It has no id by which to answer it; update LangGraph.".into()),
            (_, None) => Err("Its thread names no assistant.".into()),
        });
        let place = owner.graph_id.as_deref().unwrap_or(thread);
        let mut context = Json::of(&json!({ "assistant": assistant }));
        context.set("response_schema", response_schema.unwrap_or(Json::Null));
        let names = [self.0.url(), thread, &pending.id, place];
        let mut question = Question::new(names, value, context, calls.clone().unwrap_or_default());
        if let Err(why) = calls {
            question.close(&why);
        }
        question
    }
}

#[async_trait]
impl Runtime for Server {
    async fn survey(&self) -> Result<Survey> {
        let mut listed = Vec::new();
        // An interrupt is still pending after a run that failed to answer it.
        for status in ["interrupted", "error"] {
            let mut seen = HashSet::new();
            for offset in (0..).step_by(PAGE) {
                let search = json!({
                    "status": status, "limit": PAGE, "offset": offset,
                    "sort_by": "created_at", "sort_order": "asc", "select": ["thread_id", "updated_at"],
                });
                let page: Vec<Found> = self.0.search(&["threads", "search"], &search).await?;
                let is_last = page.len() < PAGE;
                if !is_last && page.iter().all(|it| seen.contains(&it.thread_id)) {
                    let cause = "the server gives the same page of threads at every offset";
                    return Err(Code::TargetUnreachable.because(cause));
                }
                seen.extend(page.iter().map(|it| it.thread_id.clone()));
                listed.extend(page.into_iter().map(|it| Listed {
                    thread: it.thread_id,
                    version: format!("{status} {}", it.updated_at),
                }));
                if is_last {
                    break;
                }
            }
        }
        Ok(Survey { listed, caveat: None })
    }

    async fn look(&self, thread: &str) -> Result<Look> {
        let Thread { status, metadata } = match self.0.get(&["threads", thread]).await {
            Err(Failure::Refused { status: 404, .. }) => {
                // Only a server that answers a search is believed that the thread is gone.
                let probe = json!({ "limit": 1, "select": ["thread_id", "updated_at"] });
                self.0.search::<Vec<Found>>(&["threads", "search"], &probe).await?;
                return Ok(Look::Idle(Vec::new()));
            }
            found => found?,
        };
        if status == "busy" {
            return Ok(Look::Busy("another run of its thread has begun"));
        }
        let ThreadState { interrupts, tasks } = self.state(thread).await?;
        let mut pending: Vec<_> =
            interrupts.iter().map(|it| self.question(thread, &metadata, it)).collect();
        // A step that failed keeps the answer it was given. Any later run of the thread repeats
        // that step with it, even one that carries a rejection.
        let mut errors = tasks.iter().filter_map(|task| task.error.as_ref().map(sentence));
        if let Some(error) = errors.find(|error| !schemas::is_refused_decision(error)) {
            let why = format!(
                "A step of this thread failed, and any answer could make it run a tool again: {error}"
            );
            pending.iter_mut().for_each(|question| question.close(&why));
        }
        Ok(Look::Idle(pending))
    }

    fn check(&self, question: &Question, position: usize, choice: &Choice) -> Result<(), String> {
        schemas::check(question, position, choice)
    }

    async fn send(
        &self,
        question: &Question,
        choices: &[Choice],
        closing: watch::Receiver<bool>,
    ) -> Outcome {
        self.run(question, choices, closing).await
    }
}

/// An error is text, or an object with a message.
fn sentence(error: &Json) -> String {
    let message = error.get("message").unwrap_or(error);
    text::clip(&message.as_str().map_or_else(|| message.to_string(), Into::into), MAX_ERROR_CHARS)
}
