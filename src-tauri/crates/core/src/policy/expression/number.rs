//! Numbers that compare and add as the decimals that were written.
//!
//! Each number has one form: an int if it is whole and fits, a double if the double prints back as
//! the same digits, and otherwise [`Digits`]. So CEL's own `==` is exact, and only order and
//! arithmetic need help.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt;

use cel::common::types::{CelDouble, CelInt, CelUInt, Type};
use cel::common::value::{StaticVal, Val};
use rust_decimal::Decimal;

/// From here on, neighbouring whole numbers share a double.
pub const COARSE: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
static LONG_NUMBER: Type = Type::new_unspecified_type("long number");

/// `sign × 0.digits × 10^exponent`, with no zero at either end of `digits`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digits {
    sign: i8,
    exponent: i64,
    digits: String,
}

impl Digits {
    /// `text` is a JSON number.
    fn parse(text: &str) -> Self {
        let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let beyond = if power.starts_with('-') { i64::MIN } else { i64::MAX };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        let significant = all.trim_start_matches('0');
        if significant.is_empty() {
            return Self { sign: 0, exponent: 0, digits: String::new() };
        }
        let shift = significant.len() as i64 - fraction.len() as i64;
        let exponent = power.parse().unwrap_or(beyond).saturating_add(shift);
        Self { sign, exponent, digits: significant.trim_end_matches('0').to_owned() }
    }

    pub fn of(value: &dyn Val) -> Option<Self> {
        if let Some(int) = value.downcast_ref::<CelInt>() {
            Some(Self::parse(&int.inner().to_string()))
        } else if let Some(int) = value.downcast_ref::<CelUInt>() {
            Some(Self::parse(&int.inner().to_string()))
        } else if let Some(double) = value.downcast_ref::<CelDouble>() {
            double.is_finite().then(|| Self::parse(&format!("{:e}", double.inner())))
        } else {
            value.downcast_ref::<Self>().cloned()
        }
    }

    pub fn order(&self, other: &Self) -> Ordering {
        let size = (self.exponent, &self.digits).cmp(&(other.exponent, &other.digits));
        self.sign.cmp(&other.sign).then(if self.sign < 0 { size.reverse() } else { size })
    }

    pub fn decimal(&self) -> Option<Decimal> {
        Decimal::from_str_exact(&self.to_string()).ok()
    }
}

impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { digits, exponent, .. } = self;
        let sign = if self.sign < 0 { "-" } else { "" };
        let point = exponent.unsigned_abs() as usize;
        match exponent {
            _ if self.sign == 0 => f.write_str("0"),
            1..=40 if point >= digits.len() => write!(f, "{sign}{digits:0<point$}"),
            1..=40 => write!(f, "{sign}{}.{}", &digits[..point], &digits[point..]),
            -40..=0 => write!(f, "{sign}0.{}{digits}", "0".repeat(point)),
            _ => write!(f, "{sign}0.{digits}e{exponent}"),
        }
    }
}

impl Val for Digits {
    fn get_type(&self) -> &Type {
        &LONG_NUMBER
    }

    fn cel_type() -> &'static Type {
        &LONG_NUMBER
    }

    fn equals(&self, other: &dyn Val) -> bool {
        other.downcast_ref::<Self>() == Some(self)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl StaticVal for Digits {}

/// `text` is a JSON number.
pub fn value(text: &str) -> Box<dyn Val> {
    if let Ok(int) = text.parse::<i64>() {
        return Box::new(CelInt::from(int));
    }
    if let Ok(double) = text.parse::<f64>()
        && double.abs() < COARSE
    {
        let double = CelDouble::from(double);
        let always_survives = text.len() <= f64::DIGITS as usize && double.is_normal();
        if always_survives || Digits::of(&double) == Some(Digits::parse(text)) {
            return Box::new(double);
        }
    }
    let digits = Digits::parse(text);
    let plain = digits.to_string();
    match (plain.parse::<i64>(), plain.parse::<u64>()) {
        (Ok(int), _) => Box::new(CelInt::from(int)),
        (_, Ok(int)) => Box::new(CelUInt::from(int)),
        _ => Box::new(digits),
    }
}
