//! Any arguments as fields: one for each value, numbered in the order in which they are written.

use std::fmt::Write;
use std::ops::Range;

use countersign_core::{Json, text};

use super::{Changes, Field, Page, Value};
use crate::edit::{EditError, typed};

const MAX_LABEL_CHARS: usize = 120;
/// Keys whose text is apt to grow into several lines.
const PROSE: [&str; 7] = ["body", "command", "content", "message", "patch", "script", "text"];

#[derive(Clone, Copy)]
enum Step<'a> {
    /// The arguments are one bare value.
    Whole,
    Key(&'a str),
    Row(usize),
}

/// Where a walk is: the steps down from the top, each with its field's number.
#[derive(Default)]
struct Trail<'a> {
    steps: Vec<(Step<'a>, usize)>,
    count: usize,
}

impl<'a> Trail<'a> {
    fn enter(&mut self, step: Step<'a>) -> usize {
        self.steps.push((step, self.count));
        self.count += 1;
        self.count - 1
    }

    fn path(&self) -> String {
        self.steps.iter().fold(String::new(), |mut path, (step, _)| {
            let _ = match step {
                Step::Whole => write!(path, "args"),
                Step::Row(index) => write!(path, "[{}]", index + 1),
                Step::Key(key) => {
                    let dot = if path.is_empty() { "" } else { "." };
                    write!(path, "{dot}{}", text::one_line(&text::clip(key, MAX_LABEL_CHARS)))
                }
            };
            path
        })
    }
}

pub fn page(args: &Json, wanted: Range<usize>) -> Page {
    let (mut trail, mut fields) = (Trail::default(), Vec::new());
    match args {
        Json::Array(_) | Json::Object(_) => list_children(args, &mut trail, &wanted, &mut fields),
        _ => list(args, Step::Whole, &mut trail, &wanted, &mut fields),
    }
    Page { fields, total: trail.count }
}

fn list_children<'a>(
    parent: &'a Json,
    trail: &mut Trail<'a>,
    wanted: &Range<usize>,
    fields: &mut Vec<Field>,
) {
    match parent {
        Json::Array(rows) => {
            for (index, row) in rows.iter().enumerate() {
                list(row, Step::Row(index), trail, wanted, fields);
            }
        }
        Json::Object(members) => {
            for (key, member) in members.iter() {
                list(member, Step::Key(key), trail, wanted, fields);
            }
        }
        _ => {}
    }
}

fn list<'a>(
    value: &'a Json,
    step: Step<'a>,
    trail: &mut Trail<'a>,
    wanted: &Range<usize>,
    fields: &mut Vec<Field>,
) {
    let number = trail.enter(step);
    if wanted.contains(&number) {
        let rows = trail.steps.iter().filter(|(step, _)| matches!(step, Step::Row(_)));
        fields.push(Field {
            number,
            depth: trail.steps.len() - 1,
            path: trail.path(),
            label: text::reveal(&match step {
                Step::Whole => trail.path(),
                Step::Key(key) => text::clip(key, MAX_LABEL_CHARS),
                Step::Row(index) => (index + 1).to_string(),
            }),
            rows: rows.map(|&(_, number)| number).collect(),
            value: describe(value, matches!(step, Step::Key(key) if PROSE.contains(&key))),
        });
    }
    list_children(value, trail, wanted, fields);
    trail.steps.pop();
}

fn describe(value: &Json, is_prose: bool) -> Value {
    match value {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Boolean { text: value.to_string() },
        Json::Number(digits) => Value::Number { text: digits.clone() },
        Json::String(content) => Value::of_string(content, is_prose),
        Json::Array(rows) => Value::List { count: rows.len() },
        Json::Object(members) => Value::Object { count: members.len() },
    }
}

/// Takes out of `changes` each one that it has a place for.
pub fn edit(args: &Json, changes: &mut Changes) -> Result<Json, EditError> {
    let mut rewrite = Rewrite { trail: Trail::default(), changes, is_left_out: false };
    match args {
        Json::Array(_) | Json::Object(_) => rewrite.children(args),
        _ => rewrite.field(args, Step::Whole),
    }
}

struct Rewrite<'a, 'c> {
    trail: Trail<'a>,
    changes: &'c mut Changes,
    /// Whatever was typed in a row that is left out no longer matters.
    is_left_out: bool,
}

impl<'a> Rewrite<'a, '_> {
    fn children(&mut self, parent: &'a Json) -> Result<Json, EditError> {
        Ok(match parent {
            Json::Array(rows) => {
                let (outer, mut kept) = (self.is_left_out, Vec::new());
                for (index, row) in rows.iter().enumerate() {
                    let is_left_out = self.changes.left_out.remove(&self.trail.count);
                    self.is_left_out = outer || is_left_out;
                    let row = self.field(row, Step::Row(index))?;
                    kept.extend((!is_left_out).then_some(row));
                }
                self.is_left_out = outer;
                Json::Array(kept)
            }
            Json::Object(members) => {
                let edited = members
                    .iter()
                    .map(|(key, member)| Ok((key.clone(), self.field(member, Step::Key(key))?)));
                Json::Object(Box::new(edited.collect::<Result<_, EditError>>()?))
            }
            bare => bare.clone(),
        })
    }

    fn field(&mut self, value: &'a Json, step: Step<'a>) -> Result<Json, EditError> {
        let number = self.trail.enter(step);
        let edited = match self.changes.typed.remove(&number).filter(|_| !self.is_left_out) {
            Some(text) => typed::retype(value, &text, number, || self.trail.path())?,
            None => self.children(value)?,
        };
        self.trail.steps.pop();
        Ok(edited)
    }
}
