//! The tools that a caller has, from every source, and where a call of each one goes.
//!
//! To add a source, chain it into [`from_gate`]. One whose calls are all staged needs only
//! [`Route::Stage`].

use std::collections::HashSet;
use std::sync::Arc;

use countersign_core::Json;
use serde_json::json;

use super::caller::{Caller, Server};
use super::own::{self, Own};
use super::{backends, take};
use crate::Error;
use crate::mcp::Upstream;

/// The tool that is listed for a server that is down.
pub const DOWN: &str = "server_is_down";

pub struct Tool {
    pub name: String,
    pub definition: Json,
    pub route: Route,
}

pub enum Route {
    Own(Own),
    /// The gate performs this kind, with the tool's arguments apart from `note`.
    Stage(String),
    /// The same, with all of the arguments.
    StageWhole(String),
    Read {
        backend: String,
        operation: String,
    },
    Hosted {
        server: String,
        upstream: Arc<Upstream>,
        tool: String,
        read_only: bool,
    },
    /// Stands in for the tools of a server that is down, so that they do not just vanish.
    Down(Error),
}

fn from_gate(caller: &Caller) -> Vec<Tool> {
    own::tools(caller)
}

pub async fn all(caller: &Caller) -> Vec<Tool> {
    let mut tools = from_gate(caller);
    let (of_backends, servers) = tokio::join!(backends::tools(caller, None), caller.servers(None));
    tools.extend(of_backends.into_iter().chain(servers.into_iter().flat_map(from_server)));
    let mut names = HashSet::new();
    tools.retain(|tool| names.insert(tool.name.clone()));
    tools
}

/// Starts only the server or asks only the backend that the name leads to.
pub async fn find(caller: &Caller, name: &str) -> Option<Tool> {
    let of_gate = from_gate(caller).into_iter().find(|tool| tool.name == name);
    if of_gate.is_some() || own::is_reserved(name) {
        return of_gate;
    }
    let answers = |tool: &Tool| tool.name == name || matches!(tool.route, Route::Down(_));
    match backends::tools(caller, Some(name)).await.into_iter().find(answers) {
        None => caller.servers(Some(name)).await.into_iter().flat_map(from_server).find(answers),
        of_backend => of_backend,
    }
}

fn from_server(Server { name: server, prefix, upstream }: Server) -> Vec<Tool> {
    let upstream = match upstream {
        Ok(upstream) => Arc::new(upstream),
        Err(error) => return vec![down(&server, &prefix, error)],
    };
    let tools = upstream.tools().into_iter().map(|tool| Tool {
        name: format!("{prefix}{}", tool.name),
        definition: tool.definition,
        route: Route::Hosted {
            server: server.clone(),
            upstream: upstream.clone(),
            tool: tool.name,
            read_only: tool.read_only,
        },
    });
    tools.filter(|tool| !own::is_reserved(&tool.name)).collect()
}

pub fn down(source: &str, prefix: &str, error: Error) -> Tool {
    let definition = json!({
        "description": format!(
            "The tools of {source} are missing for now: {error}. Tell the user, or call this to \
             try the server again."
        ),
        "inputSchema": { "type": "object" },
        "annotations": { "readOnlyHint": true },
    });
    Tool {
        name: format!("{prefix}{DOWN}"),
        definition: Json::of(&definition),
        route: Route::Down(error),
    }
}

impl Tool {
    /// Clients throw on an ordinary result that does not fit the `outputSchema`, as "staged" would
    /// not. So only a tool that passes through keeps its schema.
    pub fn has_output_schema(&self, is_older: bool) -> bool {
        let passes = matches!(self.route, Route::Hosted { read_only: true, .. });
        // The older generation knows only objects as structured results.
        let is_known = |schema: &Json| !is_older || schema.get("type") == Some(&"object".into());
        passes && self.definition.get("outputSchema").is_some_and(is_known)
    }

    pub fn listed(mut self, is_older: bool) -> Json {
        if !self.has_output_schema(is_older) {
            take(&mut self.definition, "outputSchema");
        }
        // The front offers no tasks, and a client that read this would ask for one.
        take(&mut self.definition, "execution");
        self.definition.set("name", Json::String(self.name));
        self.definition
    }
}
