//! `<backend>.<operation>`: a change at a business system, whose arguments are the operation's input.

use countersign_core::Json;
use countersign_core::backend::{Call, RESERVED_NAMES};

use super::{Request, RequestError};

const MAX_NAME_BYTES: usize = 64;

pub struct BackendCall {
    pub backend: String,
    pub operation: String,
    pub input: Json,
}

impl BackendCall {
    pub fn call(&self) -> Call {
        Call { operation: self.operation.clone(), input: self.input.clone() }
    }
}

/// `None` if it is another kind. Only the gate knows whether there is such a backend.
pub fn parse(kind: &str, args: &Json) -> Option<Result<Request, RequestError>> {
    let (backend, operation) = names(kind)?;
    Some(match args {
        Json::Object(_) => Ok(Request::Backend(BackendCall {
            backend: backend.into(),
            operation: operation.into(),
            input: args.clone(),
        })),
        _ => Err(RequestError::Args("expected an object".into())),
    })
}

/// The backend and the operation.
pub fn names(kind: &str) -> Option<(&str, &str)> {
    kind.split_once('.')
        .filter(|(backend, name)| check_backend_name(backend).is_ok() && is_operation_name(name))
}

pub fn kind(backend: &str, operation: &str) -> String {
    format!("{backend}.{operation}")
}

pub fn check_backend_name(name: &str) -> Result<(), &'static str> {
    // The name of an MCP tool is split at `__`.
    let is_plain = is_operation_name(name) && !name.contains("__") && !name.ends_with('_');
    if !is_plain || !name.starts_with(char::is_alphabetic) || name.contains(char::is_uppercase) {
        return Err(
            "must be 1 to 64 small letters, digits, - or single _, and start with a letter",
        );
    }
    if RESERVED_NAMES.contains(&name) { Err("is kept for the gate's own kinds") } else { Ok(()) }
}

/// What every model's API takes in the name of a tool.
pub fn is_operation_name(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
}
