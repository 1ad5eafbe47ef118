//! TOML, as Codex keeps its settings.

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{Format, Keys, ordered};
use crate::connect::change::{compare, lines};

pub struct Toml {
    source: String,
    /// `source` as the library writes it: without CRs, and with dotted keys gathered.
    rewritten: String,
    document: DocumentMut,
}

impl Toml {
    pub fn parse(text: &str) -> Result<Self> {
        // The library's own report quotes the line, which could hold a secret.
        let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            let above = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = above.iter().filter(|byte| **byte == b'\n').count() + 1;
            anyhow!("line {line}: {}", error.message())
        })?;
        Ok(Self { source: text.to_owned(), rewritten: document.to_string(), document })
    }

    /// The source, with only the lines that the edits touched replaced.
    fn patched(&self, edited: &str) -> Option<String> {
        let (source, edited) = (lines(&self.source), lines(edited));
        let ending = if self.source.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut text, mut next) = (String::new(), 0);
        for hunk in compare(&lines(&self.rewritten), &edited) {
            text.extend(source.get(next..hunk.before.start)?.iter().copied());
            if !text.is_empty() && !text.ends_with('\n') {
                text.push_str(ending);
            }
            text.extend(edited[hunk.after].iter().map(|line| line.replace('\n', ending)));
            next = hunk.before.end;
        }
        Some(text + &source.get(next..)?.concat())
    }
}

fn meaning(text: &str) -> Option<Value> {
    toml::from_str(text).ok()
}

impl Format for Toml {
    fn get(&self, keys: Keys) -> Option<Value> {
        let whole = meaning(&self.document.to_string())?;
        keys.iter().try_fold(&whole, |table, key| table.get(key)).cloned()
    }

    fn set(&mut self, keys: Keys, value: &Value) -> Result<()> {
        let [above @ .., key] = keys else { bail!("no key is named") };
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for step in above {
            if !table.contains_key(step) {
                let mut new = Table::new();
                new.set_implicit(true);
                table.insert(step, Item::Table(new));
            }
            let next = table.get_mut(step).and_then(Item::as_table_like_mut);
            table = next.with_context(|| format!("{step} is of the wrong type"))?;
        }
        let mut new = input(value)?;
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            None => drop(table.insert(key, Item::Value(new))),
        }
        Ok(())
    }

    fn remove(&mut self, keys: Keys) {
        let [above @ .., key] = keys else { return };
        let top: &mut dyn TableLike = self.document.as_table_mut();
        let table =
            above.iter().try_fold(top, |table, step| table.get_mut(step)?.as_table_like_mut());
        table.and_then(|table| table.remove(key));
    }

    fn text(&self) -> String {
        let edited = self.document.to_string();
        self.patched(&edited).filter(|text| meaning(text) == meaning(&edited)).unwrap_or(edited)
    }
}

fn input(value: &Value) -> Result<toml_edit::Value> {
    Ok(match value {
        Value::Null => bail!("TOML has no null"),
        Value::Bool(value) => (*value).into(),
        Value::Number(number) => number.to_string().parse()?,
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(input).collect::<Result<_>>()?,
        Value::Object(table) => {
            let entries = ordered(table).into_iter().map(|(key, value)| Ok((key, input(value)?)));
            entries.collect::<Result<_>>()?
        }
    })
}
