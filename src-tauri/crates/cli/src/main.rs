//! The `countersign` command: reads the command line, runs one command, and gives its exit code.

mod commands;
mod input;
mod output;
#[cfg_attr(unix, path = "platform/unix.rs")]
#[cfg_attr(windows, path = "platform/windows.rs")]
mod platform;
mod report;
mod service;
mod signals;
mod terminal;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use commands::Command;
use tokio::runtime::Builder;

/// A person approves what AI agents want to do.
///
/// An agent stages an action. The operator sees what would really change, and approves it with a
/// signed, single-use mark. Nothing runs without one.
#[derive(Parser)]
#[command(
    name = "countersign",
    version,
    max_term_width = 100,
    after_help = "\
Start with:
  countersign demo      See the whole loop in this terminal, with nothing to set up
  countersign connect   Gate Claude Code, Codex or Gemini CLI
  countersign doctor    Check this machine's set-up

Environment:
  COUNTERSIGN_URL       The gate that agents ask [default: the desktop app's]
  COUNTERSIGN_TOKEN     The agent's token
  COUNTERSIGN_CA        A PEM file of private certificate authorities to trust for the gate
  COUNTERSIGN_HOME      The folder for all data and settings"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    // Most runtimes go ahead when a hook ends with 1.
    let failure = match command {
        Command::Hook(_) => ExitCode::from(commands::hook::BLOCK),
        _ => ExitCode::FAILURE,
    };
    run(command).unwrap_or_else(|error| {
        // A reader that has had enough, such as `head`, needs no explanation.
        let reader_left =
            error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe);
        if !reader_left {
            output::tell(&countersign_core::text::without_errno(&format!("{error:#}")));
        }
        failure
    })
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    // Agents start this program for every action, so only a gate pays for worker threads.
    let mut builder = match command {
        Command::Serve(_) | Command::Eval(_) | Command::Demo(_) | Command::Acme(_) => {
            Builder::new_multi_thread()
        }
        _ => Builder::new_current_thread(),
    };
    let runtime = builder.enable_all().build()?;
    let outcome = runtime.block_on(command.run());
    // A blocked read of the terminal or of a desktop service must not hold up the exit.
    runtime.shutdown_background();
    outcome
}
