//! `command.run` by the gate: unconfined, as the gate's user, with a bare environment.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use countersign_client::platform::{ending_signal, pass_arguments};
use countersign_core::canonical::Target;
use countersign_core::lifecycle::Ending;
use countersign_core::{Json, Performer};
use countersign_preview::kinds::command_run::CommandRun;
use futures_util::future::BoxFuture;
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use secrecy::SecretString;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::timeout;

use super::platform::own_group;
use super::redact::Redactor;
use super::{Effect, Inspection, Outcome, Run, files};
use crate::scope::Scope;
use crate::{Code, Result, Secret, Settings};

/// Everything else stays behind, since any variable could hold a secret.
const PASSED_VARIABLES: [&str; 14] = [
    "HOME",
    "LANG",
    "LC_ALL",
    "LOGNAME",
    "PATH",
    "SHELL",
    "TMPDIR",
    "TZ",
    "USER",
    "COMSPEC",
    "PATHEXT",
    "SYSTEMROOT",
    "TEMP",
    "USERPROFILE",
];
/// Kept from each end of each stream.
const KEPT_BYTES: usize = 32 * 1024;
/// A process that left the group can hold the pipes open for ever.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);

impl Effect for CommandRun {
    fn inspect(&self, performer: Performer, scope: &Scope) -> Result<Inspection> {
        if performer == Performer::Agent {
            return Ok(Inspection::default());
        }
        if self.cwd_assumed || self.shell.is_some() {
            return Err(
                Code::BadRequest.because("`cwd_assumed` and `shell` are for the performer `agent`")
            );
        }
        if !scope.agent.commands {
            return Err(Code::OutOfScope.because(format!(
                "the gate runs no commands for the agent {}; stage it with the performer `agent`",
                scope.agent.name
            )));
        }
        Ok(Target::Folder { path: files::resolve_folder(&self.cwd, scope)? }.into())
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome> {
        Box::pin(async move {
            let Some(Target::Folder { path }) = &run.proposal.target else {
                return Outcome::new(Ending::Failed, "it names no folder");
            };
            let settings = &run.scope.settings;
            let secrets = secret_variables(settings).filter_map(|name| std::env::var(name).ok());
            let secrets: Vec<_> = secrets.map(SecretString::from).collect();
            match spawn(self, path, settings) {
                Ok(child) => supervise(child, self.time_limit, &Redactor::new(&secrets)).await,
                Err(error) => {
                    Outcome::new(Ending::Failed, format!("it could not be started: {error}"))
                }
            }
        })
    }
}

fn secret_variables(settings: &Settings) -> impl Iterator<Item = &str> {
    settings.secrets().filter_map(|secret| match secret {
        Secret::Env(name) => Some(name.as_str()),
        Secret::Keyring(_) => None,
    })
}

fn spawn(
    run: &CommandRun,
    folder: &str,
    settings: &Settings,
) -> std::io::Result<Box<dyn ChildWrapper>> {
    let mut command = bare_command(&run.argv(), settings);
    let inner = command.command_mut().current_dir(folder);
    inner.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn()
}

/// In a process group of its own, with next to none of the gate's environment.
pub fn bare_command(argv: &[impl AsRef<OsStr>], settings: &Settings) -> CommandWrap {
    let is_secret = |name: &&str| secret_variables(settings).any(|secret| secret == *name);
    let passed = PASSED_VARIABLES.into_iter().filter(|name| !is_secret(name));
    let mut command = CommandWrap::with_new(&argv[0], |command| {
        pass_arguments(command.env_clear().as_std_mut(), &argv[1..]);
        command.envs(passed.filter_map(|name| Some((name, std::env::var_os(name)?))));
    });
    own_group(&mut command);
    command.wrap(KillOnDrop);
    command
}

async fn supervise(
    mut child: Box<dyn ChildWrapper>,
    limit: Duration,
    redactor: &Redactor,
) -> Outcome {
    let (mut stdout, mut stderr) = (Captured::default(), Captured::default());
    let pipes = (child.stdout().take(), child.stderr().take());
    let ended = {
        let reading = async { tokio::join!(stdout.read(pipes.0), stderr.read(pipes.1)) };
        let mut reading = std::pin::pin!(futures_util::future::maybe_done(reading));
        let ended = tokio::select! {
            ended = timeout(limit, child.inner_mut().wait()) => ended,
            never = async { reading.as_mut().await; std::future::pending().await } => never,
        };
        // Whatever it left running in the background ends with it.
        let _ = child.start_kill();
        let _ = timeout(DRAIN_TIMEOUT, async { tokio::join!(reading, child.wait()) }).await;
        ended
    };

    let result = |exit_code: Option<i32>| {
        Json::of(&serde_json::json!({
            "exit_code": exit_code,
            "stdout": stdout.text(redactor),
            "stderr": stderr.text(redactor),
            "truncated": stdout.dropped + stderr.dropped > 0,
        }))
    };
    let reason = match ended {
        Ok(Ok(status)) => return Outcome::applied(result(exit_code(status))),
        Ok(Err(error)) => format!("its end could not be seen: {error}"),
        Err(_) => format!("it was stopped at its time limit of {} seconds", limit.as_secs()),
    };
    Outcome { result: Some(result(None)), ..Outcome::new(Ending::Unknown, reason) }
}

/// A signal counts as a shell would report it.
fn exit_code(status: ExitStatus) -> Option<i32> {
    ending_signal(status).map(|signal| 128 + signal).or(status.code())
}

/// The start and the end of a stream.
#[derive(Default)]
struct Captured {
    start: Vec<u8>,
    end: VecDeque<u8>,
    dropped: usize,
}

impl Captured {
    async fn read(&mut self, pipe: Option<impl AsyncRead + Unpin>) {
        let Some(mut pipe) = pipe else { return };
        let mut buffer = vec![0; KEPT_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut buffer).await {
            let (start, end) = buffer[..length].split_at(length.min(KEPT_BYTES - self.start.len()));
            self.start.extend(start);
            self.end.extend(end);
            let excess = self.end.len().saturating_sub(KEPT_BYTES);
            self.end.drain(..excess);
            self.dropped += excess;
        }
    }

    fn text(&self, redactor: &Redactor) -> String {
        let end = Vec::from(self.end.clone());
        if self.dropped == 0 {
            return redactor.clean(&String::from_utf8_lossy(&[&self.start[..], &end].concat()));
        }
        let start = redactor.clean_start(&String::from_utf8_lossy(&self.start));
        let end = redactor.clean_end(&String::from_utf8_lossy(&end));
        format!("{start}\n[… about {} bytes left out …]\n{end}", self.dropped)
    }
}
