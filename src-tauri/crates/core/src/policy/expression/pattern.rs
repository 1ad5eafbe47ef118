//! A regular expression as a CEL value. The crate's own `matches` compiles one at every call.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use cel::common::types::Type;
use cel::common::value::{StaticVal, Val};
use regex_automata::meta::Regex;

const MAX_PATTERN_BYTES: usize = 2 << 20;

static PATTERN: Type = Type::new_unspecified_type("a pattern");

#[derive(Clone, Debug)]
pub struct Pattern(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    text: String,
    is_for_one_ruling: bool,
    compiled: OnceLock<Result<Regex, String>>,
}

impl Pattern {
    pub fn new(text: &str, is_for_one_ruling: bool) -> Self {
        Self(Arc::new(Shared { text: text.into(), is_for_one_ruling, compiled: OnceLock::new() }))
    }

    pub fn regex(&self) -> Result<&Regex, &str> {
        self.0.compiled.get_or_init(|| self.compile()).as_ref().map_err(String::as_str)
    }

    fn compile(&self) -> Result<Regex, String> {
        let Shared { text, is_for_one_ruling, .. } = &*self.0;
        // Finding literals to skip ahead to is half of the work, which one ruling does not repay.
        let config = Regex::config()
            .nfa_size_limit(Some(MAX_PATTERN_BYTES))
            .auto_prefilter(!is_for_one_ruling);
        Regex::builder().configure(config).build(text).map_err(|error| {
            let drawn = match error.size_limit() {
                Some(limit) => regex::Error::CompiledTooBig(limit).to_string(),
                None => error.syntax_error().map_or(error.to_string(), ToString::to_string),
            };
            // The lines before the last draw the pattern with a caret under it.
            let cause = drawn.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("the pattern `{}` is not valid: {cause}", crate::text::clip(text, 120))
        })
    }
}

impl Val for Pattern {
    fn get_type(&self) -> &Type {
        &PATTERN
    }

    fn cel_type() -> &'static Type {
        &PATTERN
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl StaticVal for Pattern {}
