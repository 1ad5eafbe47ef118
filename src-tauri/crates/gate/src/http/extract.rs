//! Reads the caller, the query and the body of a request, with errors as `{code, message}`.

use std::future::ready;
use std::time::Duration;

use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::header;
use axum::http::request::Parts;
use countersign_core::api::MAX_BODY_BYTES;
use countersign_core::{Json, State};
use futures_util::StreamExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout, timeout_at};
use utoipa::IntoParams;

use super::Front;
use super::connections::ARRIVAL;
pub use super::operator_auth::Operator;
use crate::{Code, Error, Query, Result, computing};

/// The name of the agent whose token came with the request.
pub struct Agent(pub String);

/// The action, or the backend, named in the path.
#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct Id(pub String);

pub struct Params<T>(pub T);

/// It comes last among a handler's arguments, so a stranger's body is never read.
pub struct Body<T>(pub T);

pub(super) fn bearer(parts: &Parts) -> Result<&str> {
    let value = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    match value.and_then(|value| value.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
        _ => Err(Code::Unauthorized.because("send a token as `Authorization: Bearer TOKEN`")),
    }
}

impl FromRequestParts<Front> for Agent {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, front: &Front) -> Result<Self> {
        match front.gate.settings().agent_with_token(bearer(parts)?) {
            Some(agent) => {
                front.gate.saw(&agent.name);
                Ok(Self(agent.name.clone()))
            }
            None => Err(Code::Unauthorized.because("the token belongs to no agent of this gate")),
        }
    }
}

impl FromRequestParts<Front> for Id {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, front: &Front) -> Result<Self> {
        let path = Path::from_request_parts(parts, front).await;
        path.map(|Path(id)| Self(id)).map_err(|rejection| Code::BadRequest.because(rejection))
    }
}

impl<T: DeserializeOwned> FromRequestParts<Front> for Params<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &Front) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query
            .map(|query| Self(query.0))
            .map_err(|rejection| Code::BadRequest.because(rejection.body_text()))
    }
}

impl<T: DeserializeOwned + Send + 'static> FromRequest<Front> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &Front) -> Result<Self> {
        read(request.into_body(), |bytes| Ok(Self(Json::parse(bytes)?.decode()?))).await
    }
}

pub async fn read<T: Send + 'static>(
    body: axum::body::Body,
    parse: fn(&[u8]) -> Result<T>,
) -> Result<T> {
    let bytes = collect(body, MAX_BODY_BYTES, "a request body may be at most 32 MiB").await?;
    computing(bytes.len(), move || parse(&bytes)).await
}

/// `limit` is what the caller is told of a body over `max_bytes`.
pub async fn collect(body: axum::body::Body, max_bytes: usize, limit: &str) -> Result<Vec<u8>> {
    let deadline = Instant::now() + ARRIVAL;
    let late = |_| Code::BadRequest.because("a request body must arrive within 2 minutes");
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    while let Some(chunk) = timeout_at(deadline, chunks.next()).await.map_err(late)? {
        bytes.extend_from_slice(&chunk.map_err(|error| Code::BadRequest.because(error))?);
        if bytes.len() > max_bytes {
            // Hanging up on a client that is still sending would lose it the answer.
            let rest = chunks.take_while(|chunk| ready(chunk.is_ok())).count();
            tokio::spawn(timeout(Duration::from_secs(5), rest));
            return Err(Code::TooLarge.because(limit));
        }
    }
    Ok(bytes)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Listing {
    /// Names of states, separated by commas.
    #[serde(default)]
    #[param(schema_with = super::openapi::states)]
    state: Option<String>,
    /// The `next` of the page before.
    #[param(pattern = "^([+-]?[0-9]{1,18})?$")]
    after: Option<String>,
    /// 100 if left out or 0. More than 1,000 is cut to that.
    #[param(format = "uint32")]
    limit: Option<u32>,
}

impl TryFrom<Listing> for Query {
    type Error = Error;

    fn try_from(Listing { state, after, limit }: Listing) -> Result<Self> {
        let parse = |name: &str| {
            name.parse::<State>()
                .map_err(|_| Code::BadRequest.because(format!("there is no state {name:?}")))
        };
        let names = state.iter().flat_map(|names| names.split(',')).filter(|name| !name.is_empty());
        Ok(Self {
            states: names.map(parse).collect::<Result<_>>()?,
            after: after.filter(|after| !after.is_empty()),
            limit: limit.unwrap_or_default(),
            ..Self::default()
        })
    }
}
