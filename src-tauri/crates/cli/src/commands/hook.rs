//! `countersign hook`: what a coding agent runs around each of its tool calls.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use countersign_client::home::Home;
use countersign_runtimes::Runtime;
use countersign_runtimes::hook::{self, LONGEST_DEADLINE_SECONDS, Response};
use strum::VariantNames;

use crate::signals::Stops;

/// The one code that blocks a call in every runtime, given a reason on standard error.
pub const BLOCK: u8 = 2;

/// Answer one event of a coding agent's hook
///
/// The runtime starts this itself, with the event on standard input. `countersign connect` sets
/// that up.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  countersign hook claude-code < event.json

Exit codes:
  0  The answer, which may be a denial, is on standard output
  2  The event or the command line could not be read, which blocks the call")]
pub struct Args {
    /// Whose dialect to speak, and which connection to use
    #[arg(value_parser = PossibleValuesParser::new(Runtime::VARIANTS).try_map(|it| it.parse::<Runtime>()))]
    runtime: Runtime,
    /// Stop waiting for the operator after this long
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = LONGEST_DEADLINE_SECONDS,
        value_parser = clap::value_parser!(u64).range(1..=LONGEST_DEADLINE_SECONDS)
    )]
    deadline: u64,
    /// Countersign's folder, in place of COUNTERSIGN_HOME
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    if let Some(folder) = args.home {
        Home::choose(folder);
    }
    let mut stops = Stops::catch()?;
    let stop = async {
        stops.next().await;
    };
    match hook::respond(args.runtime, io::stdin(), Duration::from_secs(args.deadline), stop).await {
        Response::Answer(answer) => writeln!(io::stdout(), "{answer}")?,
        Response::Block(reason) => {
            writeln!(io::stderr(), "{reason}")?;
            return Ok(ExitCode::from(BLOCK));
        }
    }
    Ok(ExitCode::SUCCESS)
}
