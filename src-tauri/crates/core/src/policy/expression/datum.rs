//! A piece of a case: as a CEL value that borrows its text, and as short text for people.

use std::borrow::Cow;
use std::collections::HashMap;

use cel::common::types::{CelBool, CelInt, CelList, CelMap, CelMapKey, CelNull, CelString};
use cel::common::value::Val;
use rust_decimal::Decimal;

use super::number::{self, Digits};
use crate::shell::Command;
use crate::{Json, text};

const SHOWN_CHARS: usize = 160;

#[derive(Clone)]
pub enum Datum<'a> {
    Flag(bool),
    Count(i64),
    Money(Decimal),
    Text(Cow<'a, str>),
    Words(&'a [String]),
    /// A command's words, with this in place of the first.
    Argv(&'a str, &'a Command),
    /// With what gives the first word of each.
    Commands(&'a [Command], fn(&Command) -> &str),
    Json(&'a Json),
    /// An object with some of its fields replaced.
    Fields(Vec<(&'a str, Datum<'a>)>),
}

impl<'a> Datum<'a> {
    pub fn text(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }

    pub fn into_value(self) -> Box<dyn Val + 'a> {
        match self {
            Self::Flag(flag) => Box::new(CelBool::from(flag)),
            Self::Count(count) => Box::new(CelInt::from(count)),
            Self::Money(amount) => number::value(&amount.to_string()),
            Self::Text(text) => Box::new(CelString::from(text)),
            Self::Words(words) => list(words.iter().map(|word| Self::text(word).into_value())),
            Self::Argv(first, one) => {
                list(argv(first, one).map(|word| Self::text(word).into_value()))
            }
            Self::Commands(all, first) => {
                list(all.iter().map(|one| Self::Argv(first(one), one).into_value()))
            }
            Self::Json(json) => convert(json, Cow::Borrowed),
            Self::Fields(fields) => {
                map(fields.into_iter().map(|(key, field)| (key.into(), field.into_value())))
            }
        }
    }

    /// Takes a short time however large the datum is.
    pub fn show(&self) -> String {
        match self {
            Self::Flag(flag) => flag.to_string(),
            Self::Json(Json::Bool(flag)) => flag.to_string(),
            Self::Count(count) => count.to_string(),
            Self::Money(amount) => amount.to_string(),
            Self::Text(text) => shorten(text),
            Self::Words(words) => joined(words.iter().map(|word| shorten(word)), ", "),
            Self::Argv(first, one) => joined(argv(first, one).map(shorten), ", "),
            Self::Commands(all, first) => {
                let line = |one: &Command| joined(argv(first(one), one).map(shorten), " ");
                joined(all.iter().map(line), "; ")
            }
            Self::Json(Json::Null) => "null".to_owned(),
            Self::Json(Json::Number(text) | Json::String(text)) => shorten(text),
            Self::Json(Json::Array(items)) => {
                joined(items.iter().map(|item| Self::Json(item).show()), ", ")
            }
            Self::Json(Json::Object(fields)) => {
                braced(fields.iter().map(|(key, field)| (shorten(key), Self::Json(field).show())))
            }
            Self::Fields(fields) => {
                braced(fields.iter().map(|(key, field)| (shorten(key), field.show())))
            }
        }
    }
}

fn argv<'a>(first: &'a str, command: &'a Command) -> impl Iterator<Item = &'a str> {
    std::iter::once(first).chain(command.argv.iter().skip(1).map(String::as_str))
}

/// A copy that outlives `json`.
pub fn owned_value(json: &Json) -> Box<dyn Val> {
    convert(json, |text| Cow::Owned(text.to_owned()))
}

fn convert<'j, 'v>(json: &'j Json, text: fn(&'j str) -> Cow<'v, str>) -> Box<dyn Val + 'v> {
    match json {
        Json::Null => Box::new(CelNull),
        Json::Bool(flag) => Box::new(CelBool::from(*flag)),
        Json::Number(digits) => number::value(digits),
        Json::String(string) => Box::new(CelString::from(text(string))),
        Json::Array(items) => list(items.iter().map(|item| convert(item, text))),
        Json::Object(fields) => map(fields
            .iter()
            .map(|(key, field)| (CelMapKey::String(text(key).into()), convert(field, text)))),
    }
}

fn list<'v>(items: impl Iterator<Item = Box<dyn Val + 'v>>) -> Box<dyn Val + 'v> {
    Box::new(CelList::from(items.collect::<Vec<_>>()))
}

pub fn map<'v>(
    fields: impl Iterator<Item = (CelMapKey<'v>, Box<dyn Val + 'v>)>,
) -> Box<dyn Val + 'v> {
    Box::new(CelMap::from(fields.collect::<HashMap<_, _>>()))
}

/// A computed value as short text.
pub fn show_value(value: &dyn Val) -> String {
    if let Some(text) = value.downcast_ref::<CelString>() {
        shorten(text)
    } else if let Some(flag) = value.downcast_ref::<CelBool>() {
        flag.inner().to_string()
    } else if let Some(number) = Digits::of(value) {
        shorten(&number.to_string())
    } else if let Some(items) = value.downcast_ref::<CelList>() {
        joined(items.inner().iter().map(|item| show_value(item.as_ref())), ", ")
    } else if let Some(fields) = value.downcast_ref::<CelMap>() {
        let mut pairs: Vec<_> = (fields.inner().iter())
            .map(|(key, field)| (show_value(key.inner()), show_value(field.as_ref())))
            .collect();
        pairs.sort();
        braced(pairs.into_iter())
    } else {
        value.get_type().name().to_owned()
    }
}

fn shorten(text: &str) -> String {
    text::clip(text, SHOWN_CHARS)
}

fn braced(pairs: impl Iterator<Item = (String, String)>) -> String {
    format!("{{{}}}", joined(pairs.map(|(key, field)| format!("{key}: {field}")), ", "))
}

pub fn joined(pieces: impl Iterator<Item = String>, separator: &str) -> String {
    let mut whole = String::new();
    for (index, piece) in pieces.enumerate() {
        if index > 0 {
            whole.push_str(separator);
        }
        whole.push_str(&piece);
        if whole.chars().count() > SHOWN_CHARS {
            return shorten(&whole);
        }
    }
    whole
}
