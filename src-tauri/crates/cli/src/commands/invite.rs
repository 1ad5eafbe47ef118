//! `countersign invite`: a one-time invitation, with which an operator pairs.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use jiff::SignedDuration;

use super::operator::Place;
use crate::output;

const LONGEST: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Invite an operator to a `serve` gate
///
/// Run it where the gate runs, with the gate's COUNTERSIGN_HOME. Whoever uses the invitation first
/// becomes that operator, so hand it over privately. The gate keeps only a digest of its secret.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  countersign invite ops --config settings.yaml")]
pub struct Args {
    /// What the operator is called in decisions and in the audit log
    name: String,
    /// How long it can be used, up to 168h
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = parse_life)]
    expires_in: Duration,
    /// Where the operator reaches the gate [default: `public_url`, else where it listens]
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    place: Place,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut admin = args.place.open().await?;
    let invitation = admin.invite(&args.name, args.url.as_deref(), args.expires_in).await?;
    output::tell(&format!(
        "{} can pair with {} once, until {:.0}, by pasting this into the app or `countersign pair`:",
        invitation.operator,
        invitation.url,
        invitation.expires.timestamp()
    ));
    writeln!(io::stdout(), "{invitation}")?;
    Ok(ExitCode::SUCCESS)
}

fn parse_life(text: &str) -> Result<Duration, &'static str> {
    let life = text.parse::<SignedDuration>().ok().and_then(|it| Duration::try_from(it).ok());
    life.filter(|life| !life.is_zero() && *life <= LONGEST)
        .ok_or("expected a time such as 15m or 24h, up to 168h")
}
