//! Reads words as a shell does, and the commands in their substitutions.

use std::mem::take;
use std::ops::Range;

use tree_sitter::Node;

use super::grammar::{self, Source};
use super::reader::{Feed, Reader};
use super::word::{Word, ansi_c, is_name_byte};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// The words of a command. An operator among them means that the grammar misread it.
    Words,
    /// A test, arithmetic or a pattern, in which operators are expected.
    Expression,
    /// A here-document or the inside of `${...}`: one word, in which quotes are letters.
    Text,
}

struct Lexer<'a, 'r> {
    reader: &'r mut Reader,
    source: Source<'a>,
    mode: Mode,
    at: usize,
    end: usize,
    word: Word,
    /// Where the word began, once it has.
    start: Option<usize>,
    /// The stretch of the word's text that a variable with several possible values takes.
    guess: Option<(Range<usize>, Vec<String>)>,
    words: Vec<Word>,
}

impl Reader {
    pub fn words(&mut self, source: Source, range: Range<usize>, mode: Mode) -> Vec<Word> {
        let (at, end) = (range.start, range.end);
        let (word, words) = (Word::default(), Vec::new());
        self.nested(|reader| {
            Lexer { reader, source, mode, at, end, word, start: None, guess: None, words }.run()
        })
    }
}

impl<'a> Lexer<'a, '_> {
    fn rest(&self) -> &'a str {
        self.source.text.get(self.at..self.end).unwrap_or_default()
    }

    fn run(mut self) -> Vec<Word> {
        let in_text = self.mode == Mode::Text;
        let mut quoted = in_text;
        while let Some(letter) = self.rest().chars().next() {
            let (rest, here) = (self.rest(), self.at);
            if rest.starts_with("\\\n") {
                self.at += 2;
                continue;
            }
            let substitutes = !quoted && (rest.starts_with("<(") || rest.starts_with(">("));
            if !quoted && !substitutes && " \t\n;&|<>()".contains(letter) {
                if self.mode == Mode::Words && !" \t".contains(letter) {
                    self.reader.unparsed();
                }
                self.finish();
                self.at += 1;
                continue;
            }
            self.start.get_or_insert(here);
            self.at += letter.len_utf8();
            match letter {
                _ if substitutes => self.expansion(here),
                '\\' => self.escape(quoted),
                '"' if !in_text => quoted = !quoted,
                '\'' if !quoted => self.quotation(|rest| {
                    rest.split_once('\'').map(|(inside, _)| (inside.into(), inside.len() + 1))
                }),
                '`' => self.backticks(here, quoted && !in_text),
                '$' => self.dollar(here, quoted),
                _ => self.letter(letter, quoted),
            }
        }
        if quoted != in_text || self.at != self.end {
            self.reader.unparsed();
        }
        self.finish();
        self.words
    }

    fn letter(&mut self, letter: char, quoted: bool) {
        match letter {
            _ if quoted => {}
            '{' => self.word.braces.push(self.word.text.len()),
            ',' | '}' if !self.word.braces.is_empty() => {
                self.word.braces.push(self.word.text.len())
            }
            '*' | '?' => self.word.glob = true,
            ']' if self.word.text.contains('[') => self.word.glob = true,
            _ => {}
        }
        self.word.text.push(letter);
    }

    fn escape(&mut self, quoted: bool) {
        let special = if self.mode == Mode::Text { "$`\\" } else { "$`\\\"" };
        match self.rest().chars().next().filter(|next| !quoted || special.contains(*next)) {
            Some(next) => {
                self.word.text.push(next);
                self.at += next.len_utf8();
            }
            None => self.word.text.push('\\'),
        }
    }

    fn quotation(&mut self, read: impl Fn(&str) -> Option<(String, usize)>) {
        let Some((text, length)) = read(self.rest()) else { return self.give_up() };
        self.word.text.push_str(&text);
        self.at += length;
    }

    fn give_up(&mut self) {
        self.reader.unparsed();
        self.word.text.push_str(self.rest());
        self.at = self.end;
    }

    fn dollar(&mut self, here: usize, quoted: bool) {
        let rest = self.rest();
        let name_in = |text: &str| text.bytes().take_while(|it| is_name_byte(*it)).count();
        match rest.bytes().next() {
            Some(b'\'') if !quoted => {
                self.at += 1;
                self.quotation(ansi_c);
            }
            Some(b'"') if !quoted => {}
            // The line's continuation would join this sign to whatever follows.
            Some(b'\\') if rest.starts_with("\\\n") => self.give_up(),
            Some(b'{') if rest[1 + name_in(&rest[1..])..].starts_with('}') => {
                let name = &rest[1..=name_in(&rest[1..])];
                self.at += name.len() + 2;
                self.variable(name, here, quoted);
            }
            Some(b'(' | b'{' | b'[') => self.expansion(here),
            Some(b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'!' | b'$' | b'-') => {
                self.at += 1;
                self.unknown(here);
            }
            Some(byte) if is_name_byte(byte) => {
                self.at += name_in(rest);
                self.variable(&rest[..name_in(rest)], here, quoted);
            }
            _ => self.word.text.push('$'),
        }
    }

    fn variable(&mut self, name: &str, here: usize, quoted: bool) {
        let from = self.word.text.len();
        let values = self.reader.scope.values(name);
        if !self.reader.budget.spend(values.iter().map(String::len).sum()) {
            return self.give_up();
        }
        let splits = |value: &str| value.is_empty() || value.contains([' ', '\t', '\n']);
        match &values[..] {
            [value] if !value.contains(['$', '`']) && (quoted || !splits(value)) => {
                self.word.text.push_str(value);
                self.word.expanded |= !matches!(name, "PWD" | "HOME");
                self.word.glob |= !quoted && value.contains(['*', '?', '[']);
            }
            _ => {
                self.unknown(here);
                let parts = values.iter().flat_map(|it| it.split(|at| !quoted && at == ' '));
                let parts = parts.map(String::from).collect();
                self.guess.get_or_insert((from..self.word.text.len(), parts));
            }
        }
    }

    fn unknown(&mut self, here: usize) {
        self.word.text.push_str(self.source.slice(here..self.at));
        (self.word.dynamic, self.word.expanded) = (true, true);
    }

    fn expansion(&mut self, here: usize) {
        match self.source.expansion(here).filter(|node| node.end_byte() <= self.end) {
            Some(node) => self.expand(self.source, node, here, here),
            None if self.mode == Mode::Text => self.missed_expansion(here),
            None => self.give_up(),
        }
    }

    /// The grammar misses one that starts an indented line of a here-document.
    fn missed_expansion(&mut self, here: usize) {
        let text = self.source.slice(here..self.end).lines().next().unwrap_or_default();
        let Some(tree) = grammar::parse(text, &self.reader.budget) else { return self.give_up() };
        let source = Source { text, root: tree.root_node() };
        let Some(node) = source.expansion(0).filter(|node| !node.has_error()) else {
            return self.give_up();
        };
        self.reader.scripts += 1;
        self.expand(source, node, 0, here);
        self.reader.scripts -= 1;
    }

    /// `node` opens at `start` in `source`, which is `here` in the text being read.
    fn expand(&mut self, source: Source, node: Node, start: usize, here: usize) {
        let (first, from) = (self.reader.commands.len(), self.word.text.len());
        let typed = source.slice(start..node.end_byte());
        self.at = here + typed.len();
        if node.kind().ends_with("_substitution") {
            self.reader.within(|reader| reader.block(source, node, &Feed::default()));
        } else {
            // Both run commands that the grammar takes for text.
            if typed.starts_with("${") && ["@P}", "<(", ">("].iter().any(|it| typed.contains(it)) {
                self.reader.unparsed();
            }
            self.reader.words(source, start + 2..node.end_byte(), Mode::Text);
        }
        self.word.from.extend(self.reader.programs_since(first));
        self.unknown(here);
        let values = match typed {
            "$(pwd)" => self.reader.scope.values("PWD"),
            "$(mktemp)" | "$(mktemp -d)" => vec!["/tmp/tmp.$RANDOM".into()],
            _ => return,
        };
        self.guess.get_or_insert((from..self.word.text.len(), values));
    }

    /// The grammar misses some of these, and does not undo their escapes.
    fn backticks(&mut self, here: usize, in_string: bool) {
        let (mut inside, mut letters) = (String::new(), self.rest().chars());
        loop {
            match letters.next() {
                None => return self.give_up(),
                Some('`') => break,
                Some('\\') => match letters.next() {
                    Some(next) if "$`\\".contains(next) || in_string && next == '"' => {
                        inside.push(next);
                    }
                    next => inside.extend(Some('\\').into_iter().chain(next)),
                },
                Some(letter) => inside.push(letter),
            }
        }
        self.at = self.end - letters.as_str().len();
        let first = self.reader.commands.len();
        self.reader.within(|reader| reader.script(&inside, &Feed::default()));
        self.word.from.extend(self.reader.programs_since(first));
        self.unknown(here);
    }

    fn finish(&mut self) {
        let Some(start) = self.start.take() else { return };
        let mut word = take(&mut self.word);
        word.typed = self.source.slice(start..self.at).into();
        if let Some((range, values)) = self.guess.take() {
            let (before, after) = (&word.text[..range.start], &word.text[range.end..]);
            word.guesses = values.iter().map(|value| format!("{before}{value}{after}")).collect();
        }
        self.words.push(word);
    }
}
