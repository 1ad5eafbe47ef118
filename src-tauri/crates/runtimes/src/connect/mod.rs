//! Connects a client to a gate, for the command line and the window alike.
//!
//! A [`Plan`] holds each file before and after. It is shown as a diff, and applied only if the
//! files are still as they were.

mod change;
mod client;
mod document;
mod hooks;
mod identity;
mod moving;
mod plan;
mod record;
mod routing;
mod secrets;
mod servers;
mod status;
mod undo;

use std::path::{Path, PathBuf};
use std::{env, fs};

pub(crate) use change::read as read_settings;
pub use change::{DiffLine, FileDiff};
pub use client::Client;
pub use document::Document;
pub use identity::{Authority, pin_gate_key};
pub use plan::{Plan, Request};
pub use status::{Fault, Progress, Status};

/// The `countersign` beside the running program, else the one on the `PATH`.
pub fn program() -> Option<PathBuf> {
    let name = format!("countersign{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().ok().map(|own| own.with_file_name(&name));
    let real = |path: &Path| fs::canonicalize(path).ok();
    let on_path = which::which_global(name).ok().and_then(|path| std::path::absolute(path).ok());
    match beside.filter(|path| path.is_file()) {
        // A package manager's link outlives the versioned folder that it leads to.
        Some(beside) if on_path.as_deref().and_then(real) != real(&beside) => Some(beside),
        _ => on_path,
    }
}

/// Whether a command in a client's settings is some copy of `countersign`.
fn is_ours(command: &str) -> bool {
    Path::new(command).file_stem().is_some_and(|stem| stem == "countersign")
}
