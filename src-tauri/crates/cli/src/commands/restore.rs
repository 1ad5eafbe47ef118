//! `countersign restore`: puts a backup in service, and says what its administrator must check.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use countersign_client::home::Home;
use countersign_gate::backup::{Restored, restore, restore_in_place};

use super::serve::Database;

/// Put a backup in the place of a stopped gate's data
///
/// Whatever was waiting, approved or being applied when the backup was made may have run since.
/// It becomes `unknown`, and never runs again. Paired operators are revoked, as any of them may
/// have been since. The restore is written to the audit log.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign restore /var/backups/countersign/monday --replace
  countersign restore --in-place --database postgres://countersign@db/countersign")]
pub struct Args {
    /// A folder that `countersign backup` made
    #[arg(required_unless_present = "in_place")]
    folder: Option<PathBuf>,
    /// Rename the database, key and head that are there, rather than refuse
    #[arg(long)]
    replace: bool,
    /// The database is back already, from pg_restore or a snapshot: make it safe to serve
    #[arg(long, conflicts_with_all = ["folder", "replace"])]
    in_place: bool,
    /// Keep the backup's paired operators, even those who were revoked since, and list them
    #[arg(long)]
    keep_operators: bool,
    #[command(flatten)]
    database: Database,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (home, database) = (Home::locate()?, args.database.url.as_deref());
    let Restored { backup, unknown, operators, set_aside } = match &args.folder {
        Some(folder) => restore(folder, &home, database, args.replace, args.keep_operators).await?,
        None => restore_in_place(&home, database, args.keep_operators).await?,
    };
    let mut out = io::stdout();
    writeln!(out, "The gate is restored.\nentries  {}\nunknown  {unknown}", backup.head.seq)?;
    for path in set_aside {
        writeln!(out, "kept     {}", path.display())?;
    }
    let (label, advice) = match args.keep_operators {
        true => (
            "paired ",
            "Before you start the gate, revoke again any who was revoked since the backup.",
        ),
        false => ("revoked", "Invite again each revoked operator who should still have access."),
    };
    for name in &operators {
        writeln!(out, "{label}  {name}")?;
    }
    writeln!(out, "\nOperators must check and settle what is unknown. Open invitations are void.")?;
    if !operators.is_empty() {
        writeln!(out, "{advice}")?;
    }
    Ok(ExitCode::SUCCESS)
}
