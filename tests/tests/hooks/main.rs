//! `countersign hook`, given events directly and run by the real coding agents.
#![cfg(target_os = "linux")]

mod away;
mod calls;
mod codex_patches;
mod failures;
mod files;
mod links;
mod own_files;
mod real;
mod reports;
mod runtimes;
mod sandbox;
mod servers;
mod support;
