//! The agents' behaviour: stage their actions together, then react to each outcome as it comes.

use std::path::Path;
use std::time::Duration;

use countersign_client::Error;
use countersign_client::agent::Agent;
use countersign_core::lifecycle::Verdict;
use countersign_core::{Action, Json, State};
use futures_util::future::try_join_all;

use super::project;
use super::sinks::Sinks;
use super::tasks::{OPENING, Role, Task, UNASKED, Work};
use crate::Remark;

pub struct Script<'a> {
    /// In the order of [`Role::ALL`].
    pub agents: Vec<Agent>,
    pub scratch: &'a Path,
    pub sinks: &'a Sinks,
    pub say: &'a (dyn Fn(Vec<Remark>) + Send + Sync),
}

struct Staged {
    task: &'static Task,
    id: String,
    args: Json,
}

fn remark(role: Role, text: impl Into<String>) -> Remark {
    Remark { speaker: role.name(), text: text.into() }
}

impl Script<'_> {
    pub async fn run(&self) -> anyhow::Result<()> {
        let (mut waiting, mut remarks) = (Vec::new(), Vec::new());
        for task in &UNASKED {
            if let Some(staged) = self.stage(task, &mut remarks).await? {
                let (text, _) = react(&staged, &self.settle(&staged).await?);
                remarks.push(remark(task.session.role, text));
            }
        }
        for task in &OPENING {
            waiting.extend(self.stage(task, &mut remarks).await?);
        }
        project::edit_as_colleague(self.scratch)?;
        remarks.extend([
            remark(
                Role::Coder,
                format!(
                    "I found the shipping bug. (Meanwhile, a colleague saves {}.)",
                    project::CONFIG
                ),
            ),
            remark(Role::Support, "I am refunding a customer, and doing what ticket 2291 asks."),
        ]);
        (self.say)(remarks);

        try_join_all(waiting.into_iter().map(|staged| self.see_through(staged))).await?;
        Ok(())
    }

    fn agent(&self, task: &Task) -> &Agent {
        &self.agents[task.session.role as usize]
    }

    async fn stage(
        &self,
        task: &'static Task,
        remarks: &mut Vec<Remark>,
    ) -> anyhow::Result<Option<Staged>> {
        let Some(request) = task.request(self.scratch)? else { return Ok(None) };
        match self.agent(task).stage(&request).await {
            Ok(reply) => Ok(Some(Staged { task, id: reply.action.id, args: request.args })),
            Err(Error::Refused { problem, .. }) => {
                let text = format!("The gate will not take {}: {problem}", task.name);
                remarks.push(remark(task.session.role, text));
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    async fn see_through(&self, first: Staged) -> anyhow::Result<()> {
        let mut waiting = Some(first);
        while let Some(staged) = waiting.take() {
            let task = staged.task;
            let action = match self.settle(&staged).await {
                Ok(action) => action,
                // The operator may have revoked this agent, which leaves the other one working.
                Err(error) => {
                    let text = format!("I gave up on {}: {error}", task.name);
                    (self.say)(vec![remark(task.session.role, text)]);
                    break;
                }
            };
            let mut remarks = match (&task.work, action.state) {
                (Work::Apologise, State::Applied) => vec![self.sinks.mail.receipt()],
                (Work::Refund(_), State::Applied) => vec![self.sinks.http.receipt()],
                _ => Vec::new(),
            };
            let (mut text, next) = react(&staged, &action);
            if let Some(next) = next {
                waiting = self.stage(next, &mut remarks).await?;
            }
            if let Some(next) = &waiting {
                text += &format!(" I have staged {}.", next.task.name);
            }
            remarks.push(remark(task.session.role, text));
            (self.say)(remarks);
        }
        Ok(())
    }

    /// Waits for the decision, and performs what the gate leaves to the agent.
    async fn settle(&self, staged: &Staged) -> anyhow::Result<Action> {
        let agent = self.agent(staged.task);
        let action = agent.get(&staged.id, Duration::MAX).await?.action;
        if action.state != State::Approved {
            return Ok(action);
        }
        agent.redeem(&action.id, action.hash).await?;
        project::update_ticket(self.scratch, action.args.as_ref().unwrap_or(&staged.args))?;
        Ok(agent.report(&action.id, Verdict::Applied, None).await?.action)
    }
}

/// What the agent says about an outcome, and what it tries next.
fn react(staged: &Staged, action: &Action) -> (String, Option<&'static Task>) {
    let (task, name) = (staged.task, staged.task.name);
    match (action.state, action.reason.as_deref()) {
        (State::Applied, _) => {
            let done = match &action.args {
                Some(edit) => format!(
                    "You edited {name} ({}). I go on from your version.",
                    changed_fields(&staged.args, edit).join(", ")
                ),
                None => task.done.to_owned(),
            };
            let exit_code = action.result.as_ref().and_then(|result| result.get("exit_code"));
            let exit = exit_code.map(|code| format!(" Exit code: {code}.")).unwrap_or_default();
            (done + &exit, task.next)
        }
        (State::Discarded, Some(reason)) => {
            (format!("You said “{reason}”, so I am dropping {name}."), None)
        }
        (State::Discarded, None) => (format!("Understood: I am dropping {name}."), None),
        (State::Stale, _) => {
            ("The target changed under me, so nothing ran and I read it again.".into(), Some(task))
        }
        (State::Expired, _) => (format!("Nobody answered about {name} in time."), Some(task)),
        (State::Refused, Some(reason)) => (format!("The gate refused {name}. {reason}"), None),
        (State::Unknown, _) => {
            (format!("Nobody knows what became of {name}, so I will not try again."), None)
        }
        (state, reason) => {
            let reason = reason.unwrap_or("no reason was given").trim_end_matches('.');
            (format!("I am dropping {name}, which ended as {state}: {reason}."), None)
        }
    }
}

fn changed_fields<'a>(asked: &'a Json, edit: &'a Json) -> Vec<&'a str> {
    let (Json::Object(asked), Json::Object(edit)) = (asked, edit) else { return Vec::new() };
    let removed = asked.keys().filter(|field| !edit.contains_key(*field));
    let changed = edit.keys().filter(|field| asked.get(*field) != edit.get(*field));
    changed.chain(removed).map(String::as_str).collect()
}
