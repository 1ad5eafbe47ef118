//! Talks to a gate as an agent or an operator, and keeps keys.

pub mod home;
pub mod signer;
pub mod system;
