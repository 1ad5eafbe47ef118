//! A tool call on a hosted MCP server. Its target is the tool's definition, and perhaps files.

use std::pin::pin;
use std::time::Duration;

use countersign_core::canonical::{Target, ToolTarget};
use countersign_core::lifecycle::Ending;
use countersign_core::{Blobs, Digest, Json, Performer, Proposal, text};
use countersign_preview::kinds::mcp_call::{self, McpCall};
use futures_util::future::BoxFuture;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::mcp_files::{self, Left};
use super::{Comparison, Effect, Inspection, Outcome, Run};
use crate::mcp::{Answer, LIST_LIFE, Relay, Silence, is_rejection};
use crate::scope::Scope;
use crate::{Code, Gate, McpServerSettings, Result, blocking};

const MAX_RESULT_BYTES: usize = 1024 * 1024;
/// Of a result that is too large to keep.
const KEPT_CHARS: usize = 64 * 1024;
const MAX_REASON_CHARS: usize = 400;
/// For a call that is under way when the gate closes.
const CLOSING_GRACE: Duration = Duration::from_secs(10);
const READ: Left = Left { untouched: true, as_shown: true };

impl Gate {
    /// Before a recheck: starts the server, so that its tools are compared as they are now.
    pub(crate) async fn reach_server(&self, kind: &str, scope: &Scope) -> Result<()> {
        let is_called = |it: &&McpServerSettings| kind.starts_with(&mcp_call::kind(&it.name, ""));
        let server = scope.settings.mcp_servers.iter().find(is_called);
        let Some(server) = server.filter(|_| scope.allow_kind(kind).is_ok()) else { return Ok(()) };
        // A program cannot be replaced unseen, but what answers at a URL can.
        let max_age = if server.url.is_some() { Duration::ZERO } else { LIST_LIFE };
        self.hosted(&server.name)?.live(self, max_age).await.map(drop)
    }
}

impl Effect for McpCall {
    fn inspect(&self, performer: Performer, scope: &Scope) -> Result<Inspection> {
        if performer == Performer::Agent {
            return Ok(Inspection::default());
        }
        let (name, gate) = (&self.server, &scope.gate);
        let server = gate.hosted(name).map_err(|error| Code::UnknownKind.because(error))?;
        scope.keep_tool_out(&server.settings, &self.tool, &self.args)?;
        let live = Handle::current().block_on(server.live(gate, LIST_LIFE))?;
        let tool = live.catalog.tool(&self.tool).ok_or_else(|| {
            Code::UnknownKind.because(format!("the MCP server {name} has no tool {}", self.tool))
        })?;
        let (files, before) = mcp_files::inspect(self, &server.settings, &live.link.info(), scope)?
            .unwrap_or_default();
        let target = ToolTarget {
            server: identity(&server.settings),
            definition: tool.definition.clone(),
            accepted: tool.is_accepted(),
            files,
        };
        Ok(Inspection { target: Some(Target::Tool(Box::new(target))), before })
    }

    /// It waits for no server, since a card asks too.
    fn compare(&self, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
        let Some(shown) = proposal.tool() else { return Ok(Comparison::Same(Blobs::default())) };
        let (name, moved) = (&self.server, |why: String| Ok(Comparison::Moved(why)));
        let settings = scope.settings.mcp_server(name).ok_or_else(|| {
            Code::OutOfScope.because(format!("the MCP server {name} is no longer in the settings"))
        })?;
        if identity(settings) != shown.server {
            return moved(format!("the settings of the MCP server {name} have changed"));
        }
        scope.keep_tool_out(settings, &self.tool, &self.args)?;
        let server = scope.gate.0.mcp.started(&scope.settings, name);
        let catalog = server.and_then(|server| server.status().catalog).ok_or_else(|| {
            Code::TargetUnreachable.because(format!("the MCP server {name} is not running"))
        })?;
        match catalog.tool(&self.tool) {
            None => moved(format!("{name} no longer has the tool {}", self.tool)),
            Some(now) if now.definition != shown.definition => {
                moved(format!("the definition of {} has changed", self.tool))
            }
            Some(_) => mcp_files::compare(self, settings, proposal, scope),
        }
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome> {
        Box::pin(async move {
            let answer = send(self, &run).await;
            let is_read = run
                .proposal
                .tool()
                .is_some_and(|tool| tool.accepted && mcp_call::claims(&tool.definition).read_only);
            let left = match self.files.clone().filter(|_| !run.proposal.files().is_empty()) {
                Some(files) => blocking(move || mcp_files::left(files.as_ref(), &run)).await.ok(),
                None => is_read.then_some(READ),
            };
            outcome(answer, left)
        })
    }
}

/// Only on the connection whose tools were just compared, and only once.
async fn send(call: &McpCall, run: &Run) -> Result<Answer, Silence> {
    let shared = &run.scope.gate.0;
    let gone = || Silence::Unsent("its connection was lost".into());
    let server = shared.mcp.started(&run.scope.settings, &call.server).ok_or_else(gone)?;
    let status = server.status();
    let listed = status.catalog.as_ref().and_then(|catalog| catalog.tool(&call.tool));
    let is_same = listed.map(|it| &it.definition) == run.proposal.tool().map(|it| &it.definition);
    let link = status.link.filter(|link| is_same && link.is_open()).ok_or_else(gone)?;

    let (progress, mut reports) = mpsc::unbounded_channel();
    let agent = Some(run.scope.agent.name.clone());
    let relay = Relay { agent, meta: None, progress: Some(progress) };
    let params = mcp_call::params(&call.tool, &run.proposal.args);
    let mut calling = pin!(link.request("tools/call", params, &relay, server.settings.timeout()));
    let mut closed = pin!(async {
        drop(shared.closing.subscribe().wait_for(|closing| *closing).await);
        tokio::time::sleep(CLOSING_GRACE).await;
    });
    loop {
        tokio::select! {
            biased;
            Some(report) = reports.recv() => {
                let _ = shared.mcp.progress.send((run.permit.action().to_owned(), report));
            }
            answer = &mut calling => return answer,
            () = &mut closed => return Err(Silence::Unanswered("the gate closed".into())),
        }
    }
}

/// Everything that decides which server answers.
fn identity(settings: &McpServerSettings) -> Digest {
    let settings = McpServerSettings { timeout_seconds: None, ..settings.clone() };
    Digest::of(Json::of(&settings).to_string())
}

/// `failed` promises that nothing changed, which a tool's `isError` does not.
fn outcome(answer: Result<Answer, Silence>, left: Option<Left>) -> Outcome {
    let quote = |said: &str| text::one_line(&text::clip(said.trim(), MAX_REASON_CHARS));
    let is_untouched = left.is_some_and(|left| left.untouched);
    match answer {
        Err(Silence::Unsent(why)) => {
            Outcome::new(Ending::Failed, format!("it was not sent: {why}"))
        }
        Err(Silence::Unanswered(why)) => {
            Outcome::new(Ending::Unknown, format!("it was sent, but {why}"))
        }
        Ok(Err(error)) => {
            let is_clean = is_untouched || is_rejection(&error);
            let ending = if is_clean { Ending::Failed } else { Ending::Unknown };
            let message = quote(&error.message);
            let result = Json::of(&json!({"error": {"code": error.code, "message": message}}));
            let reason = format!("the server answered with an error: {message}");
            Outcome { result: Some(result), ..Outcome::new(ending, reason) }
        }
        Ok(Ok(result)) => {
            let is_error = result.get("isError") == Some(&Json::Bool(true));
            let reason = match left {
                _ if is_error => {
                    Some(format!("the tool reported an error: {}", quote(&words(&result))))
                }
                Some(Left { as_shown: false, .. }) => {
                    Some("the files are not as the preview showed".into())
                }
                _ => None,
            };
            let ending = if is_error && is_untouched { Ending::Failed } else { Ending::Applied };
            Outcome { ending, reason, result: Some(bounded(result, is_error)) }
        }
    }
}

fn words(result: &Json) -> String {
    let Some(Json::Array(blocks)) = result.get("content") else { return String::new() };
    Vec::from_iter(blocks.iter().filter_map(|block| block.get("text")?.as_str())).join("\n")
}

fn bounded(result: Json, is_error: bool) -> Json {
    let written = result.text();
    // A reply holds it a few levels down.
    let fits = |written| Json::parse(format!("[[[[{written}]]]]").as_bytes()).is_ok();
    if written.len() <= MAX_RESULT_BYTES && fits(&written) {
        return result;
    }
    let (start, size) = (text::clip(&words(&result), KEPT_CHARS), written.len());
    let text = format!("{start}\n[The result, of {size} bytes, was too large to keep whole.]");
    let content = [json!({"type": "text", "text": text})];
    Json::of(&json!({"content": content, "isError": is_error, "truncated": true}))
}
