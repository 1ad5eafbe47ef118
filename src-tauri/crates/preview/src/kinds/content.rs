//! Bytes in arguments: `content` for text, or `content_base64` for anything.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::RequestError;

pub fn bytes(text: Option<String>, base64: Option<String>) -> Result<Vec<u8>, RequestError> {
    match (text, base64) {
        (Some(text), None) => Ok(text.into_bytes()),
        (None, Some(mut encoded)) => {
            // The `base64` command wraps its lines.
            encoded.retain(|character| !character.is_ascii_whitespace());
            BASE64_STANDARD
                .decode(encoded)
                .map_err(|error| RequestError::Args(format!("content_base64: {error}")))
        }
        _ => Err(RequestError::Args("give one of `content` and `content_base64`".into())),
    }
}
