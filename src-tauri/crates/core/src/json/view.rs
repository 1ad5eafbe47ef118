//! Typed views of a [`Json`], read from the tree itself so that a large text is copied only once.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::value::RawValue;
use serde_json::{Error, Number};

use super::Json;

/// Asks for a value as text, since serde's own numbers have no spelling.
const EXACT: &str = "Json";

#[derive(Clone, Copy)]
pub(super) struct View<'a>(pub &'a Json);

impl<'de> View<'de> {
    fn fields(
        fields: impl IntoIterator<Item = (&'de String, &'de Json)>,
    ) -> MapDeserializer<'de, impl Iterator<Item = (&'de str, Self)>, Error> {
        MapDeserializer::new(fields.into_iter().map(|(key, value)| (key.as_str(), Self(value))))
    }
}

impl<'de> Deserializer<'de> for View<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Json::Null => visitor.visit_unit(),
            Json::Bool(value) => visitor.visit_bool(*value),
            Json::Number(digits) => {
                let number = digits.parse::<Number>();
                number
                    .map_err(|_| de::Error::custom("number out of range"))?
                    .deserialize_any(visitor)
            }
            Json::String(text) => visitor.visit_borrowed_str(text),
            Json::Array(items) => {
                SeqDeserializer::new(items.iter().map(Self)).deserialize_any(visitor)
            }
            Json::Object(fields) => Self::fields(&**fields).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if matches!(self.0, Json::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match name {
            EXACT => visitor.visit_str(&serde_json::to_string(self.0)?),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Json::String(name) => visitor.visit_enum(name.as_str().into_deserializer()),
            Json::Object(fields) if fields.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Self::fields(&**fields)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier
    }
}

impl<'de> IntoDeserializer<'de, Error> for View<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Needs a view, or `serde_json` reading text: not under `flatten`, `untagged` or an internal tag.
impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(EXACT, Exact)
    }
}

struct Exact;

impl<'de> Visitor<'de> for Exact {
    type Value = Json;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Json, E> {
        Json::parse(text.as_bytes()).map_err(E::custom)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Json, D::Error> {
        self.visit_str(Box::<RawValue>::deserialize(inner)?.get())
    }
}
