//! The agent's behaviour: stage its changes together, then react to each outcome as it comes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use countersign_client::agent::Agent;
use countersign_core::{Action, State};
use futures_util::future::try_join_all;

use crate::project;
use crate::tasks::{OPENING, Task};

/// Returns once every change is settled. It speaks once when its opening changes all wait, and
/// once after each outcome, by which time whatever follows from that outcome waits too.
/// What it says may quote the operator, and is not yet safe for a terminal.
pub async fn run(
    agent: Agent,
    scratch: PathBuf,
    say: impl Fn(String) + Send + Sync + 'static,
) -> anyhow::Result<()> {
    let script = Script { agent, scratch: &scratch, say: &say };
    let mut waiting = Vec::new();
    for task in &OPENING {
        waiting.extend(script.stage(task).await?);
    }
    if waiting.is_empty() {
        say("I found nothing left to change.".to_owned());
        return Ok(());
    }

    let mut opening = format!(
        "I looked into the complaint about shipping costs. Changes waiting for you: {}.",
        waiting.len()
    );
    if project::edit_as_colleague(&scratch)? {
        opening += &format!(" (Meanwhile, a colleague saves {}.)", project::CONFIG);
    }
    say(opening);

    try_join_all(waiting.into_iter().map(|staged| script.see_through(staged))).await?;
    say("That is everything from me.".to_owned());
    Ok(())
}

struct Script<'a> {
    agent: Agent,
    scratch: &'a Path,
    say: &'a (dyn Fn(String) + Send + Sync),
}

struct Staged {
    task: &'static Task,
    id: String,
}

impl Script<'_> {
    async fn stage(&self, task: &'static Task) -> anyhow::Result<Option<Staged>> {
        let Some(request) = task.request(self.scratch)? else { return Ok(None) };
        match self.agent.stage(&request).await {
            Ok(reply) => Ok(Some(Staged { task, id: reply.action.id })),
            Err(countersign_client::Error::Refused { problem, .. }) => {
                (self.say)(format!("The gate will not take my change to {}: {problem}", task.file));
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    async fn see_through(&self, first: Staged) -> anyhow::Result<()> {
        let mut waiting = Some(first);
        while let Some(Staged { task, id }) = waiting.take() {
            let action = self.agent.get(&id, Duration::MAX).await?.action;
            let (remark, next) = react(task, &action);
            if let Some(next) = next {
                waiting = self.stage(next).await?;
            }
            (self.say)(match &waiting {
                Some(next) => format!("{remark} I have staged {}.", next.task.file),
                None => remark,
            });
        }
        Ok(())
    }
}

/// What the agent says about an outcome, and what it tries next.
fn react(task: &'static Task, action: &Action) -> (String, Option<&'static Task>) {
    let file = task.file;
    match (action.state, action.reason.as_deref()) {
        (State::Applied, _) => (format!("{file} is done."), task.next),
        (State::Discarded, Some(reason)) => {
            (format!("You said “{reason}”, so I am leaving {file} as it is."), None)
        }
        (State::Discarded, None) => (format!("Understood: I am leaving {file} as it is."), None),
        (State::Stale, _) => {
            (format!("{file} changed under me, so nothing ran and I read it again."), Some(task))
        }
        (State::Expired, _) => (format!("Nobody answered about {file} in time."), Some(task)),
        (State::Unknown, _) => {
            (format!("Nobody knows whether {file} changed, so I will not try again."), None)
        }
        (state, reason) => {
            let reason = reason.unwrap_or("no reason was given").trim_end_matches('.');
            (format!("My change to {file} ended as {state}: {reason}. I am leaving it."), None)
        }
    }
}
