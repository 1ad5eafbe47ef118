//! Reads the files that commands are given, where `-` is standard input.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use countersign_client::bounded;
use countersign_core::Json;
use countersign_core::api::MAX_BODY_BYTES;

pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

/// `what` names the file in an error, as in "the --args file".
pub fn text(path: &Path, what: &str, max_bytes: usize) -> anyhow::Result<String> {
    let text = match path == "-" {
        true => bounded::text(io::stdin(), max_bytes),
        false => File::open(path).and_then(|file| bounded::text(file, max_bytes)),
    };
    text.with_context(|| format!("cannot read {what} {}", name(path)))
}

/// Asks without showing what is typed. With no terminal, it is the next line of standard input.
pub fn secret(prompt: &str) -> anyhow::Result<String> {
    const MAX_LINE_BYTES: u64 = 128 * 1024;

    if io::stdin().is_terminal() {
        return rpassword::prompt_password(prompt).context("cannot read from the terminal");
    }
    let mut line = String::new();
    io::stdin().lock().take(MAX_LINE_BYTES).read_line(&mut line)?;
    ensure!(!line.is_empty(), "standard input ended before the answer to {:?}", prompt.trim());
    Ok(line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
}

pub fn json(path: &Path, what: &str) -> anyhow::Result<Json> {
    Json::parse(text(path, what, MAX_BODY_BYTES)?.as_bytes()).context(name(path))
}
