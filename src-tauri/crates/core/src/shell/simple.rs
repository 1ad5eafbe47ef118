//! One link of a list: its assignments, words and redirections.

use std::ops::Range;

use tree_sitter::Node;

use super::Role;
use super::grammar::{Source, children};
use super::lexer::Mode;
use super::paths::base_name;
use super::reader::{Feed, Link, Reader};
use super::redirect::Redirections;
use super::word::{Word, assigned_name};

/// In a program's place, these mean that the grammar missed a compound command.
const RESERVED: [&str; 16] = [
    "!", "{", "}", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "if",
    "then", "until", "while",
];
/// Builtins that take a variable's name, and so run a substitution in its subscript.
const NAME_TAKERS: [&str; 10] =
    ["[", "[[", "declare", "let", "local", "printf", "read", "test", "typeset", "unset"];
/// Variables that other programs run as commands.
const COMMAND_VARIABLES: [&str; 10] = [
    "EDITOR",
    "GIT_EDITOR",
    "GIT_EXTERNAL_DIFF",
    "GIT_PAGER",
    "GIT_SEQUENCE_EDITOR",
    "GIT_SSH_COMMAND",
    "PAGER",
    "PROMPT_COMMAND",
    "PS4",
    "VISUAL",
];

impl Reader {
    /// Returns what it prints, as far as that is known.
    pub fn link(&mut self, source: Source, link: &Link, feed: &Feed) -> Feed {
        let simple = |node: &Node| {
            node.kind().ends_with("command") || node.kind().starts_with("variable_assignment")
        };
        let Some(block) = link.node.filter(|node| !simple(node)) else {
            return self.nested(|reader| reader.simple(source, link, feed));
        };
        let mut redirections = Redirections::default();
        if !link.redirects.is_empty() {
            let joint = self.joint.take();
            self.open_step();
            link.redirects.iter().for_each(|node| self.redirect(source, *node, &mut redirections));
            self.joint = joint;
        }
        let feed = redirections.input.take().unwrap_or_else(|| feed.clone());
        let read = self.add_redirections(redirections);
        let first = self.commands.len();
        let scope = (block.kind() == "subshell").then(|| self.scope.clone());
        self.block(source, block, &feed);
        self.add_read_files(read, first);
        if let Some(scope) = scope {
            self.scope = scope;
        }
        Feed::default()
    }

    fn simple(&mut self, source: Source, link: &Link, feed: &Feed) -> Feed {
        self.open_step();
        let (mut words, mut redirects, mut subshell) = (Vec::new(), Vec::new(), None);
        if let Some(node) = link.node {
            let mut from = node.start_byte();
            let mut mode = mode_of(source, node);
            for part in children(node) {
                match part.kind() {
                    "subshell" => subshell = Some(part),
                    kind if kind.ends_with("_redirect") => redirects.push(part),
                    "array" | "variable_assignment" if is_array(part) => {
                        mode = Mode::Expression;
                        continue;
                    }
                    _ => continue,
                }
                words.append(&mut self.words(source, from..part.start_byte(), mode));
                from = part.end_byte();
            }
            words.append(&mut self.words(source, from..node.end_byte(), mode));
            if mode == Mode::Expression && node.kind() != "test_command" {
                // The items of an array cannot be told from a program that follows it.
                if node.kind() == "command" {
                    self.unparsed();
                }
                let is_alone = node.kind().starts_with("variable_assignment");
                words = whole(source, node.byte_range(), words, usize::from(!is_alone));
            }
        }
        let count = words.iter().take_while(|word| assigned_name(&word.typed).is_some()).count();
        for (at, word) in words.iter().enumerate() {
            let roles = [Role::Assignment, Role::Program, Role::Argument];
            self.show(roles[usize::from(at >= count) + usize::from(at > count)], &word.typed);
        }
        let mut redirections = Redirections::default();
        for node in redirects.iter().chain(&link.redirects) {
            self.redirect(source, *node, &mut redirections);
        }
        words.append(&mut redirections.arguments);
        let count = words.iter().take_while(|word| assigned_name(&word.typed).is_some()).count();
        let mut argv = Vec::with_capacity(words.len());
        words.drain(count..).for_each(|word| word.expand_into(&mut argv));
        let input = redirections.input.take();
        let feed = input.as_ref().unwrap_or(feed);
        // Paths are resolved before a `cd` takes effect, but listed after it.
        let first = self.commands.len();
        let read = self.add_redirections(redirections);
        let written = self.commands.len() - first;
        self.assignments(source, words, &argv, feed);
        let output = self.run(&argv, feed);
        self.add_read_files(read, first + written);
        self.commands[first..].rotate_left(written);
        self.note_downloads(first);
        if let Some(subshell) = subshell {
            self.within(|reader| reader.block(source, subshell, feed));
        }
        output
    }

    fn note_downloads(&mut self, first: usize) {
        let commands = &self.commands[first..];
        if commands.iter().any(|command| matches!(command.program.as_str(), "curl" | "wget")) {
            for command in commands {
                let urls = command.operands.iter().filter(|operand| operand.contains("://"));
                let named = urls.flat_map(|url| self.scope.resolve(&Word::literal(base_name(url))));
                self.downloads.extend(named.chain(command.writes.clone()));
            }
        }
    }

    fn assignments(&mut self, source: Source, mut prefix: Vec<Word>, argv: &[Word], feed: &Feed) {
        let program = argv.first().map_or("", |word| word.typed.as_str());
        if RESERVED.contains(&program) {
            self.unparsed();
        }
        let named = if NAME_TAKERS.contains(&program) { argv } else { &[] };
        let in_subscript = |word: &Word| word.text.contains("[$(") || word.text.contains("[`");
        if prefix.iter().chain(named).any(|word| !word.dynamic && in_subscript(word)) {
            self.hidden();
        }
        let declares = ["export", "readonly", "declare", "local"].contains(&program);
        for word in prefix.iter().chain(if declares { argv } else { &[] }) {
            let Some((name, _)) = word.text.split_once('=') else { continue };
            let value = word.tail(name.len() + 1);
            if COMMAND_VARIABLES.contains(&name) {
                self.start_script(&value, &Feed::default());
            }
            if argv.is_empty() || declares {
                let sure = self.sure && argv.iter().all(|word| !word.text.starts_with('-'));
                let sure = sure && !value.text.starts_with('(');
                self.assign(name, value.values().to_vec(), sure, source);
            }
        }
        if !prefix.is_empty() {
            let name = if argv.is_empty() { "=" } else { "env" };
            prefix.insert(0, Word { text: name.into(), ..Word::default() });
            prefix.extend_from_slice(argv);
            self.add(&prefix, feed);
        }
    }
}

fn mode_of(source: Source, node: Node) -> Mode {
    let is_test =
        node.kind() == "test_command" && source.slice(node.byte_range()).starts_with("[[");
    if is_test { Mode::Expression } else { Mode::Words }
}

fn is_array(node: Node) -> bool {
    node.child_by_field_name("value").unwrap_or(node).kind() == "array"
}

/// Keeps the first words, and makes one unknown word of the text after them.
fn whole(source: Source, range: Range<usize>, mut words: Vec<Word>, kept: usize) -> Vec<Word> {
    words.truncate(kept);
    let skipped: usize = words.iter().map(|word| word.typed.len()).sum();
    let text = source.slice(range.start + skipped..range.end).trim_start();
    words.push(Word { text: text.into(), typed: text.into(), dynamic: true, ..Word::default() });
    words
}
