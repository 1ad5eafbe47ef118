//! Why the gate did not do what was asked: a code to branch on and a sentence that names the cause.

use std::ffi::c_int;
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::Path;

use countersign_core::api::Problem;
use countersign_core::canonical::Unreadable;
use countersign_core::json::JsonError;
use countersign_core::mark::MarkError;
use countersign_core::text;
use countersign_preview::RequestError;
use libsqlite3_sys::{
    SQLITE_BUSY, SQLITE_CANTOPEN, SQLITE_CORRUPT, SQLITE_FULL, SQLITE_IOERR, SQLITE_NOTADB,
    SQLITE_READONLY,
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) code: Code,
    message: String,
    /// The database file is broken, which waiting does not mend.
    pub(crate) is_damage: bool,
    /// Another program held the database file for as long as a write waits.
    pub(crate) is_locked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    BadRequest,
    UnknownKind,
    /// The request is well formed, but its target does not allow it.
    BadTarget,
    TooLarge,
    Unauthorized,
    /// An operator of this gate signed the token, but for another time.
    UntimelyToken,
    /// The token was signed by an operator's reading key.
    ReadOnly,
    /// It is unknown, used, withdrawn or expired.
    InvitationRefused,
    /// The request came through a browser or under another host's name.
    ForeignOrigin,
    OutOfScope,
    TooManyWaiting,
    NotFound,
    MethodNotAllowed,
    IdempotencyConflict,
    BadMark,
    MarkLate,
    MarkSpent,
    AlreadyDecided,
    /// This operator's approval is already counted towards the quorum.
    AlreadyApproved,
    /// A rule asks for the passphrase at this approval.
    PassphraseNeeded,
    AlreadyRedeemed,
    HashMismatch,
    WrongState,
    /// Only another process of this gate has the action's workspace.
    WrongProcess,
    /// The operator has paused all applying.
    Paused,
    /// Policy denies what an operator has made of an action, or their approval cannot count.
    Denied,
    /// The retention setting has removed the payload.
    Purged,
    TargetUnreachable,
    Settings,
    AlreadyRunning,
    Listen,
    /// Nothing could be written or read, so nothing went ahead.
    Storage,
    /// Stored data fails its hash or signature.
    Tampered,
    Internal,
}

impl Code {
    pub fn because(self, message: impl Display) -> Error {
        Error {
            code: self,
            message: text::without_errno(&message.to_string()),
            is_damage: false,
            is_locked: false,
        }
    }
}

impl Error {
    pub fn code(&self) -> &'static str {
        self.code.into()
    }

    pub(crate) fn own_file(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |error| {
            let is_full = matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
            let remedy = if is_full { "; free some space on its disk" } else { "" };
            Code::Storage.because(format!("cannot use {}: {error}{remedy}", path.display()))
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { code: error.code().to_owned(), message: error.message }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        let cause = error.as_database_error().map_or(error.to_string(), |db| db.message().into());
        let code = sqlite_code(&error);
        let is_damage = matches!(code, Some(SQLITE_CORRUPT | SQLITE_NOTADB));
        let remedy = match code {
            Some(SQLITE_BUSY) => "; close the other program that is writing to it",
            Some(SQLITE_FULL) => "; free some space on its disk",
            Some(SQLITE_IOERR | SQLITE_CANTOPEN | SQLITE_READONLY) => {
                "; check that its disk has room and can be written"
            }
            _ if is_damage => {
                "; stop the gate, and put a backup in its place with `countersign restore`"
            }
            _ => "",
        };
        let state = if is_damage { "is damaged" } else { "cannot be used" };
        Self {
            is_damage,
            is_locked: code == Some(SQLITE_BUSY),
            ..Code::Storage.because(format!("the gate's database {state}: {cause}{remedy}"))
        }
    }
}

/// The primary code, which is the low byte of the extended one.
fn sqlite_code(error: &sqlx::Error) -> Option<c_int> {
    let error = error.as_database_error()?;
    error.try_downcast_ref::<sqlx::sqlite::SqliteError>()?;
    Some(error.code()?.parse::<c_int>().ok()? & 0xff)
}

impl From<JsonError> for Error {
    fn from(error: JsonError) -> Self {
        Code::BadRequest.because(error)
    }
}

impl From<Unreadable> for Error {
    fn from(error: Unreadable) -> Self {
        Code::Tampered.because(error)
    }
}

impl From<RequestError> for Error {
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::UnknownKind(_) => Code::UnknownKind,
            RequestError::Args(_) => Code::BadRequest,
            RequestError::Target(_) => Code::BadTarget,
            RequestError::Inconsistent(_) => Code::Tampered,
        }
        .because(error)
    }
}

impl From<MarkError> for Error {
    fn from(error: MarkError) -> Self {
        let code = if error == MarkError::Late { Code::MarkLate } else { Code::BadMark };
        code.because(format!("the mark is refused: {error}"))
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Code::Internal.because(format!("the gate hit a fault of its own: {error}"))
    }
}
