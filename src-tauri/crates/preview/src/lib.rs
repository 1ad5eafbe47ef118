//! What an action would change, as data. Pure: the gate and every client derive the same
//! preview from the same canonical bytes, and the gate applies the very plan that was shown.
//!
//! A [`Document`] is made of sections: one for each file, or one for each text or tree of fields.
//! [`sheet`] lays sections out as rows for the window, and [`Line`]s are the same for a terminal.

pub mod case;
pub mod change;
pub mod command;
pub mod diff;
mod document;
pub mod edit;
mod excerpt;
mod fields;
pub mod flags;
pub mod form;
mod image;
pub mod kinds;
pub mod mail;
mod overview;
mod patch;
pub mod plan;
mod print;
pub mod report;
mod section;
pub mod sheet;
mod source;
mod syntax;
pub mod table;
pub mod web_request;

pub use document::{Complete, Document};
pub use kinds::{Request, RequestError};
pub use overview::{Body, Content, FileSummary, Operation, Preview};
pub use print::{Line, Tone};
pub use section::{LineChange, Side};
pub use syntax::unload_grammars;

#[cfg(test)]
mod tests;
