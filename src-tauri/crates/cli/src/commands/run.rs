//! `countersign run`: asks first, then runs a command in this process's place and reports on it.

use std::process::{ExitCode, ExitStatus};
use std::time::Duration;
use std::{env, io};

use anyhow::{Context, ensure};
use countersign_client::agent::Agent;
use countersign_client::system;
use countersign_core::api::StageRequest;
use countersign_core::lifecycle::Verdict;
use countersign_core::{Digest, Json, Performer, Proposal, Reply, State};
use serde_json::json;
use tokio::process::{Child, Command};

use super::stage::About;
use crate::output::tell;
use crate::signals::{self, Stop, Stops};

/// Whoever pressed Ctrl-C is not kept waiting on a gate that does not answer.
const WITHDRAWAL_TIMEOUT: Duration = Duration::from_secs(10);

/// Ask for approval of a command, then run it here
///
/// The command runs once, in this folder and with this environment, input and output. No shell
/// reads it. Ctrl-C while it waits withdraws the request.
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
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let agent = Agent::from_env()?;
    let cwd = env::current_dir().context("cannot tell which folder this is")?;
    let cwd = cwd.to_str().context("this folder's name is not UTF-8, so it cannot be shown")?;
    let command = Json::of(&json!({ "argv": args.command, "cwd": cwd }));
    let request = args.about.request("command.run".into(), command, Some(Performer::Agent));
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

    let (id, hash) = (decided.action.id, hash_of(request));
    ensure!(decided.action.hash == hash, "what was approved is not this command; nothing ran");
    let released = agent.redeem(&id, hash).await.context("nothing ran")?.action;
    ensure!(
        (released.state, released.hash) == (State::Released, hash),
        "the gate did not release this command; nothing ran"
    );

    let (code, verdict, result) = perform(&args.command, stops).await?;
    if let Err(error) = agent.report(&id, verdict, Some(result)).await {
        tell(&format!("the gate was not told how the command ended: {error}"));
    }
    Ok(code.into())
}

async fn ask(agent: &Agent, request: &StageRequest, key: &str) -> anyhow::Result<Reply> {
    let staged = agent.stage_once(request, key).await?;
    if !staged.action.state.is_pending() {
        return Ok(staged);
    }
    let (id, expires_at) = (&staged.action.id, staged.action.expires_at);
    tell(&format!("waiting for the operator to decide {id} (Ctrl-C withdraws it)"));
    // It cannot be approved after it expires, so a gate that stays away is not awaited for ever.
    let life = (expires_at.millis() - staged.action.created_at.millis()).unsigned_abs();
    Ok(agent.get(id, Duration::from_millis(life) + Duration::from_secs(60)).await?)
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
fn hash_of(request: StageRequest) -> Digest {
    let StageRequest { kind, mut args, .. } = request;
    args.sort_keys();
    Proposal { kind, args, performer: Performer::Agent, target: None }.seal().hash()
}

/// Gives this program's exit code, and what to report.
async fn perform(argv: &[String], mut stops: Stops) -> io::Result<(u8, Verdict, Json)> {
    let mut child = match Command::new(&argv[0]).args(&argv[1..]).spawn() {
        Ok(child) => child,
        Err(error) => {
            let message = format!("cannot start {}: {error}", argv[0]);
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

#[cfg(unix)]
fn terminate(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process};

    if let Some(pid) = child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
        // It may have ended by itself just now.
        let _ = kill_process(pid, Signal::TERM);
    }
}

#[cfg(not(unix))]
fn terminate(_: &Child) {}

fn ending(status: ExitStatus) -> (u8, serde_json::Value) {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return (signals::exit_code(signal), json!({ "signal": signal }));
    }
    let code = status.code().and_then(|code| code.try_into().ok()).unwrap_or(1);
    (code, json!({ "exit_code": status.code() }))
}
