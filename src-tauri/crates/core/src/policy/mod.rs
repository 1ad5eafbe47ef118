//! Policy: which actions cost the operator attention.

mod case;
mod grant;
pub mod replay;
mod ruling;

pub use case::{Cart, Case, Subject, Usage, Window};
pub use grant::Grant;
pub use ruling::{Cause, Considered, Decision, Effect, Ruling};
