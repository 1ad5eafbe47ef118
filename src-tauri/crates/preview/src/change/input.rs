//! The agent's input: the places in it that items point to, and the values that they leave unsaid.

use std::collections::HashSet;

use countersign_core::Json;
use countersign_core::backend::Item;
use countersign_core::text::Piece;
use serde::Serialize;
use ts_rs::TS;

use super::value::written;
use super::{name, spelling};

const MAX_EXTRAS: usize = 12;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeExtra")]
pub struct Extra {
    /// Such as `items[2].note`, with rows counted from 1.
    pub path: Vec<Piece>,
    pub value: Vec<Piece>,
}

/// The steps of a JSON pointer to something inside the input.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pointer(Vec<Step>);

/// Length comes first, so that indexes sort as numbers.
type Step = (usize, String);

impl Pointer {
    /// `None` unless it leads somewhere in `input`.
    pub fn new(text: Option<&str>, input: &Json) -> Option<Self> {
        let steps = text?.strip_prefix('/')?.split('/');
        let steps = steps.map(|step| (step.len(), step.replace("~1", "/").replace("~0", "~")));
        Some(Self(steps.collect())).filter(|pointer| pointer.get(input).is_some())
    }

    pub fn get<'a>(&self, input: &'a Json) -> Option<&'a Json> {
        self.0.iter().try_fold(input, |parent, (_, step)| match parent {
            Json::Array(rows) => rows.get(index(step)?),
            _ => parent.get(step),
        })
    }

    pub fn set(&self, input: &mut Json, value: Json) {
        if let Some(place) = descend(&self.0, input) {
            *place = value;
        }
    }

    /// Moves what follows it in a list, so remove the greatest pointer first.
    pub fn remove(&self, input: &mut Json) {
        let Some(((_, last), steps)) = self.0.split_last() else { return };
        match (descend(steps, input), index(last)) {
            (Some(Json::Array(rows)), Some(index)) if index < rows.len() => {
                drop(rows.remove(index))
            }
            (Some(Json::Object(fields)), _) => drop(fields.shift_remove(last)),
            _ => {}
        }
    }
}

fn descend<'a>(steps: &[Step], input: &'a mut Json) -> Option<&'a mut Json> {
    steps.iter().try_fold(input, |parent, (_, step)| match parent {
        Json::Array(rows) => rows.get_mut(index(step)?),
        Json::Object(fields) => fields.get_mut(step),
        _ => None,
    })
}

/// An index has one spelling, so two pointers to one place are equal.
fn index(step: &str) -> Option<usize> {
    step.parse().ok().filter(|index: &usize| index.to_string() == step)
}

/// The first few values that neither the items nor the `featured` values show, and how many there are.
pub(super) fn extras(
    input: &Json,
    items: &[Item],
    featured: &[(&str, &Json)],
) -> (Vec<Extra>, usize) {
    let mut rest = input.clone();
    let mut search = Search::default();
    search.named.extend(featured.iter().filter_map(|(key, value)| Some((*key, spelling(value)?))));
    for item in items {
        search.targets.insert(&item.target);
        search.named.insert(("field", &item.field));
        search.named.extend(item.currency.as_deref().map(|currency| ("currency", currency)));
        let Some(pointer) = Pointer::new(item.value.as_deref(), input) else {
            search.named.extend(spelling(&item.after).map(|after| (&*item.field, after)));
            continue;
        };
        let is_after = |given: &Json| {
            *given == item.after
                || given.decimal().is_some_and(|it| Some(it) == item.after.decimal())
        };
        if pointer.get(input).is_some_and(is_after) {
            pointer.set(&mut rest, Json::Array(Vec::new()));
        }
    }
    search.visit(&rest, "");
    (search.found, search.count)
}

#[derive(Default)]
struct Search<'a> {
    targets: HashSet<&'a str>,
    /// Values that are shown, each under the key that it would have.
    named: HashSet<(&'a str, &'a str)>,
    path: String,
    found: Vec<Extra>,
    count: usize,
}

impl Search<'_> {
    fn visit(&mut self, value: &Json, key: &str) {
        let outer = self.path.len();
        match value {
            Json::Array(rows) => {
                for (index, row) in rows.iter().enumerate() {
                    self.path.push_str(&format!("[{}]", index + 1));
                    self.visit(row, "");
                    self.path.truncate(outer);
                }
            }
            Json::Object(fields) => {
                for (key, field) in fields.iter() {
                    self.path.extend([if outer > 0 { "." } else { "" }, key]);
                    self.visit(field, key);
                    self.path.truncate(outer);
                }
            }
            _ => {
                let text = written(value);
                if self.targets.contains(&*text) || self.named.contains(&(key, &*text)) {
                    return;
                }
                self.count += 1;
                if self.found.len() < MAX_EXTRAS {
                    self.found.push(Extra { path: name(&self.path), value: name(&text) });
                }
            }
        }
    }
}
