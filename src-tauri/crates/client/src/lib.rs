//! Talks to a gate as an agent or an operator, and keeps keys.

pub mod agent;
pub mod bounded;
mod calls;
mod connection;
mod error;
pub mod home;
pub mod keystore;
mod link;
pub mod mcp;
pub mod operator;
pub mod pairing;
pub mod paths;
pub mod platform;
pub mod protected;
pub mod secrets;
pub mod signer;
pub mod system;
pub mod transport;

pub use error::{Error, Result};
pub use link::Link;
