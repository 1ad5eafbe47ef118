//! `countersign status`: what has become of one action.

use std::process::ExitCode;
use std::time::Duration;

use super::stage::{EXIT_CODES, Identity, print_outcome};
use crate::output;

/// Print what has become of an action, as JSON
#[derive(clap::Args)]
#[command(after_help = format!("Example:\n  countersign status \"$id\" --wait 600\n\n{EXIT_CODES}"))]
pub struct Args {
    /// The `action.id` that `stage` printed
    id: String,
    /// Wait this long for the outcome; with no number, until there is one
    #[arg(long, value_name = "SECONDS")]
    wait: Option<Option<u64>>,
    #[command(flatten)]
    identity: Identity,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let agent = args.identity.agent().map_err(output::problem)?;
    // Asking once first reports a wrong address now, not when the wait is over.
    let latest = agent.get(&args.id, Duration::ZERO).await;
    print_outcome(&agent, latest, args.wait.map_or(0, |seconds| seconds.unwrap_or(u64::MAX))).await
}
