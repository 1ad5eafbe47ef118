//! `countersign backup`: copies a gate, running or not, into a new folder.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use countersign_client::home::Home;
use countersign_gate::backup::back_up;

use super::serve::Database;

/// Copy a gate's SQLite database, key and audit head into a new folder
///
/// It works beside a running gate, and verifies the copy. The folder holds the gate's signing key
/// and every payload, and only its owner can read it. Settings and policy files are not in it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  countersign backup /var/backups/countersign/$(date +%F)")]
pub struct Args {
    /// The folder to make
    folder: PathBuf,
    #[command(flatten)]
    database: Database,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let log = back_up(&Home::locate()?, args.database.url.as_deref(), &args.folder).await?;
    writeln!(
        io::stdout(),
        "The backup in {} is verified.\nentries  {}\nkey      {}\nhead     {}",
        args.folder.display(),
        log.head.seq,
        log.key,
        log.head.hash,
    )?;
    Ok(ExitCode::SUCCESS)
}
