//! Carries MCP messages to a gate's front and back, as the bytes that they are.

use std::future::ready;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bstr::ByteVec;
use countersign_core::api::{MCP_SESSION_HEADER, Problem};
use futures_util::stream::{self, BoxStream, StreamExt};
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Method, RequestBuilder};
use secrecy::ExposeSecret;
use sse_stream::SseByteStream;

use crate::agent::Agent;
use crate::{Error, Result};

const EVENT_STREAM: &str = "text/event-stream";

/// Each item is one JSON-RPC message, on one line.
pub type Messages = BoxStream<'static, Result<String>>;

/// The part of the front that one client talks to.
pub struct Channel {
    /// `None` for every server in the agent's scope.
    pub server: Option<String>,
    pub session: String,
}

/// A message, and what HTTP repeats of it in headers.
pub struct Post<'a> {
    pub body: &'a [u8],
    pub method: &'a str,
    /// Of the tool or prompt, or the resource's URI.
    pub name: Option<&'a str>,
    pub version: Option<&'a str>,
    /// The same when the message is sent again, and only then.
    pub key: &'a str,
    pub hold_seconds: u64,
}

impl Agent {
    pub async fn mcp_post(&self, channel: &Channel, post: &Post<'_>) -> Result<Messages> {
        let mut request = self
            .mcp_request(Method::POST, channel)
            .query(&[("hold", post.hold_seconds)])
            .header(CONTENT_TYPE, "application/json")
            .header("Idempotency-Key", post.key)
            .body(post.body.to_vec());
        let headers = [
            ("Mcp-Method", Some(post.method)),
            ("Mcp-Name", post.name),
            ("MCP-Protocol-Version", post.version),
        ];
        for (name, value) in headers {
            if let Some(value) = value {
                request = request.header(name, header_value(value));
            }
        }
        self.mcp_messages(request).await
    }

    /// The notifications of a session of the older generation, until the gate stops.
    pub async fn mcp_notifications(&self, channel: &Channel) -> Result<Messages> {
        self.mcp_messages(self.mcp_request(Method::GET, channel)).await
    }

    fn mcp_request(&self, method: Method, channel: &Channel) -> RequestBuilder {
        let path: Vec<_> = ["mcp"].into_iter().chain(channel.server.as_deref()).collect();
        self.connection
            .request_at(method, &path)
            .bearer_auth(self.token.expose_secret())
            .header(ACCEPT, format!("application/json, {EVENT_STREAM}"))
            .header(MCP_SESSION_HEADER, &channel.session)
    }

    async fn mcp_messages(&self, request: RequestBuilder) -> Result<Messages> {
        let connection = self.connection.clone();
        let response = request.send().await.map_err(|error| connection.failure(&error))?;
        let status = response.status();
        if response.headers().get(CONTENT_TYPE).is_some_and(|it| it == EVENT_STREAM) {
            let events = SseByteStream::new(response.bytes_stream()).filter_map(move |event| {
                ready(
                    event
                        .map(|event| event.data)
                        .map_err(|error| connection.cut_off(&error))
                        .transpose(),
                )
            });
            return Ok(events.boxed());
        }
        let body = connection.bytes(response).await?.into_string_lossy();
        // The protocol's own errors come with a 4xx status too.
        if body.starts_with("{\"jsonrpc\"") || status.is_success() && body.is_empty() {
            return Ok(stream::iter((!body.is_empty()).then_some(Ok(body))).boxed());
        }
        let problem: Problem = connection.decode(status.as_u16(), body.as_bytes())?;
        Err(Error::Refused { status: status.as_u16(), problem })
    }
}

/// In the protocol's wrapping, if a header could not hold it as it is.
fn header_value(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) && !text.starts_with("=?") {
        return text.to_owned();
    }
    format!("=?base64?{}?=", BASE64_STANDARD.encode(text))
}
