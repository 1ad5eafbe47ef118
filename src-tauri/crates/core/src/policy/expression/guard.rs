//! A quick way to tell that a rule is about other programs.
//!
//! Most rules name a program, and most commands are another. In CEL `a && b` is false when either
//! side is, even if the other throws, so skipping the rest changes no result.

use cel::IdedExpr;
use cel::common::ast::{Expr, LiteralValue, operators as op};
use cel::common::types::{CelList, CelString};

use super::source::Source;
use super::symbols::{Origin, Symbol, Symbols};
use super::view::{Part, View};
use crate::shell::Command;

pub enum Guard {
    /// `command.program` must be one of these.
    Program(Vec<String>),
    /// Some command must start with one of these words.
    FirstWord(Vec<String>),
}

impl Guard {
    /// `expr` is compiled.
    pub fn of(expr: &IdedExpr, symbols: &Symbols) -> Option<Self> {
        let is_program = |expr: &IdedExpr| reads(expr, &Source::Command("program"), symbols);
        required(expr, &is_program, symbols)
            .map(Self::Program)
            .or_else(|| first_words(expr, symbols).map(Self::FirstWord))
    }

    pub fn rules_out(&self, view: &View) -> bool {
        match (self, view.part) {
            (Self::Program(names), Part::Command(command)) => !names.contains(&command.program),
            (Self::Program(_), _) => false,
            // This runs for each part, so a long script is left to the evaluator's single pass.
            (Self::FirstWord(words), _) => {
                let commands = view.scene.commands();
                let is_named = |command: &Command| {
                    words.iter().any(|word| word == command.name() || *word == command.program)
                };
                commands.len() <= 32 && !commands.iter().any(is_named)
            }
        }
    }
}

fn reads(expr: &IdedExpr, wanted: &Source, symbols: &Symbols) -> bool {
    matches!(Symbol::of(expr), Some(Symbol::Input(index))
        if matches!(&symbols.inputs[index].origin, Origin::Read(source) if source == wanted))
}

pub(super) fn binary(expr: &IdedExpr) -> Option<(&str, &IdedExpr, &IdedExpr)> {
    let Expr::Call(call) = &expr.expr else { return None };
    let [left, right] = call.args.as_slice() else { return None };
    Some((&call.func_name, left, right))
}

/// The texts outside of which the subject makes `expr` false.
fn required(
    expr: &IdedExpr,
    is_subject: &impl Fn(&IdedExpr) -> bool,
    symbols: &Symbols,
) -> Option<Vec<String>> {
    let (operator, left, right) = binary(expr)?;
    let side = |side| required(side, is_subject, symbols);
    match (operator, &right.expr, Symbol::of(right)) {
        (op::LOGICAL_AND, ..) => side(left).or_else(|| side(right)),
        (op::LOGICAL_OR, ..) => Some([side(left)?, side(right)?].concat()),
        (op::EQUALS, Expr::Literal(LiteralValue::String(text)), _) if is_subject(left) => {
            Some(vec![text.inner().to_owned()])
        }
        (op::IN, _, Some(Symbol::Constant(index))) if is_subject(left) => {
            let list = symbols.constants[index].downcast_ref::<CelList>()?;
            let texts = list.inner().iter().filter_map(|item| item.downcast_ref::<CelString>());
            Some(texts.map(|text| text.inner().to_owned()).collect())
        }
        _ => None,
    }
}

/// Finds `commands.exists(c, c[0] == 'word' && ...)` among the terms of an `&&`.
fn first_words(expr: &IdedExpr, symbols: &Symbols) -> Option<Vec<String>> {
    if let Some((op::LOGICAL_AND, left, right)) = binary(expr) {
        return first_words(left, symbols).or_else(|| first_words(right, symbols));
    }
    let Expr::Comprehension(each) = &expr.expr else { return None };
    // Only `exists` steps with `||`.
    let (op::LOGICAL_OR, _, test) = binary(&each.loop_step)? else { return None };
    let is_first_word = |expr: &IdedExpr| {
        matches!(binary(expr), Some((op::INDEX, list, index))
            if matches!(&list.expr, Expr::Ident(name) if *name == each.iter_var)
                && index.expr == Expr::Literal(LiteralValue::Int(0.into())))
    };
    let over_commands = reads(&each.iter_range, &Source::Commands, symbols);
    required(test, &is_first_word, symbols).filter(|_| over_commands)
}
