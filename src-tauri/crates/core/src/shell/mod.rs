//! A script as the simple commands that it would run.

mod command;

pub use command::{Command, Field};

#[derive(Clone, Debug)]
pub struct Script {
    pub commands: Vec<Command>,
    /// Part of it could not be understood, so commands may be missing.
    pub opaque: bool,
}

impl Script {
    pub fn of_text(_script: &str, _cwd: &str) -> Self {
        Self { commands: Vec::new(), opaque: true }
    }

    pub fn of_argv(_argv: &[String], _cwd: &str) -> Self {
        Self { commands: Vec::new(), opaque: true }
    }
}
