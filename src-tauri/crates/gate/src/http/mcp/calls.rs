//! One `tools/call`: passed through, or staged and held for a decision.

use std::time::Duration;

use countersign_core::api::StageRequest;
use countersign_core::backend::ReadRequest;
use countersign_core::{Action, Json, Performer, State, text};
use countersign_preview::kinds::mcp_call;
use tokio::time::{Instant, interval};

use super::caller::Caller;
use super::exact::Exchange;
use super::progress::Progress;
use super::tools::{self, Route};
use super::{backends, object, outcome, take};
use crate::mcp::Answer;
use crate::{Code, Error, Result};

/// Where Claude Code and Codex put the id of the model's call.
const CALL_ID_KEYS: [&str; 2] = ["claudecode/toolUseId", "callId"];
const REMINDER_EVERY: Duration = Duration::from_secs(4);

pub struct Call<'a> {
    pub caller: &'a Caller,
    pub exchange: &'a Exchange,
    pub progress: Progress,
    /// The client is of the generation that has `initialize`.
    pub is_older: bool,
}

pub fn no_such_tool(name: &str) -> Error {
    Code::NotFound
        .because(format!("there is no tool {:?}; list the tools again", text::clip(name, 80)))
}

/// What a call by `route` would stage.
pub fn request(route: Route, mut args: Json) -> Result<StageRequest> {
    let request = match route {
        Route::Hosted { server, tool, .. } => {
            StageRequest::new(mcp_call::kind(&server, &tool), args)
        }
        Route::Stage(kind) => {
            let note = take(&mut args, "note").map(|note| note.decode()).transpose();
            let note = note.map_err(|_| Code::BadRequest.because("`note` must be text"))?;
            StageRequest { note: note.flatten(), ..StageRequest::new(kind, args) }
        }
        Route::StageWhole(kind) => StageRequest::new(kind, args),
        Route::Own(_) | Route::Read { .. } => {
            return Err(Code::BadRequest.because("policy has no say in this tool"));
        }
        Route::Down(error) => return Err(error),
    };
    Ok(StageRequest { performer: Some(Performer::Gate), ..request })
}

impl Call<'_> {
    /// The gate's own errors are results too, since a model reads those and can put them right.
    pub async fn run(mut self) -> Answer {
        let answer = self.route().await.unwrap_or_else(|error| Ok(outcome::of_error(&error)));
        answer.map(|result| if self.is_older { outcome::for_older(result) } else { result })
    }

    async fn route(&mut self) -> Result<Answer> {
        let (caller, exchange, none) = (self.caller, self.exchange, object([]));
        let started = Instant::now();
        let args = match exchange.params.get("arguments") {
            None | Some(Json::Null) => &none,
            Some(args @ Json::Object(_)) => args,
            Some(_) => return Err(Code::BadRequest.because("`arguments` must be an object")),
        };
        let name = exchange.text("name");
        let Some(tool) = tools::find(caller, name).await else {
            return match name.ends_with(tools::DOWN) {
                true => Ok(Ok(outcome::text("The server is up. List the tools again.", false))),
                false => Err(no_such_tool(name)),
            };
        };
        let session = self.session();
        match &tool.route {
            Route::Own(own) => return own.run(self, args).await.map(Ok),
            Route::Read { backend, operation } => {
                let request =
                    ReadRequest { operation: operation.clone(), input: args.clone(), session };
                let reading = caller.gate().read_backend(&caller.agent, backend, request);
                return caller.unless_stopped(reading).await.map(backends::result).map(Ok);
            }
            Route::Hosted { upstream, tool, read_only: true, .. } => {
                let read = |relay| upstream.read(tool, args, session.clone(), relay);
                if let Some(answer) =
                    caller.unless_stopped(self.progress.relay(exchange, read)).await?
                {
                    return Ok(answer);
                }
            }
            _ => {}
        }

        let has_schema = tool.has_output_schema(self.is_older);
        let action =
            self.stage(StageRequest { session, ..request(tool.route, args.clone())? }).await?;
        let action = self.hold(action, caller.hold.saturating_sub(started.elapsed())).await?;
        Ok(Ok(outcome::of(caller.gate().reply(action).await?, has_schema)))
    }

    /// Codex names its conversation, which its hook's actions are grouped by too.
    pub fn session(&self) -> Option<String> {
        let named = self.exchange.meta("sessionId").and_then(Json::as_str);
        named.or(self.caller.session.as_ref().map(|it| it.name.as_str())).map(str::to_owned)
    }

    /// What stays the same when this call is sent again, if anything does.
    fn id(&self) -> Option<String> {
        let of_model = CALL_ID_KEYS.iter().find_map(|key| self.exchange.meta(key)?.as_str());
        let in_session = self.caller.session.as_ref().map(|_| self.exchange.id.to_string());
        of_model.map(str::to_owned).or(self.caller.key.clone()).or(in_session)
    }

    /// An action that a rule allows is applied meanwhile.
    async fn stage(&mut self, request: StageRequest) -> Result<Action> {
        let (gate, agent) = (self.caller.gate(), &self.caller.agent);
        let mut steps = gate.watch_mcp_progress();
        let own = (agent.clone(), request.kind.clone(), request.session.clone());
        // In its own task, so that a client that exits at once has still staged it.
        let mut staging = tokio::spawn({
            let (gate, agent, call) = (gate.clone(), agent.clone(), self.id());
            async move { gate.stage_call(&agent, request, call).await }
        });
        loop {
            tokio::select! {
                biased;
                // Its id is not known yet.
                Ok((id, step)) = steps.recv(), if self.progress.is_wanted() => {
                    if gate.action(&id).await.is_ok_and(|it| (it.agent, it.kind, it.session) == own) {
                        self.progress.report(step).await;
                    }
                }
                action = &mut staging => return action?,
            }
        }
    }

    /// Until the action is settled, `patience` has run out or the gate stops.
    pub async fn hold(&mut self, action: Action, patience: Duration) -> Result<Action> {
        if !action.state.is_pending() || patience.is_zero() {
            return Ok(action);
        }
        let (caller, id) = (self.caller, &action.id);
        let (gate, agent) = (caller.gate(), &caller.agent);
        let (mut steps, mut reminders) = (gate.watch_mcp_progress(), interval(REMINDER_EVERY));
        let mut settled = std::pin::pin!(gate.wait(agent, id, patience));
        loop {
            tokio::select! {
                biased;
                Ok((applying, step)) = steps.recv(), if self.progress.is_wanted() => {
                    if gate.follow(agent, id).await?.id == applying {
                        self.progress.report(step).await;
                    }
                }
                action = &mut settled => return action,
                () = caller.stopped() => return gate.follow(agent, id).await,
                _ = reminders.tick(), if self.progress.is_wanted() => {
                    let message = match gate.follow(agent, id).await?.state {
                        State::Staged => "Waiting for approval in Countersign",
                        _ => "Approved, and being applied",
                    };
                    self.progress.waiting(message.to_owned()).await;
                }
            }
        }
    }
}
