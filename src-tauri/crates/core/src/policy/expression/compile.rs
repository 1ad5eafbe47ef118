//! Checks each name in an expression, and puts a symbol in its place.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cel::common::ast::{ComprehensionExpr, EntryExpr, Expr, LiteralValue};
use cel::common::types::Kind;
use cel::common::value::Val;
use cel::parser::PrattParser;
use cel::{Context, IdedExpr, Value};

use super::datum::{self, Datum};
use super::functions::ENV;
use super::guard::Guard;
use super::source::Source;
use super::symbols::{Input, Origin, Reach, Symbol, Symbols};
use super::{Expression, Reads, Var, number, view};
use crate::Json;
use crate::policy::kinds::BuiltIn;
use crate::policy::mistake::unknown;

const MAX_BYTES: usize = 32 * 1024;
const MAX_NODES: usize = 4000;
const MAX_DEPTH: u16 = 48;

/// A mistake in an expression.
pub struct Slip {
    /// In bytes.
    pub offset: usize,
    pub message: String,
}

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
        let names = expr.references();
        let mut compiler = Compiler {
            for_each_part: names.has_variable("command") || names.has_variable("file"),
            symbols: self.symbols,
            vars: self.vars,
            kinds: self.kinds.as_deref(),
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

fn parse(text: &str) -> Result<IdedExpr, Slip> {
    if text.len() > MAX_BYTES {
        let message = format!("an expression is at most {MAX_BYTES} bytes long");
        return Err(Slip { offset: 0, message });
    }
    let parser = PrattParser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(MAX_DEPTH)
        .max_expression_node_count(MAX_NODES);
    let parsed = catch_unwind(AssertUnwindSafe(|| parser.parse(text)));
    match parsed.map(|parsed| parsed.map_err(|errors| errors.errors.into_iter().next())) {
        Ok(Ok(expr)) => Ok(expr),
        Ok(Err(Some(error))) => {
            let before = |place: isize| usize::try_from(place - 1).unwrap_or(0);
            let lines = text.split_inclusive('\n').take(before(error.pos.0));
            let offset = lines.map(str::len).sum::<usize>() + before(error.pos.1);
            Err(Slip { offset, message: format!("this is not valid CEL: {}", error.msg) })
        }
        _ => Err(Slip { offset: 0, message: "this is not valid CEL".into() }),
    }
}

/// What is known of a subexpression before there is a case.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    /// `Dyn` if it is not known.
    pub kind: Kind,
    pub money: bool,
    pub varies: bool,
    part: bool,
    wide: bool,
    /// The place in the scope of the outermost loop variable that it reads.
    outermost: usize,
}

impl Traits {
    pub fn constant(kind: Kind) -> Self {
        Self { kind, money: false, varies: false, part: false, wide: false, outermost: usize::MAX }
    }

    pub fn unknown() -> Self {
        Self { varies: true, ..Self::constant(Kind::Dyn) }
    }

    pub fn from(kind: Kind, operands: &[Self]) -> Self {
        operands.iter().fold(Self::constant(kind), |all, one| Self {
            varies: all.varies || one.varies,
            part: all.part || one.part,
            wide: all.wide || one.wide,
            outermost: all.outermost.min(one.outermost),
            ..all
        })
    }
}

pub(super) struct Bound {
    pub name: String,
    kind: Kind,
    /// The constant list that it runs over, if it does.
    pub range: Option<Box<dyn Val>>,
}

pub(super) struct Compiler<'a> {
    pub symbols: &'a mut Symbols,
    pub scope: Vec<Bound>,
    vars: &'a Json,
    kinds: Option<&'a [&'static BuiltIn]>,
    text: &'a str,
    for_each_part: bool,
    depth: u16,
    reads: Reads,
    slips: Vec<Slip>,
}

impl Compiler<'_> {
    /// The parser keeps no places, so a slip is put where `word` first stands alone.
    pub fn slip(&mut self, word: &str, message: String) -> Traits {
        let joins = |c: char| c.is_alphanumeric() || c == '_';
        let alone = |&(at, _): &(usize, &str)| {
            !(word.starts_with(joins) && self.text[..at].ends_with(joins)
                || word.ends_with(joins) && self.text[at + word.len()..].starts_with(joins))
        };
        let offset = self.text.match_indices(word).find(alone).map_or(0, |(at, _)| at);
        self.slips.push(Slip { offset, message });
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
            // Without this, a rule that reads both `command` and `commands` would be quadratic.
            let same_for_all = !traits.part && traits.outermost == usize::MAX;
            if self.for_each_part && same_for_all && traits.wide && traits.kind == Kind::Boolean {
                expr.expr = self.symbols.shared(mem::take(expr)).expr();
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

    /// The fields in `a.b['c']`, unless `a` is a loop variable or a type.
    fn path(&self, mut expr: &IdedExpr) -> Option<Vec<String>> {
        let mut path = Vec::new();
        loop {
            match &expr.expr {
                Expr::Select(select) if !select.test => {
                    path.push(select.field.clone());
                    expr = &select.operand;
                }
                Expr::Call(call) if call.func_name == cel::common::ast::operators::INDEX => {
                    let Expr::Literal(LiteralValue::String(key)) = &call.args[1].expr else {
                        return None;
                    };
                    path.push(key.inner().to_owned());
                    expr = &call.args[0];
                }
                Expr::Ident(name) => {
                    let is_type = path.is_empty() && ENV.types().find_type(name).is_some();
                    let is_bound = self.scope.iter().any(|bound| bound.name == *name);
                    path.push(name.clone());
                    path.reverse();
                    return (!is_type && !is_bound).then_some(path);
                }
                _ => return None,
            }
        }
    }

    fn name(&mut self, expr: &mut IdedExpr, path: &[String], only_asks: bool) -> Traits {
        // A key with a dot in it must not share a label with two keys.
        let step = |key: &String| match key.contains(['.', '[']) {
            true => format!("[{key:?}]"),
            false => format!(".{key}"),
        };
        let label = path[0].clone() + &path[1..].iter().map(step).collect::<String>();
        if path[0] == "vars" {
            return self.var(expr, path, &label, only_asks);
        }
        match Source::named(path, self.kinds) {
            Ok((source, _)) if only_asks => {
                self.input(expr, format!("has({label})"), source, Origin::Has, Kind::Boolean)
            }
            Ok((source, kind)) => self.input(expr, label, source, Origin::Read, kind),
            Err(message) => self.slip(&label, message),
        }
    }

    pub fn input(
        &mut self,
        expr: &mut IdedExpr,
        label: String,
        source: Source,
        origin: fn(Source) -> Origin,
        kind: Kind,
    ) -> Traits {
        let (part, wide) = (source.is_of_command() || source.is_of_file(), source.is_wide());
        let money = source.is_money() && kind != Kind::Boolean;
        let reach = match (part, wide) {
            (true, _) => Reach::Part,
            (_, true) => Reach::Wide,
            _ => Reach::Action,
        };
        let origin = origin(source.clone());
        let index = self.symbols.input(Input { label: label.into(), origin, reach });
        expr.expr = Symbol::Input(index).expr();
        let reads = &mut self.reads;
        if !reads.inputs.contains(&index) {
            reads.command |= source.is_of_command();
            reads.file |= source.is_of_file();
            reads.commands |= source == Source::Commands;
            reads.wide |= wide;
            reads.inputs.push(index);
            reads.sources.push(source);
        }
        Traits { kind, money, part, wide, ..Traits::unknown() }
    }

    fn var(
        &mut self,
        expr: &mut IdedExpr,
        path: &[String],
        label: &str,
        only_asks: bool,
    ) -> Traits {
        let mut json = self.vars;
        for (depth, key) in path.iter().enumerate().skip(1) {
            let Some(inner) = json.get(key) else {
                let above = path[..depth].join(".");
                let known = match json {
                    Json::Object(fields) => fields.keys().collect(),
                    _ => Vec::new(),
                };
                let known = known.into_iter().map(|known| format!("{above}.{known}"));
                return self.slip(label, unknown("name", &format!("{above}.{key}"), known));
            };
            json = inner;
        }
        if only_asks {
            expr.expr = Expr::Literal(LiteralValue::Boolean(true.into()));
            return Traits::constant(Kind::Boolean);
        }
        if self.reads.vars.iter().all(|var| *var.label != *label) {
            let shown = Datum::Json(json).show().into();
            self.reads.vars.push(Var { label: label.into(), value: json.clone(), shown });
        }
        expr.expr = self.symbols.var(label, || datum::owned_value(json)).expr();
        Traits::constant(self.constant(expr).map_or(Kind::Dyn, kind_of))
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

fn kind_of(value: &(dyn Val + 'static)) -> Kind {
    match value.get_type().kind() {
        Kind::Unspecified => Kind::Double,
        Kind::Opaque => Kind::Dyn,
        kind => kind,
    }
}
