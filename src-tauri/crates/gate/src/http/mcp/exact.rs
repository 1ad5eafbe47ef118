//! Carries arguments and results past rmcp, whose types would round numbers and drop unknown keys.
//!
//! rmcp sees a request without its arguments and answers with an empty result of the right type.
//! The real result takes that one's place on the way out.

use std::sync::{Arc, Mutex, PoisonError};

use axum::body::{Body, Bytes, to_bytes};
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use countersign_core::Json;
use futures_util::TryStreamExt;
use rmcp::ErrorData;
use rmcp::model::{JsonRpcError, RequestId};
use rmcp::transport::common::http_header::EVENT_STREAM_MIME_TYPE;
use serde::Deserialize;

use super::{object, take};
use crate::{Code, Result};

/// These depend on the client's generation, not the server's, so rmcp's values count.
const PROTOCOL_KEYS: [&str; 3] = ["resultType", "ttlMs", "cacheScope"];

pub struct Message {
    pub method: String,
    pub id: Option<Json>,
    pub params: Json,
    /// What rmcp is given to read.
    pub envelope: String,
}

/// One request's parameters, and its result once there is one.
pub struct Exchange {
    pub id: Json,
    pub params: Json,
    result: Mutex<Option<Json>>,
}

impl Message {
    pub fn read(bytes: &[u8]) -> Result<Self, Box<JsonRpcError>> {
        #[derive(Deserialize)]
        struct Addressed {
            id: RequestId,
        }

        let mut message =
            Json::parse(bytes).map_err(|error| match serde_json::from_slice(bytes) {
                Ok(Addressed { id }) => {
                    JsonRpcError::new(Some(id), ErrorData::invalid_request(error.to_string(), None))
                }
                Err(_) => JsonRpcError::new(None, ErrorData::parse_error(error.to_string(), None)),
            })?;
        let method = message.get("method").and_then(Json::as_str).unwrap_or_default().to_owned();
        let mut params = object([]);
        if let Some(sent) = take(&mut message, "params") {
            params = sent;
            let arguments = (method == "tools/call").then(|| take(&mut params, "arguments"));
            message.set("params", params.clone());
            if let Some(arguments) = arguments.flatten() {
                params.set("arguments", arguments);
            }
        }
        Ok(Self { method, id: message.get("id").cloned(), params, envelope: message.to_string() })
    }
}

impl Exchange {
    pub fn new(id: Json, params: Json) -> Self {
        Self { id, params, result: Mutex::default() }
    }

    pub fn text(&self, key: &str) -> &str {
        self.params.get(key).and_then(Json::as_str).unwrap_or_default()
    }

    pub fn meta(&self, key: &str) -> Option<&Json> {
        self.params.get("_meta")?.get(key)
    }

    pub fn answer(&self, result: Json) {
        *self.result.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
    }

    pub async fn complete(self: Arc<Self>, response: Response) -> Result<Response> {
        let (parts, body) = response.into_parts();
        let body = if parts.headers.get(CONTENT_TYPE).is_some_and(|it| it == EVENT_STREAM_MIME_TYPE)
        {
            // rmcp writes each event as one chunk.
            Body::from_stream(body.into_data_stream().map_ok(move |event| {
                let filled = event.strip_prefix(b"data:").and_then(|data| self.fill(data));
                filled.map_or(event, |message| format!("data: {message}\n\n").into())
            }))
        } else {
            let bytes =
                to_bytes(body, usize::MAX).await.map_err(|error| Code::Internal.because(error))?;
            self.fill(&bytes).map_or(bytes, |message| Bytes::from(message.text())).into()
        };
        Ok(Response::from_parts(parts, body))
    }

    /// `None` unless `message` holds the empty result.
    fn fill(&self, message: &[u8]) -> Option<Json> {
        let mut message = Json::parse(message).ok()?;
        let mut empty = take(&mut message, "result")?;
        let mut result = self.result.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        for key in PROTOCOL_KEYS {
            take(&mut result, key);
            if let Some(value) = take(&mut empty, key) {
                result.set(key, value);
            }
        }
        message.set("result", result);
        Some(message)
    }
}
