//! The limits as they are written in a backend's settings, with their defaults.

use std::collections::BTreeMap;
use std::fmt;

use rust_decimal::Decimal;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const DEEPEST_PROMOTION_PCT: u32 = 90;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guardrails {
    pub max_items: u32,
    pub max_price_move_pct: Amount,
    pub max_promotion_pct: Amount,
    pub max_restock: u32,
    pub max_campaign_budget: Amount,
    pub max_field_chars: u32,
    pub max_quantity: u32,
    pub max_cart_lines: u32,
    pub protected_fields: Vec<String>,
    pub price_fields: Vec<String>,
    /// Those that may change although no limit measures them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub free_fields: Vec<String>,
    /// Operations of other names, and what each is guarded as.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub operations: BTreeMap<String, Guarded>,
}

/// The operations that are guarded by their name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Guarded {
    ListingUpdate,
    PriceUpdate,
    InventoryAction,
    Promotion,
    Campaign,
    Checkout,
}

/// An exact number that is not negative, written with or without quotes.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Amount(pub Decimal);

impl Default for Guardrails {
    fn default() -> Self {
        Self {
            max_items: 25,
            max_price_move_pct: Amount(20.into()),
            max_promotion_pct: Amount(50.into()),
            max_restock: 500,
            max_campaign_budget: Amount(10_000.into()),
            protected_fields: ["listing_id", "currency", "tax_category", "compliance_notes"]
                .map(Into::into)
                .into(),
            price_fields: vec!["price".into()],
            free_fields: Vec::new(),
            max_field_chars: 20_000,
            max_quantity: 24,
            max_cart_lines: 100,
            operations: BTreeMap::new(),
        }
    }
}

impl Guardrails {
    pub fn validate(&self) -> Result<(), String> {
        if self.max_promotion_pct.0 > DEEPEST_PROMOTION_PCT.into() {
            return Err(format!("max_promotion_pct can be at most {DEEPEST_PROMOTION_PCT}"));
        }
        let mut fields =
            self.protected_fields.iter().chain(&self.price_fields).chain(&self.free_fields);
        match fields.find(|field| !field.contains(char::is_alphanumeric)) {
            Some(field) => Err(format!("{field:?} is not the name of a field")),
            None => Ok(()),
        }
    }

    pub fn guarded(&self, operation: &str) -> Option<Guarded> {
        self.operations.get(operation).copied().or_else(|| operation.parse().ok())
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u32::try_from(self.0) {
            Ok(whole) if self.0.is_integer() => serializer.serialize_u32(whole),
            _ => serializer.collect_str(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AmountVisitor)
    }
}

struct AmountVisitor;

impl Visitor<'_> for AmountVisitor {
    type Value = Amount;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number that is not negative, such as 20 or 12.5")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Amount, E> {
        let amount = Decimal::from_str_exact(text).ok().filter(|it| *it >= Decimal::ZERO);
        amount.map(Amount).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Amount, E> {
        Ok(Amount(number.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Amount, E> {
        self.visit_str(&number.to_string())
    }

    /// The shortest spelling of a float is the one that was typed.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Amount, E> {
        self.visit_str(&number.to_string())
    }
}
