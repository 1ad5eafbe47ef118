//! Checks a name such as `args.path` or `vars.cap`, and puts a symbol in its place.

use cel::IdedExpr;
use cel::common::ast::{Expr, LiteralValue, operators};
use cel::common::types::Kind;

use super::Var;
use super::compile::{Compiler, kind_of};
use super::datum::{self, Datum};
use super::functions::ENV;
use super::source::Source;
use super::symbols::{Input, Origin, Reach, Symbol};
use super::traits::Traits;
use crate::Json;
use crate::policy::mistake::unknown;

impl Compiler<'_> {
    /// The fields in `a.b['c']`, unless `a` is a loop variable or a type.
    pub(super) fn path(&self, mut expr: &IdedExpr) -> Option<Vec<String>> {
        let mut path = Vec::new();
        loop {
            match &expr.expr {
                Expr::Select(select) if !select.test => {
                    path.push(select.field.clone());
                    expr = &select.operand;
                }
                Expr::Call(call) if call.func_name == operators::INDEX => {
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

    pub(super) fn name(&mut self, expr: &mut IdedExpr, path: &[String], only_asks: bool) -> Traits {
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

    pub(super) fn input(
        &mut self,
        expr: &mut IdedExpr,
        label: String,
        source: Source,
        origin: fn(Source) -> Origin,
        kind: Kind,
    ) -> Traits {
        let (part, wide) = (source.is_of_command() || source.is_of_file(), source.is_wide());
        let bulky = wide || matches!(source, Source::Args(_) | Source::Facts(_) | Source::Items);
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
        Traits { kind, money, part, wide, bulky, ..Traits::unknown() }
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
}
