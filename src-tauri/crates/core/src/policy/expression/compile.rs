//! Walks a parsed expression: checks each node, and works out what is constant.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cel::common::ast::{ComprehensionExpr, EntryExpr, Expr, LiteralValue};
use cel::common::types::Kind;
use cel::common::value::Val;
use cel::{Context, IdedExpr, Value};

use super::functions::ENV;
use super::guard::Guard;
use super::source::Source;
use super::symbols::{Origin, Reach, Symbol, Symbols};
use super::syntax::{MAX_DEPTH, Slip, parse, place_of};
use super::traits::Traits;
use super::{Expression, Reads, literals, number, view};
use crate::Json;
use crate::policy::kinds::BuiltIn;

/// What a rule's expressions may name.
pub struct Vocabulary<'a> {
    pub symbols: &'a mut Symbols,
    pub vars: &'a Json,
    /// All the kinds that the rule can meet, if that is known.
    pub kinds: Option<Vec<&'static BuiltIn>>,
}

impl Vocabulary<'_> {
    /// Compiles an expression that must give true or false.
    pub fn compile_test(&mut self, text: &str) -> Result<Expression, Vec<Slip>> {
        let test = self.compile(text)?;
        let message = if !matches!(test.kind, Kind::Boolean | Kind::Dyn) {
            "`when` must give true or false"
        } else if test.reads.command && test.reads.file {
            "`when` reads both `command` and `file`, but no part of an action is both"
        } else {
            return Ok(test);
        };
        Err(vec![Slip { offset: 0, message: message.into() }])
    }

    pub fn compile(&mut self, text: &str) -> Result<Expression, Vec<Slip>> {
        let mut expr = parse(text).map_err(|slip| vec![slip])?;
        let required = literals::required_kind(&expr).map(|kind| vec![kind]);
        let names = expr.references();
        let mut compiler = Compiler {
            for_each_part: names.has_variable("command") || names.has_variable("file"),
            may_be_narrowed: names.has_variable("commands") || names.has_variable("facts"),
            symbols: self.symbols,
            vars: self.vars,
            kinds: required.as_deref().or(self.kinds.as_deref()),
            text,
            scope: Vec::new(),
            depth: 0,
            reads: Reads::default(),
            slips: Vec::new(),
        };
        let kind = compiler.lower(&mut expr).kind;
        let Compiler { reads, slips, .. } = compiler;
        if !slips.is_empty() {
            return Err(slips);
        }
        let guard = Guard::of(&expr, self.symbols);
        Ok(Expression { text: text.trim().to_owned(), reads, expr, kind, guard })
    }
}

pub(super) struct Bound {
    pub name: String,
    pub kind: Kind,
    /// The constant list that it runs over, if it does.
    pub range: Option<Box<dyn Val>>,
}

pub(super) struct Compiler<'a> {
    pub symbols: &'a mut Symbols,
    pub scope: Vec<Bound>,
    pub vars: &'a Json,
    pub kinds: Option<&'a [&'static BuiltIn]>,
    text: &'a str,
    for_each_part: bool,
    may_be_narrowed: bool,
    depth: u16,
    pub reads: Reads,
    slips: Vec<Slip>,
}

impl Compiler<'_> {
    /// Notes a mistake at `word`.
    pub fn slip(&mut self, word: &str, message: String) -> Traits {
        self.slips.push(Slip { offset: place_of(word, self.text), message });
        Traits::unknown()
    }

    pub fn lower(&mut self, expr: &mut IdedExpr) -> Traits {
        if self.depth == MAX_DEPTH {
            return self.slip("", format!("this is nested deeper than {MAX_DEPTH} levels"));
        }
        self.depth += 1;
        let traits = self.lower_node(expr);
        self.depth -= 1;
        if !matches!(expr.expr, Expr::Ident(_) | Expr::Literal(_)) {
            if !traits.varies {
                return self.fold(expr);
            }
            // Without this, a rule that reads both `file.path` and `args.patch` would be quadratic.
            let repeats = self.for_each_part || self.may_be_narrowed && !traits.wide;
            let same_for_all = !traits.part && traits.outermost == usize::MAX;
            if repeats && same_for_all && traits.bulky && traits.kind == Kind::Boolean {
                let reach = if traits.wide { Reach::Wide } else { Reach::Action };
                expr.expr = self.symbols.shared(mem::take(expr), reach).expr();
            }
        }
        traits
    }

    fn lower_node(&mut self, expr: &mut IdedExpr) -> Traits {
        let (path, only_asks) = match &expr.expr {
            Expr::Select(select) if select.test => {
                (self.path(&select.operand), Some(&select.field))
            }
            _ => (self.path(expr), None),
        };
        if let Some(mut path) = path {
            let only_asks = only_asks.map(|field| path.push(field.clone())).is_some();
            return self.name(expr, &path, only_asks);
        }
        match &mut expr.expr {
            Expr::Literal(LiteralValue::Double(double)) if double.abs() >= number::COARSE => {
                let value = number::value(&format!("{:e}", double.inner()));
                expr.expr = self.symbols.constant(value).expr();
                Traits::constant(Kind::Double)
            }
            Expr::Literal(literal) => Traits::constant(literal.to_val().get_type().kind()),
            Expr::Ident(name) => match self.scope.iter().rposition(|bound| bound.name == *name) {
                Some(outermost) => {
                    Traits { outermost, kind: self.scope[outermost].kind, ..Traits::unknown() }
                }
                None => Traits::constant(Kind::Type),
            },
            Expr::Select(select) => {
                let operand = self.lower(&mut select.operand);
                if let Kind::List | Kind::String = operand.kind {
                    let message = format!("only a map has fields such as `{}`", select.field);
                    return self.slip(&select.field, message);
                }
                Traits::from(if select.test { Kind::Boolean } else { Kind::Dyn }, &[operand])
            }
            Expr::List(list) => {
                let items: Vec<_> = list.elements.iter_mut().map(|item| self.lower(item)).collect();
                Traits::from(Kind::List, &items)
            }
            Expr::Map(map) => {
                let mut all = Vec::new();
                for entry in &mut map.entries {
                    if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                        all.extend([self.lower(&mut entry.key), self.lower(&mut entry.value)]);
                    }
                }
                Traits::from(Kind::Map, &all)
            }
            Expr::Comprehension(each) => self.comprehension(each),
            Expr::Call(_) => self.call(expr),
            Expr::Struct(_) | Expr::Unspecified => self.slip("{", "rules have no structs".into()),
        }
    }

    fn comprehension(&mut self, each: &mut ComprehensionExpr) -> Traits {
        let range = self.lower(&mut each.iter_range);
        if !matches!(range.kind, Kind::List | Kind::Map | Kind::Dyn) {
            self.slip(&each.iter_var, format!("`{}` must run over a list or a map", each.iter_var));
        }
        let start = self.lower(&mut each.accu_init);
        let item = match Symbol::of(&each.iter_range) {
            Some(Symbol::Input(index)) => match &self.symbols.inputs[index].origin {
                Origin::Read(Source::Commands) => Kind::List,
                Origin::Read(Source::Command(_) | Source::Findings) => Kind::String,
                _ => Kind::Dyn,
            },
            _ => Kind::Dyn,
        };
        let outer = self.scope.len();
        let items = self.constant(&each.iter_range).map(|range| range.clone_as_boxed());
        self.scope.push(Bound { name: each.accu_var.clone(), kind: start.kind, range: None });
        self.scope.push(Bound { name: each.iter_var.clone(), kind: item, range: items });
        let [condition, step, result] =
            [&mut each.loop_cond, &mut each.loop_step, &mut each.result].map(|it| self.lower(it));
        self.scope.truncate(outer);
        let all = Traits::from(result.kind, &[range, condition, step, result]);
        let outermost = if all.outermost < outer { all.outermost } else { usize::MAX };
        Traits { outermost, varies: true, ..all }
    }

    /// The value of a compiled expression that does not vary.
    pub fn constant<'e>(&'e self, expr: &'e IdedExpr) -> Option<&'e (dyn Val + 'static)> {
        match (&expr.expr, Symbol::of(expr)) {
            (Expr::Literal(LiteralValue::String(text)), _) => Some(text),
            (_, Some(Symbol::Constant(index))) => Some(self.symbols.constants[index].as_ref()),
            _ => None,
        }
    }

    fn fold(&mut self, expr: &mut IdedExpr) -> Traits {
        let mut context: Context<'_, 'static> = Context::with_env(Arc::clone(&ENV));
        for name in expr.references().variables() {
            if let Some(Symbol::Constant(index)) = Symbol::parse(name) {
                context.add_variable_as_val(name, self.symbols.constants[index].clone_as_boxed());
            }
        }
        let work = || Value::resolve_val(expr, &context).map(|value| value.into_owned());
        let folded = catch_unwind(AssertUnwindSafe(work))
            .map_err(|_| "the evaluator failed".to_owned())
            .and_then(|folded| folded.map_err(view::describe));
        match folded {
            Ok(value) => {
                let kind = kind_of(value.as_ref());
                expr.expr = self.symbols.constant(value).expr();
                Traits::constant(kind)
            }
            Err(cause) => {
                let word = if let Expr::Call(call) = &expr.expr { &*call.func_name } else { "" };
                self.slip(word, format!("this always fails: {cause}"))
            }
        }
    }
}

pub(super) fn kind_of(value: &(dyn Val + 'static)) -> Kind {
    match value.get_type().kind() {
        Kind::Unspecified => Kind::Double,
        Kind::Opaque => Kind::Dyn,
        kind => kind,
    }
}
