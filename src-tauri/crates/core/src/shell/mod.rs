//! A script as the simple commands that it would run.

use serde::Serialize;

#[derive(Clone, Debug)]
pub struct Script {
    pub commands: Vec<Command>,
    /// Part of it could not be understood, so commands may be missing.
    pub opaque: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Command {
    pub argv: Vec<String>,
    /// The base name of `argv[0]`.
    pub program: String,
}
