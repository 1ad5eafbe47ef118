//! `mcp.<server>.<tool>`: a call of a tool of an MCP server, whose arguments are the tool's own.

use std::sync::Arc;

use countersign_core::Json;

use super::{Request, RequestError, file_write, is_tool_name, mcp_files};
use crate::plan::FileRequest;

/// Accepts a server's changed tools. Only the gate stages it.
pub const ACCEPT: &str = "settings.accept_tools";

pub struct McpCall {
    pub server: String,
    pub tool: String,
    pub args: Json,
    /// What the reference filesystem server would make of it.
    pub files: Option<Arc<dyn FileRequest>>,
}

/// Changed definitions, shown as a write of the file that [`accept_path`] names.
pub struct Acceptance {
    pub server: String,
    pub changes: String,
    pub(super) file: Arc<dyn FileRequest>,
}

/// What a definition says of its tool, with the protocol's defaults. Nothing proves it.
pub struct Claims {
    pub read_only: bool,
    pub destructive: bool,
    pub idempotent: bool,
    pub open_world: bool,
}

pub fn kind(server: &str, tool: &str) -> String {
    format!("mcp.{server}.{tool}")
}

/// `None` if it is another kind.
pub fn parse(kind: &str, args: &Json) -> Option<Result<Request, RequestError>> {
    let names = kind.strip_prefix("mcp.")?.split_once('.');
    let (server, tool) =
        names.filter(|(server, tool)| is_tool_name(server) && is_tool_name(tool))?;
    if !matches!(args, Json::Object(_)) {
        return Some(Err(RequestError::Args("expected an object".into())));
    }
    let files = mcp_files::parse(tool, args);
    let (server, tool, args) = (server.into(), tool.into(), args.clone());
    Some(Ok(Request::Mcp(McpCall { server, tool, args, files })))
}

pub fn parse_acceptance(args: &Json) -> Result<Request, RequestError> {
    let arg = |name| args.get(name).and_then(Json::as_str).unwrap_or_default();
    let (server, changes) = (accepted_server(arg("path")).into(), arg("content").into());
    Ok(Request::Accept(Acceptance { server, changes, file: file_write::request(args)? }))
}

/// Of `tools/call`.
pub fn params(tool: &str, args: &Json) -> Json {
    let fields = [("name".into(), tool.into()), ("arguments".into(), args.clone())];
    Json::Object(Box::new(fields.into_iter().collect()))
}

pub fn claims(definition: &Json) -> Claims {
    let hint = |name, default| match definition.get("annotations").and_then(|it| it.get(name)) {
        Some(Json::Bool(claimed)) => *claimed,
        _ => default,
    };
    let read_only = hint("readOnlyHint", false);
    Claims {
        read_only,
        destructive: !read_only && hint("destructiveHint", true),
        idempotent: read_only || hint("idempotentHint", false),
        open_world: hint("openWorldHint", true),
    }
}

pub fn description(definition: &Json) -> &str {
    definition.get("description").and_then(Json::as_str).unwrap_or_default()
}

/// The name under which a server's definitions are shown as a file.
pub fn accept_path(server: &str) -> String {
    format!("{server}/tools.json")
}

/// The reverse of [`accept_path`].
pub fn accepted_server(path: &str) -> &str {
    path.split_once('/').map_or(path, |(server, _)| server)
}
