//! A call's arguments as an indented tree with one value on each line.
//!
//! Depth is kept beside the text, not in it, so no value can pose as another field.

use std::ops::Range;

use countersign_core::Json;

use crate::section::Section;
use crate::source::Source;
use crate::syntax::{Colours, Token};

/// What a line of the tree is.
pub struct Branch {
    pub depth: u8,
    /// It is one line of a string that has several.
    pub quoted: bool,
    pub label_bytes: usize,
    value: Option<Token>,
}

impl Branch {
    pub fn colours(&self, line: Range<usize>) -> Colours {
        let split = line.start + self.label_bytes;
        let value = self.value.map(|token| (split..line.end, token));
        [(line.start..split, Token::Property)].into_iter().chain(value).collect()
    }
}

pub fn section(args: &Json) -> Section {
    let mut tree = Tree::default();
    match args {
        Json::Object(fields) if !fields.is_empty() => tree.children(args, 0),
        Json::Array(items) if !items.is_empty() => tree.children(args, 0),
        _ => tree.value("", args, 0),
    }
    Section::tree(Source::from_lines(tree.text, tree.ends), tree.branches)
}

#[derive(Default)]
struct Tree {
    text: String,
    ends: Vec<usize>,
    branches: Vec<Branch>,
}

impl Tree {
    fn children(&mut self, parent: &Json, depth: u8) {
        match parent {
            Json::Object(fields) => {
                fields.iter().for_each(|(key, value)| self.value(&label(key), value, depth));
            }
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.value(&format!("[{index}] "), item, depth);
                }
            }
            _ => {}
        }
    }

    fn value(&mut self, label: &str, value: &Json, depth: u8) {
        let branch = |value| Branch { depth, quoted: false, label_bytes: label.len(), value };
        let heading = || Branch { label_bytes: label.trim_end().len(), ..branch(None) };
        let constant = branch(Some(Token::Constant));
        match value {
            Json::String(text) if text.contains('\n') => {
                self.line(&[label.trim_end()], heading());
                let is_patch = depth == 0 && label == "patch: ";
                for line in text.split('\n') {
                    let (depth, value) = (depth + 1, sign(line).filter(|_| is_patch));
                    self.line(&[line], Branch { depth, quoted: true, label_bytes: 0, value });
                }
            }
            Json::String(text) => {
                self.line(&[label, "\"", text, "\""], branch(Some(Token::String)))
            }
            Json::Array(items) if items.is_empty() => self.line(&[label, "[]"], constant),
            Json::Object(fields) if fields.is_empty() => self.line(&[label, "{}"], constant),
            Json::Array(_) | Json::Object(_) => {
                self.line(&[label.trim_end()], heading());
                self.children(value, depth + 1);
            }
            Json::Number(digits) => self.line(&[label, digits], constant),
            Json::Bool(_) | Json::Null => self.line(&[label, &value.to_string()], constant),
        }
    }

    fn line(&mut self, parts: &[&str], branch: Branch) {
        self.text.extend(parts.iter().copied());
        self.text.push('\n');
        self.ends.push(self.text.len());
        self.branches.push(branch);
    }
}

fn sign(line: &str) -> Option<Token> {
    match line.bytes().next()? {
        b'+' => Some(Token::Inserted),
        b'-' => Some(Token::Deleted),
        b' ' => None,
        _ => Some(Token::Comment),
    }
}

pub fn is_plain_key(key: &str) -> bool {
    let is_plain = |character: char| character.is_alphanumeric() || "_-.$@/".contains(character);
    !key.is_empty() && key.chars().all(is_plain)
}

/// A key that could be misread as a key and a value is quoted.
fn label(key: &str) -> String {
    if is_plain_key(key) {
        format!("{key}: ")
    } else {
        format!("\"{}\": ", key.replace('\\', "\\\\").replace('"', "\\\""))
    }
}
