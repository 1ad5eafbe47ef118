//! Why the store did not do as asked.

use axum::http::StatusCode;
use countersign_backends::Refusal;
use countersign_core::json::JsonError;
use countersign_core::text::clip;

const QUOTED_CHARS: usize = 80;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Input(#[from] JsonError),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Record(#[from] serde_json::Error),
}

impl Error {
    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Refusal::invalid(message).into()
    }

    pub(super) fn missing(what: &str, id: &str) -> Self {
        Refusal::not_found(format!("there is no {what} {:?}", clip(id, QUOTED_CHARS))).into()
    }

    pub(super) fn stale(message: impl Into<String>) -> Self {
        Refusal::stale(message).into()
    }

    pub(super) fn out_of_stock(message: String) -> Self {
        Refusal::new(StatusCode::CONFLICT, "out_of_stock", message).into()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(refusal) => refusal,
            Error::Input(error) => error.into(),
            Error::Database(_) | Error::Record(_) => Self::internal(error.to_string()),
        }
    }
}
