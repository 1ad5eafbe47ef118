//! An operator's edit of an action's arguments, as a form. Every value travels as text and is put
//! back here with its JSON type, so nothing is rounded or respelt, and the rest stays as it was.

mod arguments;
mod mail;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use countersign_core::Json;
use countersign_core::text::{self, Piece};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::edit::{EditError, typed};
use crate::kinds::email_send::Email;
use crate::{Request, RequestError};

const FIELDS_PER_PAGE: usize = 200;
const MAX_LINE_CHARS: usize = 200;

pub struct Form {
    args: Json,
    /// Mail has a form of its own.
    email: Option<Box<Email>>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export, rename = "FormPage")]
pub struct Page {
    pub fields: Vec<Field>,
    pub total: usize,
}

#[derive(Debug, Serialize, TS)]
#[ts(export, rename = "FormField")]
pub struct Field {
    /// Its place in the whole form, from 0.
    pub number: usize,
    pub depth: usize,
    /// Such as `items[2].price`, with rows counted from 1 as they are on screen.
    pub path: String,
    pub label: Vec<Piece>,
    /// The list rows that hold it. The last is its own number if it is a row itself.
    pub rows: Vec<usize>,
    pub value: Value,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export, rename = "FormValue")]
pub enum Value {
    /// Short, and with nothing in it that a one-line field would hide.
    Line {
        text: String,
    },
    Text(Typable),
    Number {
        text: String,
    },
    Boolean {
        text: String,
    },
    Null,
    List {
        count: usize,
    },
    Object {
        count: usize,
    },
    Attachment {
        size: usize,
    },
}

/// Text for the window's editor.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct Typable {
    pub text: String,
    /// Each character that hides somewhere in it, for the editor to mark.
    pub hidden: BTreeSet<char>,
}

/// By field number.
#[derive(Debug, Default, Deserialize, TS)]
#[ts(export, rename = "FormChanges")]
pub struct Changes {
    pub typed: BTreeMap<usize, String>,
    pub left_out: BTreeSet<usize>,
}

impl Form {
    pub fn new(kind: &str, args: Json) -> Result<Self, RequestError> {
        let email = match Request::parse(kind, &args)? {
            Request::Email(email) => Some(email),
            _ => None,
        };
        Ok(Self { args, email })
    }

    pub fn is_mail(&self) -> bool {
        self.email.is_some()
    }

    /// The fields from the one numbered `first`.
    pub fn page(&self, first: usize) -> Page {
        match &self.email {
            Some(email) => mail::page(&self.args, email, first),
            None => arguments::page(&self.args, first..first.saturating_add(FIELDS_PER_PAGE)),
        }
    }

    /// The edited arguments. Whether they suit their kind is checked when they are staged.
    pub fn args(&self, changes: Changes) -> Result<Json, EditError> {
        let mut unused = changes;
        let edited = match &self.email {
            Some(_) => mail::edit(&self.args, &mut unused),
            None => arguments::edit(&self.args, &mut unused)?,
        };
        match unused.typed.keys().chain(&unused.left_out).next() {
            Some(&number) => Err(EditError::NoField(number)),
            None if edited == self.args => Err(EditError::Unchanged),
            None => Ok(edited),
        }
    }
}

impl Typable {
    pub fn new(text: String) -> Self {
        Self { hidden: text::hidden(&text).map(|(_, character)| character).collect(), text }
    }
}

impl Value {
    fn of_string(content: &str, is_prose: bool) -> Self {
        let typable = Typable::new(typed::for_typing(content));
        let is_line = typable.hidden.is_empty()
            && !content.contains(['\r', '\n', '\t'])
            && content.chars().nth(MAX_LINE_CHARS).is_none();
        if is_line && !is_prose { Self::Line { text: typable.text } } else { Self::Text(typable) }
    }
}
