//! MCP on both sides of a real gate: the servers that it hosts, and the clients that it serves.

#![cfg(target_os = "linux")]

mod front;
mod hosted;
