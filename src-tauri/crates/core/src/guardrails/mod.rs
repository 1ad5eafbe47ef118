//! Limits on what one change at a backend may do, checked on the backend's own description of it.

mod settings;

pub use settings::{Amount, Guarded, Guardrails};
