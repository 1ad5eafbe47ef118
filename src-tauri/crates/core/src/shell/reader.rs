//! Walks a script's statements in order, and keeps what was found.

use std::collections::HashSet;
use std::mem::replace;

use tree_sitter::Node;

use super::grammar::{self, Budget, Source, children};
use super::lexer::Mode;
use super::scope::Scope;
use super::word::Word;
use super::{Command, Joint, MAX_COMMANDS, MAX_NESTING, MAX_SCRIPT_BYTES, Role, Step};

/// What one command hands to the next.
#[derive(Clone, Default)]
pub struct Feed {
    pub text: Option<Word>,
    /// The programs that it comes from; `<` for a file.
    pub from: Vec<String>,
    /// The paths that it lists, if `find` wrote it.
    pub items: Vec<String>,
}

/// One command or block of a list or pipeline.
pub struct Link<'a> {
    joint: Option<Joint>,
    pub node: Option<Node<'a>>,
    pub redirects: Vec<Node<'a>>,
}

#[derive(Default)]
pub struct Reader {
    pub commands: Vec<Command>,
    pub opaque: bool,
    /// Kept only for an outline.
    pub steps: Option<Vec<Step>>,
    pub unparsed_line: Option<usize>,
    pub budget: Budget,
    pub scope: Scope,
    /// Where the script starts.
    pub folder: String,
    pub downloads: HashSet<String>,
    /// The command being read runs whatever came before it.
    pub sure: bool,
    /// The step that is being read, and how the next one follows.
    pub step: usize,
    pub joint: Option<Joint>,
    line: usize,
    depth: usize,
    nesting: usize,
    /// How many scripts are open. Only the first has lines of its own.
    pub scripts: usize,
}

impl Reader {
    pub fn new(folder: &str, steps: Option<Vec<Step>>) -> Self {
        let scope = Scope::new(folder);
        Self { steps, scope, folder: folder.into(), line: 1, sure: true, ..Self::default() }
    }

    pub fn read_text(mut self, script: &str) -> Self {
        self.budget = Budget::for_bytes(script.len());
        self.script(script, &Feed::default());
        self
    }

    pub fn read_argv(mut self, argv: &[String]) -> Self {
        let bytes = argv.iter().map(|word| word.len() + 1).sum::<usize>();
        (self.budget, self.scripts) = (Budget::for_bytes(bytes.min(MAX_SCRIPT_BYTES)), 1);
        let words: Vec<_> = argv.iter().map(|word| Word::literal(word)).collect();
        self.start(&words, &Feed::default());
        self
    }

    pub fn unparsed(&mut self) {
        self.opaque = true;
        self.unparsed_line.get_or_insert(self.line);
    }

    /// The present step runs something that cannot be listed.
    pub fn hidden(&mut self) {
        self.opaque = true;
        if let Some(step) = self.steps.as_mut().and_then(|steps| steps.get_mut(self.step)) {
            step.opaque = true;
        }
    }

    pub fn open_step(&mut self) {
        let Self { line, depth, .. } = *self;
        if let Some(steps) = &mut self.steps {
            self.step = steps.len();
            steps.push(Step {
                line,
                depth,
                joint: self.joint.take(),
                words: vec![],
                opaque: false,
            });
        }
    }

    pub fn show(&mut self, role: Role, typed: &str) {
        if let Some(step) = self.steps.as_mut().and_then(|steps| steps.get_mut(self.step)) {
            step.words.push((role, typed.into()));
        }
    }

    pub fn programs_since(&self, first: usize) -> impl Iterator<Item = String> {
        self.commands[first..].iter().map(|command| command.program.clone())
    }

    /// Every recursion passes through here, since the script chooses how deep it goes.
    pub fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.nesting > MAX_NESTING || self.commands.len() > MAX_COMMANDS || !self.budget.spend(1)
        {
            self.unparsed();
            return T::default();
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    /// Reads what the present step starts in another process.
    pub fn within<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, step, line) = (self.scope.clone(), self.step, self.line);
        let joint = self.joint.replace(Joint::Substitution);
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        (self.scope, self.step, self.line, self.joint) = (scope, step, line, joint);
        result
    }

    pub fn script(&mut self, text: &str, feed: &Feed) {
        let fits = text.len() <= MAX_SCRIPT_BYTES && !text.contains('\0');
        let Some(tree) = fits.then(|| grammar::parse(text, &self.budget)).flatten() else {
            return self.unparsed();
        };
        self.scope.check_environment(text);
        let root = tree.root_node();
        self.scripts += 1;
        self.block(Source { text, root }, root, feed);
        self.scripts -= 1;
        if root.has_error() {
            self.unparsed();
        }
    }

    /// Anything that holds statements: a script, a loop, a branch, a function, a substitution.
    pub fn block(&mut self, source: Source, node: Node, feed: &Feed) {
        self.nested(|reader| {
            // Which of several commands would read the text is not known.
            let shared = Feed { text: None, ..feed.clone() };
            let feed = if node.named_child_count() == 1 { feed } else { &shared };
            let sure = reader.sure;
            reader.sure &= matches!(node.kind(), "program" | "subshell");
            if node.is_error() {
                reader.unparsed();
            }
            if node.kind() == "for_statement" {
                reader.loop_variable(source, node);
            }
            let parts = children(node);
            for (at, &part) in parts.iter().enumerate() {
                if reader.scripts == 1 {
                    reader.line = part.start_position().row + 1;
                }
                match part.kind() {
                    "comment" => reader.comment(source, part),
                    _ if !part.is_named() => {}
                    _ if is_statement(part) && !is_arithmetic(node, &parts, at) => {
                        let waits = parts.get(at + 1).is_none_or(|next| next.kind() != "&");
                        let sure = reader.sure;
                        reader.sure &= waits;
                        reader.chain(source, part, feed);
                        reader.sure = sure;
                        reader.scope.doubt();
                    }
                    _ if node.kind() == "for_statement" => {}
                    _ => drop(reader.words(source, part.byte_range(), Mode::Expression)),
                }
            }
            reader.sure = sure;
        });
    }

    /// The grammar also sees one in the middle of a word.
    fn comment(&mut self, source: Source, node: Node) {
        let before = source.slice(0..node.start_byte()).trim_end_matches("\\\n");
        if !before.is_empty() && !before.ends_with([' ', '\t', '\n', ';', '&', '|', '(']) {
            self.unparsed();
        }
    }

    fn loop_variable(&mut self, source: Source, node: Node) {
        let mut cursor = node.walk();
        let nodes: Vec<_> = node.children_by_field_name("value", &mut cursor).collect();
        let (Some(name), Some(first), Some(last)) =
            (node.child_by_field_name("variable"), nodes.first(), nodes.last())
        else {
            return;
        };
        let mut words = Vec::new();
        for word in self.words(source, first.start_byte()..last.end_byte(), Mode::Words) {
            word.expand_into(&mut words);
        }
        let values = words.iter().flat_map(Word::values).cloned().collect();
        self.assign(source.slice(name.byte_range()), values, true, source);
    }

    pub fn assign(&mut self, name: &str, values: Vec<String>, sure: bool, source: Source) {
        // Searching the script is much cheaper than parsing it.
        self.budget.spend(source.text.len() / 64);
        self.scope.assign(name, values, sure, source.text);
    }

    fn chain(&mut self, source: Source, node: Node, feed: &Feed) {
        let (links, sure) = (self.links(source, node), self.sure);
        let mut piped = feed.clone();
        for (at, link) in links.iter().enumerate() {
            let next = links.get(at + 1).and_then(|next| next.joint);
            match link.joint {
                None | Some(Joint::Pipe) => {}
                _ => piped = Feed { text: None, ..feed.clone() },
            }
            self.joint = link.joint.or(self.joint);
            let in_pipe = [link.joint, next].contains(&Some(Joint::Pipe));
            self.sure = sure && at == 0 && !in_pipe;
            if link.joint == Some(Joint::Or) {
                self.scope.doubt();
            }
            let first = self.commands.len();
            let output = self.link(source, link, &piped);
            if in_pipe || link.joint == Some(Joint::Or) || link.node.is_some_and(is_negated(source))
            {
                self.scope.doubt();
            }
            if next == Some(Joint::Pipe) {
                let mut from = replace(&mut piped, output).from;
                from.extend(self.programs_since(first));
                from.sort();
                from.dedup();
                piped.from = from;
            }
        }
        self.sure = sure;
    }

    /// Flattens a list, since the grammar hangs a redirection on all that precedes it and puts
    /// what follows a here-document inside it.
    fn links<'a>(&mut self, source: Source, node: Node<'a>) -> Vec<Link<'a>> {
        let (mut links, mut joint, mut pending) = (Vec::<Link>::new(), None, vec![node]);
        while let Some(node) = pending.pop() {
            match node.kind() {
                "list" | "pipeline" | "redirected_statement" | "negated_command" => {
                    pending.extend(children(node).into_iter().rev());
                }
                "&&" => joint = Some(Joint::And),
                "||" => joint = Some(Joint::Or),
                "|" | "|&" => joint = Some(Joint::Pipe),
                "!" => {}
                "comment" => self.comment(source, node),
                kind if kind.ends_with("_redirect") => {
                    match links.last_mut().filter(|_| joint.is_none()) {
                        Some(link) => link.redirects.push(node),
                        None => links.push(Link {
                            joint: joint.take(),
                            node: None,
                            redirects: vec![node],
                        }),
                    }
                    if kind == "heredoc_redirect" {
                        let follows =
                            |it: &Node| is_statement(*it) || ["&&", "||"].contains(&it.kind());
                        pending.extend(children(node).into_iter().rev().filter(follows));
                    }
                }
                _ => links.push(Link { joint: joint.take(), node: Some(node), redirects: vec![] }),
            }
        }
        links
    }
}

fn is_negated(source: Source) -> impl Fn(Node) -> bool {
    move |node| source.slice(0..node.start_byte()).trim_end().ends_with('!')
}

/// The grammar calls the first part of `for ((i = 0; ...))` an assignment.
fn is_arithmetic(parent: Node, parts: &[Node], at: usize) -> bool {
    parent.kind() == "c_style_for_statement" && at + 1 < parts.len()
}

fn is_statement(node: Node) -> bool {
    let kind = node.kind();
    ["_statement", "command", "_clause", "_redirect"].iter().any(|end| kind.ends_with(end))
        || matches!(
            kind,
            "list"
                | "pipeline"
                | "subshell"
                | "do_group"
                | "case_item"
                | "function_definition"
                | "variable_assignment"
                | "variable_assignments"
                | "ERROR"
        )
}
