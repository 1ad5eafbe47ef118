//! The agent API and the operator API, over HTTP to a real `countersign serve`.
#![cfg(target_os = "linux")]

mod bad_input;
mod crashes;
mod full_disk;
mod marks;
mod operator;
mod outsiders;
mod patches;
mod redeeming;
mod repeats;
mod scope;
mod support;
mod waiting;
