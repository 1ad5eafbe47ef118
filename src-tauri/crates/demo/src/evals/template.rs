//! Values in a case that are worked out from the replies so far: CEL, and `{{ CEL }}` in any text.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use anyhow::{Context as _, Result, anyhow, bail};
use cel::objects::Key;
use cel::{Context, Env, Program, RuntimeOptions, Value, extensions};
use countersign_core::Json;
use indexmap::IndexMap;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

const MAX_EXPRESSION_BYTES: usize = 2000;
const MAX_LOOP_STEPS: u64 = 1_000_000;

static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut env = Env::stdlib();
    env.set_options(RuntimeOptions::default().with_max_iterations(MAX_LOOP_STEPS));
    env.add_extension(extensions::strings).expect("the libraries do not clash");
    env.add_extension(extensions::lists).expect("the libraries do not clash");
    Arc::new(env)
});

/// What each name stands for.
pub type Names = HashMap<String, Json>;

#[derive(Clone)]
pub struct Expression {
    pub text: String,
    program: Arc<Program>,
}

impl Expression {
    pub fn compile(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.len() > MAX_EXPRESSION_BYTES {
            return Err(format!("an expression is longer than {MAX_EXPRESSION_BYTES} bytes"));
        }
        let program = ENV.compile(text).map_err(|found| {
            let cause = found.errors.first().map_or("", |error| &error.msg);
            format!("`{text}` is not valid CEL: {cause}")
        })?;
        Ok(Self { text: text.to_owned(), program: Arc::new(program) })
    }

    pub fn value(&self, names: &Names) -> Result<Json> {
        let mut context = Context::with_env(ENV.clone());
        for name in self.program.references().variables() {
            if let Some(value) = names.get(name) {
                context.add_variable_from_value(name, to_cel(value));
            }
        }
        let value = self.program.execute(&context).map_err(|error| anyhow!("{error}"));
        value.and_then(|value| from_cel(&value)).with_context(|| format!("`{}`", self.text))
    }

    pub fn holds(&self, names: &Names) -> Result<bool> {
        match self.value(names)? {
            Json::Bool(holds) => Ok(holds),
            other => bail!("`{}` is {other}, not true or false", self.text),
        }
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Expression {}

impl Hash for Expression {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::compile(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

#[derive(Clone)]
pub enum Template {
    Fixed(Json),
    /// Text that is one `{{ }}` and nothing else keeps the type of its value.
    Computed(Expression),
    Joined(Vec<Template>),
    List(Vec<Template>),
    Map(Vec<(String, Template)>),
}

impl Default for Template {
    fn default() -> Self {
        Self::Map(Vec::new())
    }
}

impl Template {
    fn parse(text: &str) -> Result<Self, String> {
        let mut pieces = text.split("{{");
        let mut parts = vec![Self::Fixed(pieces.next().unwrap_or_default().into())];
        for piece in pieces {
            // The last one, since a CEL map may hold `}}` too.
            let (source, after) =
                piece.rsplit_once("}}").ok_or_else(|| format!("`{{{{{piece}` lacks its `}}}}`"))?;
            parts.extend([Self::Computed(Expression::compile(source)?), Self::Fixed(after.into())]);
        }
        parts.retain(|part| !matches!(part, Self::Fixed(text) if text.as_str() == Some("")));
        Ok(if parts.len() == 1 { parts.remove(0) } else { Self::Joined(parts) })
    }

    pub fn value(&self, names: &Names) -> Result<Json> {
        Ok(match self {
            Self::Fixed(value) => value.clone(),
            Self::Computed(expression) => expression.value(names)?,
            Self::Joined(parts) => {
                Json::String(parts.iter().map(|part| part.text(names)).collect::<Result<_>>()?)
            }
            Self::List(items) => {
                Json::Array(items.iter().map(|item| item.value(names)).collect::<Result<_>>()?)
            }
            Self::Map(fields) => {
                let fields = fields.iter().map(|(key, item)| Ok((key.clone(), item.value(names)?)));
                Json::Object(Box::new(fields.collect::<Result<_>>()?))
            }
        })
    }

    pub fn text(&self, names: &Names) -> Result<String> {
        Ok(match self.value(names)? {
            Json::String(text) => text,
            other => other.to_string(),
        })
    }
}

/// Gives the names their values in order, so that each may use those before it.
pub fn assign(names: &mut Names, values: &IndexMap<String, Template>) -> Result<()> {
    for (name, template) in values {
        let value = template.value(names)?;
        names.insert(name.clone(), value);
    }
    Ok(())
}

fn to_cel(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(digits) => {
            let float = |_| Value::Float(digits.parse().unwrap_or(f64::NAN));
            digits.parse().map_or_else(float, Value::Int)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(to_cel).collect::<Vec<_>>().into(),
        Json::Object(fields) => {
            let fields = fields.iter().map(|(key, value)| (key.clone(), to_cel(value)));
            fields.collect::<HashMap<_, _>>().into()
        }
    }
}

fn from_cel(value: &Value) -> Result<Json> {
    Ok(match value {
        Value::Null => Json::Null,
        Value::Bool(value) => Json::Bool(*value),
        Value::Int(number) => Json::of(number),
        Value::UInt(number) => Json::of(number),
        Value::Float(number) => Json::of(number),
        Value::String(text) => text.as_str().into(),
        Value::List(items) => Json::Array(items.iter().map(from_cel).collect::<Result<_>>()?),
        Value::Map(map) => {
            let fields = map.map.iter().map(|(key, value)| match key {
                Key::String(key) => Ok((key.to_string(), from_cel(value)?)),
                _ => bail!("the keys of a map must be text"),
            });
            let mut fields: IndexMap<_, _> = fields.collect::<Result<_>>()?;
            fields.sort_unstable_keys();
            Json::Object(Box::new(fields))
        }
        other => bail!("JSON cannot hold {other:?}"),
    })
}

impl<'de> Deserialize<'de> for Template {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Template;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Template, E> {
        Ok(Template::Fixed(Json::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Template, E> {
        Ok(Template::Fixed(Json::Bool(value)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Template, E> {
        Ok(Template::Fixed(Json::of(&number)))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Template, E> {
        Ok(Template::Fixed(Json::of(&number)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Template, E> {
        Ok(Template::Fixed(Json::of(&number)))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Template, E> {
        Template::parse(text).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Template, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Template::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Template, A::Error> {
        let fields = std::iter::from_fn(|| fields.next_entry().transpose());
        fields.collect::<Result<_, _>>().map(Template::Map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> String {
        let cart = Json::parse(br#"{"id":"c1","lines":[{"n":2},{"n":3}]}"#).unwrap();
        let value = Template::parse(text).unwrap().value(&[("cart".into(), cart)].into());
        value.map_or_else(|error| format!("{error:#}"), |value| value.to_string())
    }

    #[test]
    fn a_lone_expression_keeps_its_type_and_others_join_as_text() {
        assert_eq!(value("{{ cart.lines.map(line, line.n) }}"), "[2,3]");
        assert_eq!(value("{{ {'a': {'b': 1}} }}"), r#"{"a":{"b":1}}"#);
        assert_eq!(value("{{ cart.id }}-q{{ cart.lines.size() }}"), r#""c1-q2""#);
        assert_eq!(value(""), r#""""#);
    }

    #[test]
    fn what_is_missing_is_an_error_and_never_a_blank() {
        assert!(value("{{ cart.total }}").starts_with("`cart.total`: "));
        assert!(Template::parse("{{ cart.id").is_err());
    }
}
