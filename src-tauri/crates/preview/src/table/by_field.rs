//! The values that differ between two JSON documents, each with its path.

use std::sync::Arc;

use countersign_core::{Json, text};

use super::align::align;
use super::{Change, Counts, MAX_VALUE_CHARS, PAGE_ROWS, Page, Pair, Row, Value, read_sides};
use crate::{excerpt, fields};

const MAX_KEY_CHARS: usize = 200;

pub struct Fields(Vec<(Arc<Path>, Pair<String>)>);

/// Shares its start with its siblings, or long keys would be copied for every value below them.
#[derive(Default)]
struct Path {
    parent: Option<Arc<Path>>,
    step: String,
}

impl Path {
    fn then(self: &Arc<Self>, step: String) -> Arc<Self> {
        Arc::new(Self { parent: Some(self.clone()), step })
    }

    fn text(&self) -> String {
        self.parent.as_ref().map(|parent| parent.text()).unwrap_or_default() + &self.step
    }
}

impl Fields {
    pub fn new(sides: [&[u8]; 2]) -> Option<Self> {
        let documents = read_sides(sides, |bytes| Json::parse(bytes).ok())?;
        let mut fields = Self(Vec::new());
        fields.compare(Arc::default(), documents.each_ref().map(Option::as_ref));
        Some(fields)
    }

    fn compare(&mut self, path: Arc<Path>, pair: Pair<&Json>) {
        let has_children = |json: &Json| match json {
            Json::Array(items) => !items.is_empty(),
            Json::Object(fields) => !fields.is_empty(),
            _ => false,
        };
        let no_fields = Box::default();
        match pair {
            [before, after] if before == after => {}
            _ if !pair.into_iter().flatten().any(has_children) => {
                self.0.push((path, pair.map(|side| side.map(spelling))));
            }
            [None | Some(Json::Object(_)), None | Some(Json::Object(_))] => {
                let [before, after] = pair.map(|side| match side {
                    Some(Json::Object(fields)) => fields,
                    _ => &no_fields,
                });
                for key in after.keys().chain(before.keys().filter(|it| !after.contains_key(*it))) {
                    self.compare(path.then(key_step(key)), [before.get(key), after.get(key)]);
                }
            }
            [None | Some(Json::Array(_)), None | Some(Json::Array(_))] => {
                let lists = pair.map(|side| match side {
                    Some(Json::Array(items)) => &items[..],
                    _ => &[],
                });
                self.compare_lists(&path, lists);
            }
            [before, after] => {
                self.compare(path.clone(), [before, None]);
                self.compare(path, [None, after]);
            }
        }
    }

    fn compare_lists(&mut self, path: &Arc<Path>, lists: [&[Json]; 2]) {
        let whole = |side: usize, index: usize| lists[side][index].to_string().into_bytes();
        // The first record's first field is most often what names each of them.
        let naming = match lists[0].first() {
            Some(Json::Object(fields)) => fields.keys().next(),
            _ => None,
        };
        let name = |side: usize, index: usize| {
            let item = &lists[side][index];
            naming.and_then(|key| item.get(key)).unwrap_or(item).to_string().into_bytes()
        };
        let mut pairs = Vec::new();
        align(lists.map(|list| 0..list.len()), &[&whole, &name], &|_, _| true, &mut pairs);
        for [before, after] in pairs {
            let step = format!("[{}]", after.or(before).unwrap_or_default());
            let pair = [before.map(|it| &lists[0][it]), after.map(|it| &lists[1][it])];
            self.compare(path.then(step), pair);
        }
    }

    pub fn page(&self, first: usize) -> Page {
        let row = |(path, pair): &(Arc<Path>, Pair<String>)| Row {
            change: Change::of(pair),
            label: excerpt::line(path.text().trim_start_matches('.'), MAX_VALUE_CHARS),
            skipped: 0,
            values: vec![Value::new(pair.each_ref().map(|it| it.as_deref().map(str::as_bytes)))],
        };
        Page {
            title: None,
            columns: Vec::new(),
            rows: self.0.iter().skip(first).take(PAGE_ROWS).map(row).collect(),
            first,
            page_rows: PAGE_ROWS,
            total: self.0.len(),
            counts: Counts::of(self.0.iter().map(|(_, pair)| Change::of(pair))),
        }
    }
}

/// A string keeps its quotes, so that `"7"` is not taken for `7`.
fn spelling(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| format!("\"{text}\""))
}

fn key_step(key: &str) -> String {
    let key = text::clip(key, MAX_KEY_CHARS);
    if fields::is_plain_key(&key) && !key.contains('.') {
        format!(".{key}")
    } else {
        format!("[{}]", Json::String(key))
    }
}
