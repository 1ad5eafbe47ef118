//! `countersign doctor`: looks at the set-up and says how to mend each fault. It changes nothing.

mod connection;
mod data;
mod desktop;
mod runtimes;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use countersign_client::home::Home;
use countersign_core::text;
use tokio::task::spawn_blocking;

use super::serve::Database;

/// Check the set-up and say how to fix what is wrong; changes nothing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign doctor
  countersign doctor --config settings.yaml

Exit codes:
  0  No problems; a warning is something that not every use needs
  1  At least one problem")]
pub struct Args {
    /// The settings of a `serve` gate, which needs no desktop [default: the desktop app's]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    database: Database,
}

enum Finding {
    Fine(String),
    Warning { what: String, fix: String },
    Problem { what: String, fix: String },
}

impl Finding {
    fn warning(what: impl Display, fix: impl Display) -> Self {
        Self::Warning { what: what.to_string(), fix: fix.to_string() }
    }

    fn problem(what: impl Display, fix: impl Display) -> Self {
        Self::Problem { what: what.to_string(), fix: fix.to_string() }
    }
}

/// Prints each finding as it comes, since a check of a long log takes a while.
#[derive(Default)]
struct Report {
    has_problem: bool,
}

impl Report {
    fn add(&mut self, topic: &str, finding: Finding) -> io::Result<()> {
        self.has_problem |= matches!(finding, Finding::Problem { .. });
        let (label, colour, what, fix) = match finding {
            Finding::Fine(what) => ("ok", AnsiColor::Green, what, None),
            Finding::Warning { what, fix } => ("warning", AnsiColor::Yellow, what, Some(fix)),
            Finding::Problem { what, fix } => ("problem", AnsiColor::Red, what, Some(fix)),
        };
        let indented = |words: &str| text::plain(words).replace('\n', &format!("\n{:24}", ""));
        let style = colour.on_default();
        let mut out = anstream::stdout();
        writeln!(out, "{style}{label:<9}{style:#}{topic:<15}{}", indented(&what))?;
        fix.map_or(Ok(()), |fix| writeln!(out, "{:24}fix: {}", "", indented(&fix)))
    }
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    let mut report = Report::default();
    report.add("home", data::home(&home))?;
    report.add("settings", data::settings(&home, args.config.as_deref()))?;
    let (owner, config) = (home.clone(), args.config.clone());
    for finding in spawn_blocking(move || data::secrets(&owner, config.as_deref())).await? {
        report.add("secret", finding)?;
    }
    data::database(&home, args.database.url.as_deref(), &mut report).await?;
    connection::gate(&home, &mut report).await?;
    runtimes::connections(&home, &mut report).await?;
    if args.config.is_none() {
        desktop::services(&mut report).await?;
    }
    Ok(if report.has_problem { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
