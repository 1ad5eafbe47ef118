//! The demo's scripted agent: an ordinary API client that fixes a bug in a scratch project.

mod project;
mod script;
mod tasks;

pub use project::prepare;
pub use script::run;

pub const AGENT_NAME: &str = "demo-agent";
