//! What an action would change, as data. Pure: the gate and every client derive the same
//! preview from the same canonical bytes, and the gate applies the very plan that was shown.
//!
//! A [`Document`] is made of sections: one for each file, or one for a command or a call's fields.
//! [`sheet`] lays sections out as rows for the window, and [`Line`]s are the same for a terminal.

mod diff;
mod document;
pub mod edit;
mod fields;
pub mod flags;
pub mod kinds;
mod overview;
mod patch;
pub mod plan;
mod print;
mod section;
pub mod sheet;
mod source;
mod syntax;

pub use document::{Complete, Document};
pub use kinds::{Request, RequestError};
pub use overview::{Body, Content, FileSummary, Operation, Preview};
pub use print::{Line, Tone};

#[cfg(test)]
mod tests;
