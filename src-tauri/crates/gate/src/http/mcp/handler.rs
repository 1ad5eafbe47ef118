//! What rmcp calls for each method. A result goes into the [`Exchange`]; rmcp gets an empty one.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;

use countersign_core::Json;
use rmcp::model::*;
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{RoleServer, ServerHandler};

use super::caller::Caller;
use super::calls::Call;
use super::exact::Exchange;
use super::library::{self, Library};
use super::notices::{Level, Notices};
use super::progress::Progress;
use super::sessions::{MAX_SUBSCRIPTIONS, Session};
use super::{object, tools};
use crate::mcp::{Answer, LOG_LEVEL_KEY};

const INSTRUCTIONS: &str = "A person reviews what these tools change, in the Countersign app. A \
    call that answers \"Staged\" has not failed and has not run: it runs by itself once it is \
    approved, even if you have finished. Do not repeat it or look for another way to do it. Go on \
    with other work, and use countersign_outcome when you need its result.";

type Context = RequestContext<RoleServer>;
type Outcome<T> = Result<T, ErrorData>;

#[derive(Clone)]
pub struct Handler {
    pub caller: Caller,
    pub exchange: Arc<Exchange>,
}

impl Handler {
    /// A cancelled request ends here, which withdraws nothing that it has staged.
    async fn answer(&self, context: &Context, work: impl Future<Output = Answer>) -> Outcome<()> {
        // The gate asks for no input, so it ignores any that is well formed.
        if let Some(Json::Object(inputs)) = self.exchange.params.get("inputResponses")
            && !inputs.values().all(|input| matches!(input, Json::Object(_)))
        {
            return Err(ErrorData::invalid_params("each input response must be an object", None));
        }
        let log_level = self.exchange.meta(LOG_LEVEL_KEY).and_then(|level| level.decode().ok());
        if log_level.is_some() {
            library::ask_for_logs(&self.caller).await;
        }
        let cancelled = async {
            match &self.caller.session {
                Some(session) => session.cancelled(&self.exchange.id).await,
                None => pending().await,
            }
        };
        let ended = || Err(ErrorData::internal_error("the request was cancelled", None));
        let result = tokio::select! {
            biased;
            never = self.pass_logs(context, log_level) => match never {},
            result = work => result,
            () = cancelled => ended(),
            () = context.ct.cancelled() => ended(),
        };
        result.map(|result| self.exchange.answer(result))
    }

    /// The newer generation asks for log messages request by request.
    async fn pass_logs(&self, context: &Context, least: Option<Level>) -> Infallible {
        let Some(least) = least else { return pending().await };
        let mut notices = Notices::new(self.caller.clone());
        while let Some(notice) = notices.next().await {
            if Level::of(&notice) >= Some(least) {
                let _ = context.peer.send_notification(notice).await;
            }
        }
        pending().await
    }

    fn library(&self, context: &Context) -> Library<'_> {
        Library { caller: &self.caller, exchange: &self.exchange, progress: Progress::new(context) }
    }

    fn session(&self) -> Outcome<&Session> {
        let needed =
            || ErrorData::invalid_request("send the Mcp-Session-Id that `initialize` gave", None);
        self.caller.session.as_deref().ok_or_else(needed)
    }

    /// What the servers offer between them. One that is down may yet offer anything.
    async fn describe(&self) -> ServerConfig {
        let servers = self.caller.servers(None).await;
        let offers = |has: fn(&ServerCapabilities) -> bool| {
            servers.iter().any(|server| {
                server.upstream.is_err()
                    || server.shared().is_some_and(|it| has(&it.info().capabilities))
            })
        };
        let mut info = self.get_info();
        let all = &mut info.capabilities;
        all.prompts.take_if(|_| !offers(|it| it.prompts.is_some()));
        all.completions.take_if(|_| !offers(|it| it.completions.is_some()));
        all.logging.take_if(|_| !offers(|it| it.logging.is_some()));
        all.resources.take_if(|_| !offers(|it| it.resources.is_some()));
        if let Some(resources) = &mut all.resources {
            resources.subscribe.take_if(|_| !offers(library::takes_subscriptions));
        }
        let theirs = servers.iter().filter_map(|server| {
            let text = server.upstream.as_ref().ok()?.instructions()?;
            Some(format!("\n\nFrom the server {}:\n{text}", server.name))
        });
        info.with_instructions(INSTRUCTIONS.to_owned() + &theirs.collect::<String>())
    }
}

fn is_older(context: &Context) -> bool {
    context
        .protocol_version()
        .is_none_or(|it| it.as_str() < ProtocolVersion::NO_INITIALIZE.as_str())
}

#[expect(deprecated, reason = "the older generation has logging and resources/subscribe")]
impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let all = ServerCapabilities::builder()
            .enable_logging()
            .enable_completions()
            .enable_prompts()
            .enable_prompts_list_changed()
            .enable_resources()
            .enable_resources_list_changed()
            .enable_resources_subscribe()
            .enable_tools()
            .enable_tool_list_changed();
        ServerConfig::new(all.build()).with_server_info(Implementation::new(
            "countersign",
            &self.caller.gate().info().version,
        ))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        _: Context,
    ) -> Outcome<InitializeResult> {
        let version = self.negotiate_initialize(&request)?.protocol_version;
        Ok(self.describe().await.with_protocol_version(version))
    }

    async fn discover(&self, _: Context) -> Outcome<DiscoverResult> {
        let versions = self.supported_protocol_versions().into_owned();
        Ok(DiscoverResult::from_server_info(versions, self.describe().await))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Outcome<ListToolsResult> {
        let list = async {
            let tools = tools::all(&self.caller).await.into_iter();
            let tools = tools.map(|tool| tool.listed(is_older(&context))).collect();
            Ok(object([("tools", Json::Array(tools))]))
        };
        self.answer(&context, list).await.map(|()| Default::default())
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        context: Context,
    ) -> Outcome<CallToolResponse> {
        let Self { caller, exchange } = self;
        let call = Call {
            caller,
            exchange,
            progress: Progress::new(&context),
            is_older: is_older(&context),
        };
        self.answer(&context, call.run()).await?;
        Ok(CallToolResult::success(Vec::new()).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Outcome<ListPromptsResult> {
        self.answer(&context, self.library(&context).list(library::PROMPTS)).await?;
        Ok(Default::default())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Outcome<ListResourcesResult> {
        self.answer(&context, self.library(&context).list(library::RESOURCES)).await?;
        Ok(Default::default())
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Outcome<ListResourceTemplatesResult> {
        self.answer(&context, self.library(&context).list(library::TEMPLATES)).await?;
        Ok(Default::default())
    }

    async fn get_prompt(
        &self,
        _: GetPromptRequestParams,
        context: Context,
    ) -> Outcome<GetPromptResponse> {
        self.answer(&context, self.library(&context).prompt()).await?;
        Ok(GetPromptResult::new(Vec::new()).into())
    }

    async fn read_resource(
        &self,
        _: ReadResourceRequestParams,
        context: Context,
    ) -> Outcome<ReadResourceResponse> {
        self.answer(&context, self.library(&context).resource()).await?;
        Ok(ReadResourceResult::new(Vec::new()).into())
    }

    async fn complete(
        &self,
        _: CompleteRequestParams,
        context: Context,
    ) -> Outcome<CompleteResult> {
        self.answer(&context, self.library(&context).completion()).await?;
        Ok(Default::default())
    }

    async fn set_level(&self, request: SetLevelRequestParams, _: Context) -> Outcome<()> {
        let level = Json::of(&request.level).decode().map_err(crate::Error::from)?;
        self.session()?.set_level(level);
        library::ask_for_logs(&self.caller).await;
        Ok(())
    }

    async fn subscribe(&self, request: SubscribeRequestParams, _: Context) -> Outcome<()> {
        let session = self.session()?;
        if !session.subscribe(&request.uri) {
            let limit = format!("a session may have {MAX_SUBSCRIPTIONS} subscriptions");
            return Err(ErrorData::invalid_request(limit, None));
        }
        let subscribed = library::subscribe(&self.caller, &request.uri).await;
        subscribed.map(drop).inspect_err(|_| session.unsubscribe(&request.uri))
    }

    /// The server is not told: other clients share its connection.
    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: Context) -> Outcome<()> {
        self.session().map(|session| session.unsubscribe(&request.uri))
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut accepted = requested.clone();
        accepted
            .resource_subscriptions
            .iter_mut()
            .for_each(|uris| uris.truncate(MAX_SUBSCRIPTIONS));
        Some(accepted)
    }

    async fn listen(&self, context: SubscriptionContext) -> Outcome<()> {
        let mut notices = Notices::new(self.caller.clone());
        let pass_on = async {
            for uri in context.accepted().resource_subscriptions.iter().flatten() {
                // The protocol has no way to refuse one resource once the rest are acknowledged.
                let _ = library::subscribe(&self.caller, uri).await;
            }
            while let Some(notice) = notices.next().await {
                // The sink refuses what the client did not ask for.
                let _ = context.sink().send(notice).await;
            }
        };
        tokio::select! {
            () = pass_on => Ok(()),
            () = context.cancelled() => Ok(()),
        }
    }
}

impl From<crate::Error> for ErrorData {
    fn from(error: crate::Error) -> Self {
        Self::internal_error(error.to_string(), Some(serde_json::json!({ "code": error.code() })))
    }
}
