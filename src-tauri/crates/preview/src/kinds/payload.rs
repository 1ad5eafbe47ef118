//! Bytes in arguments: `NAME` holds them if they are UTF-8, and `NAME_base64` otherwise.

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign_core::Json;

use super::RequestError;

pub fn read(
    name: &str,
    text: Option<String>,
    encoded: Option<String>,
) -> Result<Vec<u8>, RequestError> {
    match (text, encoded) {
        (Some(text), None) => Ok(text.into_bytes()),
        (None, Some(mut encoded)) => {
            // The `base64` command wraps its lines.
            encoded.retain(|character| !character.is_ascii_whitespace());
            BASE64_STANDARD
                .decode(encoded)
                .map_err(|error| RequestError::Args(format!("{name}_base64: {error}")))
        }
        _ => Err(RequestError::Args(format!("give one of `{name}` and `{name}_base64`"))),
    }
}

/// Arguments that hold one other field, and the bytes.
pub fn args((key, value): (&str, &str), name: &str, bytes: &[u8]) -> Json {
    let (name, text) = match str::from_utf8(bytes) {
        Ok(text) => (name.to_owned(), text.to_owned()),
        Err(_) => (format!("{name}_base64"), BASE64_STANDARD.encode(bytes)),
    };
    let fields = [(key.to_owned(), Json::String(value.to_owned())), (name, Json::String(text))];
    Json::Object(Box::new(fields.into_iter().collect()))
}
