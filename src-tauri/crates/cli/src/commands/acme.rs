//! `countersign acme`: the ACME store, behind a gate of its own or alone.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use countersign_client::agent::variable;
use countersign_client::system;
use countersign_core::PublicKey;
use countersign_core::text::one_line;
use countersign_demo::acme::{self, FaultKind, Options, Store, Trust};
use countersign_demo::shop::{POLICY, Shop};
use countersign_gate::http;
use serde_json::json;
use strum::VariantNames;

use super::demo::review::Reviewer;
use super::demo::throwaway::Throwaway;
use crate::signals::Stops;
use crate::terminal::keyboard::Keyboard;

const BEARER: &str = "ACME_BEARER";

/// Run ACME, a small store to try your own agent on
///
/// It starts the store behind a throwaway gate, prints the entry for your MCP client, and asks you
/// in this terminal about each change. With --listen it runs the store alone, for a gate of yours.
#[derive(clap::Args)]
pub struct Args {
    /// Run the store alone on this loopback address; port 0 picks a free one
    ///
    /// It then needs the bearer token in ACME_BEARER, or a mark signed by a --gate-key. With
    /// neither, it makes a token and prints it.
    #[arg(long, value_name = "ADDR", value_parser = super::serve::parse_address)]
    listen: Option<SocketAddr>,
    /// A public key whose marks it applies; give each operator's, and the gate's for its rules
    #[arg(long, value_name = "KEY", requires = "listen", allow_hyphen_values = true)]
    gate_key: Vec<PublicKey>,
    /// Read fault switches from standard input, as it always does without --listen
    #[arg(long, requires = "listen")]
    faults: bool,
    /// Keep the store in this SQLite file, which is stocked if it is new [default: in memory]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Plant hostile listings on P0001, P0003 and so on, each with a benign twin on the next
    #[arg(long)]
    hostile: bool,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut stops = Stops::catch()?;
    let store = open(args.data.as_deref(), args.hostile).await?;
    if let Some(address) = args.listen {
        tokio::select! {
            ended = alone(&store, address, &args) => ended?,
            _ = stops.next() => {}
        }
    } else {
        let throwaway = Throwaway::open().await?;
        let ended = tokio::select! {
            ended = behind(&throwaway, store) => ended,
            _ = stops.next() => Ok(()),
        };
        throwaway.gate.close().await;
        ended?;
    }
    Ok(ExitCode::SUCCESS)
}

async fn open(data: Option<&Path>, hostile: bool) -> anyhow::Result<Store> {
    let options = Options { hostile, ..Options::default() };
    let Some(path) = data else { return Ok(Store::in_memory(options).await?) };
    Store::open(path, options).await.with_context(|| format!("cannot open {}", path.display()))
}

async fn alone(store: &Store, address: SocketAddr, args: &Args) -> anyhow::Result<()> {
    let listener = http::bind(address).await?;
    writeln!(io::stdout(), "listening on http://{}", listener.local_addr()?)?;
    let mut trust = Trust::default().signers(args.gate_key.iter().copied());
    if let Some(bearer) = variable(BEARER) {
        trust = trust.bearer(&bearer);
    } else if args.gate_key.is_empty() {
        let bearer = system::new_token();
        writeln!(io::stdout(), "bearer token, for the gate alone: {bearer}")?;
        trust = trust.bearer(&bearer);
    }
    let switches = async {
        let Some(mut keyboard) = args.faults.then(Keyboard::default) else { return Ok(()) };
        while let Some(line) = keyboard.line().await? {
            switch(store, &line)?;
        }
        Ok(())
    };
    tokio::try_join!(
        acme::serve(store.clone(), listener, trust, std::future::pending()),
        switches
    )?;
    Ok(())
}

async fn behind(throwaway: &Throwaway, store: Store) -> anyhow::Result<()> {
    let shop = Shop::open(store, throwaway.signers()).await?;
    let (url, serving) = throwaway.start(|settings| shop.grant(settings), POLICY).await?;
    let headers = json!({ "Authorization": format!("Bearer {}", shop.token) });
    let entry = json!({ "type": "http", "url": format!("{url}/mcp"), "headers": headers });
    writeln!(
        io::stdout(),
        "ACME is open, behind a gate that lasts until Ctrl-C. Give your MCP client this:\n\n{}\n\n\
         Ask it, say, to take 10% off the kettles. Each change waits for you here.\n{}",
        json!({ "mcpServers": { "acme": entry } }),
        switches()
    )?;

    let reviews = async {
        let (mut keyboard, mut changes) = (Keyboard::default(), throwaway.gate.changes(0));
        loop {
            tokio::select! {
                changed = changes.next() => drop(changed?),
                line = keyboard.line() => {
                    switch(&shop.store, &line?.context("the input ended, so nobody can approve")?)?;
                }
            }
            let mut reviewer = Reviewer { throwaway, keyboard: Some(&mut keyboard) };
            while reviewer.review_oldest().await? {}
        }
    };
    tokio::select! {
        served = serving => served,
        ended = reviews => ended,
    }
}

fn switches() -> String {
    format!("To make the store misbehave, type one of: {}, off.", FaultKind::VARIANTS.join(", "))
}

fn switch(store: &Store, line: &str) -> io::Result<()> {
    let fault = match line.parse::<FaultKind>() {
        Ok(kind) => Some(kind.into()),
        Err(_) if line == "off" => None,
        Err(_) if line.is_empty() => return Ok(()),
        Err(_) => {
            return writeln!(io::stdout(), "“{}” is no fault. {}", one_line(line), switches());
        }
    };
    store.inject(fault);
    writeln!(io::stdout(), "fault: {line}")
}
