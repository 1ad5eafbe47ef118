//! Money and counts, which an agent may write as a JSON number or as a decimal string.

use std::fmt;

use countersign_core::Json;
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Small enough that a price times a quantity, summed over a cart, cannot overflow.
const MAX_CENTS: i64 = 100_000_000_000;
const MAX_COUNT: i64 = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
#[sqlx(transparent)]
pub struct Money(pub i64);

#[derive(Clone, Copy)]
pub struct Count(pub i64);

fn scaled(value: &Json, places: u32) -> Option<i64> {
    let (Json::String(text) | Json::Number(text)) = value else { return None };
    let number = Decimal::from_str_exact(text.trim()).ok()?.normalize();
    i64::try_from(number.mantissa() * 10_i128.pow(places.checked_sub(number.scale())?)).ok()
}

impl Money {
    pub fn read(value: &Json) -> Result<Self, &'static str> {
        let cents = scaled(value, 2).filter(|cents| (0..=MAX_CENTS).contains(cents));
        cents.map(Self).ok_or("expected an amount from 0 to 1000000000, such as \"19.90\"")
    }

    /// Rounds half a cent up.
    pub fn percent(self, percent: i64) -> Self {
        Self(self.0 / 100 * percent + (self.0 % 100 * percent + 50) / 100)
    }
}

impl Count {
    pub fn read(value: &Json) -> Result<Self, &'static str> {
        let count = scaled(value, 0).filter(|count| (-MAX_COUNT..=MAX_COUNT).contains(count));
        count.map(Self).ok_or("expected a whole number of at most 1000000")
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Decimal::new(self.0, 2).fmt(f)
    }
}

impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Money {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(&Json::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(&Json::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_exact_or_refused() {
        let read = |text: &str| Money::read(&Json::parse(text.as_bytes()).unwrap());
        for text in ["19.9", "\"19.90\"", "19.900"] {
            assert_eq!(read(text).unwrap().to_string(), "19.90");
        }
        for text in ["19.999", "-1", "\"\"", "null", "1E400", "79228162514264337593543950335"] {
            assert!(read(text).is_err(), "{text}");
        }
        assert_eq!(Money(1995).percent(50), Money(998));
    }
}
