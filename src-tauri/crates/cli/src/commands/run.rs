//! `countersign run`: asks first, then runs a command in this process's place and reports on it.

use std::path::Path;
use std::process::{ExitCode, ExitStatus};
use std::time::Duration;
use std::{env, io};

use anyhow::{Context, bail, ensure};
use countersign_client::agent::Agent;
use countersign_client::platform::{ending_signal, pass_arguments};
use countersign_client::system;
use countersign_core::api::StageRequest;
use countersign_core::lifecycle::Verdict;
use countersign_core::{Action, Digest, Json, Performer, Proposal, Reply, State};
use countersign_preview::Request;
use countersign_preview::kinds::command_run::CommandRun;
use serde_json::json;
use tokio::process::Command;

use super::stage::{About, Identity};
use crate::output::tell;
use crate::platform::terminate;
use crate::signals::{self, Stop, Stops};

const KIND: &str = "command.run";
/// Whoever pressed Ctrl-C is not kept waiting on a gate that does not answer.
const WITHDRAWAL_TIMEOUT: Duration = Duration::from_secs(10);

/// Ask for approval of a command, then run it here
///
/// The command runs once, in this folder and with this environment, input and output. No shell
/// reads it. If the operator edits it, their version runs instead. Ctrl-C while it waits
/// withdraws the request.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign run -- git push --force-with-lease
  countersign run --note \"Release 2.1\" --ttl 900 -- sh -c 'make && make deploy'

Exit codes: the command's own if it ran (128 + N if signal N ended it). Otherwise:
  1         The gate refused the request, was not reached, or approved something else
  4         Discarded, expired or refused
  126, 127  Approved, but it could not be started, or was not found
  130, 143  Interrupted or terminated while waiting")]
pub struct Args {
    #[command(flatten)]
    about: About,
    #[command(flatten)]
    identity: Identity,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let agent = args.identity.agent()?;
    let cwd = env::current_dir().context("cannot tell which folder this is")?;
    let cwd = cwd.to_str().context("this folder's name is not UTF-8, so it cannot be shown")?;
    let command = Json::of(&json!({ "argv": args.command, "cwd": cwd }));
    let request = args.about.request(KIND.into(), command, Some(Performer::Agent));
    let key = system::new_id();

    let mut stops = Stops::catch()?;
    let decided = tokio::select! {
        biased;
        stop = stops.next() => {
            withdraw(&agent, &request, &key).await;
            return Ok(signals::exit_code(stop as i32).into());
        }
        decided = ask(&agent, &request, &key) => decided?,
    };
    if decided.action.state != State::Approved {
        // An `ok` here means that someone else with this token redeemed it.
        ensure!(decided.exit_code() != 0, "the approval is already spent; nothing ran here");
        tell(&decided.message);
        return Ok(decided.exit_code().into());
    }

    let Action { id, hash, edited_by, args: edit, .. } = decided.action;
    let approved = edit.filter(|_| edited_by.is_some()).unwrap_or(request.args);
    ensure!(
        hash == hash_of(approved.clone()),
        "what was approved is not this command; nothing ran"
    );
    let command =
        runnable(&approved).context("the operator's edit cannot run here; nothing ran")?;
    let released = agent.redeem(&id, hash).await.context("nothing ran")?.action;
    ensure!(
        (released.state, released.hash) == (State::Released, hash),
        "the gate did not release this command; nothing ran"
    );
    if let Some(operator) = edited_by {
        let (line, cwd) = (command.line(), &command.cwd);
        tell(&format!("the operator ({operator}) edited the command; running in {cwd}: {line}"));
    }

    let (code, verdict, result) = perform(&command, stops).await?;
    if let Err(error) = agent.report(&id, verdict, Some(result)).await {
        tell(&format!("the gate was not told how the command ended: {error}"));
    }
    Ok(code.into())
}

async fn ask(agent: &Agent, request: &StageRequest, key: &str) -> anyhow::Result<Reply> {
    let mut reply = agent.stage_once(request, key).await?;
    let mut awaited = None;
    // An edit is a new action, with a lifetime of its own.
    while reply.action.state.is_pending() && awaited.as_ref() != Some(&reply.action.id) {
        let Action { id, created_at, expires_at, .. } = reply.action;
        tell(&format!("waiting for the operator to decide {id} (Ctrl-C withdraws it)"));
        // It cannot be approved after it expires, so a gate that stays away is not awaited for ever.
        let life = (expires_at.millis() - created_at.millis()).unsigned_abs();
        reply = agent.get(&id, Duration::from_millis(life) + Duration::from_secs(60)).await?;
        awaited = Some(id);
    }
    Ok(reply)
}

async fn withdraw(agent: &Agent, request: &StageRequest, key: &str) {
    // The key finds the action even if the signal came before its id did.
    let attempt = async { agent.withdraw(&agent.stage_once(request, key).await?.action.id).await };
    match tokio::time::timeout(WITHDRAWAL_TIMEOUT, attempt).await {
        Ok(Ok(reply)) => tell(&reply.message),
        Ok(Err(error)) => tell(&format!("nothing ran, but it was not withdrawn: {error}")),
        Err(_) => tell("nothing ran, but the gate did not confirm the withdrawal"),
    }
}

/// Worked out here, so that the approval is tied to this command and not to the gate's word.
fn hash_of(mut args: Json) -> Digest {
    args.sort_keys();
    Proposal { kind: KIND.into(), args, performer: Performer::Agent, target: None }.seal().hash()
}

/// Refuses an edit that could not run here just as its card showed it.
fn runnable(args: &Json) -> anyhow::Result<CommandRun> {
    let Request::Command(command) = Request::parse(KIND, args)? else { bail!("it is no command") };
    ensure!(Path::new(&command.cwd).is_absolute(), "its folder is not an absolute path");
    let has_limit = args.get("timeout_seconds").is_some_and(|limit| *limit != Json::Null);
    ensure!(!has_limit, "it has a time limit, which only the gate can keep");
    Ok(command)
}

/// Gives this program's exit code, and what to report.
async fn perform(command: &CommandRun, mut stops: Stops) -> io::Result<(u8, Verdict, Json)> {
    let (argv, cwd) = (command.argv(), &command.cwd);
    let mut program = Command::new(argv[0]);
    if env::current_dir()? != Path::new(cwd) {
        program.current_dir(cwd).env("PWD", cwd);
    }
    pass_arguments(program.as_std_mut(), &argv[1..]);
    let mut child = match program.spawn() {
        Ok(child) => child,
        Err(error) => {
            let message = format!("cannot start {} in {cwd}: {error}", argv[0]);
            tell(&message);
            let code = if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 };
            return Ok((code, Verdict::Failed, Json::of(&json!({ "error": message }))));
        }
    };
    let status = loop {
        tokio::select! {
            status = child.wait() => break status?,
            // A terminal sends Ctrl-C to the command itself, which must not get it twice.
            stop = stops.next() => if stop != Stop::Interrupt {
                terminate(&child);
            }
        }
    };
    let (code, result) = ending(status);
    Ok((code, Verdict::Applied, Json::of(&result)))
}

fn ending(status: ExitStatus) -> (u8, serde_json::Value) {
    if let Some(signal) = ending_signal(status) {
        return (signals::exit_code(signal), json!({ "signal": signal }));
    }
    let code = status.code().and_then(|code| code.try_into().ok()).unwrap_or(1);
    (code, json!({ "exit_code": status.code() }))
}
