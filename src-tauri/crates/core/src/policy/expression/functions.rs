//! The CEL environment: its libraries, and the functions that stand in for some operators.
//!
//! Their names start with `@`, so that only the compiler can call them.

use std::cmp::Ordering;
use std::sync::{Arc, LazyLock};

use cel::common::ast::operators as op;
use cel::common::types::{CelBool, CelInt, CelString, DYN_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError, RuntimeOptions, extensions};
use rust_decimal::Decimal;

use super::number::{self, Digits};
use super::pattern::Pattern;

/// Loop steps in one evaluation. It stops a loop inside a loop over an agent's long list.
const MAX_STEPS: u64 = 1_000_000;

pub const MATCHES: &str = "@matches";
type Holds = fn(Ordering) -> bool;
pub const ORDERS: [(&str, Holds); 4] = [
    (op::LESS, Ordering::is_lt),
    (op::LESS_EQUALS, Ordering::is_le),
    (op::GREATER, Ordering::is_gt),
    (op::GREATER_EQUALS, Ordering::is_ge),
];
pub const ARITHMETIC: [&str; 4] = [op::ADD, op::SUBSTRACT, op::MULTIPLY, op::DIVIDE];

/// What a misspelt function is compared with.
pub const SUGGESTED: &str = "all exists exists_one filter map has recent size contains startsWith \
    endsWith matches lowerAscii upperAscii trim split join replace substring indexOf lastIndexOf \
    slice flatten distinct reverse sort int double string duration timestamp type orValue \
    sets.contains sets.intersects sets.equivalent";

pub static ENV: LazyLock<Arc<Env>> =
    LazyLock::new(|| Arc::new(environment().expect("the declarations do not clash")));

pub fn stand_in(operator: &str) -> String {
    format!("@{operator}")
}

fn environment() -> Result<Env, DeclarationError> {
    let mut env = Env::stdlib();
    env.set_options(RuntimeOptions::default().with_max_iterations(MAX_STEPS));
    env.add_extension(extensions::strings)?;
    env.add_extension(extensions::lists)?;
    env.add_extension(extensions::sets)?;
    let two = || vec![DYN_TYPE, DYN_TYPE];
    env.add_overload(MATCHES, MATCHES, two(), matches)?;
    for (operator, holds) in ORDERS {
        let name = stand_in(operator);
        env.add_overload_with(&name, &name, two(), move |args| {
            Ok(truth(holds(order(&*args[0], &*args[1])?)))
        })?;
    }
    for operator in ARITHMETIC {
        let name = stand_in(operator);
        env.add_overload_with(&name, &name, two(), move |args| {
            calculate(operator, &*args[0], &*args[1]).map(CowVal::Owned)
        })?;
    }
    Ok(env)
}

fn truth<'b, 'v>(value: bool) -> CowVal<'b, 'v> {
    CowVal::Borrowed(if value { &CelBool::TRUE } else { &CelBool::FALSE })
}

fn failure(message: String) -> ExecutionError {
    ExecutionError::function_error("", message)
}

fn mismatch(verb: &str, left: &dyn Val, right: &dyn Val) -> ExecutionError {
    failure(format!("cannot {verb} {} with {}", left.get_type().name(), right.get_type().name()))
}

fn order(left: &dyn Val, right: &dyn Val) -> Result<Ordering, ExecutionError> {
    let by_cel = left.as_comparer().and_then(|left| left.compare(right).ok());
    by_cel
        .or_else(|| Some(Digits::of(left)?.order(&Digits::of(right)?)))
        .ok_or_else(|| mismatch("compare", left, right))
}

/// As in CEL, but for numbers that are not both ints: those are worked out in decimal.
fn calculate<'v>(
    operator: &str,
    left: &(dyn Val + 'v),
    right: &(dyn Val + 'v),
) -> Result<Box<dyn Val + 'v>, ExecutionError> {
    let ints = left.downcast_ref::<CelInt>().and(right.downcast_ref::<CelInt>());
    if ints.is_none()
        && let (Some(left), Some(right)) = (Digits::of(left), Digits::of(right))
    {
        let work = match operator {
            op::ADD => Decimal::checked_add,
            op::SUBSTRACT => Decimal::checked_sub,
            op::MULTIPLY => Decimal::checked_mul,
            _ => Decimal::checked_div,
        };
        let result = left.decimal().zip(right.decimal()).and_then(|(a, b)| work(a, b));
        let result = result.ok_or_else(|| failure("the result is out of range".into()))?;
        // The point keeps it a double, so that dividing it later does not round down.
        let point = if result.scale() == 0 { ".0" } else { "" };
        return Ok(number::value(&format!("{result}{point}")));
    }
    let result = match operator {
        op::ADD => left.as_adder().map(|left| left.add(right)),
        op::SUBSTRACT => left.as_subtractor().map(|left| left.sub(right)),
        op::MULTIPLY => left.as_multiplier().map(|left| left.mul(right)),
        _ => left.as_divider().map(|left| left.div(right)),
    };
    match result {
        None | Some(Err(ExecutionError::UnsupportedBinaryOperator(..))) => {
            Err(mismatch("combine", left, right))
        }
        Some(result) => result.map(CowVal::into_owned),
    }
}

fn matches<'b, 'v>(args: Vec<CowVal<'b, 'v>>) -> Result<CowVal<'b, 'v>, ExecutionError> {
    match (args[0].downcast_ref::<CelString>(), args[1].downcast_ref::<Pattern>()) {
        (Some(text), Some(pattern)) => match pattern.regex() {
            Ok(regex) => Ok(truth(regex.is_match(text.inner()))),
            Err(cause) => Err(ExecutionError::function_error("matches", cause)),
        },
        _ => Err(mismatch("match", &*args[0], &*args[1])),
    }
}
