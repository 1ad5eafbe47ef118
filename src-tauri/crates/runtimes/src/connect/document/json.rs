//! JSON, with or without comments.

use anyhow::{Context, Result, anyhow, bail, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use serde_json::{Value, json};

use super::{Format, Keys, ordered};

pub struct Json(CstRootNode);

fn options(allow_comments: bool, allow_trailing_commas: bool) -> ParseOptions {
    ParseOptions {
        allow_comments,
        allow_trailing_commas,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

pub fn loose_line(text: &str, allows_comments: bool) -> Option<usize> {
    CstRootNode::parse(text, &options(allows_comments, false)).err().map(|it| it.line_display())
}

impl Json {
    pub fn parse(text: &str) -> Result<Self> {
        let root = CstRootNode::parse(text, &options(true, true))
            .map_err(|error| anyhow!("line {}: {}", error.line_display(), error.kind()))?;
        root.object_value_or_create().context("line 1: it must hold one object")?;
        Ok(Self(root))
    }

    fn find(&self, keys: Keys) -> Option<CstNode> {
        keys.iter().try_fold(self.0.value()?, |node, key| child(&node, key))
    }
}

/// Of a key that is written twice, the clients read the last.
fn child(node: &CstNode, key: &str) -> Option<CstNode> {
    if let Some(list) = node.as_array() {
        return list.elements().into_iter().nth(key.parse().ok()?);
    }
    let mut entries = node.as_object()?.properties().into_iter();
    entries.rfind(|entry| entry.decoded_name().as_deref() == Some(key))?.value()
}

impl Format for Json {
    fn get(&self, keys: Keys) -> Option<Value> {
        self.find(keys)?.to_serde_value()
    }

    fn set(&mut self, keys: Keys, value: &Value) -> Result<()> {
        let [above @ .., key] = keys else { bail!("no key is named") };
        let is_index = key.parse::<usize>().is_ok();
        let Some(node) = self.find(above) else {
            return self
                .set(above, &if is_index { json!([value]) } else { json!({ *key: value }) });
        };
        // The library would spread what is written on one line over several. It writes a number's
        // text as it is, whatever that holds.
        let text = node.to_string();
        let is_packed =
            !text.contains('\n') && !node.children_exclude_trivia_and_tokens().is_empty();
        let value = if is_packed { CstInputValue::Number(value.to_string()) } else { input(value) };

        if let Some(table) = node.as_object() {
            match child(&node, key).and_then(|old| old.parent()?.as_object_prop()) {
                Some(entry) => entry.set_value(value),
                None => drop(table.append(key, value)),
            }
        } else {
            let list = node.as_array().filter(|_| is_index);
            let list = list.with_context(|| format!("{} is of the wrong type", above.join(".")))?;
            ensure!(child(&node, key).is_none(), "a list is only added to");
            list.append(value);
        }
        if is_packed {
            // So that the next edit can look inside it.
            *self = Self::parse(&self.text())?;
        }
        Ok(())
    }

    fn remove(&mut self, keys: Keys) {
        let Some(node) = self.find(keys) else { return };
        match node.parent().and_then(|parent| parent.as_object_prop()) {
            Some(entry) => entry.remove(),
            None => node.remove(),
        }
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(table) => CstInputValue::Object(
            ordered(table).into_iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}
