//! `command.run`: a program with its arguments, or a shell script, and the folder it runs in.

use countersign_core::Json;
use serde::Deserialize;

use super::{Request, RequestError};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    argv: Option<Vec<String>>,
    script: Option<String>,
    cwd: String,
}

pub struct CommandRun {
    pub program: Program,
    pub cwd: String,
}

pub enum Program {
    Argv(Vec<String>),
    Script(String),
}

pub fn parse(args: &Json) -> Result<Request, RequestError> {
    if args.any_text(&|text| text.contains('\0')) {
        return Err(RequestError::Args("a command cannot hold a NUL character".into()));
    }
    let Args { argv, script, cwd } = args.decode()?;
    let program = match (argv, script) {
        (Some(argv), None) if !argv.is_empty() => Program::Argv(argv),
        (None, Some(script)) => Program::Script(script),
        _ => return Err(RequestError::Args("give either `script` or a non-empty `argv`".into())),
    };
    Ok(Request::Command(CommandRun { program, cwd }))
}

impl CommandRun {
    /// As it would be typed in a shell.
    pub fn line(&self) -> String {
        match &self.program {
            Program::Argv(argv) => shlex::try_join(argv.iter().map(String::as_str))
                .expect("NUL is refused when the arguments are parsed"),
            Program::Script(script) => script.clone(),
        }
    }
}
