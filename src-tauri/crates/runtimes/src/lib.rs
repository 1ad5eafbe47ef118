//! The coding agents that Countersign gates through their own hooks.

mod runtime;

pub use runtime::Runtime;
