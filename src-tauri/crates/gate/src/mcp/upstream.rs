//! A server as one agent may use it without an approval: its lists, resources, prompts and reads.

use std::sync::Arc;

use countersign_core::Json;
use countersign_core::api::StageRequest;
use countersign_core::policy::{Cause, Decision, Effect};
use countersign_preview::kinds::mcp_call;
use rmcp::ErrorData;
use rmcp::model::ServerPeerInfo;

use super::link::Silence;
use super::server::Server;
use super::{Answer, LIST_LIFE, Live, Relay, Tool, locked};
use crate::scope::Scope;
use crate::{Code, Gate, Result, blocking};

const MAX_FOLLOWED_RESOURCES: usize = 1000;
const MAX_FOLLOWED_URI_BYTES: usize = 8192;

#[derive(Clone)]
pub struct Upstream {
    scope: Scope,
    server: Arc<Server>,
    live: Live,
}

impl Gate {
    /// The servers of which the agent's kinds could allow a tool. It starts none.
    pub fn mcp_servers(&self, agent: &str) -> Result<Vec<String>> {
        let scope = self.scope(agent)?;
        let names = scope.settings.mcp_servers.iter().map(|server| server.name.clone());
        Ok(names.filter(|name| scope.allows_some(&mcp_call::kind(name, ""))).collect())
    }

    /// Starts it if need be.
    pub async fn mcp_server(&self, agent: &str, name: &str) -> Result<Upstream> {
        let (scope, server) = self.hosted_for(agent, name)?;
        Ok(Upstream { live: server.live(self, LIST_LIFE).await?, scope, server })
    }

    /// As [`Self::mcp_server`], but one that is slow counts as down.
    pub(crate) async fn mcp_server_soon(&self, agent: &str, name: &str) -> Result<Upstream> {
        let (scope, server) = self.hosted_for(agent, name)?;
        Ok(Upstream { live: server.live_soon(self).await?, scope, server })
    }

    fn hosted_for(&self, agent: &str, name: &str) -> Result<(Scope, Arc<Server>)> {
        let scope = self.scope(agent)?;
        if !scope.allows_some(&mcp_call::kind(name, "")) {
            let why = format!("the agent {agent} may not use the MCP server {name:?}");
            return Err(Code::OutOfScope.because(why));
        }
        Ok((scope, self.hosted(name)?))
    }
}

impl Scope {
    /// Whether a server's resources, prompts and log are the agent's to see, as all of its tools are.
    pub(crate) fn shares_all_of(&self, server: &str) -> bool {
        self.allows_all(&mcp_call::kind(server, ""))
    }
}

impl Upstream {
    pub fn info(&self) -> Arc<ServerPeerInfo> {
        self.live.link.info()
    }

    /// As the operator has accepted them.
    pub fn instructions(&self) -> Option<String> {
        self.live.catalog.instructions.clone()
    }

    pub fn tools(&self) -> Vec<Tool> {
        let tools = self.live.catalog.tools.iter();
        let allowed = tools.filter(|tool| self.scope.allow_kind(&self.kind(&tool.name)).is_ok());
        allowed.filter_map(|tool| tool.for_agent()).collect()
    }

    pub fn shares_all(&self) -> bool {
        self.scope.shares_all_of(&self.server.settings.name)
    }

    /// Whether a call would pass through. If not, it must be staged. A denied read is an error.
    pub async fn passes(&self, tool: &str, args: &Json, session: Option<String>) -> Result<bool> {
        if !self.live.is_read_only(tool) {
            return Ok(false);
        }
        let request = StageRequest { session, ..StageRequest::new(self.kind(tool), args.clone()) };
        let Decision { ruling, .. } =
            self.scope.gate.decide_dry(&self.scope.agent.name, request).await?;
        match ruling.effect {
            Effect::Deny => Err(Code::Denied.because(ruling.reason)),
            // Neither `default_effect` nor a `pass` that has no runtime holds a read.
            Effect::RequireApproval => {
                Ok(matches!(ruling.cause, Cause::Default | Cause::NoRuntime))
            }
            Effect::Allow | Effect::Pass => Ok(true),
        }
    }

    /// Makes a call that passes, and stores nothing. `None` means that it must be staged.
    pub async fn read(
        &self,
        tool: &str,
        args: &Json,
        session: Option<String>,
        relay: Relay,
    ) -> Result<Option<Answer>> {
        if !self.passes(tool, args, session).await? {
            return Ok(None);
        }
        let params = mcp_call::params(tool, args);
        self.send("tools/call", params, relay, |live| live.is_read_only(tool)).await
    }

    /// Any request but one about tools.
    pub async fn request(&self, method: &str, params: Json, relay: Relay) -> Result<Answer> {
        let name = &self.server.settings.name;
        if !self.shares_all() {
            let agent = &self.scope.agent.name;
            let why = format!("{method} needs mcp.{name}.* among the kinds of the agent {agent}");
            return Err(Code::OutOfScope.because(why));
        }
        let (scope, server) = (self.scope.clone(), self.server.clone());
        let params =
            blocking(move || scope.keep_out(&server.settings, &params).map(|()| params)).await?;
        match method {
            "resources/subscribe" => Ok(self.follow(&params).await),
            // Agents share the connection, so one that leaves changes nothing upstream.
            "resources/unsubscribe" | "ping" => Ok(Ok(empty())),
            "logging/setLevel" => {
                locked(&self.server.wishes).log = true;
                Ok(self.live.link.follow_log().await.map(|()| empty()).map_err(refused))
            }
            "completion/complete"
            | "prompts/get"
            | "prompts/list"
            | "resources/list"
            | "resources/read"
            | "resources/templates/list" => {
                let params = if matches!(params, Json::Object(_)) { params } else { empty() };
                let answer = self.send(method, params, relay, |_| true).await?;
                Ok(answer.expect("it may always be sent"))
            }
            _ => Err(Code::BadRequest.because(format!("{method:?} is not passed on to {name}"))),
        }
    }

    /// What never reached the server goes to its next connection, if `may_send` still holds there.
    async fn send(
        &self,
        method: &str,
        params: Json,
        relay: Relay,
        may_send: impl Fn(&Live) -> bool,
    ) -> Result<Option<Answer>> {
        let relay = &Relay { agent: Some(self.scope.agent.name.clone()), ..relay };
        let (server, limit) = (&self.server, self.server.settings.timeout());
        let mut answer = self.live.link.request(method, params.clone(), relay, limit).await;
        if let Err(Silence::Unsent(_)) = answer {
            let live = server.live(&self.scope.gate, LIST_LIFE).await?;
            if !may_send(&live) {
                return Ok(None);
            }
            answer = live.link.request(method, params, relay, limit).await;
        }
        let name = &server.settings.name;
        let silent = |why| format!("the MCP server {name} gave no answer: {why}");
        answer.map(Some).map_err(|why| Code::TargetUnreachable.because(silent(why)))
    }

    async fn follow(&self, params: &Json) -> Answer {
        let uri = params.get("uri").and_then(Json::as_str);
        let uri = uri.ok_or_else(|| ErrorData::invalid_params("`uri` is missing", None))?;
        if uri.len() > MAX_FOLLOWED_URI_BYTES {
            return Err(ErrorData::invalid_params("`uri` is longer than 8 KiB", None));
        }
        let wishes = &self.server.wishes;
        if !locked(wishes).resources.contains(uri) {
            if locked(wishes).resources.len() >= MAX_FOLLOWED_RESOURCES {
                return Err(refused(format!("{MAX_FOLLOWED_RESOURCES} resources are followed")));
            }
            self.live.link.follow_resource(uri).await.map_err(refused)?;
            locked(wishes).resources.insert(uri.to_owned());
        }
        Ok(empty())
    }

    fn kind(&self, tool: &str) -> String {
        mcp_call::kind(&self.server.settings.name, tool)
    }
}

fn refused(why: String) -> ErrorData {
    ErrorData::internal_error(why, None)
}

fn empty() -> Json {
    Json::Object(Box::default())
}
