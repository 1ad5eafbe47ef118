//! `countersign connect`: shows the change to a client's settings, and makes it if the user agrees.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use countersign_client::Link;
use countersign_client::agent::{self, Agent, variable};
use countersign_client::home::Home;
use countersign_preview::LineChange;
use countersign_runtimes::connect::{Authority, Client, FileDiff, Plan, Request};
use strum::VariantNames;
use tokio::task::spawn_blocking;

use crate::output::tell;

const NOT_APPLIED: u8 = 3;

/// Connect a coding agent or an MCP client to the gate
///
/// It shows the change to the client's settings and asks before making it. The client gets an
/// identity of its own, which you then approve in the app's inbox. With COUNTERSIGN_URL and
/// COUNTERSIGN_TOKEN set, it gets that identity at a `serve` gate instead.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign connect claude-code
  countersign connect codex --move-mcp --dry-run
  countersign connect gemini --undo --yes

Exit codes:
  0  Done, nothing to do, or a dry run
  1  It failed, and nothing was changed
  3  Not confirmed, and nothing was changed")]
pub struct Args {
    /// cursor and claude-desktop get MCP only, and are untested
    #[arg(value_parser = PossibleValuesParser::new(Client::VARIANTS).try_map(|name| name.parse::<Client>()))]
    runtime: Client,
    /// Also move the client's MCP servers behind the gate
    #[arg(long, conflicts_with = "undo")]
    move_mcp: bool,
    /// Take Countersign out of the client's settings, and revoke its identity
    #[arg(long)]
    undo: bool,
    /// Only show the change
    #[arg(long)]
    dry_run: bool,
    /// Make the change without asking
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let remote = if args.undo { None } else { remote(args.runtime).await? };
    // The keyring blocks, and so does the question.
    spawn_blocking(move || show_and_apply(&args, remote)).await?
}

async fn remote(client: Client) -> anyhow::Result<Option<Link>> {
    let (url, token) = match (variable("COUNTERSIGN_URL"), variable("COUNTERSIGN_TOKEN")) {
        (None, None) => return Ok(None),
        (Some(url), Some(token)) => (url, token.trim().to_owned()),
        _ => bail!(
            "set both COUNTERSIGN_URL and COUNTERSIGN_TOKEN for a `serve` gate, or neither for \
             the desktop's"
        ),
    };
    let gate_key = Some(agent::gate_info(&url).await?.public_key);
    Agent::new(&url, &token)?.list(&[], None).await.context("COUNTERSIGN_TOKEN is refused")?;
    let agent = client.to_string();
    Ok(Some(Link { agent, token, url: Some(url), gate_key, gated_servers: Vec::new() }))
}

fn show_and_apply(args: &Args, remote: Option<Link>) -> anyhow::Result<ExitCode> {
    let (home, client, title) = (Home::locate()?, args.runtime, args.runtime.title());
    let url = remote.as_ref().and_then(|link| link.url.clone());
    let plan = match args.undo {
        true => Plan::undo(&home, Authority::File, client)?,
        false => Plan::connect(
            &home,
            Authority::File,
            Request { client, move_mcp: args.move_mcp, remote },
        )?,
    };
    let mut out = anstream::stdout();
    plan.diffs().iter().try_for_each(|diff| print(&mut out, diff))?;
    if let Some(url) = url {
        writeln!(out, "{title} will use COUNTERSIGN_TOKEN at {}.\n", url.trim().escape_debug())?;
    }
    if !plan.notes.is_empty() {
        writeln!(out, "Good to know:\n  - {}\n", plan.notes.join("\n  - "))?;
    }
    if plan.is_empty() {
        let state = if args.undo { "not connected" } else { "already connected" };
        writeln!(out, "{title} is {state}. Nothing to change.")?;
        return Ok(ExitCode::SUCCESS);
    } else if args.dry_run {
        writeln!(out, "This was a dry run. Nothing was changed.")?;
        return Ok(ExitCode::SUCCESS);
    } else if !args.yes && !is_confirmed()? {
        return Ok(NOT_APPLIED.into());
    }

    let needs_approval = plan.changes_settings();
    plan.apply()?;
    let (done, until) = match args.undo {
        true => ("disconnected, and its token is deleted", "to finish revoking its identity"),
        false => ("connected", "before you use it: only the window grants power"),
    };
    writeln!(out, "{title} is {done}. Restart it if it is running.")?;
    if needs_approval {
        writeln!(
            out,
            "Open the Countersign app and approve the change to settings.yaml in its inbox {until}."
        )?;
    }
    if !args.undo {
        writeln!(
            out,
            "It shows as unverified until its first call arrives. `countersign doctor` checks it."
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

fn print(out: &mut impl Write, diff: &FileDiff) -> io::Result<()> {
    let bold = Style::new().bold();
    let fate = match (diff.is_new, diff.is_removed) {
        (true, _) => " (new)",
        (_, true) => " (removed)",
        _ => "",
    };
    writeln!(out, "{bold}{}{bold:#}{fate}", diff.path)?;
    for line in &diff.lines {
        let (sign, style) = match line.change {
            None => ("", Style::new().dimmed()),
            Some(LineChange::Same) => (" ", Style::new()),
            Some(LineChange::Removed) => ("-", AnsiColor::Red.on_default()),
            Some(LineChange::Added) => ("+", AnsiColor::Green.on_default()),
        };
        writeln!(out, "{style}{sign}{}{style:#}", line.text)?;
    }
    writeln!(out)
}

fn is_confirmed() -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        tell("nothing was changed; to make this change, run the command again with --yes");
        return Ok(false);
    }
    write!(io::stderr(), "Make this change? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let agreed = ["y", "yes"].contains(&answer.trim().to_lowercase().as_str());
    if !agreed {
        tell("nothing was changed");
    }
    Ok(agreed)
}
