//! A command as the simple commands that it is made of, as policy reads it. This is a reading aid
//! beside the whole text.

use countersign_core::canonical::Target;
use countersign_core::shell::{self, Outline};
pub use countersign_core::shell::{Joint, Role};
use countersign_core::text::Piece;
use serde::Serialize;
use ts_rs::TS;

use crate::excerpt;
use crate::kinds::command_run::{CommandRun, Program};
use crate::overview::reveal_path;

const MAX_STEPS: usize = 200;
const MAX_WORDS: usize = 40;
const MAX_WORD_CHARS: usize = 200;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "CommandPreview")]
pub struct Command {
    /// Resolved, when the gate runs it. `None` if the runtime does not say.
    pub folder: Option<Vec<Piece>>,
    /// Only the gate holds a command to one.
    pub time_limit_seconds: Option<u32>,
    /// It is a program with its arguments, which no shell reads.
    pub direct: bool,
    pub steps: Vec<Step>,
    /// How many there are, listed or not.
    pub step_count: usize,
    /// The first line that could not be split. Commands may be missing from the list.
    pub unparsed_line: Option<usize>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "CommandStep")]
pub struct Step {
    pub line: usize,
    /// How many substitutions and wrappers it lies in.
    pub depth: usize,
    pub joint: Option<Joint>,
    pub words: Vec<Word>,
    /// What it runs is decided only when it runs.
    pub opaque: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "CommandWord")]
pub struct Word {
    pub role: Role,
    pub text: Vec<Piece>,
}

impl Command {
    pub fn new(run: &CommandRun, target: Option<&Target>) -> Self {
        let resolved = match target {
            Some(Target::Folder { path }) => Some(path),
            _ => None,
        };
        let outline = match &run.program {
            Program::Argv(argv) => Outline::of_argv(argv),
            Program::Script(_) if run.shell.is_some() => Outline::of_text(""),
            Program::Script(script) => Outline::of_text(script),
        };
        Self {
            folder: (!run.cwd_assumed).then(|| reveal_path(resolved.unwrap_or(&run.cwd))),
            time_limit_seconds: resolved.and_then(|_| run.time_limit.as_secs().try_into().ok()),
            direct: matches!(run.program, Program::Argv(_)),
            steps: outline.steps.iter().take(MAX_STEPS).map(Step::new).collect(),
            step_count: outline.steps.len(),
            unparsed_line: outline.unparsed_line.or(run.shell.map(|_| 1)),
        }
    }
}

impl Step {
    fn new(step: &shell::Step) -> Self {
        let shell::Step { line, depth, joint, opaque, .. } = *step;
        let words = step.words.iter().take(MAX_WORDS + 1).enumerate().map(|(at, (role, text))| {
            let text = if at == MAX_WORDS { "…" } else { text };
            Word { role: *role, text: excerpt::block(text, MAX_WORD_CHARS) }
        });
        Self { line, depth, joint, words: words.collect(), opaque }
    }
}
