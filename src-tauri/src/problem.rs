//! Errors as the window receives them.

use std::fmt::Display;

use countersign_client::keystore::KeyError;
use countersign_core::api::Problem;
use countersign_core::text;

pub type Result<T> = std::result::Result<T, Problem>;

pub fn problem(code: &str, message: impl Display) -> Problem {
    Problem { code: code.to_owned(), message: text::without_errno(&message.to_string()) }
}

pub fn key_problem(error: KeyError) -> Problem {
    problem(if matches!(error, KeyError::NoKeyring) { NO_KEYRING } else { "key" }, error)
}

pub const NO_KEYRING: &str = "no_keyring";

/// Runs work that blocks or computes for long away from the threads that serve agents.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| problem("internal", error))?
}
