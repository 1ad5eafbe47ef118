//! A client's settings file, edited so that all else in it stays byte for byte.

mod json;
mod toml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::change::{self, Change};

const BOM: &str = "\u{feff}";

/// Keys from the top. A step into a list is its index.
pub(super) type Keys<'a> = &'a [&'a str];

trait Format {
    fn get(&self, keys: Keys) -> Option<Value>;
    /// Makes the tables on the way.
    fn set(&mut self, keys: Keys, value: &Value) -> Result<()>;
    fn remove(&mut self, keys: Keys);
    fn text(&self) -> String;
}

pub struct Document {
    pub path: PathBuf,
    pub before: Option<String>,
    format: Box<dyn Format>,
    is_edited: bool,
}

impl Document {
    /// A missing file is an empty one.
    pub fn open(path: &Path) -> Result<Self> {
        let before = change::read(path)?;
        let text = before.as_deref().unwrap_or_default();
        let text = text.strip_prefix(BOM).unwrap_or(text);
        let format = match path.extension().is_some_and(|it| it == "toml") {
            true => toml::Toml::parse(text).map(|it| Box::new(it) as Box<dyn Format>),
            false => json::Json::parse(text).map(|it| Box::new(it) as Box<dyn Format>),
        };
        let format = format.with_context(|| format!("{} does not parse", path.display()))?;
        Ok(Self { path: path.to_owned(), before, format, is_edited: false })
    }

    pub fn get(&self, keys: Keys) -> Option<Value> {
        self.format.get(keys)
    }

    pub fn set(&mut self, keys: Keys, value: &Value) -> Result<()> {
        if self.get(keys).as_ref() == Some(value) {
            return Ok(());
        }
        self.is_edited = true;
        let set = self.format.set(keys, value);
        set.with_context(|| format!("cannot set {} in {}", keys.join("."), self.path.display()))
    }

    pub fn remove(&mut self, keys: Keys) {
        if self.get(keys).is_some() {
            self.is_edited = true;
            self.format.remove(keys);
        }
    }

    /// Removes it, and then each list or table above it that this leaves empty.
    pub fn prune(&mut self, keys: Keys) {
        self.remove(keys);
        if let [above @ .., _] = keys
            && !above.is_empty()
            && self.get(above).is_some_and(|it| is_empty(&it))
        {
            self.prune(above);
        }
    }

    pub fn has_bom(&self) -> bool {
        self.before.as_ref().is_some_and(|text| text.starts_with(BOM))
    }

    /// The line of the first comment or trailing comma, where `allows_comments` does not cover it.
    pub fn loose_line(&self, allows_comments: bool) -> Option<usize> {
        let text =
            self.before.as_deref().filter(|_| self.path.extension() == Some("json".as_ref()));
        json::loose_line(text?.trim_start_matches(BOM), allows_comments)
    }

    pub fn text(&self) -> Option<String> {
        let bom = if self.has_bom() { BOM } else { "" };
        if self.is_edited {
            Some(bom.to_owned() + &self.format.text())
        } else {
            self.before.clone()
        }
    }

    pub(super) fn into_change(self) -> Change {
        Change { after: self.text(), path: self.path, before: self.before }
    }
}

fn is_empty(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|it| it.is_empty())
}

/// In the order in which people write them.
fn ordered(table: &serde_json::Map<String, Value>) -> Vec<(&String, &Value)> {
    const FIRST: [&str; 5] = ["matcher", "type", "name", "command", "args"];
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| FIRST.iter().position(|it| it == key).unwrap_or(FIRST.len()));
    entries
}
