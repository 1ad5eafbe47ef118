//! The Bash grammar, held to a budget of work that is the same on every machine.

use std::cell::{Cell, RefCell};
use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

const CHUNK_BYTES: usize = 256;
/// What the hundred operations between two reports of progress cost.
const REPORT_COST: usize = 400;

thread_local! {
    static PARSER: RefCell<Parser> = {
        let mut parser = Parser::new();
        let bash = tree_sitter_bash::LANGUAGE.into();
        parser.set_language(&bash).expect("the grammar fits the parser");
        RefCell::new(parser)
    };
}

/// The work that is left, roughly in bytes read or written.
#[derive(Default)]
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn for_bytes(bytes: usize) -> Self {
        Self(Cell::new(256 * 1024 + 64 * bytes))
    }

    /// Whether any is left afterwards.
    pub fn spend(&self, work: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(work));
        self.0.get() > 0
    }
}

/// A text with its tree.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a str,
    pub root: Node<'a>,
}

impl<'a> Source<'a> {
    pub fn slice(&self, range: Range<usize>) -> &'a str {
        let end = self.text.ceil_char_boundary(range.end);
        &self.text[self.text.floor_char_boundary(range.start).min(end)..end]
    }

    /// Where the expansion or substitution that opens at `at` ends.
    pub fn expansion(&self, at: usize) -> Option<Node<'a>> {
        let node = self.root.named_descendant_for_byte_range(at, at + 2)?;
        let fits = node.kind().ends_with("expansion") || node.kind().ends_with("_substitution");
        (fits && self.slice(node.start_byte()..at).trim().is_empty()).then_some(node)
    }
}

pub fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

pub fn parse(script: &str, budget: &Budget) -> Option<Tree> {
    let mut bytes = plain_letters(script);
    bytes.split_mut(|byte| *byte == b'\n').for_each(drop_errors_redirection);
    let mut report = |_: &ParseState| match budget.spend(REPORT_COST) {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    // Reading nothing ends the input, which stops a scan that never reports its progress.
    let mut read = |at: usize, _| {
        let chunk = bytes.get(at..bytes.len().min(at + CHUNK_BYTES)).unwrap_or_default();
        if budget.spend(chunk.len()) { chunk } else { &[] }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        let options = ParseOptions::new().progress_callback(&mut report);
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        // It would otherwise resume an abandoned parse.
        tree.or_else(|| {
            parser.reset();
            None
        })
    });
    tree.filter(|_| budget.spend(1))
}

/// Puts `_` for what a shell takes as a letter and the grammar does not: bytes outside ASCII,
/// which it also passes to C functions that are undefined for them, control characters, an
/// escaped blank, and an escape that starts a line.
fn plain_letters(script: &str) -> Vec<u8> {
    let letter = |byte| if matches!(byte, b' '..=b'~' | b'\t' | b'\n') { byte } else { b'_' };
    let mut bytes: Vec<u8> = script.bytes().map(letter).collect();
    let mut at = 0;
    while at + 1 < bytes.len() {
        if bytes[at] == b'\\' {
            if matches!(bytes[at + 1], b' ' | b'\t') {
                bytes[at..at + 2].fill(b'_');
            } else if at > 0 && bytes[at - 1] == b'\n' && bytes[at + 1].is_ascii_alphabetic() {
                bytes[at] = b'_';
            }
            at += 1;
        }
        at += 1;
    }
    bytes
}

/// The grammar cannot read `<<EOF 2>&1 | tail`, and where errors go changes nothing that runs.
fn drop_errors_redirection(line: &mut [u8]) {
    let find = |line: &[u8], text: &[u8]| line.windows(text.len()).position(|it| it == text);
    let Some(start) = find(line, b"<<") else { return };
    for text in [&b" 2>&1 |"[..], b" 2>/dev/null |"] {
        if let Some(at) = find(&line[start..], text) {
            line[start + at..][..text.len() - 1].fill(b' ');
        }
    }
}
