//! A YAML document as a tree that knows its lines, and a reader that collects every mistake in it.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

use crate::Json;
use crate::policy::Mistake;
use crate::policy::mistake::unknown;

const MAX_DEPTH: usize = 24;
const MAX_EVENTS: usize = 300_000;

pub type Node = Spanned<Value>;

pub enum Value {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Spanned<String>, Node)>),
}

pub fn line<T>(node: &Spanned<T>) -> usize {
    (node.referenced.line() as usize).max(1)
}

pub fn parse(text: &str) -> Result<Node, Mistake> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        reject_unsupported_tags: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, max_events: MAX_EVENTS },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        let line = error.location().map_or(1, |place| (place.line() as usize).max(1));
        if let Some(excess) = crate::yaml::excess(&error) {
            return Mistake::new(line, excess);
        }
        let from_there = text.lines().skip(line - 1);
        // The parser blames a tab on the value before it.
        let tabbed = from_there.clone().position(|it| it.trim_start_matches(' ').starts_with('\t'));
        if let Some(ahead) = tabbed.filter(|ahead| *ahead == 0 || cause.contains("a tab")) {
            return Mistake::new(
                line + ahead,
                "this is not valid YAML: indent with spaces, not tabs",
            );
        }
        let source = from_there.take(1).collect::<String>();
        let hint = if [": !", ": *", ": {{", "[*"].iter().any(|start| source.contains(start)) {
            "; put a value that starts with `!`, `*` or `{{` in quotes"
        } else if cause.contains("trailing content") || source.matches(": ").count() > 1 {
            "; put the whole value in quotes if it starts with a quote or holds `: `"
        } else if cause.contains("mapping values") || cause.contains("while parsing a block") {
            "; check the indent"
        } else {
            ""
        };
        Mistake::new(line, format!("this is not valid YAML: {cause}{hint}"))
    })
}

/// The entries of a map whose keys have been checked.
#[derive(Default)]
pub struct Fields<'n>(&'n [(Spanned<String>, Node)]);

impl<'n> Fields<'n> {
    pub fn get(&self, key: &str) -> Option<&'n Node> {
        self.0.iter().find(|(known, _)| known.value == key).map(|(_, node)| node)
    }
}

pub struct Reader<'t> {
    pub text: &'t str,
    pub mistakes: Vec<Mistake>,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, mistakes: Vec::new() }
    }

    pub fn refuse<T>(&mut self, node: &Node, message: impl AsRef<str>) -> Option<T> {
        self.mistakes.push(Mistake::new(line(node), message));
        None
    }

    pub fn accept<T>(&mut self, node: &Node, result: Result<T, String>) -> Option<T> {
        result.map_or_else(|message| self.refuse(node, message), Some)
    }

    pub fn fields<'n>(&mut self, node: &'n Node, what: &str, keys: &[&str]) -> Option<Fields<'n>> {
        let Value::Map(entries) = &node.value else {
            return self.refuse(node, format!("{what} must be a map of {}", keys.join(", ")));
        };
        for (key, _) in entries.iter().filter(|(key, _)| !keys.contains(&key.value.as_str())) {
            self.mistakes.push(Mistake::new(line(key), unknown("key", &key.value, keys)));
        }
        Some(Fields(entries))
    }

    pub fn list<'n>(&mut self, node: &'n Node, key: &str) -> &'n [Node] {
        match &node.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => self.refuse(node, format!("`{key}` must be a list")).unwrap_or_default(),
        }
    }

    /// Any single value, as it was written.
    pub fn scalar(&mut self, node: &Node, key: &str) -> Option<String> {
        // To YAML the `!` in `when: ! opaque` is a tag, which would leave the opposite rule.
        let before = node.defined.span().byte_offset().and_then(|at| self.text.get(..at as usize));
        if before.is_some_and(|before| before.trim_end_matches([' ', '\t']).ends_with('!')) {
            return self.refuse(node, "put a value that starts with `!` in quotes");
        }
        match &node.value {
            Value::Text(text) if !text.trim().is_empty() => Some(text.clone()),
            Value::Bool(flag) => Some(flag.to_string()),
            Value::Number(number) => Some(self.spelling(node, number)),
            Value::Null | Value::Text(_) => self.refuse(node, format!("`{key}` has no value")),
            _ => self.refuse(node, format!("`{key}` must be one value; try it in quotes")),
        }
    }

    pub fn parsed<T>(
        &mut self,
        fields: &Fields,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        let node = fields.get(key)?;
        let text = self.scalar(node, key)?;
        self.accept(node, parse(&text))
    }

    pub fn json(&self, node: &Node) -> Json {
        match &node.value {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::Bool(*flag),
            Value::Number(number) => Json::Number(self.spelling(node, number)),
            Value::Text(text) => Json::String(text.clone()),
            Value::List(items) => Json::Array(items.iter().map(|item| self.json(item)).collect()),
            Value::Map(entries) => Json::Object(Box::new(
                entries.iter().map(|(key, node)| (key.value.clone(), self.json(node))).collect(),
            )),
        }
    }

    fn source(&self, node: &Node) -> Option<&'t str> {
        let span = node.defined.span();
        self.text.get(span.byte_offset()? as usize..)?.get(..span.byte_len()? as usize)
    }

    /// The parser has rounded the number, so its digits are taken from the text if JSON has them.
    fn spelling(&self, node: &Node, parsed: &str) -> String {
        match self.source(node).map(|source| Json::parse(source.as_bytes())) {
            Some(Ok(Json::Number(digits))) => digits,
            _ => parsed.to_owned(),
        }
    }

    /// The line of the byte at `offset` in a scalar's `value`. Folding and quoting only add to the
    /// file, so the value's visible characters are found there in order.
    pub fn line_within(&self, node: &Node, value: &str, offset: usize) -> usize {
        let mut source = self.source(node).unwrap_or_default().chars();
        let mut line = (node.defined.line() as usize).max(1);
        let before = value.char_indices().take_while(|(at, _)| *at <= offset);
        for (_, wanted) in before.filter(|(_, character)| !character.is_whitespace()) {
            line += source.by_ref().take_while(|it| *it != wanted).filter(|it| *it == '\n').count();
        }
        line
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a plain YAML value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number.to_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number.to_string()))
    }

    fn visit_i128<E>(self, number: i128) -> Result<Value, E> {
        Ok(Value::Number(number.to_string()))
    }

    fn visit_u128<E>(self, number: u128) -> Result<Value, E> {
        Ok(Value::Number(number.to_string()))
    }

    fn visit_f64<E: serde::de::Error>(self, number: f64) -> Result<Value, E> {
        match number.is_finite() {
            true => Ok(Value::Number(format!("{number:?}"))),
            false => Err(E::custom("a number must be finite")),
        }
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Value::Map)
    }
}
