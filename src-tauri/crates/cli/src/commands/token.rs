//! `countersign token`: a new agent token, and the line that tells a gate about it.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use countersign_client::system;
use countersign_core::Digest;

use crate::output;

/// Make an agent's token and its line for the settings of `serve`
///
/// Nothing is stored. The settings hold only the token's digest, so this is the one time that the
/// token is shown. For the desktop app's gate, add the agent in the window instead.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  countersign token builder")]
pub struct Args {
    /// What operators will see this agent as
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    name: String,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let token = system::new_token();
    // A JSON string is also a YAML string.
    let (name, digest) = (output::json(&args.name), Digest::of(&token));
    writeln!(
        io::stdout(),
        "# Add this under `agents:` in the settings:\n  \
         - {{name: {name}, token_sha256: \"{digest}\"}}\n\n\
         # Give this to the agent. It is not shown again:\n\
         export COUNTERSIGN_TOKEN={token}"
    )?;
    Ok(ExitCode::SUCCESS)
}
