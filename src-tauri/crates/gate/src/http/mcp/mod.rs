//! The MCP front: `/mcp` for every server in an agent's scope, and `/mcp/SERVER` for one.
//!
//! rmcp speaks the protocol, statelessly, so a client outlives a restart of the gate. Around it,
//! [`sessions`] keeps what the older generation expects, and [`exact`] keeps JSON as it was written.

mod backends;
mod caller;
mod calls;
mod exact;
mod handler;
mod library;
mod notices;
mod outcome;
mod own;
mod progress;
mod sessions;
mod tools;

use std::convert::Infallible;
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use countersign_core::Json;
use futures_util::{StreamExt, stream};
use rmcp::model::ServerJsonRpcMessage;
use rmcp::transport::common::http_header::HEADER_SESSION_ID;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
pub use sessions::Sessions;

use self::caller::Caller;
use self::exact::{Exchange, Message};
use self::handler::Handler;
use self::notices::Notices;
use super::{Front, extract};
use crate::{Code, Result};

pub fn routes() -> Router<Front> {
    let methods = post(exchange).get(notify).delete(end_session);
    Router::new().route("/mcp", methods.clone()).route("/mcp/{server}", methods)
}

async fn exchange(caller: Caller, request: Request) -> Result<Response> {
    let (parts, body) = request.into_parts();
    let Message { method, id, params, envelope } =
        match extract::read(body, |bytes| Ok(Message::read(bytes))).await? {
            Ok(message) => message,
            Err(refusal) => {
                return Ok((StatusCode::BAD_REQUEST, axum::Json(refusal)).into_response());
            }
        };
    if method == "notifications/cancelled"
        && let Some((session, request)) = caller.session.as_ref().zip(params.get("requestId"))
    {
        session.cancel(request);
    }
    let new_session = (method == "initialize").then(|| sessions::new_id(&caller.agent));

    let exchange = Arc::new(Exchange::new(id.unwrap_or(Json::Null), params));
    let handler = Handler { caller, exchange: exchange.clone() };
    // The gate's own guard and body limit have been applied already.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(usize::MAX)
        .disable_allowed_hosts();
    let no_sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(handler.clone()), no_sessions, config);
    let response =
        service.handle(Request::from_parts(parts, axum::body::Body::from(envelope))).await;

    let mut response = exchange.complete(response.into_response()).await?;
    if let Some(id) = new_session.filter(|_| response.status().is_success()) {
        response.headers_mut().insert(HEADER_SESSION_ID, id.parse().expect("ids are ASCII"));
    }
    Ok(response)
}

/// The older generation's stream of notifications.
async fn notify(caller: Caller) -> Result<Response> {
    let session = caller.session.clone().ok_or_else(|| {
        Code::MethodNotAllowed.because("only a session has a stream; send `initialize` by POST")
    })?;
    let replaced = session.open_stream();
    let events = stream::unfold(Notices::new(caller), async |mut notices| {
        notices.next().await.map(|notice| (notice, notices))
    })
    .filter(move |notice| std::future::ready(session.wants(notice)))
    .map(|notice| {
        Event::default().data(Json::of(&ServerJsonRpcMessage::notification(notice)).to_string())
    })
    .take_until(replaced);
    // Some clients see the headers only once something follows them.
    let events = stream::iter([Event::default().comment("open")]).chain(events);
    Ok(Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default()).into_response())
}

async fn end_session(caller: Caller) -> Result<()> {
    let session = caller
        .session
        .ok_or_else(|| Code::MethodNotAllowed.because("there is no session to end"))?;
    session.end();
    Ok(())
}

/// The entries of the list at `key`, or none.
fn entries<'a>(object: &'a Json, key: &str) -> &'a [Json] {
    match object.get(key) {
        Some(Json::Array(items)) => items,
        _ => &[],
    }
}

fn take(object: &mut Json, key: &str) -> Option<Json> {
    match object {
        Json::Object(fields) => fields.shift_remove(key),
        _ => None,
    }
}

fn object<const N: usize>(fields: [(&str, Json); N]) -> Json {
    Json::Object(Box::new(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()))
}
