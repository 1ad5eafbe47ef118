//! Why a call to a gate gave no reply.

use std::io;
use std::path::PathBuf;

use countersign_core::api::Problem;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "no gate is known; open the Countersign app, or set COUNTERSIGN_URL to the address that \
         `countersign serve` printed"
    )]
    NoGate,
    #[error("cannot read the gate's address from {path}: {cause}")]
    SavedUrl { path: PathBuf, cause: io::Error },
    #[error("{url:?} is not a gate's address: {cause}")]
    BadUrl { url: String, cause: &'static str },
    #[error(
        "no agent token is set; run `countersign connect`, or add an agent in the Countersign app \
         (or with `countersign token NAME` for `serve`) and put its token in COUNTERSIGN_TOKEN"
    )]
    NoToken,
    #[error("there is no connection named {0:?}; make it with `countersign connect`")]
    NotConnected(String),
    #[error("there are several connections ({0}); name one with --as, or set COUNTERSIGN_TOKEN")]
    SeveralLinks(String),
    #[error("cannot read {path} ({cause}); remove it, and run `countersign connect` again")]
    BadLink { path: PathBuf, cause: String },
    #[error("the token holds a space or another character that no token has")]
    BadToken,
    #[error("cannot set up the HTTP client: {0}")]
    Setup(String),
    /// The request was never sent.
    #[error(
        "cannot reach the gate at {url} ({cause}); open the Countersign app, or start \
         `countersign serve`"
    )]
    Unreachable { url: String, cause: String },
    /// The gate may have acted on the request.
    #[error("the gate at {url} did not finish answering ({cause})")]
    NoAnswer { url: String, cause: String },
    /// The request was never sent.
    #[error(
        "THE GATE'S KEY HAS CHANGED: what answers at {url} cannot prove the key that was pinned, \
         so nothing was sent to it. Either the gate was set up anew or something poses as it; ask \
         its administrator"
    )]
    KeyChanged { url: String },
    /// The request was never sent.
    #[error(
        "the certificate of {url} is not trusted ({cause}); if a private authority issued it, \
         name that authority's PEM file in COUNTERSIGN_CA"
    )]
    Untrusted { url: String, cause: String },
    #[error("{problem}")]
    Refused { status: u16, problem: Problem },
    #[error("what answers at {url} does not speak like a Countersign gate (HTTP {status})")]
    NotAGate { url: String, status: u16 },
}

impl Error {
    pub fn code(&self) -> &str {
        match self {
            Self::Refused { problem, .. } => &problem.code,
            Self::KeyChanged { .. } => "gate_key_changed",
            Self::Untrusted { .. } => "untrusted_certificate",
            _ if self.is_outage() => "unreachable",
            _ => "client",
        }
    }

    /// Whether the gate, or the one behind a proxy, may just be restarting.
    pub fn is_outage(&self) -> bool {
        match self {
            Self::Unreachable { .. } | Self::NoAnswer { .. } => true,
            Self::Refused { status, .. } | Self::NotAGate { status, .. } => {
                (502..=504).contains(status)
            }
            _ => false,
        }
    }

    /// The gate may have acted on the request all the same.
    pub fn may_have_counted(&self) -> bool {
        matches!(
            self,
            Self::NoAnswer { .. } | Self::NotAGate { .. } | Self::Refused { status: 500.., .. }
        )
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { code: error.code().to_owned(), message: error.to_string() }
    }
}
