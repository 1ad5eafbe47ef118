//! `countersign operator`: who may decide on a `serve` gate.

use std::path::PathBuf;
use std::process::ExitCode;

use countersign_client::home::Home;
use countersign_core::PublicKey;
use countersign_gate::admin::{Admin, Standing};

use super::serve::Database;
use crate::output;

/// Add, list and revoke the operators of a `serve` gate, without a restart
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  countersign operator revoke ops --config settings.yaml")]
pub enum Args {
    /// List an operator with one key in the settings; for a person, use `countersign invite`
    Add {
        /// What the operator is called in decisions and in the audit log
        name: String,
        /// Base64url of its 32 raw Ed25519 bytes
        #[arg(long, allow_hyphen_values = true)]
        key: String,
        #[command(flatten)]
        place: Place,
    },
    /// Show the operators and the open invitations
    List(Place),
    /// Revoke an operator's keys, or withdraw their invitation
    Revoke {
        /// As `list` shows it
        name: String,
        #[command(flatten)]
        place: Place,
    },
}

#[derive(clap::Args)]
pub struct Place {
    /// The gate's settings
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    #[command(flatten)]
    database: Database,
}

impl Place {
    pub async fn open(&self) -> anyhow::Result<Admin> {
        Ok(Admin::open(Home::locate()?, &self.config, self.database.url.as_deref()).await?)
    }
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args {
        Args::Add { name, key, place } => {
            place.open().await?.add(name.clone(), key.parse::<PublicKey>()?).await?;
            output::tell(&format!("{name} is an operator"));
        }
        Args::List(place) => {
            let operators = place.open().await?.operators().await?.into_iter();
            output::named_rows(operators.map(|(name, standing)| (name, describe(standing))))?;
        }
        Args::Revoke { name, place } => {
            place.open().await?.revoke(&name).await?;
            output::tell(&format!("{name} is revoked"));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(standing: Standing) -> String {
    match standing {
        Standing::Listed(key) => format!("listed   {key}"),
        Standing::Paired(key) => format!("paired   {key}"),
        Standing::InvitedUntil(time) => format!("invited  until {:.0}", time.timestamp()),
    }
}
