//! `countersign mcp`: an MCP server on stdin and stdout, which is a bridge to the gate's front.

mod away;
mod bridge;
mod stdio;

use std::collections::HashMap;
use std::process::ExitCode;
use std::sync::Arc;

use countersign_core::api::{MAX_WAIT_SECONDS, MCP_HOLD_SECONDS};
use tokio::task::{AbortHandle, JoinSet};

use self::bridge::Bridge;

/// Serve the gate's MCP servers and its own tools on stdin and stdout
///
/// An MCP client starts this command. Read-only tools pass through. Any other call is staged, and
/// is applied on approval even if the client has exited.
#[derive(clap::Args)]
#[command(after_help = "\
Example, in a client's settings:
  {\"command\": \"countersign\", \"args\": [\"mcp\", \"--as\", \"claude-code\"]}

Exit codes:
  0  The client closed stdin")]
pub struct Args {
    /// The connection that `countersign connect` made, unless COUNTERSIGN_TOKEN is set
    #[arg(long = "as", value_name = "NAME")]
    connection: Option<String>,
    /// Serve only this server, under its own names
    #[arg(long)]
    server: Option<String>,
    /// How long a call waits for a decision before it answers "staged". Keep it below the client's
    /// own timeout
    #[arg(long, value_name = "SECONDS", default_value_t = MCP_HOLD_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=MAX_WAIT_SECONDS))]
    hold: u64,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let bridge = Arc::new(Bridge::new(args));
    let mut messages = stdio::messages();
    // Requests end by themselves. Streams of notifications end when these are dropped.
    let (mut requests, mut streams) = (JoinSet::new(), JoinSet::new());
    let mut open = HashMap::<String, AbortHandle>::new();
    while let Some(message) = messages.recv().await {
        while requests.try_join_next().or_else(|| streams.try_join_next()).is_some() {}
        open.retain(|_, task| !task.is_finished());
        let bridge = bridge.clone();
        match (message.id.as_ref().map(ToString::to_string), message.method.as_str()) {
            (None, "notifications/initialized") if bridge.begin_session() => {
                streams.spawn(bridge.pass_notifications());
            }
            (None, "notifications/cancelled") => {
                // Hanging up is how HTTP cancels.
                let request = message.params.request_id.map(|id| id.to_string());
                request.and_then(|id| open.remove(&id)).inspect(|task| task.abort());
            }
            // The gate asks clients nothing, and heeds no other notification.
            (None, _) | (_, "") => {}
            (Some(id), "subscriptions/listen") => {
                open.insert(id, streams.spawn(bridge.listen(message)));
            }
            (Some(id), _) => {
                open.insert(id, requests.spawn(bridge.request(message)));
            }
        }
    }
    while requests.join_next().await.is_some() {}
    Ok(ExitCode::SUCCESS)
}
