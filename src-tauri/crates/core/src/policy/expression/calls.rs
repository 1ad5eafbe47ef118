//! Checks and compiles operators and calls.

use std::mem;
use std::time::Duration;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, Expr, LiteralValue, operators as op};
use cel::common::types::{CelDuration, CelList, CelMapKey, CelString, Kind};
use cel::common::value::Val;

use super::compile::Compiler;
use super::datum;
use super::functions::{self, ARITHMETIC, ENV, MATCHES, ORDERS, SUGGESTED};
use super::source::Source;
use super::symbols::Origin;
use super::traits::Traits;
use crate::policy::mistake::unknown;
use crate::policy::{Window, kinds, span};

const NAMESPACES: [&str; 4] = ["sets", "lists", "strings", "optional"];

impl Compiler<'_> {
    pub(super) fn call(&mut self, expr: &mut IdedExpr) -> Traits {
        let Expr::Call(call) = &mut expr.expr else { return Traits::unknown() };
        if let Some(Expr::Ident(space)) = call.target.as_ref().map(|target| &target.expr)
            && NAMESPACES.contains(&space.as_str())
            && self.scope.iter().all(|bound| bound.name != *space)
        {
            call.func_name = format!("{space}.{}", call.func_name);
            call.target = None;
        }
        let all = call.target.as_deref_mut().into_iter().chain(&mut call.args);
        let operands: Vec<_> = all.map(|operand| self.lower(operand)).collect();
        self.check_literals(call);
        match call.func_name.as_str() {
            "recent" if call.target.is_none() => match self.window(&call.args) {
                Ok(window) => {
                    let span = jiff::SignedDuration::try_from(window.span).unwrap_or_default();
                    let label = format!("recent('{}', '{span:#}')", window.kinds);
                    self.input(expr, label, Source::Recent(window), Origin::Read, Kind::Int)
                }
                Err(message) => self.slip("recent", message),
            },
            "matches" => self.matches(call, &operands),
            name if name.starts_with(char::is_alphabetic) => self.function(call, &operands),
            _ => {
                let traits = self.operator(call, &operands);
                self.pin_whole_line(expr);
                traits
            }
        }
    }

    fn window(&self, args: &[IdedExpr]) -> Result<Window, String> {
        let usage = "`recent` takes a glob and a duration, each a literal or a var, \
                     as in recent('file.*', '1h')";
        let [glob, length] = args else { return Err(usage.into()) };
        let kinds = self.constant(glob).and_then(text).ok_or(usage)?;
        kinds::check(kinds)?;
        let length = self.constant(length).ok_or(usage)?;
        let span = match length.downcast_ref::<CelDuration>() {
            Some(length) => u64::try_from(length.inner().num_milliseconds())
                .ok()
                .filter(|millis| *millis > 0)
                .map(Duration::from_millis)
                .ok_or("the duration must be above zero")?,
            None => span::parse(text(length).ok_or(usage)?)?,
        };
        Ok(Window { kinds: kinds.to_owned(), span })
    }

    fn matches(&mut self, call: &mut CallExpr, operands: &[Traits]) -> Traits {
        call.args.splice(..0, call.target.take().map(|target| *target));
        call.func_name = MATCHES.to_owned();
        let (Some(Kind::String | Kind::Dyn), [_, pattern]) =
            (operands.first().map(|text| text.kind), call.args.as_mut_slice())
        else {
            return self.slip("matches", "`matches` takes text and a pattern".into());
        };
        match self.pattern(pattern) {
            Ok(()) => Traits::from(Kind::Boolean, operands),
            Err((word, message)) => self.slip(&word, message),
        }
    }

    /// Puts a compiled pattern in place of its text.
    fn pattern(&mut self, expr: &mut IdedExpr) -> Result<(), (String, String)> {
        if let Some(one) = self.constant(expr).and_then(text).map(str::to_owned) {
            let pattern = self.symbols.pattern(&one).map_err(|message| (one, message))?;
            expr.expr = self.symbols.constant(Box::new(pattern)).expr();
            return Ok(());
        }
        let Some(texts) = self.possible_texts(expr) else {
            let message = "a pattern must be a literal, a var or an item of a list of them";
            return Err(("matches".into(), message.into()));
        };
        let mut table = Vec::new();
        for one in texts {
            let pattern = self.symbols.pattern(&one).map_err(|message| (one.clone(), message))?;
            table.push((CelMapKey::from(one), Box::new(pattern) as Box<dyn Val>));
        }
        let table = node(self.symbols.constant(datum::map(table.into_iter())).expr());
        let args = vec![table, mem::take(expr)];
        expr.expr = Expr::Call(CallExpr { func_name: op::INDEX.into(), target: None, args });
        Ok(())
    }

    /// The values of a loop variable that runs over a constant list of texts.
    fn possible_texts(&self, expr: &IdedExpr) -> Option<Vec<String>> {
        let Expr::Ident(name) = &expr.expr else { return None };
        let range = self.scope.iter().rfind(|bound| bound.name == *name)?.range.as_ref()?;
        let items = range.downcast_ref::<CelList>()?.inner();
        items.iter().map(|item| text(item.as_ref()).map(str::to_owned)).collect()
    }

    fn function(&mut self, call: &CallExpr, operands: &[Traits]) -> Traits {
        let name = call.func_name.as_str();
        let Some(function) = ENV.function(name) else {
            let suggested = SUGGESTED.split(' ');
            let message = match suggested.clone().any(|known| known == name) {
                true => format!("`{name}` is not called this way"),
                false => unknown("function", name, suggested),
            };
            return self.slip(name, message);
        };
        let fits = function.overloads().any(|overload| {
            let accepts = |(wanted, given): (&cel::common::types::Type, &Traits)| {
                wanted.kind() == Kind::TypeParam || may_agree(wanted.kind(), given.kind)
            };
            overload.is_member_function() == call.target.is_some()
                && overload.arg_types().len() == operands.len()
                && overload.arg_types().zip(operands).all(accepts)
        });
        if !fits {
            let given: Vec<_> = operands.iter().map(|operand| noun(operand.kind)).collect();
            let hint = match (name, given.first()) {
                ("contains", Some(&"a list")) => "; for a list, write `item in list`",
                ("startsWith" | "endsWith", Some(&"a list")) => {
                    "; for a list, write `list.all(item, ...)`"
                }
                _ => "",
            };
            let given = if given.is_empty() { "nothing".into() } else { given.join(" and ") };
            return self.slip(name, format!("`{name}` cannot be called this way on {given}{hint}"));
        }
        let kind = match name {
            "startsWith" | "endsWith" | "contains" | "hasValue" | "bool" => Kind::Boolean,
            "sets.contains" | "sets.intersects" | "sets.equivalent" => Kind::Boolean,
            "size" | "indexOf" | "lastIndexOf" | "int" => Kind::Int,
            "double" => Kind::Double,
            "string" | "lowerAscii" | "upperAscii" | "trim" | "join" | "replace" => Kind::String,
            "split" | "slice" | "flatten" | "distinct" | "sort" => Kind::List,
            _ => Kind::Dyn,
        };
        Traits { money: name == "double" && operands[0].money, ..Traits::from(kind, operands) }
    }

    fn operator(&mut self, call: &mut CallExpr, operands: &[Traits]) -> Traits {
        let name = call.func_name.clone();
        let sign = name.trim_matches(['_', '@']);
        let is_order = ORDERS.iter().any(|order| order.0 == name);
        let kinds: Vec<_> = operands.iter().map(|operand| operand.kind).collect();
        let kind = match (name.as_str(), kinds.as_slice()) {
            (op::LOGICAL_AND | op::LOGICAL_OR | op::LOGICAL_NOT | op::NOT_STRICTLY_FALSE, _) => {
                if let Some(other) = kinds.iter().find(|kind| !may_agree(**kind, Kind::Boolean)) {
                    let message = format!("`{sign}` needs true or false, not {}", noun(*other));
                    return self.slip(sign, message);
                }
                if name == op::LOGICAL_NOT {
                    // The crate's `!` builds an error on every call, in case it needs one.
                    call.func_name = op::CONDITIONAL.to_owned();
                    let truth =
                        |value: bool| node(Expr::Literal(LiteralValue::Boolean(value.into())));
                    call.args.extend([truth(false), truth(true)]);
                }
                Kind::Boolean
            }
            (name, &[left, right]) if is_order || matches!(name, op::EQUALS | op::NOT_EQUALS) => {
                if !may_agree(left, right) {
                    let message = format!("`{sign}` compares {} with {}", noun(left), noun(right));
                    return self.slip(sign, message);
                }
                if is_order {
                    call.func_name = functions::stand_in(name);
                }
                Kind::Boolean
            }
            (op::IN, [_, Kind::List | Kind::Map | Kind::Dyn]) => Kind::Boolean,
            (op::IN, _) => {
                let message = "`in` needs a list or a map; for text, write text.contains(part)";
                return self.slip(sign, message.into());
            }
            (name, &[left, right]) if ARITHMETIC.contains(&name) || name == op::MODULO => {
                if operands.iter().any(|operand| operand.money) {
                    let message = "money is only compared; for today's total with this order, \
                                   read `spend.today_with_cart`";
                    return self.slip(sign, message.into());
                }
                // The evaluator knows a loop's own `+` by sight, and appends without copying.
                let is_loop = matches!(&call.args[0].expr, Expr::Ident(it) if it.starts_with('@'));
                if !is_loop && name != op::MODULO {
                    call.func_name = functions::stand_in(name);
                }
                match (left, right) {
                    (Kind::Timestamp, _) => Kind::Dyn,
                    _ if left == right => left,
                    _ if is_number(left) || is_number(right) => Kind::Double,
                    _ => Kind::Dyn,
                }
            }
            (op::CONDITIONAL, &[_, yes, no]) if yes == no => yes,
            _ => Kind::Dyn,
        };
        Traits::from(kind, operands)
    }
}

pub(super) fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

pub(super) fn text<'a>(value: &'a (dyn Val + 'static)) -> Option<&'a str> {
    value.downcast_ref::<CelString>().map(CelString::inner)
}

fn is_number(kind: Kind) -> bool {
    matches!(kind, Kind::Int | Kind::UInt | Kind::Double)
}

fn may_agree(one: Kind, other: Kind) -> bool {
    one == other || one == Kind::Dyn || other == Kind::Dyn || is_number(one) && is_number(other)
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Boolean => "true or false",
        Kind::Int | Kind::UInt | Kind::Double => "a number",
        Kind::String => "text",
        Kind::List => "a list",
        Kind::Map => "a map",
        Kind::NullType => "null",
        Kind::Duration => "a duration",
        _ => "a value",
    }
}
