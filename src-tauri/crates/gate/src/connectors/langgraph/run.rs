//! The run that resumes a thread, and what can be known of its outcome.

use std::collections::BTreeMap;
use std::time::Duration;

use countersign_core::lifecycle::Ending;
use countersign_core::{Json, text};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};

use super::{Server, schemas, sentence};
use crate::connectors::http::Failure;
use crate::connectors::{Choice, Question};
use crate::effects::Outcome;

/// An agent may go on for long after its tool has run, so the thread is read this often meanwhile.
const GLANCE: Duration = Duration::from_secs(10);
const LONGEST_RUN: Duration = Duration::from_secs(10 * 60);

/// With no `checkpoint`, which would run an answered step again.
#[derive(Serialize)]
struct Resume<'a> {
    assistant_id: Option<String>,
    multitask_strategy: &'static str,
    command: Command<'a>,
}

#[derive(Serialize)]
struct Command<'a> {
    resume: BTreeMap<&'a str, Json>,
}

#[derive(Deserialize)]
struct Created {
    run_id: String,
}

#[derive(Deserialize)]
struct Run {
    status: String,
}

#[derive(Deserialize)]
struct Joined {
    #[serde(rename = "__error__")]
    error: Option<Json>,
}

impl Server {
    pub(super) async fn run(
        &self,
        question: &Question,
        choices: &[Choice],
        closing: watch::Receiver<bool>,
    ) -> Outcome {
        let run = match self.resume(question, choices).await {
            Ok(run) => run,
            Err(failure @ (Failure::NotSent(_) | Failure::Refused { status: 400..500, .. })) => {
                return Outcome::new(Ending::Failed, failure);
            }
            Err(failure) => {
                return Outcome::new(Ending::Unknown, format!("it was sent, but {failure}"));
            }
        };
        match self.follow(question, &run, closing).await {
            Ok(status) => Outcome::applied(Json::of(&json!({ "run_id": run, "run": status }))),
            Err(why) => Outcome {
                result: Some(Json::of(&json!({ "run_id": run }))),
                ..Outcome::new(Ending::Unknown, why)
            },
        }
    }

    async fn resume(&self, question: &Question, choices: &[Choice]) -> Result<String, Failure> {
        let answer = schemas::answer(question, choices);
        let body = Resume {
            assistant_id: question.context.get("assistant").and_then(Json::as_str).map(Into::into),
            multitask_strategy: "reject",
            command: Command { resume: [(question.id.as_str(), answer)].into() },
        };
        let created: Created =
            self.0.post_once(&["threads", &question.thread, "runs"], &body).await?;
        Ok(created.run_id)
    }

    /// A run's `success` does not say that it took the answer; only the thread's state does.
    async fn follow(
        &self,
        question: &Question,
        run: &str,
        mut closing: watch::Receiver<bool>,
    ) -> Result<&'static str, String> {
        let (thread, deadline) = (question.thread.as_str(), Instant::now() + LONGEST_RUN);
        let join = ["threads", thread, "runs", run, "join"];
        loop {
            let joined = tokio::select! {
                joined = timeout(GLANCE, self.0.get::<Joined>(&join)) => joined.ok(),
                _ = closing.wait_for(|closing| *closing) => None,
            };
            if let Some(Ok(Joined { error: Some(error) })) = &joined {
                return Err(format!("the run failed: {}", self.0.clean(&sentence(error))));
            }
            let unread = |failure: Failure| format!("it was sent, but then {failure}");
            let Run { status } = self.0.get(&join[..4]).await.map_err(unread)?;
            let pending = self.state(thread).await.map_err(unread)?.interrupts;
            let is_pending = pending.iter().any(|it| {
                it.id == question.id
                    && Json::parse(it.value.get().as_bytes()).is_ok_and(|now| now == question.value)
            });
            match (status.as_str(), is_pending) {
                ("success", false) => return Ok("ended"),
                ("success", true) => {
                    return Err("the run ended, and the interrupt is still pending".into());
                }
                // Right after the answer, a batch's tools have yet to run.
                ("pending" | "running", false) if joined.is_none() => return Ok("running"),
                ("pending" | "running", _) if *closing.borrow() || Instant::now() > deadline => {
                    return Err("the gate stopped waiting for the run".into());
                }
                ("pending" | "running", _) if joined.is_some() => {
                    tokio::time::sleep(GLANCE / 10).await
                }
                ("pending" | "running", _) => {}
                (other, _) => return Err(format!("the run ended as `{}`", text::clip(other, 40))),
            }
        }
    }
}
