//! Syntax colours as a few classes of token, worked out only for the lines that are looked at.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex};

use serde::Serialize;
use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};
use ts_rs::TS;

use crate::source::Source;

/// Colouring starts afresh every so many lines, so the end of a long file is as quick as its start.
const CHAPTER: usize = 2048;
/// The fewest lines coloured in one go.
const MIN_LINES: usize = 128;
/// Grammars are regular expressions, which can be very slow on a long line. It stays plain.
const MAX_LINE_BYTES: usize = 1000;

static GRAMMARS: Mutex<Option<Arc<SyntaxSet>>> = Mutex::new(None);

/// The first that matches the innermost scope wins.
static CLASSES: LazyLock<Vec<(Scope, Token)>> = LazyLock::new(|| {
    use Token::*;
    let classes = [
        ("comment", Comment),
        ("meta.mapping.key", Property),
        ("string", String),
        ("markup.raw", String),
        ("constant", Constant),
        ("markup.underline.link", Constant),
        ("keyword.operator.word", Keyword),
        ("keyword.operator", Operator),
        ("keyword", Keyword),
        ("storage", Keyword),
        ("variable.language", Keyword),
        ("markup.heading", Keyword),
        ("entity.name.function", Function),
        ("support.function", Function),
        ("variable.function", Function),
        ("entity.name.tag", Property),
        ("entity.other.attribute-name", Property),
        ("support.type.property-name", Property),
        ("variable.other.readwrite.shell", Property),
        ("entity.name", Type),
        ("support.type", Type),
        ("support.class", Type),
    ];
    classes.map(|(name, token)| (Scope::new(name).expect("a valid scope"), token)).into()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Token {
    Comment,
    Constant,
    Function,
    Keyword,
    Operator,
    Property,
    String,
    Type,
    /// A line of a patch that is shown as text.
    Inserted,
    Deleted,
}

/// Byte ranges in order.
pub type Colours = Vec<(Range<usize>, Token)>;

/// Colours one source.
pub struct Painter {
    path: String,
    /// For each chapter, how many of its lines are coloured, and how.
    chapters: Mutex<HashMap<usize, (usize, Arc<Colours>)>>,
}

impl Painter {
    pub fn new(path: &str) -> Self {
        Self { path: path.to_owned(), chapters: Mutex::default() }
    }

    /// The colours in and around a line. Unless `wait`, only if they are known already.
    pub fn colours(&self, source: &Source, line: usize, wait: bool) -> Option<Arc<Colours>> {
        // Never held while parsing, so a caller that does not wait is not made to.
        let chapters = || self.chapters.lock().expect("nothing panics under this lock");
        let (chapter, nth) = (line / CHAPTER, line % CHAPTER);
        let known = chapters().get(&chapter).filter(|known| nth < known.0).map(|it| it.1.clone());
        if known.is_some() || !wait {
            return known;
        }
        // A parser cannot move between threads, so none is kept. Doubling bounds the work redone.
        let count = (nth + 1).next_power_of_two().max(MIN_LINES);
        let start = chapter * CHAPTER;
        let lines = start..source.line_count().min(start + count);
        let grammars = grammars();
        let colours = Arc::new(paint(source, lines, &grammars, self.syntax(source, &grammars)));
        chapters().insert(chapter, (count, colours.clone()));
        Some(colours)
    }

    fn syntax<'a>(&self, source: &Source, grammars: &'a SyntaxSet) -> &'a SyntaxReference {
        let path = Path::new(&self.path);
        let mut names = [path.file_name(), path.extension()].into_iter().flatten();
        let text = source.text();
        let first_line = text[..text.floor_char_boundary(200)].lines().next();
        names
            .find_map(|name| grammars.find_syntax_by_extension(name.to_str()?))
            .or_else(|| grammars.find_syntax_by_first_line(first_line?))
            .unwrap_or_else(|| grammars.find_syntax_plain_text())
    }
}

fn grammars() -> Arc<SyntaxSet> {
    let mut loaded = GRAMMARS.lock().expect("nothing panics under this lock");
    loaded.get_or_insert_with(|| Arc::new(two_face::syntax::extra_newlines())).clone()
}

/// Frees the grammars and their compiled expressions. They load again when they are next needed.
pub fn unload_grammars() {
    GRAMMARS.lock().expect("nothing panics under this lock").take();
}

fn paint(
    source: &Source,
    lines: Range<usize>,
    grammars: &SyntaxSet,
    syntax: &SyntaxReference,
) -> Colours {
    let (mut parser, mut scopes) = (ParseState::new(syntax), ScopeStack::new());
    let mut colours = Colours::new();
    for span in lines.map(|line| source.line(line)).filter(|span| span.len() <= MAX_LINE_BYTES) {
        let text = &source.text()[span.clone()];
        // A line that the grammar cannot read stays plain.
        let steps = parser.parse_line(text, grammars).unwrap_or_default();
        for (range, step) in ScopeRangeIterator::new(&steps, text) {
            if scopes.apply(step).is_ok()
                && !range.is_empty()
                && let Some(token) = classify(&scopes)
            {
                colours.push((span.start + range.start..span.start + range.end, token));
            }
        }
    }
    colours
}

fn classify(scopes: &ScopeStack) -> Option<Token> {
    let class = |scope: &Scope| CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
    let mut tokens = scopes.as_slice().iter().rev().take(8).filter_map(class).map(|class| class.1);
    match tokens.next()? {
        // A quoted key is a key first.
        Token::String if tokens.next() == Some(Token::Property) => Some(Token::Property),
        token => Some(token),
    }
}
