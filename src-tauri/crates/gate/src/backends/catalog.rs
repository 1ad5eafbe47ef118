//! A backend's operations, with their schemas compiled.

use countersign_core::backend::{Access, Operation};
use countersign_core::{Json, text};
use countersign_preview::kinds::backend_call::is_operation_name;

use crate::schema::{Misfit, Schema};

const MAX_WHY_CHARS: usize = 400;

pub struct Catalog {
    entries: Vec<Entry>,
    /// The name of each operation that is left out, and why.
    pub faults: Vec<(String, String)>,
}

pub struct Entry {
    pub operation: Operation,
    schema: Schema,
}

impl Catalog {
    /// One faulty operation does not take the others with it.
    pub fn new(operations: Vec<Operation>) -> Self {
        let mut catalog = Self { entries: Vec::new(), faults: Vec::new() };
        for operation in operations {
            match catalog.schema_of(&operation) {
                Ok(schema) => catalog.entries.push(Entry { operation, schema }),
                Err(why) => catalog.faults.push((line(&operation.name), line(&why))),
            }
        }
        catalog
    }

    fn schema_of(
        &self,
        Operation { name, input_schema, .. }: &Operation,
    ) -> Result<Schema, String> {
        if !is_operation_name(name) {
            return Err("its name must be 1 to 64 letters, digits, - or _".into());
        } else if self.entry(name).is_some() {
            return Err("it is listed twice".into());
        }
        let takes_object = input_schema.get("type").is_none_or(|it| it.as_str() == Some("object"));
        if !matches!(input_schema, Json::Object(_)) || !takes_object {
            return Err("its input_schema must be the JSON Schema of an object".into());
        }
        Schema::compile(input_schema).map_err(|why| format!("its input_schema is faulty: {why}"))
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.operation.name == name)
    }

    pub fn names(&self, access: Access) -> impl Iterator<Item = &str> {
        let operations = self.entries.iter().map(|entry| &entry.operation);
        operations.filter(move |it| it.access == access).map(|it| it.name.as_str())
    }
}

impl Entry {
    pub fn check(&self, input: &Json) -> Result<(), String> {
        if !matches!(input, Json::Object(_)) {
            return Err(format!("the input of {} must be an object", self.operation.name));
        }
        self.schema.check(input).map_err(|Misfit { at, why }| {
            let place = if at.is_empty() { at } else { format!(" at {at}") };
            line(&format!("{} does not take this input{place}: {why}", self.operation.name))
        })
    }
}

fn line(text: &str) -> String {
    text::one_line(&text::clip(text, MAX_WHY_CHARS))
}
