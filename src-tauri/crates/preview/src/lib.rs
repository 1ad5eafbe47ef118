//! What an action would change, as data. Pure: the gate and every client derive the same
//! preview from the same canonical bytes, and the gate applies the very plan that was shown.

pub mod kinds;
pub mod plan;

pub use kinds::{Request, RequestError};
