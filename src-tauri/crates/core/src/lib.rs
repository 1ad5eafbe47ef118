//! What Countersign means by an action, a decision and a record of it.
//!
//! Nothing here does I/O, reads a clock or draws random numbers: callers pass those in.

pub mod action;
pub mod api;
pub mod audit;
pub mod backend;
pub mod call;
pub mod callback;
pub mod canonical;
pub mod digest;
pub mod feed;
pub mod guardrails;
pub mod interrupt;
pub mod json;
mod jws;
pub mod keys;
pub mod lifecycle;
pub mod mark;
pub mod operator_token;
pub mod paths;
pub mod policy;
pub mod reply;
pub mod shell;
pub mod team;
pub mod text;
pub mod time;
pub mod untrusted;
pub mod yaml;

pub use action::{Action, Flag, Headline, Performer, Verb};
pub use canonical::{Canonical, Proposal};
pub use digest::{Blobs, Digest};
pub use json::Json;
pub use keys::{PublicKey, SigningKey};
pub use lifecycle::State;
pub use reply::Reply;
pub use time::Time;
