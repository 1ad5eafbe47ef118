//! The coding agents that Countersign gates through their own hooks.

pub mod connect;
pub mod hook;
mod runtime;

pub use runtime::Runtime;
