//! CEL expressions, checked and compiled once.
//!
//! The `cel` crate parses and evaluates. In between, each name becomes a numbered symbol, and all
//! that is constant, patterns included, is worked out.

mod calls;
mod compile;
mod datum;
mod functions;
mod guard;
mod literals;
mod names;
mod number;
mod pattern;
mod source;
mod symbols;
mod syntax;
mod traits;
mod view;

use std::sync::Arc;

use cel::IdedExpr;
use cel::common::types::{CelString, Kind};
use indexmap::IndexMap;
use rust_decimal::Decimal;

pub(super) use self::compile::Vocabulary;
use self::datum::Datum;
use self::guard::Guard;
use self::number::Digits;
pub(super) use self::source::Source;
pub(super) use self::symbols::Symbols;
use self::symbols::{Origin, Reach, Symbol};
pub(super) use self::syntax::Slip;
pub(super) use self::view::{LACKS, Part, Scene, Thrown, View};
use self::view::{Spelling, has_path};
use crate::Json;

const ABSENT: &str = "(none)";

pub(super) struct Expression {
    pub text: String,
    pub reads: Reads,
    expr: IdedExpr,
    kind: Kind,
    guard: Option<Guard>,
}

/// All that an expression names.
#[derive(Default)]
pub(super) struct Reads {
    pub sources: Vec<Source>,
    pub command: bool,
    pub file: bool,
    pub commands: bool,
    pub wide: bool,
    inputs: Vec<usize>,
    vars: Vec<Var>,
}

#[derive(PartialEq)]
struct Var {
    label: Arc<str>,
    value: Json,
    shown: Arc<str>,
}

impl Reads {
    pub fn argument(&self, name: &str) -> bool {
        self.sources.iter().any(|source| matches!(source, Source::Args(path) if *path == [name]))
    }

    pub fn part(&self) -> bool {
        self.command || self.file
    }
}

/// Equal expressions give equal values, even in different policies.
impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.reads.vars == other.reads.vars
    }
}

impl Expression {
    pub fn may_be_amount(&self) -> bool {
        matches!(self.kind, Kind::Int | Kind::UInt | Kind::Double | Kind::String | Kind::Dyn)
    }

    /// With `narrowed`, as if the view's part were the whole action.
    ///
    /// `./git` may or may not be git. So a `lenient` test must also hold of the path, and for any
    /// other it is enough to hold in one spelling.
    pub fn test(&self, view: &View, narrowed: bool, lenient: bool) -> Result<bool, Thrown> {
        if self.guard.as_ref().is_some_and(|guard| guard.rules_out(view)) {
            return Ok(false);
        }
        let mut held = view.test(&self.expr, narrowed)?;
        let differs = self.reads.commands
            || self.reads.command && matches!(view.part, Part::Command(one) if has_path(one));
        for other in view.respelt.iter().filter(|_| differs) {
            if held == lenient && !(lenient && other.scene.spelling == Spelling::BaseName) {
                held = other.test(&self.expr, narrowed)?;
            }
        }
        Ok(held)
    }

    /// A number, or text that holds one.
    pub fn amount(&self, view: &View) -> Result<Decimal, Thrown> {
        let amount =
            view.evaluate(&self.expr, |value| match value.downcast_ref::<CelString>() {
                Some(text) => Decimal::from_str_exact(text).ok(),
                None => Digits::of(value)?.decimal(),
            })?;
        amount.ok_or_else(|| format!("`{}` is not an amount", self.text).into())
    }

    /// Its value as short text. A number that is only named keeps its spelling, as in 19.90.
    pub fn show(&self, view: &View) -> String {
        let shown = match (Symbol::of(&self.expr), self.reads.vars.as_slice()) {
            (Some(Symbol::Input(index)), _) => show_input(view.scene, view.part, index),
            (_, [var]) if *var.label == *self.text => Some(var.shown.to_string()),
            _ => view.evaluate(&self.expr, |value| datum::show_value(value)).ok(),
        };
        shown.unwrap_or_else(|| ABSENT.to_owned())
    }
}

fn show_input<'a>(scene: &Scene<'a>, part: Part<'a>, index: usize) -> Option<String> {
    match &scene.symbols.inputs[index].origin {
        Origin::Read(source) => source.read(scene, part, false).map(|datum| datum.show()),
        Origin::Has(source) => Some(Datum::Flag(source.read(scene, part, false).is_some()).show()),
        Origin::Shared(_) => None,
    }
}

/// The values that expressions read in one scene, each written out once.
pub(super) struct Readings<'s, 'a> {
    scene: &'s Scene<'a>,
    shown: Vec<Option<Arc<str>>>,
}

impl<'s, 'a> Readings<'s, 'a> {
    pub fn new(scene: &'s Scene<'a>) -> Self {
        Self { scene, shown: vec![None; scene.symbols.inputs.len()] }
    }

    /// Without a `part`, a name that differs by part lists its values.
    pub fn of(&mut self, reads: &Reads, part: Option<Part<'a>>) -> IndexMap<Arc<str>, Arc<str>> {
        let scene = self.scene;
        let show = |part, index| show_input(scene, part, index).unwrap_or_else(|| ABSENT.into());
        let inputs = reads.inputs.iter().map(|&index| {
            let input = &scene.symbols.inputs[index];
            let shown = match (input.reach, part) {
                (Reach::Part, Some(part)) => show(part, index).into(),
                (reach, _) => Arc::clone(self.shown[index].get_or_insert_with(|| {
                    let parts = if reach == Reach::Part { usize::MAX } else { 1 };
                    let each = scene.parts().take(parts).map(|part| show(part, index));
                    datum::joined(each, "; ").into()
                })),
            };
            (Arc::clone(&input.label), shown)
        });
        let vars = reads.vars.iter().map(|var| (Arc::clone(&var.label), Arc::clone(&var.shown)));
        inputs.chain(vars).collect()
    }
}
