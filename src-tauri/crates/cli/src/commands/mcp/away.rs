//! What a client is told while the gate cannot be asked.
//!
//! A client whose handshake fails drops the server for the rest of its run. So the bridge shakes
//! hands itself, and lists one tool that says what is wrong until the real ones can be had.

use countersign_core::text;
use serde_json::json;

use super::stdio::{self, INTERNAL_ERROR, Message};

pub const STAND_IN: &str = "countersign_is_unavailable";
/// Those with a handshake, newest first.
const VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

pub fn version(asked: Option<&str>) -> &'static str {
    VERSIONS.into_iter().find(|known| Some(*known) == asked).unwrap_or(VERSIONS[0])
}

/// A `server/discover` gets an error, on which clients turn to `initialize`.
pub fn answer(request: &Message, why: &str) {
    let line = format!("Countersign: {}.", text::without_errno(why));
    let is_older = request.params.meta.as_ref().is_none_or(|meta| meta.version.is_none());
    let result = match request.method.as_str() {
        "tools/call" => return call(request, &line, true),
        "initialize" => json!({
            "protocolVersion": version(request.params.protocol_version.as_deref()),
            "serverInfo": { "name": "countersign", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "tools": { "listChanged": true },
                "prompts": { "listChanged": true },
                "resources": { "listChanged": true, "subscribe": true },
            },
        }),
        "tools/list" if is_older => json!({ "tools": [{
            "name": STAND_IN,
            "description": format!("This server's tools are missing for now. {line} Tell the user, or call this to try again."),
            "inputSchema": { "type": "object" },
            "annotations": { "readOnlyHint": true },
        }] }),
        "ping" if is_older => json!({}),
        _ => return stdio::refuse(request.id.as_ref(), INTERNAL_ERROR, &line),
    };
    stdio::answer(request.id.as_ref(), result);
}

pub fn call(request: &Message, text: &str, is_error: bool) {
    let content = json!([{ "type": "text", "text": text }]);
    let result = json!({ "resultType": "complete", "content": content, "isError": is_error });
    stdio::answer(request.id.as_ref(), result);
}
