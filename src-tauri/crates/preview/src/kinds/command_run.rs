//! `command.run`: a program with its arguments, or a shell script, and the folder it runs in.

use std::time::Duration;

use countersign_core::Json;
use serde::Deserialize;

use super::{Request, RequestError};

const DEFAULT_SECONDS: u64 = 300;
const MAX_SECONDS: u64 = 3600;
const SHELL: [&str; 2] = if cfg!(windows) { ["cmd", "/C"] } else { ["/bin/sh", "-c"] };

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    argv: Option<Vec<String>>,
    script: Option<String>,
    cwd: String,
    timeout_seconds: Option<u64>,
    #[serde(default)]
    cwd_assumed: bool,
    shell: Option<Shell>,
    /// Policy and the flags read it.
    #[serde(rename = "unsandboxed")]
    _unsandboxed: Option<bool>,
}

pub struct CommandRun {
    pub program: Program,
    pub cwd: String,
    /// The runtime does not say where it runs the command, and `cwd` is only likely.
    pub cwd_assumed: bool,
    pub shell: Option<Shell>,
    /// Holds when the gate runs it.
    pub time_limit: Duration,
}

/// One whose language is not the POSIX shell's, so that its scripts are never taken as understood.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    PowerShell,
}

pub enum Program {
    Argv(Vec<String>),
    Script(String),
}

pub fn parse(args: &Json) -> Result<Request, RequestError> {
    if args.any_text(&|text| text.contains('\0')) {
        return Err(RequestError::Args("a command cannot hold a NUL character".into()));
    }
    let Args { argv, script, cwd, timeout_seconds, cwd_assumed, shell, .. } = args.decode()?;
    let time_limit = match timeout_seconds.unwrap_or(DEFAULT_SECONDS) {
        seconds @ 1..=MAX_SECONDS => Duration::from_secs(seconds),
        _ => return Err(RequestError::Args(format!("timeout_seconds must be 1 to {MAX_SECONDS}"))),
    };
    let program = match (argv, script) {
        (Some(argv), None) if !argv.is_empty() => Program::Argv(argv),
        (None, Some(script)) => Program::Script(script),
        _ => return Err(RequestError::Args("give either `script` or a non-empty `argv`".into())),
    };
    Ok(Request::Command(CommandRun { program, cwd, cwd_assumed, shell, time_limit }))
}

impl CommandRun {
    /// The program to start, then its arguments.
    pub fn argv(&self) -> Vec<&str> {
        match &self.program {
            Program::Argv(argv) => argv.iter().map(String::as_str).collect(),
            Program::Script(script) => vec![SHELL[0], SHELL[1], script],
        }
    }

    /// As it would be typed in a shell.
    pub fn line(&self) -> String {
        match &self.program {
            Program::Argv(argv) => shlex::try_join(argv.iter().map(String::as_str))
                .expect("NUL is refused when the arguments are parsed"),
            Program::Script(script) => script.clone(),
        }
    }
}
