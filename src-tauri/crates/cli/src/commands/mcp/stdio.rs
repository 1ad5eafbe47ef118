//! Lines of JSON-RPC on stdin and stdout. Only a message's envelope is read; its bytes go on as
//! they came.

use std::io::{self, BufRead, Read, Write};

use countersign_core::Json;
use countersign_core::api::MAX_BODY_BYTES;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
pub const INTERNAL_ERROR: i32 = -32603;

#[derive(Deserialize)]
pub struct Message {
    pub id: Option<Json>,
    /// Empty in a response.
    #[serde(default)]
    pub method: String,
    #[serde(default)]
    pub params: Params,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Params {
    pub name: Option<String>,
    pub uri: Option<String>,
    pub request_id: Option<Json>,
    pub protocol_version: Option<String>,
    #[serde(rename = "_meta")]
    pub meta: Option<Meta>,
}

#[derive(Deserialize)]
pub struct Meta {
    #[serde(rename = "io.modelcontextprotocol/protocolVersion")]
    pub version: Option<String>,
}

#[derive(Deserialize)]
struct Addressed {
    id: Option<Json>,
}

/// Until stdin closes. A line that is no message is answered here.
pub fn messages() -> mpsc::Receiver<Message> {
    let (sender, receiver) = mpsc::channel(16);
    std::thread::spawn(move || -> io::Result<()> {
        let mut input = io::stdin().lock();
        loop {
            let mut line = Vec::new();
            if input.by_ref().take(MAX_BODY_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            } else if line.len() > MAX_BODY_BYTES && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                refuse(None, INVALID_REQUEST, "a message may be at most 32 MiB");
            } else if let Some(message) = read(&line) {
                sender.blocking_send(message).map_err(io::Error::other)?;
            }
        }
    });
    receiver
}

fn read(line: &[u8]) -> Option<Message> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    if line.starts_with(b"[") {
        refuse(None, INVALID_REQUEST, "send one message a line, not a batch");
    } else if !line.is_empty() {
        match serde_json::from_slice(line) {
            Ok(message) => return Some(Message { bytes: line.to_vec(), ..message }),
            Err(error) => match serde_json::from_slice(line) {
                Ok(Addressed { id }) => refuse(id.as_ref(), INVALID_REQUEST, &error.to_string()),
                Err(_) => refuse(None, PARSE_ERROR, &format!("malformed JSON: {error}")),
            },
        }
    }
    None
}

pub fn is_response(message: &str) -> bool {
    #[derive(Deserialize)]
    struct Notification {
        method: Option<String>,
    }
    serde_json::from_str(message).is_ok_and(|Notification { method }| method.is_none())
}

pub fn send(message: &str) {
    let mut output = io::stdout().lock();
    // A client that has gone closes stdin too, which ends the bridge.
    let _ = output.write_all(format!("{message}\n").as_bytes()).and_then(|()| output.flush());
}

pub fn answer(id: Option<&Json>, result: Value) {
    respond(id, "result", &result);
}

pub fn refuse(id: Option<&Json>, code: i32, message: &str) {
    respond(id, "error", &json!({ "code": code, "message": message }));
}

fn respond(id: Option<&Json>, key: &str, value: &Value) {
    let id = id.unwrap_or(&Json::Null);
    send(&format!(r#"{{"jsonrpc":"2.0","id":{id},"{key}":{value}}}"#));
}
