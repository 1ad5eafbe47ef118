//! A regular expression as a CEL value. The crate's own `matches` compiles one at every call.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use cel::common::types::Type;
use cel::common::value::{StaticVal, Val};
use regex::{Regex, RegexBuilder};

const MAX_PATTERN_BYTES: usize = 2 << 20;

static PATTERN: Type = Type::new_unspecified_type("a pattern");

#[derive(Clone, Debug)]
pub struct Pattern(Arc<(String, OnceLock<Result<Regex, String>>)>);

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self(Arc::new((text.to_owned(), OnceLock::new())))
    }

    pub fn regex(&self) -> Result<&Regex, &str> {
        let (text, compiled) = &*self.0;
        compiled.get_or_init(|| compile(text)).as_ref().map_err(String::as_str)
    }
}

fn compile(text: &str) -> Result<Regex, String> {
    RegexBuilder::new(text).size_limit(MAX_PATTERN_BYTES).build().map_err(|error| {
        // The lines before the last draw the pattern with a caret under it.
        let drawn = error.to_string();
        let cause = drawn.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("the pattern `{}` is not valid: {cause}", crate::text::clip(text, 120))
    })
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
