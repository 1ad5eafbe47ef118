//! A script as steps for a person to read, from the same reading that policy judges.

use serde::Serialize;
use ts_rs::TS;

use super::reader::Reader;

#[derive(Clone, Debug)]
pub struct Outline {
    pub steps: Vec<Step>,
    /// The first line that could not be split. Commands may be missing from the list.
    pub unparsed_line: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub line: usize,
    /// How many substitutions and wrappers it lies in.
    pub depth: usize,
    pub joint: Option<Joint>,
    /// As typed.
    pub words: Vec<(Role, String)>,
    /// What it runs is decided only when it runs.
    pub opaque: bool,
}

/// How a step follows from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "CommandJoint")]
pub enum Joint {
    And,
    Or,
    Pipe,
    Substitution,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "CommandRole")]
pub enum Role {
    Program,
    Argument,
    Assignment,
    Redirect,
}

impl Outline {
    pub fn of_text(script: &str) -> Self {
        Reader::new("/", Some(Vec::new())).read_text(script).into()
    }

    pub fn of_argv(argv: &[String]) -> Self {
        Reader::new("/", Some(Vec::new())).read_argv(argv).into()
    }
}

impl From<Reader> for Outline {
    fn from(reader: Reader) -> Self {
        Self { steps: reader.steps.unwrap_or_default(), unparsed_line: reader.unparsed_line }
    }
}
