//! `countersign review`: the inbox of a paired `serve` gate, in a terminal.

mod deciding;
mod inbox;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use countersign_client::home::Home;
use countersign_client::operator::Operator;
use countersign_client::pairing::Paired;
use countersign_core::text::one_line;
use inbox::Inbox;

use crate::input;

/// Approve or discard what waits at a paired gate, in this terminal
///
/// It lists what waits and follows new arrivals. Type a number to see that action in full, then
/// `a` to approve it or `d` to discard it, each with Enter. Pair first with `countersign pair`.
#[derive(clap::Args)]
pub struct Args {
    /// The gate's name here. It can be left out if only one is paired.
    gate: Option<String>,
}

/// The passphrase-protected key for one gate.
struct Key {
    home: Home,
    paired: Paired,
}

pub async fn run(Args { gate }: Args) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    let paired = choose(Paired::all(&home)?, gate.as_deref())?;
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "`review` needs a terminal, as a person must see what they approve; over SSH, use `ssh -t`"
    );
    let key = Key { home, paired };
    let operator = key.unlock().await?;
    Inbox::new(key, operator).run().await?;
    Ok(ExitCode::SUCCESS)
}

fn choose(mut all: Vec<Paired>, name: Option<&str>) -> anyhow::Result<Paired> {
    ensure!(
        !all.is_empty(),
        "no gate is paired; get an invitation from its administrator, and run `countersign pair`"
    );
    let names = all.iter().map(|paired| &*paired.name).collect::<Vec<_>>().join(", ");
    match name {
        Some(name) => (all.into_iter().find(|paired| paired.name == name))
            .with_context(|| format!("no paired gate is named {name}; there is {names}")),
        None if all.len() == 1 => Ok(all.remove(0)),
        None => bail!("several gates are paired ({names}); name one"),
    }
}

impl Key {
    async fn unlock(&self) -> anyhow::Result<Operator> {
        let Paired { operator, name, .. } = &self.paired;
        let prompt = one_line(&format!("Passphrase for {operator} at {name}: "));
        let typed = tokio::task::spawn_blocking(move || input::secret(&prompt)).await??;
        Ok(self.paired.unlock(&self.home, typed.into()).await?)
    }
}
