//! One target for each parser that the project wrote. A target panics if a property fails.
//!
//! To add one, list it in [`TARGETS`] and put an input that it accepts in `seeds/NAME`. An input
//! that once failed goes there too, where `cargo test` replays it.

mod cards;
mod files;
mod peers;
mod policy;
mod runtimes;
mod signed;
mod text;

use std::path::PathBuf;
use std::sync::LazyLock;

use countersign_core::{Json, Time};
use tempfile::TempDir;

/// `None` means that the parser refused the input.
pub type Target = fn(&[u8]) -> Option<()>;

pub const TARGETS: [(&str, Target); 24] = [
    ("apply_patch", runtimes::apply_patch),
    ("audit", signed::audit),
    ("canonical", cards::canonical),
    ("client_settings", runtimes::client_settings),
    ("csv_list", peers::csv_list),
    ("description", cards::description),
    ("diff", files::diff),
    ("eval_case", policy::eval_case),
    ("expression", policy::expression),
    ("hook", runtimes::hook),
    ("interrupt", peers::interrupt),
    ("invitation", signed::invitation),
    ("json", text::json),
    ("mail", cards::mail),
    ("mark", signed::mark),
    ("patch", files::patch),
    ("policy", policy::policy),
    ("request", cards::request),
    ("reveal", text::reveal),
    ("search", text::search),
    ("settings", policy::settings),
    ("shell", policy::shell),
    ("table", files::table),
    ("untrusted", text::untrusted),
];

/// The parts of an input, which a line `====` divides. The last takes all that is left.
fn parts<const N: usize>(mut input: &[u8]) -> Option<[&[u8]; N]> {
    const DIVIDER: &[u8] = b"\n====\n";
    let mut parts = [input; N];
    for part in &mut parts[..N - 1] {
        let end = input.windows(DIVIDER.len()).position(|window| window == DIVIDER)?;
        (*part, input) = (&input[..end], &input[end + DIVIDER.len()..]);
    }
    parts[N - 1] = input;
    Some(parts)
}

fn texts<const N: usize>(input: &[u8]) -> Option<[&str; N]> {
    let parts = parts::<N>(str::from_utf8(input).ok()?.as_bytes())?;
    Some(parts.map(|part| str::from_utf8(part).expect("the divider is ASCII")))
}

fn json(text: &str) -> Option<Json> {
    Json::parse(text.as_bytes()).ok()
}

fn now() -> Time {
    Time::from_millis(1_800_000_000_000)
}

/// Nothing in it can steer a terminal or turn the text around.
#[track_caller]
fn assert_printable(text: &str) {
    let is_safe = |it: char| matches!(it, '\t' | '\n') || !it.is_control() && it != '\u{202e}';
    assert!(text.replace("\r\n", "\n").chars().all(is_safe), "{text:?} is not safe to print");
}

/// An empty folder, and its real path.
fn scratch() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().canonicalize().unwrap();
    (folder, path)
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
    });
    RUNTIME.block_on(work)
}
