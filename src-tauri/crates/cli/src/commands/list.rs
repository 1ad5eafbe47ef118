//! `countersign list`: this agent's actions, a line each.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use countersign_core::{Action, Headline, State, text};

use super::stage::Identity;
use crate::output;

/// List this agent's actions, oldest first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign list --state staged
  countersign list --json | jq -r .id")]
pub struct Args {
    /// Only actions in these states, such as staged or applied,failed
    #[arg(long, value_delimiter = ',', value_parser = parse_state)]
    state: Vec<State>,
    /// Print each action as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    identity: Identity,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let agent = args.identity.agent()?;
    let mut out = BufWriter::new(io::stdout());
    let mut after = None;
    loop {
        let page = agent.list(&args.state, after.as_deref()).await?;
        for action in &page.actions {
            writeln!(out, "{}", if args.json { output::json(action) } else { row(action) })?;
        }
        out.flush()?;
        after = page.next;
        if after.is_none() {
            return Ok(ExitCode::SUCCESS);
        }
    }
}

fn row(action: &Action) -> String {
    let Headline { verb, subject } = &action.headline;
    text::one_line(&format!("{}  {:<10}  {verb:<7}  {subject}", action.id, action.state))
}

/// Serde's error lists the states.
fn parse_state(name: &str) -> serde_json::Result<State> {
    serde_json::from_value(name.into())
}
