//! JSON as an agent wrote it: numbers keep their spelling, and a repeated key is an error.
//!
//! `serde_json::Value` rounds numbers and keeps the last of two equal keys, so an operator could
//! be shown one value while the target reads another. Agents' data never goes through it.

mod view;

use std::fmt;

use indexmap::IndexMap;
use jiter::{Jiter, JiterError, Peek};
use rust_decimal::Decimal;
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

pub const MAX_DEPTH: usize = 64;
/// A value takes far more memory parsed than written, so the size of the text is no bound.
pub const MAX_VALUES: usize = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(String),
    String(String),
    Array(Vec<Json>),
    Object(Box<IndexMap<String, Json>>),
}

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error("malformed JSON: {0}")]
    Malformed(String),
    #[error("the key {0:?} appears twice in one object")]
    DuplicateKey(String),
    #[error("JSON is nested deeper than {MAX_DEPTH} levels")]
    TooDeep,
    #[error("JSON holds more than {MAX_VALUES} values")]
    TooManyValues,
    #[error("{0}")]
    Shape(String),
}

impl Json {
    pub fn parse(bytes: &[u8]) -> Result<Self, JsonError> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        Self::parse_within(bytes, MAX_DEPTH, MAX_VALUES)
    }

    fn parse_within(bytes: &[u8], max_depth: usize, max_values: usize) -> Result<Self, JsonError> {
        let mut reader = Reader { jiter: Jiter::new(bytes), values: 0, max_depth, max_values };
        reader.document().map_err(|stop| match stop {
            Stop::Syntax(error) => JsonError::Malformed(error.description(&reader.jiter)),
            Stop::Refused(error) => error,
        })
    }

    /// For the program's own data, such as a result or a `json!` literal.
    pub fn of(value: &impl Serialize) -> Self {
        let text = serde_json::to_vec(value).expect("the program's own types serialise");
        // It may wrap, or add defaults to, an input that was just within the limits.
        Self::parse_within(&text, usize::MAX, usize::MAX).expect("what was just written is JSON")
    }

    /// What `to_string` gives, without a copy of it.
    pub fn text(&self) -> String {
        serde_json::to_string(self).expect("a tree serialises")
    }

    /// Reads a typed view. An error names the field.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, JsonError> {
        serde_path_to_error::deserialize(view::View(self))
            .map_err(|error| JsonError::Shape(crate::text::clip(&error.to_string(), 400)))
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        match self {
            Self::Object(fields) => fields.get(key),
            _ => None,
        }
    }

    /// Changes nothing unless this is an object.
    pub fn set(&mut self, key: &str, value: impl Into<Json>) {
        if let Self::Object(fields) = self {
            fields.insert(key.to_owned(), value.into());
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// A number, or text that is just one in plain digits. `None` if it cannot be held exactly.
    pub fn decimal(&self) -> Option<Decimal> {
        // The library would also read `1_000`.
        let is_plain =
            |text: &str| text.bytes().all(|it| it.is_ascii_digit() || b"-.".contains(&it));
        match self {
            Self::Number(digits) | Self::String(digits) if is_plain(digits) => {
                Decimal::from_str_exact(digits).ok()
            }
            Self::Number(digits) => {
                // On its own, the library rounds what comes before the exponent.
                Decimal::from_str_exact(digits.split(['e', 'E']).next()?).ok()?;
                Decimal::from_scientific(digits).ok()
            }
            _ => None,
        }
    }

    /// Sorts every object's keys, so that equal requests serialise alike.
    pub fn sort_keys(&mut self) {
        match self {
            Self::Array(items) => items.iter_mut().for_each(Self::sort_keys),
            Self::Object(fields) => {
                fields.sort_unstable_keys();
                fields.values_mut().for_each(Self::sort_keys);
            }
            _ => {}
        }
    }

    /// About how many bytes its text takes.
    pub fn weight(&self) -> usize {
        match self {
            Self::Null | Self::Bool(_) => 5,
            Self::Number(text) | Self::String(text) => text.len() + 3,
            Self::Array(items) => items.iter().map(Self::weight).sum::<usize>() + 3,
            Self::Object(fields) => {
                fields.iter().map(|(key, item)| key.len() + 3 + item.weight()).sum::<usize>() + 3
            }
        }
    }

    /// Whether any key or string satisfies `test`.
    pub fn any_text(&self, test: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::String(text) => test(text),
            Self::Array(items) => items.iter().any(|item| item.any_text(test)),
            Self::Object(fields) => {
                fields.iter().any(|(key, item)| test(key) || item.any_text(test))
            }
            _ => false,
        }
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

enum Stop {
    Syntax(JiterError),
    Refused(JsonError),
}

impl From<JiterError> for Stop {
    fn from(error: JiterError) -> Self {
        Self::Syntax(error)
    }
}

struct Reader<'a> {
    jiter: Jiter<'a>,
    values: usize,
    max_depth: usize,
    max_values: usize,
}

impl Reader<'_> {
    fn document(&mut self) -> Result<Json, Stop> {
        let value = self.value(0)?;
        self.jiter.finish()?;
        Ok(value)
    }

    fn value(&mut self, depth: usize) -> Result<Json, Stop> {
        self.values += 1;
        if self.values > self.max_values {
            return Err(Stop::Refused(JsonError::TooManyValues));
        }
        Ok(match self.jiter.peek()? {
            Peek::Array | Peek::Object if depth == self.max_depth => {
                return Err(Stop::Refused(JsonError::TooDeep));
            }
            Peek::Array => self.array(depth + 1)?,
            Peek::Object => self.object(depth + 1)?,
            Peek::String => Json::String(self.jiter.known_str()?.to_owned()),
            peek @ (Peek::True | Peek::False) => Json::Bool(self.jiter.known_bool(peek)?),
            Peek::Null => self.jiter.known_null().map(|()| Json::Null)?,
            peek => {
                Json::Number(String::from_utf8_lossy(self.jiter.known_number_bytes(peek)?).into())
            }
        })
    }

    fn array(&mut self, depth: usize) -> Result<Json, Stop> {
        let mut items = Vec::new();
        let mut next = self.jiter.known_array()?;
        while next.is_some() {
            items.push(self.value(depth)?);
            next = self.jiter.array_step()?;
        }
        Ok(Json::Array(items))
    }

    fn object(&mut self, depth: usize) -> Result<Json, Stop> {
        let mut fields = IndexMap::new();
        let mut next = self.jiter.known_object()?.map(str::to_owned);
        while let Some(key) = next {
            if fields.contains_key(&key) {
                return Err(Stop::Refused(JsonError::DuplicateKey(crate::text::clip(&key, 80))));
            }
            fields.insert(key, self.value(depth)?);
            next = self.jiter.next_key()?.map(str::to_owned);
        }
        Ok(Json::Object(Box::new(fields)))
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(digits) => serde_json::from_str::<&RawValue>(digits)
                .map_err(ser::Error::custom)?
                .serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => items.serialize(serializer),
            Self::Object(fields) => fields.serialize(serializer),
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Json, JsonError> {
        Json::parse(text.as_bytes())
    }

    #[test]
    fn own_data_may_wrap_an_input_that_is_at_the_limit() {
        let deepest = "[".repeat(MAX_DEPTH) + &"]".repeat(MAX_DEPTH);
        assert_eq!(Json::of(&[parse(&deepest).unwrap()]).to_string(), format!("[{deepest}]"));
    }

    #[test]
    fn numbers_and_key_order_survive_exactly() {
        let text = r#"{"z":19.90,"id":123456789012345678901234567890,"e":1E400,"a":[-0,-0.0]}"#;
        assert_eq!(parse(text).unwrap().to_string(), text);
        assert_eq!(parse(text).unwrap().decode::<Json>().unwrap().to_string(), text);
    }

    #[test]
    fn a_decimal_is_exact_and_plainly_written() {
        let read = |text| parse(text).unwrap().decimal().map(|it| it.to_string());
        for (text, expected) in [("19.90", "19.90"), (r#""-19.90""#, "-19.90"), ("1.5e2", "150")] {
            assert_eq!(read(text).as_deref(), Some(expected));
        }
        let too_fine = "1.00000000000000000000000000000001e0";
        for text in
            [r#""1_000""#, r#""1e2""#, r#""+1""#, r#"" 1""#, r#""""#, "1e30", too_fine, "null"]
        {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn a_key_that_serde_json_reserves_is_not_reinterpreted() {
        let text = r#"{"$serde_json::private::RawValue":"[1]"}"#;
        assert_eq!(parse(text).unwrap().to_string(), text);
        assert_eq!(parse(text).unwrap().decode::<Json>().unwrap().to_string(), text);
    }

    #[test]
    fn a_typed_view_reads_what_serde_json_reads_and_names_the_field_at_fault() {
        #[derive(Debug, PartialEq, serde::Deserialize)]
        enum Shape {
            Dot,
            Line(u8, i8),
        }
        #[derive(Debug, PartialEq, serde::Deserialize)]
        struct Drawing {
            shapes: Vec<Shape>,
            scale: Option<f64>,
            rest: Json,
        }
        let text = r#"{"shapes":["Dot",{"Line":[1,-1]}],"scale":null,"rest":"1.0","other":1e999}"#;
        let read: Drawing = serde_json::from_str(text).unwrap();
        assert_eq!(parse(text).unwrap().decode::<Drawing>().unwrap(), read);

        let error = |text| parse(text).unwrap().decode::<Drawing>().unwrap_err().to_string();
        assert_eq!(error(r#"{"shapes":null}"#), "shapes: invalid type: null, expected a sequence");
        assert_eq!(error(r#"{"scale":1e999}"#), "scale: number out of range");
        assert!(error(r#"{"shapes":[{"Line":[1,2,3]}]}"#).contains("invalid length 3"));
        assert!(error(r#"{"shapes":[{"Line":[1.5,2]}]}"#).starts_with("shapes[0].Line[0]: "));
    }

    #[test]
    fn a_repeated_key_is_refused_however_it_is_spelt() {
        let error = parse(r#"{"x":{"path":1,"p\u0061th":2}}"#).unwrap_err();
        assert_eq!(error.to_string(), r#"the key "path" appears twice in one object"#);
    }

    #[test]
    fn the_limits_are_exact() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(parse(&nested(MAX_DEPTH)).is_ok());
        assert!(matches!(parse(&nested(MAX_DEPTH + 1)), Err(JsonError::TooDeep)));
        let wide = format!("[{}0]", "0,".repeat(MAX_VALUES - 1));
        assert!(matches!(parse(&wide), Err(JsonError::TooManyValues)));
    }

    #[test]
    fn malformed_text_is_refused_with_its_place() {
        for text in ["", "{", "[1,]", "NaN", "007", "1.", "{} x", r#""\ud800""#] {
            assert!(matches!(parse(text), Err(JsonError::Malformed(_))), "{text}");
        }
        assert!(parse("{\n\"a\": }").unwrap_err().to_string().contains("line 2"));
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        assert_eq!(parse("\u{feff}{\r\n\"a\": 1}\r\n").unwrap(), parse(r#"{"a":1}"#).unwrap());
    }
}
