//! Redirections: the files that they write, and the text that they feed in.

use tree_sitter::Node;

use super::Role;
use super::grammar::{Source, children};
use super::lexer::Mode;
use super::reader::{Feed, Reader};
use super::word::Word;

const NOT_FILES: [&str; 6] =
    ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd/1", "/dev/fd/2"];

#[derive(Default)]
pub struct Redirections {
    pub input: Option<Feed>,
    /// Words after a redirection, which belong to the command.
    pub arguments: Vec<Word>,
    /// Each operator with its file.
    written: Vec<[Word; 2]>,
    read: Vec<Word>,
}

/// The files after `<`, resolved where the redirection stands.
pub struct ReadFiles {
    words: Vec<Word>,
    paths: Vec<String>,
}

impl Reader {
    pub fn redirect(&mut self, source: Source, node: Node, found: &mut Redirections) {
        let parts = children(node);
        let Some(operator) = parts.iter().find(|part| !part.is_named()) else {
            return self.unparsed();
        };
        let typed = source.slice(node.start_byte()..operator.end_byte()).trim_start();
        let is_input = typed.trim_start_matches('0').starts_with('<');
        if node.kind() == "heredoc_redirect" {
            let text = self.here_document(source, node, &parts, found);
            if is_input {
                let from = text.as_ref().map(|text| text.from.clone()).unwrap_or_default();
                found.input = Some(Feed { text, from, ..Feed::default() });
            }
            return;
        }
        self.show(Role::Redirect, source.slice(node.byte_range()));
        let mut words = self.words(source, operator.end_byte()..node.end_byte(), Mode::Words);
        let has_target = !operator.kind().ends_with('-') && !words.is_empty();
        let target = has_target.then(|| words.remove(0));
        found.arguments.append(&mut words);
        let Some(target) = target else { return };
        let is_descriptor = target.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        if operator.kind() == "<" && target.text != "/dev/null" {
            target.clone().expand_into(&mut found.read);
        }
        match operator.kind() {
            "<<<" if is_input => {
                let from = target.from.clone();
                found.input = Some(Feed { text: Some(target), from, ..Feed::default() });
            }
            _ if is_input && target.text == "/dev/null" => found.input = Some(Feed::default()),
            _ if is_input => {
                let from = [target.from, vec!["<".into()]].concat();
                found.input = Some(Feed { from, ..Feed::default() });
            }
            "<" | "<&" | "<<<" => {}
            ">&" if is_descriptor => {}
            _ if NOT_FILES.contains(&target.text.as_str()) || target.typed.starts_with(">(") => {}
            _ => {
                let operator = Word { text: ">".into(), typed: typed.into(), ..Word::default() };
                let mut files = Vec::new();
                target.expand_into(&mut files);
                found.written.extend(files.into_iter().map(|file| [operator.clone(), file]));
            }
        }
    }

    pub fn add_redirections(&mut self, redirections: Redirections) -> ReadFiles {
        for words in redirections.written {
            self.add(&words, &Feed::default());
        }
        let files = redirections.read.iter().filter(|word| !word.typed.starts_with("<("));
        let paths = files.flat_map(|word| self.scope.resolve(word)).collect();
        ReadFiles { words: redirections.read, paths }
    }

    /// Gives the files to each command from `first` on. With none, as in `$(< file)`, the
    /// redirection is a command itself.
    pub fn add_read_files(&mut self, ReadFiles { mut words, paths }: ReadFiles, first: usize) {
        if words.is_empty() {
            return;
        }
        if first == self.commands.len() {
            words.insert(0, Word { text: "<".into(), typed: "<".into(), ..Word::default() });
            return self.add(&words, &Feed::default());
        }
        let size: usize = paths.iter().map(|path| path.len() + 1).sum();
        if !self.budget.spend(size.saturating_mul(self.commands.len() - first)) {
            return self.unparsed();
        }
        let dynamic = words.iter().any(|word| word.dynamic);
        for command in &mut self.commands[first..] {
            command.paths.extend_from_slice(&paths);
            command.dynamic |= dynamic;
        }
    }

    fn here_document(
        &mut self,
        source: Source,
        node: Node,
        parts: &[Node],
        found: &mut Redirections,
    ) -> Option<Word> {
        let part = |kind| parts.iter().find(|part| part.kind() == kind);
        let (Some(start), Some(end)) = (part("heredoc_start"), part("heredoc_end")) else {
            self.unparsed();
            return None;
        };
        self.show(Role::Redirect, source.slice(node.start_byte()..start.end_byte()));
        let mut cursor = node.walk();
        let arguments: Vec<_> = node.children_by_field_name("argument", &mut cursor).collect();
        if let (Some(first), Some(last)) = (arguments.first(), arguments.last()) {
            let range = first.start_byte()..last.end_byte();
            found.arguments.append(&mut self.words(source, range, Mode::Words));
        }
        let delimiter = self.words(source, start.byte_range(), Mode::Words).pop()?;
        let quoted = delimiter.typed.contains(['\'', '"', '\\']);

        // The grammar skips blanks at both ends, and takes any line that starts with the
        // delimiter for the last.
        let line_start = |at: usize| source.slice(0..at).rfind('\n').map_or(0, |it| it + 1);
        let last = line_start(end.start_byte());
        let first = part("heredoc_body").map_or(last, |it| line_start(it.start_byte()).min(last));
        let indent: &[char] = if part("<<-").is_some() { &['\t'] } else { &[] };
        let body = source.slice(first..last);
        let closing = source.slice(last..source.text.len()).trim_start_matches(indent);
        let closes = closing.strip_prefix(&delimiter.text);
        let joined = if quoted { body.into() } else { body.replace("\\\n", "") };
        if !closes.is_some_and(|rest| rest.is_empty() || rest.starts_with(['\n', ')']))
            || first <= start.start_byte()
            || source
                .slice(start.end_byte()..start.end_byte() + 1)
                .starts_with(|it: char| !it.is_ascii_whitespace() && !"|&<>".contains(it))
            || !joined.is_empty() && !joined.ends_with('\n')
            || joined
                .split_terminator('\n')
                .any(|it| it.trim_start_matches(indent) == delimiter.text)
        {
            self.unparsed();
        }
        Some(match quoted {
            true => Word { text: joined, ..Word::default() },
            false => self.words(source, first..last, Mode::Text).pop().unwrap_or_default(),
        })
    }
}
