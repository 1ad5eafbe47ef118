//! Comparisons with constant text: those that can never hold, and those that pin a whole line.

use std::mem;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, Expr, LiteralValue, operators as op};
use cel::common::types::{CelList, Kind};
use strum::VariantNames;

use super::calls::{node, text};
use super::compile::Compiler;
use super::guard::binary;
use super::source::Source;
use super::symbols::{Origin, Reach, Symbol};
use crate::policy::kinds::{self, ADDRESSES, BUILT_IN, BuiltIn, HTTP_METHODS};
use crate::policy::mistake::unknown;
use crate::shell::system_program;
use crate::untrusted::Family;

/// The built-in kind that `kind == '...' && ...` keeps a parsed expression to.
pub fn required_kind(expr: &IdedExpr) -> Option<&'static BuiltIn> {
    let (operator, left, right) = binary(expr)?;
    match (operator, &left.expr, &right.expr) {
        (op::LOGICAL_AND, ..) => required_kind(left).or_else(|| required_kind(right)),
        (op::EQUALS, Expr::Ident(name), Expr::Literal(LiteralValue::String(kind)))
            if name == "kind" =>
        {
            BUILT_IN.iter().find(|known| known.kind == kind.inner())
        }
        _ => None,
    }
}

impl Compiler<'_> {
    /// Refuses text that the other side of a comparison is never spelt as.
    pub(super) fn check_literals(&mut self, call: &CallExpr) {
        let (sides, is_whole) = match (&*call.func_name, call.target.as_deref(), &call.args[..]) {
            (op::EQUALS | op::NOT_EQUALS | op::IN, None, [left, right]) => {
                (vec![(left, right), (right, left)], true)
            }
            ("startsWith", Some(subject), [start]) => (vec![(subject, start)], false),
            _ => return,
        };
        for (subject, constant) in sides {
            for literal in self.texts(constant) {
                if let Err(message) = self.check_literal(subject, &literal, is_whole) {
                    self.slip(&literal, message);
                }
            }
        }
    }

    fn check_literal(
        &self,
        subject: &IdedExpr,
        literal: &str,
        is_whole: bool,
    ) -> Result<(), String> {
        let never = |rule: &str| Err(format!("`{literal}` never matches: {rule}"));
        if let Some(name) = system_program(literal).filter(|_| self.is_first_word(subject)) {
            return never(&format!("in `commands` it reads as `{name}`"));
        }
        let Some(source) = self.source(subject) else { return Ok(()) };
        // A tool's fields may hold anything.
        let field = match (source, self.kinds) {
            (Source::Args(path) | Source::Facts(path), Some(_)) if path.len() == 1 => &*path[0],
            _ => "",
        };
        let is_path = *source == Source::FilePath
            || matches!(field, "path" | "root" | "cwd" | "paths" | "new_paths");
        let is_absolute = literal.starts_with(['/', '\\']) || literal.get(1..2) == Some(":");
        let is_address = ADDRESSES.contains(&field) || field.ends_with("recipients");
        match source {
            _ if is_path && !is_absolute && !literal.is_empty() => {
                never("paths are absolute, with no `~`")
            }
            _ if !is_whole => Ok(()),
            _ if field == "method" && !HTTP_METHODS.contains(&literal) => {
                never(&format!("a method is one of {}", HTTP_METHODS.join(", ")))
            }
            _ if is_address && literal != literal.to_lowercase() => {
                never("addresses are in lower case")
            }
            Source::CartCurrency if literal != literal.to_uppercase() => {
                never("a currency is in capitals")
            }
            Source::Kind if literal.contains('*') => never("only `actions` takes a glob"),
            Source::Kind if literal.contains('.') => kinds::check(literal),
            Source::Performer if !matches!(literal, "agent" | "gate") => {
                Err(unknown("performer", literal, ["agent", "gate"]))
            }
            Source::Findings if literal.parse::<Family>().is_err() => {
                Err(unknown("detector family", literal, Family::VARIANTS))
            }
            Source::Command("program") if literal.contains('/') => {
                never("`command.program` is a base name; for a path, read `command.argv[0]`")
            }
            _ => Ok(()),
        }
    }

    /// Lets `args.script == 'cd a && make'` hold for each part of that very line.
    pub(super) fn pin_whole_line(&mut self, expr: &mut IdedExpr) {
        let pins = |line: &IdedExpr, constant: &IdedExpr| {
            self.constant(constant).is_some()
                && matches!(self.source(line), Some(Source::Args(path)) if *path == ["script"] || *path == ["argv"])
        };
        let is_pinned = match binary(expr) {
            Some((op::EQUALS, left, right)) => pins(left, right) || pins(right, left),
            Some((op::IN, left, right)) => pins(left, right),
            _ => false,
        };
        if is_pinned {
            // The part's own answer stays, so that a negation still sees a command among others.
            let whole = node(self.symbols.shared(expr.clone(), Reach::Action).expr());
            let args = vec![whole, mem::take(expr)];
            expr.expr =
                Expr::Call(CallExpr { func_name: op::LOGICAL_OR.into(), target: None, args });
        }
    }

    fn source(&self, expr: &IdedExpr) -> Option<&Source> {
        let Symbol::Input(index) = Symbol::of(expr)? else { return None };
        let Origin::Read(source) = &self.symbols.inputs[index].origin else { return None };
        Some(source)
    }

    /// Whether it is `c[0]` in a loop over `commands`, whose items alone are known to be lists.
    fn is_first_word(&self, expr: &IdedExpr) -> bool {
        let Some((op::INDEX, list, index)) = binary(expr) else { return false };
        let Expr::Ident(name) = &list.expr else { return false };
        let bound = self.scope.iter().rfind(|bound| bound.name == *name);
        index.expr == Expr::Literal(LiteralValue::Int(0.into()))
            && bound.is_some_and(|bound| bound.kind == Kind::List)
    }

    /// A constant text, or those of a constant list.
    fn texts(&self, expr: &IdedExpr) -> Vec<String> {
        let Some(value) = self.constant(expr) else { return Vec::new() };
        match value.downcast_ref::<CelList>() {
            Some(list) => list
                .inner()
                .iter()
                .filter_map(|item| text(item.as_ref()))
                .map(str::to_owned)
                .collect(),
            None => text(value).map(str::to_owned).into_iter().collect(),
        }
    }
}
