//! Each kind's arguments, checked. docs/contributing.md says how to add one.

pub mod backend_call;
pub mod command_run;
pub mod email_send;
mod file_delete;
mod file_patch;
pub mod file_restore;
mod file_unread;
mod file_write;
pub mod http_request;
pub mod mcp_call;
mod mcp_files;
pub(crate) mod payload;

use std::sync::Arc;

use command_run::CommandRun;
use countersign_core::interrupt::{REPLY, UNANSWERABLE};
use countersign_core::json::JsonError;
use countersign_core::policy::BUILT_IN;
use countersign_core::{Headline, Json, Performer, Proposal, Verb, text};

use self::backend_call::BackendCall;
use self::email_send::Email;
use self::http_request::HttpRequest;
use self::mcp_call::{Acceptance, McpCall};
use crate::plan::FileRequest;

/// An edit of the desktop's settings file. Only the gate stages it.
pub const SETTINGS: &str = "settings.adopt";
const MAX_TOOL_NAME_BYTES: usize = 200;

pub enum Request {
    Files(Arc<dyn FileRequest>),
    Command(CommandRun),
    Email(Box<Email>),
    Http(Box<HttpRequest>),
    Mcp(McpCall),
    Accept(Acceptance),
    Backend(BackendCall),
    /// A tool that only the agent's runtime knows, by name.
    Tool(String),
}

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("there is no kind {0:?}; the kinds are {kinds}", kinds = kinds_for_agents())]
    UnknownKind(String),
    #[error("args: {0}")]
    Args(String),
    /// The arguments are well formed, but do not fit the target.
    #[error("{0}")]
    Target(String),
    #[error("the action cannot be trusted: {0}")]
    Inconsistent(String),
}

impl From<JsonError> for RequestError {
    fn from(error: JsonError) -> Self {
        Self::Args(error.to_string())
    }
}

impl Request {
    pub fn parse(kind: &str, args: &Json) -> Result<Self, RequestError> {
        let request = match kind {
            "file.write" => file_write::parse,
            "file.delete" => file_delete::parse,
            "file.patch" => file_patch::parse,
            "command.run" => command_run::parse,
            "email.send" => email_send::parse,
            "http.request" => http_request::parse,
            file_restore::KIND => file_restore::parse,
            SETTINGS => file_write::parse,
            REPLY => reply,
            UNANSWERABLE => return Ok(Self::Tool(kind.to_owned())),
            mcp_call::ACCEPT => mcp_call::parse_acceptance,
            _ => {
                let call = mcp_call::parse(kind, args).or_else(|| backend_call::parse(kind, args));
                return call.unwrap_or_else(|| tool(kind));
            }
        };
        match args {
            Json::Object(_) => request(args),
            _ => Err(RequestError::Args("expected an object".into())),
        }
    }

    pub fn default_performer(&self) -> Performer {
        match self {
            Self::Command(_) | Self::Tool(_) => Performer::Agent,
            _ => Performer::Gate,
        }
    }

    /// What it does to files, if the gate has looked at them.
    pub fn checked_files(&self, proposal: &Proposal) -> Option<&Arc<dyn FileRequest>> {
        match self {
            Self::Files(file) | Self::Accept(Acceptance { file, .. }) => {
                proposal.target.as_ref().map(|_| file)
            }
            Self::Mcp(call) => call.files.as_ref().filter(|_| !proposal.files().is_empty()),
            _ => None,
        }
    }

    pub fn headline(&self, proposal: &Proposal) -> Headline {
        match self {
            Self::Files(request) => request.headline(proposal.files()),
            Self::Command(command) => Headline::new(Verb::Run, &command.line()),
            Self::Email(email) => Headline::new(Verb::Mail, &email.line()),
            Self::Http(request) => Headline::new(Verb::Request, &request.line()),
            Self::Mcp(McpCall { server, tool, .. }) => match self.checked_files(proposal) {
                Some(request) => request.headline(proposal.files()),
                None => Headline::new(Verb::Call, &format!("{server}.{tool}")),
            },
            Self::Accept(acceptance) => acceptance.file.headline(proposal.files()),
            Self::Backend(BackendCall { backend, operation, .. }) => {
                let summary = proposal.described().map_or(operation, |it| &it.summary);
                let verb = proposal.described().map_or(Verb::Update, crate::change::verb);
                Headline::new(verb, &format!("{backend}: {summary}"))
            }
            Self::Tool(name) => {
                let verb = match proposal.kind.as_str() {
                    REPLY => Verb::Reply,
                    UNANSWERABLE => Verb::Pause,
                    _ => Verb::Call,
                };
                Headline::new(verb, proposal.interrupt().map_or(name, |it| &it.name))
            }
        }
    }
}

fn kinds_for_agents() -> String {
    let built_in = BUILT_IN.iter().map(|known| known.kind);
    let open =
        Vec::from_iter(built_in.filter(|kind| ![file_restore::KIND, SETTINGS].contains(kind)));
    format!("{}, <backend>.<operation>, mcp.<server>.<tool> and tool.<name>", open.join(", "))
}

fn reply(args: &Json) -> Result<Request, RequestError> {
    match args {
        Json::Object(fields)
            if fields.len() == 1 && args.get("message").and_then(Json::as_str).is_some() =>
        {
            Ok(Request::Tool(REPLY.to_owned()))
        }
        _ => Err(RequestError::Args("a reply is {message: TEXT}".into())),
    }
}

fn tool(kind: &str) -> Result<Request, RequestError> {
    match kind.strip_prefix("tool.").filter(|name| is_tool_name(name)) {
        Some(name) => Ok(Request::Tool(name.to_owned())),
        None => Err(RequestError::UnknownKind(text::clip(kind, 80))),
    }
}

pub fn is_tool_name(name: &str) -> bool {
    (1..=MAX_TOOL_NAME_BYTES).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_graphic())
}
