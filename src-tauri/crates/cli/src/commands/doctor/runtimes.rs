//! Checks of each connected client: whatever would let it work on without the gate, or not at all.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Context;
use countersign_client::home::Home;
use countersign_client::{Error, Link};
use countersign_runtimes::connect::{Client, Fault, Progress, Status};
use serde_json::{Value, json};
use strum::VariantArray;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use super::{Finding, Report};

/// The earliest Claude Code that is known to honour `onFailure`.
const FAILS_CLOSED_FROM: [u32; 3] = [2, 1, 319];
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);

pub async fn connections(home: &Home, report: &mut Report) -> io::Result<()> {
    for &client in Client::VARIANTS {
        let (status, topic) = (Status::read(home, client, None), client.to_string());
        if let Ok(link) = Link::load(home, &topic) {
            report.add(&topic, identity(home, &link, &status).await)?;
            if let Some(finding) = ask_runtime(client).await {
                report.add(&topic, finding)?;
            }
        }
        for Fault { what, fix } in status.faults {
            report.add(&topic, Finding::problem(what, fix))?;
        }
    }
    Ok(())
}

async fn identity(home: &Home, link: &Link, status: &Status) -> Finding {
    let again = format!("connect it again: `countersign connect {}`", status.client);
    let answer = async {
        let info = countersign_client::agent::gate_info(&link.gate_url(home)?).await?;
        link.open(home)?.list(&[], None).await.map(|_| info.public_key)
    };
    let answer = answer.await;
    let is_refused = matches!(answer, Err(Error::Refused { status: 401, .. }));
    let is_revoked = status.progress == Progress::Revoked || is_refused && link.url.is_some();
    match (answer, status.progress) {
        _ if is_revoked => Finding::problem("its identity was revoked, or never approved", again),
        _ if is_refused || status.progress == Progress::Unapproved => Finding::problem(
            "its identity is not approved yet, so its calls are denied",
            "open the Countersign app, and approve the change to settings.yaml in its inbox",
        ),
        (Err(error), _) => super::connection::finding(error, "start the gate"),
        (Ok(key), _) if link.gate_key.is_some_and(|pinned| pinned != key) => Finding::problem(
            "the gate's key is not the one that was pinned",
            format!(
                "if you replaced the gate, `countersign connect {} --undo`, and {again}",
                status.client
            ),
        ),
        (_, Progress::Verified { since }) => {
            Finding::Fine(format!("verified by a call at {:.0}", since.timestamp()))
        }
        _ => Finding::warning(
            "unverified: no call from it has arrived yet",
            format!("restart {} and have it use a tool", status.title),
        ),
    }
}

async fn ask_runtime(client: Client) -> Option<Finding> {
    if !matches!(client, Client::ClaudeCode | Client::Codex) {
        return None;
    }
    let answer = async {
        let program = client.command().context("it is not on the PATH")?;
        if client == Client::Codex {
            codex_trust(&program).await
        } else {
            claude_version(&program).await
        }
    };
    let answer = tokio::time::timeout(ANSWER_TIMEOUT, answer).await.context("it did not answer");
    Some(answer.flatten().unwrap_or_else(|error| {
        let unknown =
            if client == Client::Codex { "whether it trusts the hooks" } else { "for its version" };
        let what = format!("cannot ask {} {unknown}: {error}", client.title());
        Finding::warning(what, "run `countersign doctor` in the shell in which you start it")
    }))
}

fn command(program: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command
        .args(args)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true);
    command
}

async fn claude_version(program: &Path) -> anyhow::Result<Finding> {
    let printed = String::from_utf8(command(program, &["--version"]).output().await?.stdout)?;
    let version = printed.split_whitespace().next().unwrap_or_default();
    let numbers =
        version.split(['.', '-']).take(3).map(str::parse).collect::<Result<Vec<u32>, _>>();
    Ok(match numbers.ok().context("it printed none")?[..] < FAILS_CLOSED_FROM[..] {
        true => Finding::problem(
            format!("version {version} may ignore `onFailure`, and run a call when the hook fails"),
            "update it to 2.1.319 or later: `claude update`",
        ),
        false => Finding::Fine(format!("version {version} blocks a call when the hook fails")),
    })
}

/// Trust is bound to a hash that only Codex knows how to make, so Codex is asked.
async fn codex_trust(program: &Path) -> anyhow::Result<Finding> {
    // With plugins on, it would go online to update them.
    let mut command = command(program, &["--disable", "plugins", "app-server"]);
    let mut server = command.stdin(Stdio::piped()).spawn()?;
    let (mut input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
    let client = json!({"name": "countersign", "version": env!("CARGO_PKG_VERSION")});
    for message in [
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": client}}),
        json!({"method": "initialized"}),
        json!({"id": 2, "method": "hooks/list", "params": {}}),
    ] {
        input.write_all(format!("{message}\n").as_bytes()).await?;
    }
    let mut lines = BufReader::new(output).lines();
    let answer = loop {
        let line = lines.next_line().await?.context("it ended without an answer")?;
        if let Some(answer) = serde_json::from_str::<Value>(&line).ok().filter(|it| it["id"] == 2) {
            break answer;
        }
    };
    // It ends with its input. A kill would reach only npm's wrapper around it.
    drop(input);
    server.wait().await?;

    let hooks = answer["result"]["data"][0]["hooks"].as_array().context("it is too old to say")?;
    let is_ours =
        |hook: &&Value| hook["command"].as_str().is_some_and(|it| it.contains(" hook codex"));
    let ours: Vec<_> = hooks.iter().filter(is_ours).collect();
    let runs = |hook: &&Value| {
        hook["enabled"] == true && (hook["trustStatus"] == "trusted" || hook["isManaged"] == true)
    };
    let skipped = ours.iter().filter(|hook| !runs(hook)).count();
    Ok(match (ours.len(), skipped) {
        (0, _) => Finding::problem(
            "Codex loads none of Countersign's hooks",
            "type /hooks in Codex to see why",
        ),
        (_, 0) => Finding::Fine("Codex trusts the hooks".to_owned()),
        (all, _) => Finding::problem(
            format!(
                "Codex skips {skipped} of Countersign's {all} hooks as untrusted or turned off"
            ),
            "open Codex, type /hooks, and trust them",
        ),
    })
}
