//! The HTTP status of each error.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use countersign_core::api::Problem;

use crate::{Code, Error};

impl Code {
    pub(super) fn status(self) -> StatusCode {
        use Code::*;

        match self {
            BadRequest | UnknownKind | Settings => StatusCode::BAD_REQUEST,
            Unauthorized | UntimelyToken => StatusCode::UNAUTHORIZED,
            ForeignOrigin | ReadOnly | InvitationRefused | OutOfScope | Denied | BadMark
            | PassphraseNeeded => StatusCode::FORBIDDEN,
            NotFound => StatusCode::NOT_FOUND,
            MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            IdempotencyConflict | MarkLate | MarkSpent | AlreadyDecided | AlreadyRedeemed
            | AlreadyApproved | HashMismatch | WrongState | Paused | Tampered => {
                StatusCode::CONFLICT
            }
            WrongProcess => StatusCode::MISDIRECTED_REQUEST,
            Purged => StatusCode::GONE,
            TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            BadTarget => StatusCode::UNPROCESSABLE_ENTITY,
            TargetUnreachable => StatusCode::FAILED_DEPENDENCY,
            TooManyWaiting => StatusCode::TOO_MANY_REQUESTS,
            Storage => StatusCode::SERVICE_UNAVAILABLE,
            AlreadyRunning | Listen | Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        (self.code.status(), Json(Problem::from(self))).into_response()
    }
}
