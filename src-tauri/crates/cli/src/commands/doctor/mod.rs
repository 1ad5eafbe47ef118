//! `countersign doctor`: looks at the set-up and says how to mend each fault. It changes nothing.

mod connection;
mod data;
mod desktop;
mod runtimes;

use std::path::PathBuf;
use std::process::ExitCode;

use countersign_client::home::Home;
use tokio::task::spawn_blocking;

use super::serve::Database;
use crate::report::{Finding, Report};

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
    Ok(report.exit_code())
}
