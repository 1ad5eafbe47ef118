//! The numbered constants and inputs that compiled expressions name, shared by a whole policy.

use std::collections::HashMap;
use std::sync::Arc;

use cel::IdedExpr;
use cel::common::ast::Expr;
use cel::common::value::Val;

use super::pattern::Pattern;
use super::source::Source;
use crate::policy::Window;

/// Spelt so that no rule can write one.
#[derive(Clone, Copy)]
pub enum Symbol {
    Constant(usize),
    Input(usize),
}

impl Symbol {
    pub fn parse(name: &str) -> Option<Self> {
        match name.split_at_checked(1)? {
            ("$", index) => index.parse().ok().map(Self::Constant),
            ("#", index) => index.parse().ok().map(Self::Input),
            _ => None,
        }
    }

    pub fn of(expr: &IdedExpr) -> Option<Self> {
        match &expr.expr {
            Expr::Ident(name) => Self::parse(name),
            _ => None,
        }
    }

    pub fn expr(self) -> Expr {
        Expr::Ident(match self {
            Self::Constant(index) => format!("${index}"),
            Self::Input(index) => format!("#{index}"),
        })
    }
}

pub enum Origin {
    Read(Source),
    Has(Source),
    /// A test inside a rule for each part, whose answer is the same for all of them.
    Shared(IdedExpr),
}

/// What an input's value depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Action,
    /// The action, or the part when narrowed.
    Wide,
    Part,
}

pub struct Input {
    pub label: Arc<str>,
    pub origin: Origin,
    pub reach: Reach,
}

#[derive(Clone, Default)]
pub struct Symbols {
    pub(super) constants: Vec<Arc<dyn Val>>,
    pub(super) inputs: Vec<Arc<Input>>,
    by_label: HashMap<Arc<str>, usize>,
    vars: HashMap<String, usize>,
    patterns: HashMap<String, Pattern>,
    defers_patterns: bool,
}

impl Symbols {
    /// Each pattern is compiled at its first use. One that is not valid then throws.
    pub fn deferring_patterns() -> Self {
        Self { defers_patterns: true, ..Self::default() }
    }

    pub fn windows(&self) -> impl Iterator<Item = &Window> {
        self.inputs.iter().filter_map(|input| match &input.origin {
            Origin::Read(Source::Recent(window)) => Some(window),
            _ => None,
        })
    }

    pub fn reads_clock(&self) -> bool {
        self.inputs.iter().any(|input| {
            matches!(input.origin, Origin::Read(Source::Hour | Source::Minute | Source::Weekday))
        })
    }

    pub(super) fn constant(&mut self, value: Box<dyn Val>) -> Symbol {
        self.constants.push(value.into());
        Symbol::Constant(self.constants.len() - 1)
    }

    /// One copy of a var, however many rules read it.
    pub(super) fn var(&mut self, label: &str, make: impl FnOnce() -> Box<dyn Val>) -> Symbol {
        Symbol::Constant(*self.vars.entry(label.to_owned()).or_insert_with(|| {
            self.constants.push(make().into());
            self.constants.len() - 1
        }))
    }

    /// Inputs with one label are one input.
    pub(super) fn input(&mut self, input: Input) -> usize {
        *self.by_label.entry(Arc::clone(&input.label)).or_insert_with(|| {
            self.inputs.push(Arc::new(input));
            self.inputs.len() - 1
        })
    }

    pub(super) fn shared(&mut self, expr: IdedExpr, reach: Reach) -> Symbol {
        let input = Input { label: Arc::default(), origin: Origin::Shared(expr), reach };
        self.inputs.push(Arc::new(input));
        Symbol::Input(self.inputs.len() - 1)
    }

    pub(super) fn pattern(&mut self, text: &str) -> Result<Pattern, String> {
        if let Some(known) = self.patterns.get(text) {
            return Ok(known.clone());
        }
        let pattern = Pattern::new(text, self.defers_patterns);
        if !self.defers_patterns {
            pattern.regex().map_err(str::to_owned)?;
        }
        self.patterns.insert(text.to_owned(), pattern.clone());
        Ok(pattern)
    }
}
