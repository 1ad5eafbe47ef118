//! A script as the simple commands that it would run.
//!
//! The grammar finds the statements. Words are then read again by a shell's own rules, and
//! wherever the two readings differ, or a limit is reached, the script is opaque.

mod arguments;
mod command;
mod find;
mod git;
mod grammar;
mod launch;
mod lexer;
mod outline;
mod paths;
mod reader;
mod record;
mod redirect;
mod scope;
mod simple;
mod word;
mod wrappers;

pub use command::{Command, Field, system_program};
pub use outline::{Joint, Outline, Role, Step};
use reader::Reader;

pub const MAX_SCRIPT_BYTES: usize = 256 * 1024;
pub const MAX_COMMANDS: usize = 5_000;
/// Of blocks, substitutions, wrappers and scripts within one another.
pub const MAX_NESTING: usize = 40;

#[derive(Clone, Debug)]
pub struct Script {
    /// A wrapper and what it starts are both listed. So are assignments before a program (as
    /// `env`), assignments alone (as `=`) and redirections that write a file (as `>`).
    pub commands: Vec<Command>,
    /// Part of it could not be understood, so commands may be missing.
    pub opaque: bool,
}

impl Script {
    pub fn of_text(script: &str, cwd: &str) -> Self {
        Reader::new(cwd, None).read_text(script).into()
    }

    pub fn of_argv(argv: &[String], cwd: &str) -> Self {
        Reader::new(cwd, None).read_argv(argv).into()
    }
}

impl From<Reader> for Script {
    fn from(reader: Reader) -> Self {
        Self { commands: reader.commands, opaque: reader.opaque }
    }
}
