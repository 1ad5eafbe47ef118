//! `countersign withdraw`: takes back an action that has not run.

use std::process::ExitCode;

use super::stage::Identity;
use crate::output;

/// Take back an action that has not run, and print the reply as JSON
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  countersign withdraw \"$id\"

Exit codes:
  0  Withdrawn
  1  It is too late, there is no such action, or the gate was not reached")]
pub struct Args {
    /// The `action.id` that `stage` printed
    id: String,
    #[command(flatten)]
    identity: Identity,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let agent = args.identity.agent().map_err(output::problem)?;
    // The reply's own code says "nothing ran", which here is what was asked for.
    output::reply(agent.withdraw(&args.id).await).map(|_| ExitCode::SUCCESS)
}
