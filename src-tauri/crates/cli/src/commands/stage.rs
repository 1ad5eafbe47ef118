//! `countersign stage`: hands one action to the gate and prints the reply.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use countersign_client::agent::Agent;
use countersign_core::api::{Problem, StageRequest};
use countersign_core::{Json, Performer, Reply};

use crate::{input, output};

pub const EXIT_CODES: &str = "\
Exit codes:
  0  Applied, or approved for the agent to perform
  1  It failed, its outcome is unknown, or the gate refused the request or was not reached
  2  The command line is wrong
  3  Still waiting; nothing is lost
  4  Discarded, expired, stale or refused; nothing ran";

const EXAMPLES: &str = r#"Examples:
  echo '{"path": "notes.txt", "content": "hello\n"}' | countersign stage file.write --args -
  countersign stage file.delete --args delete.json --note "No longer used" --wait 600

Arguments of each kind:
  file.write    {path, content} or {path, content_base64}
  file.delete   {path}
  file.patch    {root, patch}
  command.run   {argv, cwd} or {script, cwd}
  tool.NAME     The tool's own arguments
  BACKEND.NAME  The operation's input, as `countersign backend list` gives it
A relative path starts at the agent's workspace, if it has just one."#;

/// Ask for approval of an action, and print the gate's reply as JSON
#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{EXIT_CODES}"))]
pub struct Args {
    /// What to do: file.write, file.delete, file.patch, command.run, tool.NAME or BACKEND.NAME
    kind: String,
    /// A JSON file with the action's arguments, or - for standard input
    #[arg(long, value_name = "FILE")]
    args: PathBuf,
    /// Wait this long for the outcome
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    wait: u64,
    #[command(flatten)]
    about: About,
    /// Who performs it once approved [default: agent for commands and tools, otherwise gate]
    #[arg(long, value_parser = PossibleValuesParser::new(["gate", "agent"])
        .try_map(|name| name.parse::<Performer>()))]
    performer: Option<Performer>,
    /// Makes a retry safe: the same key returns the first action
    #[arg(long, value_name = "KEY")]
    idempotency_key: Option<String>,
    #[command(flatten)]
    identity: Identity,
}

// Whose actions a command is about.
#[derive(clap::Args)]
pub struct Identity {
    /// The connection to act as, unless COUNTERSIGN_TOKEN is set [default: the only one]
    #[arg(long = "as", value_name = "NAME")]
    connection: Option<String>,
}

impl Identity {
    pub fn agent(&self) -> countersign_client::Result<Agent> {
        Agent::find(self.connection.as_deref())
    }
}

// What any request can say about itself.
#[derive(clap::Args)]
pub struct About {
    /// Why; the operator sees it as the agent's claim
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
    /// The piece of work that this belongs to
    #[arg(long, value_name = "NAME")]
    session: Option<String>,
    /// Expire after this long without a decision [default and most: 24 hours]
    #[arg(long, value_name = "SECONDS")]
    ttl: Option<u64>,
}

impl About {
    pub fn request(self, kind: String, args: Json, performer: Option<Performer>) -> StageRequest {
        let Self { note, session, ttl } = self;
        StageRequest { session, note, ttl_seconds: ttl, performer, ..StageRequest::new(kind, args) }
    }
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let json = input::json(&args.args, "the --args file").map_err(|error| {
        output::problem(Problem { code: "bad_request".into(), message: format!("{error:#}") })
    })?;
    let request = args.about.request(args.kind, json, args.performer);
    let agent = args.identity.agent().map_err(output::problem)?;
    let staged = match &args.idempotency_key {
        Some(key) => agent.stage_once(&request, key).await,
        None => agent.stage(&request).await,
    };
    print_outcome(&agent, staged, args.wait).await
}

/// Prints `latest`, or if that is pending, what has become of it within `seconds`.
pub async fn print_outcome(
    agent: &Agent,
    latest: countersign_client::Result<Reply>,
    seconds: u64,
) -> anyhow::Result<ExitCode> {
    let id = match &latest {
        Ok(reply) if seconds > 0 && reply.action.state.is_pending() => &reply.action.id,
        _ => return output::reply(latest),
    };
    if io::stderr().is_terminal() {
        output::tell(&format!("waiting for the operator to decide {id}"));
    }
    output::reply(agent.get(id, Duration::from_secs(seconds)).await)
        .with_context(|| format!("it is staged; ask again with `countersign status {id}`"))
}
