//! A server at a URL. rmcp keeps its session and streams; all that it says passes the [`Wire`].

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use countersign_client::transport;
use futures_util::{StreamExt, TryStreamExt};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue};
use reqwest::{Client, Response};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::client_side_sse::BoxedSseResponse;
use rmcp::transport::common::http_header::{EVENT_STREAM_MIME_TYPE, HEADER_SESSION_ID};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError,
    StreamableHttpPostResponse,
};
use rmcp_sse::{Sse, SseStream};

use super::wire::{Exchange, MAX_MESSAGE_BYTES, Wire};

type Headers = HashMap<HeaderName, HeaderValue>;
type Fault = StreamableHttpError<reqwest::Error>;
type Posted = Result<StreamableHttpPostResponse, Fault>;

#[derive(Clone)]
pub struct Caller {
    client: Client,
    wire: Arc<Wire>,
}

pub fn start(
    url: &str,
    headers: Headers,
    wire: Arc<Wire>,
) -> Result<StreamableHttpClientTransport<Caller>, String> {
    let client = transport::client(&transport::parse_url(url)?);
    let client = client.map_err(|error| transport::root_cause(&error))?;
    // A new session may have other tools, so it is never begun behind the gate's back.
    let config = StreamableHttpClientTransportConfig::with_uri(url)
        .custom_headers(headers)
        .reinit_on_expired_session(false);
    Ok(StreamableHttpClientTransport::with_client(Caller { client, wire }, config))
}

impl Caller {
    async fn post_exact(
        &self,
        url: &str,
        message: &ClientJsonRpcMessage,
        exchange: &Exchange,
        session: Option<Arc<str>>,
        headers: Headers,
    ) -> Posted {
        let body = self.wire.write(message).ok_or_else(|| unexpected("it was given up"))?;
        let mut request = self
            .client
            .post(url)
            .headers(headers.into_iter().collect())
            .header(ACCEPT, "application/json, text/event-stream")
            .header(CONTENT_TYPE, "application/json");
        if let Some(session) = &session {
            request = request.header(HEADER_SESSION_ID, &**session);
        }
        let response = request.body(body).send().await.inspect_err(|error| {
            if error.is_connect() {
                exchange.close();
            }
        })?;

        let status = response.status();
        let kind = response.headers().get(CONTENT_TYPE).and_then(|it| it.to_str().ok());
        if status.is_success() && kind.is_some_and(|it| it.starts_with(EVENT_STREAM_MIME_TYPE)) {
            return Ok(StreamableHttpPostResponse::Sse(self.tap(events(response)), None));
        }
        let answer = self.message(&whole(response).await?).filter(|answer| match answer {
            ServerJsonRpcMessage::Error(error) => error.id.is_some(),
            _ => status.is_success(),
        });
        if answer.is_none() && (status.is_client_error() || status.is_redirection()) {
            exchange.close();
        }
        let answer = answer.ok_or_else(|| unexpected(format!("it answered HTTP {status}")))?;
        Ok(StreamableHttpPostResponse::Json(answer, None))
    }

    /// The handshake and notifications, which hold nothing of an agent's.
    fn tap_posted(&self, posted: StreamableHttpPostResponse) -> Posted {
        Ok(match posted {
            StreamableHttpPostResponse::Sse(stream, session) => {
                StreamableHttpPostResponse::Sse(self.tap(stream), session)
            }
            StreamableHttpPostResponse::Json(message, session) => {
                let cleaned = self.message(&serde_json::to_vec(&message)?);
                let cleaned = cleaned.ok_or_else(|| unexpected("its answer cannot be read"))?;
                StreamableHttpPostResponse::Json(cleaned, session)
            }
            other => other,
        })
    }

    fn message(&self, bytes: &[u8]) -> Option<ServerJsonRpcMessage> {
        serde_json::from_str(&self.wire.read(bytes)?).ok()
    }

    fn tap(&self, events: BoxedSseResponse) -> BoxedSseResponse {
        let wire = self.wire.clone();
        let read = move |event: Sse| Sse {
            data: event.data.and_then(|data| wire.read(data.as_bytes())),
            ..event
        };
        events.map_ok(read).boxed()
    }

    /// An error is logged and shown, and may quote the URL or what the server echoed.
    fn clean(&self, fault: Fault) -> Fault {
        match fault {
            Fault::Client(error) => unexpected(transport::root_cause(&error.without_url())),
            Fault::UnexpectedServerResponse(said) => unexpected(self.wire.redactor.clean(&said)),
            Fault::AuthRequired(_) | Fault::InsufficientScope(_) => {
                unexpected("it refuses the gate's credentials; check `bearer` or `headers`")
            }
            other => other,
        }
    }
}

impl StreamableHttpClient for Caller {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        url: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        bearer: Option<String>,
        headers: Headers,
    ) -> Posted {
        match Exchange::of(&message) {
            Some(exchange) => self.post_exact(&url, &message, &exchange, session, headers).await,
            None => {
                let posted = self.client.post_message(url, message, session, bearer, headers).await;
                posted.and_then(|posted| self.tap_posted(posted))
            }
        }
        .map_err(|fault| self.clean(fault))
    }

    async fn get_stream(
        &self,
        url: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        bearer: Option<String>,
        headers: Headers,
    ) -> Result<BoxedSseResponse, Fault> {
        let stream = self.client.get_stream(url, session, last_event, bearer, headers).await;
        stream.map(|stream| self.tap(stream)).map_err(|fault| self.clean(fault))
    }

    async fn delete_session(
        &self,
        url: Arc<str>,
        session: Arc<str>,
        bearer: Option<String>,
        headers: Headers,
    ) -> Result<(), Fault> {
        self.client.delete_session(url, session, bearer, headers).await.map_err(|it| self.clean(it))
    }
}

fn unexpected(what: impl Into<String>) -> Fault {
    Fault::UnexpectedServerResponse(what.into().into())
}

async fn whole(mut response: Response) -> Result<Vec<u8>, Fault> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend(chunk);
        if body.len() > MAX_MESSAGE_BYTES {
            return Err(Fault::ResponseBodyTooLarge { max_size: MAX_MESSAGE_BYTES });
        }
    }
    Ok(body)
}

fn events(response: Response) -> BoxedSseResponse {
    let since_last_event = Arc::new(AtomicUsize::new(0));
    let counted = since_last_event.clone();
    let bytes = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| io::Error::other(error.without_url()))?;
        match counted.fetch_add(chunk.len(), Ordering::Relaxed) {
            ..=MAX_MESSAGE_BYTES => Ok(chunk),
            _ => Err(io::Error::other("it sent a message of more than 32 MiB")),
        }
    });
    let reset = move |_: &Sse| since_last_event.store(0, Ordering::Relaxed);
    SseStream::from_bytes_stream(bytes).inspect_ok(reset).boxed()
}
