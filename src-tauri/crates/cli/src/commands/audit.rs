//! `countersign audit`: exports a gate's log, and checks an exported one offline.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use countersign_client::home::Home;
use countersign_core::audit::{Verified, Verifier};
use countersign_core::{Digest, PublicKey, text};
use countersign_gate::audit::Log;

use super::serve::Database;
use crate::output::tell;

/// Export the audit log, or verify an exported one
#[derive(clap::Subcommand)]
pub enum Args {
    /// Write the log to standard output as JSON Lines
    ///
    /// It works beside a running gate. The gate's key and the log's head go to standard error:
    /// keep them somewhere that the gate's account cannot write, and give them to `verify`.
    #[command(after_help = "\
Example:
  countersign audit export > audit.jsonl

Exit codes:
  0  Exported
  1  It could not be read or written, or it was exported but does not verify")]
    Export(Database),
    /// Check every link, signature and mark of an exported log, offline
    #[command(after_help = "\
Examples:
  countersign audit verify audit.jsonl --key \"$key\" --head \"$head\"
  countersign audit export | countersign audit verify -

Exit codes:
  0  The log is intact
  1  It is not, and the message names the first bad line; or it could not be read")]
    Verify(Box<Verify>),
}

#[derive(clap::Args)]
pub struct Verify {
    /// The exported log, or - for standard input
    file: PathBuf,
    /// The gate's public key. Without it, the log vouches for itself
    #[arg(long, allow_hyphen_values = true)]
    key: Option<PublicKey>,
    /// A hash that the log must reach. Without it, a cut tail goes unnoticed
    #[arg(long, value_name = "HASH")]
    head: Option<Digest>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args {
        Args::Export(database) => export(database).await?,
        Args::Verify(args) => verify(*args)?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn export(database: Database) -> anyhow::Result<()> {
    let log = Log::open(&Home::locate()?, database.url.as_deref()).await?;
    // A broken log is exported all the same: it is the evidence.
    let mut out = BufWriter::new(io::stdout());
    let head = log.export(&mut out).await?;
    out.flush()?;
    let key = log.verify().await.context("the log was exported, but it does not verify")?.key;
    tell(&format!("exported {} entries; verify with --key {key} --head {}", head.seq, head.hash));
    Ok(())
}

fn verify(Verify { file: path, key, head }: Verify) -> anyhow::Result<()> {
    let verifier = Verifier::new(key, head);
    let verified = if path.as_os_str() == "-" {
        check(io::stdin().lock(), verifier)?
    } else {
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        check(BufReader::new(file), verifier).with_context(|| path.display().to_string())?
    };
    writeln!(
        io::stdout(),
        "The log is intact.\nentries  {}\nmarks    {}\ngate     {}\nkey      {}\nhead     {}",
        verified.head.seq,
        verified.marks,
        text::one_line(&verified.gate),
        verified.key,
        verified.head.hash,
    )?;
    if key.is_none() {
        tell("no --key was given, so this does not show who signed the log");
    }
    if head.is_none() {
        tell("no --head was given, so a cut tail would go unnoticed");
    }
    Ok(())
}

fn check(mut log: impl BufRead, mut verifier: Verifier) -> anyhow::Result<Verified> {
    /// Room for an entry whose mark filled a request.
    const MAX_LINE_BYTES: u64 = 64 << 20;
    for number in 1_u64.. {
        let mut line = String::new();
        let read = log.by_ref().take(MAX_LINE_BYTES + 1).read_line(&mut line);
        let unreadable = match read.map(|bytes| bytes as u64) {
            Ok(0) => break,
            Ok(1..=MAX_LINE_BYTES) => {
                verifier.line(&line)?;
                continue;
            }
            Ok(_) => anyhow!("line {number} is longer than {} MiB", MAX_LINE_BYTES >> 20),
            Err(error) => anyhow!(error).context(format!("line {number}")),
        };
        // An earlier break comes first.
        verifier.check_batch()?;
        return Err(unreadable);
    }
    Ok(verifier.finish()?)
}
