//! A command as the simple commands that it is made of. This is a reading aid beside the whole
//! text: a shell may read a script in another way than this grammar does.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use countersign_core::canonical::Target;
use countersign_core::text::Piece;
use serde::Serialize;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};
use ts_rs::TS;

use crate::excerpt;
use crate::kinds::command_run::{CommandRun, Program};
use crate::overview::reveal_path;

const MAX_SCRIPT_BYTES: usize = 256 * 1024;
const PARSING_TIME: Duration = Duration::from_secs(2);
const MAX_STEPS: usize = 200;
const MAX_WORDS: usize = 40;
const MAX_WORD_CHARS: usize = 200;
/// Programs that take commands as text, which is not split.
const INTERPRETERS: [&str; 9] = [".", "bash", "dash", "eval", "ksh", "sh", "source", "trap", "zsh"];
/// Programs that start the one named among their arguments.
const LAUNCHERS: [&str; 9] =
    ["command", "doas", "env", "exec", "nohup", "sudo", "time", "timeout", "xargs"];

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "CommandPreview")]
pub struct Command {
    /// Resolved, when the gate runs it.
    pub folder: Vec<Piece>,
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
    /// How many substitutions it lies in.
    pub depth: usize,
    pub joint: Option<Joint>,
    pub words: Vec<Word>,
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

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "CommandWord")]
pub struct Word {
    pub role: Role,
    pub text: Vec<Piece>,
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

impl Command {
    pub fn new(run: &CommandRun, target: Option<&Target>) -> Self {
        let resolved = match target {
            Some(Target::Folder { path }) => Some(path),
            _ => None,
        };
        let mut command = Self {
            folder: reveal_path(resolved.unwrap_or(&run.cwd)),
            time_limit_seconds: resolved.and_then(|_| run.time_limit.as_secs().try_into().ok()),
            direct: matches!(run.program, Program::Argv(_)),
            steps: Vec::new(),
            step_count: 0,
            unparsed_line: None,
        };
        match &run.program {
            Program::Argv(argv) => {
                let quote = |word| shlex::try_quote(word).expect("NUL is refused when parsing");
                let quoted: Vec<_> = argv.iter().take(MAX_WORDS + 1).map(|it| quote(it)).collect();
                let role = |at| if at == 0 { Role::Program } else { Role::Argument };
                let words = quoted.iter().enumerate().map(|(at, word)| (role(at), &**word));
                command.add(Step::new(1, 0, None, &words.collect::<Vec<_>>()));
            }
            Program::Script(script) => match parse(script) {
                Some(tree) => command.split(script, &tree),
                None => command.unparsed_line = Some(1),
            },
        }
        command
    }

    fn add(&mut self, step: Step) {
        self.step_count += 1;
        if self.steps.len() < MAX_STEPS {
            self.steps.push(step);
        }
    }

    /// Walks without recursion, since the script chooses how deep the tree is.
    fn split(&mut self, script: &str, tree: &Tree) {
        let mut joint = None;
        // Where each listed step ends, so that a redirect can join the one that it follows.
        let mut ends: Vec<usize> = Vec::new();
        let mut pending = vec![(tree.root_node(), "", 0)];
        while let Some((node, parent, mut depth)) = pending.pop() {
            let line = node.start_position().row + 1;
            let mut words = Vec::new();
            match (node.kind(), parent) {
                _ if node.is_error() || node.is_missing() || hides_commands(node, script) => {
                    self.unparsed_line.get_or_insert(line);
                }
                ("&&", "list" | "heredoc_redirect") => joint = Some(Joint::And),
                ("||", "list" | "heredoc_redirect") => joint = Some(Joint::Or),
                ("|" | "|&", "pipeline") => joint = Some(Joint::Pipe),
                ("command_substitution" | "process_substitution", _) => {
                    (joint, depth) = (Some(Joint::Substitution), depth + 1);
                }
                ("command" | "declaration_command" | "unset_command", _) => {
                    let mut cursor = node.walk();
                    let parts = node.children(&mut cursor).take(MAX_WORDS + 1);
                    words.extend(parts.map(|part| word(part, script)));
                }
                ("variable_assignment", "command" | "declaration_command") => {}
                ("variable_assignment" | "test_command", _) => words.push(word(node, script)),
                (kind, _) if kind.ends_with("_redirect") && parent != "command" => {
                    let follows = |&end: &usize| {
                        let gap = script.as_bytes().get(end..node.start_byte());
                        gap.is_some_and(|gap| gap.iter().all(|byte| b" \t".contains(byte)))
                    };
                    match ends.iter().rposition(follows) {
                        Some(index) => {
                            self.steps[index].push(word(node, script));
                            ends[index] = node.end_byte();
                        }
                        None if self.step_count > MAX_STEPS => {}
                        None => words.push(word(node, script)),
                    }
                }
                _ => {}
            }
            if !words.is_empty() {
                self.add(Step::new(line, depth, joint.take(), &words));
                ends.resize(self.steps.len(), node.end_byte());
            }
            let first = pending.len();
            pending.extend(node.children(&mut node.walk()).map(|it| (it, node.kind(), depth)));
            pending[first..].reverse();
        }
        if tree.root_node().has_error() {
            self.unparsed_line.get_or_insert(1);
        }
    }
}

impl Step {
    fn new(line: usize, depth: usize, joint: Option<Joint>, words: &[(Role, &str)]) -> Self {
        let mut step = Self { line, depth, joint, words: Vec::new(), opaque: is_opaque(words) };
        words.iter().for_each(|word| step.push(*word));
        step
    }

    fn push(&mut self, (role, text): (Role, &str)) {
        if self.words.len() <= MAX_WORDS {
            let text = if self.words.len() == MAX_WORDS { "…" } else { text };
            self.words.push(Word { role, text: excerpt::block(text, MAX_WORD_CHARS) });
        }
    }
}

fn parse(script: &str) -> Option<Tree> {
    if script.len() > MAX_SCRIPT_BYTES {
        return None;
    }
    // To a shell these bytes are letters like any other. The grammar takes some of them for
    // blanks, and passes others to C functions that are undefined for them.
    let letter = |byte| if matches!(byte, b' '..=b'~' | b'\t' | b'\n') { byte } else { b'_' };
    let ascii: Vec<u8> = script.bytes().map(letter).collect();
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).expect("the grammar fits the parser");
    let started = Instant::now();
    let mut in_time = |_: &ParseState| match started.elapsed() < PARSING_TIME {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    // Reading nothing ends the input, which stops a scan that never reports its progress.
    let mut read = |at: usize, _| match started.elapsed() < PARSING_TIME {
        true => ascii.get(at..ascii.len().min(at + 1024)).unwrap_or_default(),
        false => &[],
    };
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    tree.filter(|_| started.elapsed() < PARSING_TIME)
}

fn word<'a>(node: Node, script: &'a str) -> (Role, &'a str) {
    let role = match node.kind() {
        "command_name" => Role::Program,
        "variable_assignment" => Role::Assignment,
        kind if kind.ends_with("_redirect") => Role::Redirect,
        _ if !node.is_named() => Role::Program,
        _ => Role::Argument,
    };
    let opening = node.children(&mut node.walk()).take(3).find(|it| it.kind() == "heredoc_start");
    (role, slice(script, node.start_byte(), opening.unwrap_or(node).end_byte()))
}

fn slice(script: &str, start: usize, end: usize) -> &str {
    &script[script.floor_char_boundary(start)..script.ceil_char_boundary(end)]
}

/// The grammar leaves some substitutions as plain text, such as backticks in a here-document.
fn hides_commands(node: Node, script: &str) -> bool {
    let text = || slice(script, node.start_byte(), node.end_byte());
    let substitutes = |text: &str| text.contains('`') || text.contains("$(");
    match node.kind() {
        "heredoc_redirect" => {
            let children: Vec<_> = node.children(&mut node.walk()).collect();
            let child = |kind| children.iter().find(|it| it.kind() == kind);
            let text = |it: &Node| slice(script, it.start_byte(), it.end_byte());
            let quoted =
                child("heredoc_start").is_some_and(|it| text(it).contains(['\'', '"', '\\']));
            !quoted
                && child("heredoc_body").is_some_and(|body| {
                    let found = body
                        .children(&mut body.walk())
                        .filter(|it| it.kind() == "command_substitution")
                        .count();
                    text(body).contains('`') || text(body).matches("$(").count() > found
                })
        }
        "word" | "regex" | "extglob_pattern" => substitutes(text()),
        _ => false,
    }
}

fn is_opaque(words: &[(Role, &str)]) -> bool {
    let Some(at) = words.iter().position(|(role, _)| *role == Role::Program) else { return false };
    let is_among = |names: &[&str], word: &str| {
        names.contains(&word.rsplit('/').next().unwrap_or(word).trim_matches(['\\', '\'', '"']))
    };
    let program = words[at].1;
    program.contains(['$', '`'])
        || is_among(&INTERPRETERS, program)
        || is_among(&LAUNCHERS, program)
            && words[at..].iter().any(|(_, word)| is_among(&INTERPRETERS[1..], word))
}
