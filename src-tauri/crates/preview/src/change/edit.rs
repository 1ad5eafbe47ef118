//! An operator's edit of a change's rows, written into the input at the places that its items name.
//! The backend then describes that input afresh, so a wrong pointer cannot go unseen.

use std::collections::{BTreeMap, BTreeSet};

use countersign_core::backend::Item;
use countersign_core::{Json, text};
use serde::Serialize;
use ts_rs::TS;

use super::input::Pointer;
use super::value::{is_prose, written};
use crate::edit::{EditError, typed};
use crate::form::{Changes, Typable};

pub struct ChangeEditor {
    input: Json,
    rows: Vec<Places>,
}

struct Places {
    name: String,
    row: Option<Pointer>,
    value: Option<Pointer>,
}

/// What can be done with one row. Rows that share a place in the input share the first one's number.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeCell")]
pub struct Cell {
    /// The number under which it is left out.
    pub tick: Option<usize>,
    /// The number under which it is retyped, and the text to start from.
    pub value: Option<(usize, Typable)>,
    /// A one-line field would hide some of that text.
    pub prose: bool,
}

impl ChangeEditor {
    /// `None` if no item points into the input.
    pub fn new(input: &Json, items: &[Item]) -> Option<Self> {
        let is_typable = |pointer: &Pointer| {
            matches!(pointer.get(input), Some(Json::String(_) | Json::Number(_) | Json::Bool(_)))
        };
        let places = |item: &Item| Places {
            name: text::one_line(&text::clip(&format!("{} of {}", item.field, item.target), 120)),
            row: Pointer::new(item.row.as_deref(), input),
            value: Pointer::new(item.value.as_deref(), input).filter(is_typable),
        };
        let rows: Vec<_> = items.iter().map(places).collect();
        let is_editable = rows.iter().any(|places| places.row.is_some() || places.value.is_some());
        is_editable.then(|| Self { input: input.clone(), rows })
    }

    pub(super) fn cells(&self) -> Vec<Cell> {
        let (mut ticks, mut values) = (BTreeMap::new(), BTreeMap::new());
        let mut cells = Vec::new();
        for (number, Places { row, value, .. }) in self.rows.iter().enumerate() {
            let given = value.as_ref().and_then(|pointer| pointer.get(&self.input));
            let text = given.map(|given| Typable::new(typed::for_typing(&written(given))));
            let hides = |it: &Typable| !it.hidden.is_empty() || it.text.contains(['\t', '\n']);
            cells.push(Cell {
                tick: row.as_ref().map(|row| *ticks.entry(row).or_insert(number)),
                prose: given.is_some_and(is_prose) || text.as_ref().is_some_and(hides),
                value: value.as_ref().map(|it| *values.entry(it).or_insert(number)).zip(text),
            });
        }
        cells
    }

    pub fn args(&self, Changes { typed, left_out }: Changes) -> Result<Json, EditError> {
        let places = |number| self.rows.get(number).ok_or(EditError::NoField(number));
        let mut removed = BTreeSet::new();
        for number in left_out {
            removed.insert(places(number)?.row.as_ref().ok_or(EditError::NoField(number))?);
        }
        let is_kept = |row: &&Places| row.row.as_ref().is_none_or(|it| !removed.contains(it));
        if !self.rows.iter().any(|row| is_kept(&row)) {
            return Err(EditError::Empty);
        }
        let in_use: BTreeSet<_> =
            self.rows.iter().filter(is_kept).flat_map(|it| &it.value).collect();

        let mut edited = self.input.clone();
        for (number, text) in typed {
            let Places { name, value, .. } = places(number)?;
            let pointer = value.as_ref().ok_or(EditError::NoField(number))?;
            if let Some(given) = pointer.get(&self.input).filter(|_| in_use.contains(pointer)) {
                pointer.set(&mut edited, typed::retype(given, &text, number, || name.clone())?);
            }
        }
        removed.iter().rev().for_each(|pointer| pointer.remove(&mut edited));
        if edited == self.input { Err(EditError::Unchanged) } else { Ok(edited) }
    }
}
