//! The agent API and the operator API, over HTTP to a real `countersign serve`.
#![cfg(target_os = "linux")]

mod bad_input;
mod callbacks;
mod clock;
mod commands;
mod crashes;
mod edits;
mod endless_answers;
mod endpoints;
mod full_disk;
mod limits;
mod mail;
mod marks;
mod operator;
mod outsiders;
mod patches;
mod policy;
mod redeeming;
mod repeats;
mod scope;
mod stored;
mod support;
mod under_fire;
mod waiting;
