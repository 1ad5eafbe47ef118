//! `countersign pair`: becomes an operator of a `serve` gate, from a terminal.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use countersign_client::home::Home;
use countersign_client::keystore;
use countersign_client::pairing::{self, Invitation, Paired};

use crate::{input, output};

/// Pair with a `serve` gate as an operator
///
/// Asks for the invitation and for a passphrase, which protects the key that signs your decisions.
/// Without a terminal they are read from standard input, one on each line. Where there is a
/// keyring, a second key is kept in it, which can only read.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  countersign pair\n  countersign pair --list")]
pub struct Args {
    /// What `countersign invite` printed [default: ask, which keeps it out of the shell's history]
    invitation: Option<String>,
    /// What to call the gate here [default: its host name]
    #[arg(long)]
    name: Option<String>,
    /// Make only the signing key, even if there is a keyring
    #[arg(long)]
    no_keyring: bool,
    /// Show the paired gates instead
    #[arg(long, conflicts_with_all = ["invitation", "name", "no_keyring", "forget"])]
    list: bool,
    /// Remove a gate's pins and your keys for it from this machine instead
    #[arg(long, value_name = "NAME", conflicts_with_all = ["invitation", "name", "no_keyring"])]
    forget: Option<String>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    if args.list {
        let describe = |it: &Paired| format!("{}  as {}  {}", it.url, it.operator, it.public_key);
        output::named_rows(Paired::all(&home)?.iter().map(|it| (it.name.clone(), describe(it))))?;
    } else if let Some(name) = args.forget {
        let paired = Paired::all(&home)?.into_iter().find(|it| it.name == name);
        let paired = paired.with_context(|| format!("no paired gate is named {name}"))?;
        tokio::task::spawn_blocking(move || paired.forget(&home)).await??;
        output::tell(&format!("{name} is forgotten; its administrator can revoke you there"));
    } else {
        pair(&home, args).await?;
    }
    Ok(ExitCode::SUCCESS)
}

async fn pair(home: &Home, args: Args) -> anyhow::Result<()> {
    let pasted = args.invitation.map_or_else(|| input::secret("Invitation: "), Ok)?;
    let mut invitation: Invitation = pasted.parse()?;
    invitation.name = args.name.unwrap_or(invitation.name);
    let Invitation { url, operator, gate_key, .. } = &invitation;
    output::tell(&format!("pairing as {operator} with {url}, whose key is {gate_key}"));

    let passphrase = input::secret("Choose a passphrase: ")?;
    if io::stdin().is_terminal() {
        ensure!(input::secret("Type it again: ")? == passphrase, "the two passphrases differ");
    }
    let with_keyring =
        !args.no_keyring && tokio::task::spawn_blocking(keystore::has_keyring).await?;
    let paired = pairing::pair(home, &invitation, passphrase.into(), with_keyring).await?;
    output::tell(&format!("paired with {}; `countersign review` shows what waits", paired.name));
    Ok(())
}
