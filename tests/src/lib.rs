//! What the black-box tests and the benchmark share: the built programs, and ways to run them.
//!
//! Everything here panics with the cause rather than returning an error, as a test would.

pub mod backends;
pub mod clock;
pub mod command;
#[cfg(target_os = "linux")]
pub mod desktop;
pub mod fleet;
pub mod langgraph;
pub mod mcp_servers;
pub mod peers;
mod ports;
pub mod postgres;
pub mod rpc;
pub mod serve;
pub mod servers;
pub mod sqlite;

use std::env;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use countersign_client::operator::Operator;
use countersign_core::api::StageRequest;
use countersign_core::{Action, Json, State};
use serde_json::{Value, json};

/// How long anything may take. Only a failing test waits this long, so it suits a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub fn cli_binary() -> PathBuf {
    built("countersign")
}

pub fn desktop_binary() -> PathBuf {
    built("countersign-desktop")
}

/// `target/debug` or `target/release`: wherever the running test or benchmark was built.
pub fn build_folder() -> PathBuf {
    let mut folder = env::current_exe().expect("the running program has a path");
    folder.pop();
    if folder.ends_with("deps") {
        folder.pop();
    }
    folder
}

fn built(name: &str) -> PathBuf {
    let path = build_folder().join(name).with_extension(env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is missing: run `cargo build --workspace`", path.display());
    path
}

pub fn request(kind: &str, args: Value) -> StageRequest {
    StageRequest::new(kind, Json::of(&args))
}

pub fn file_write(path: &str, content: &str) -> StageRequest {
    request("file.write", json!({ "path": path, "content": content }))
}

/// Every page of those in `states`, or in any if that is empty.
pub async fn all_actions(
    operator: &Operator,
    states: &[State],
) -> countersign_client::Result<Vec<Action>> {
    let (mut actions, mut after) = (Vec::new(), None);
    loop {
        let page = operator.list(states, after.as_deref()).await?;
        actions.extend(page.actions);
        after = page.next;
        if after.is_none() {
            return Ok(actions);
        }
    }
}

/// Asks `probe` until it finds something. `what` completes "timed out waiting for ...".
pub async fn wait_for<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(Instant::now() < deadline, "timed out waiting for {what}");
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

pub async fn wait_until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    wait_for(what, async || holds().await.then_some(())).await;
}

/// The number in the variable `COUNTERSIGN_TEST_<name>`, by which a long proof is sized.
pub fn knob(name: &str) -> Option<u64> {
    let name = format!("COUNTERSIGN_TEST_{name}");
    let value = env::var(&name).ok()?;
    Some(value.parse().unwrap_or_else(|_| panic!("{name} is {value:?}, not a whole number")))
}
