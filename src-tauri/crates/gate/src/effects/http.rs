//! `http.request`: one attempt at a named endpoint, with the gate's credential.

use std::collections::BTreeMap;
use std::time::Duration;

use countersign_client::transport::{self, root_cause};
use countersign_core::canonical::Target;
use countersign_core::lifecycle::Ending;
use countersign_core::{Json, Performer};
use countersign_preview::kinds::http_request::HttpRequest;
use futures_util::future::BoxFuture;
use reqwest::{Client, Method, Response, header};
use secrecy::ExposeSecret;
use serde::Serialize;

use super::redact::Redactor;
use super::{Effect, Inspection, Outcome, Run};
use crate::scope::Scope;
use crate::{Code, EndpointSettings, Result, blocking};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_BODY_BYTES: usize = 256 * 1024;
/// Others, such as cookies, can be credentials themselves.
const REPORTED_HEADERS: [&str; 5] = ["content-type", "etag", "link", "location", "retry-after"];

#[derive(Serialize)]
struct Answer {
    status: u16,
    headers: BTreeMap<&'static str, String>,
    body: String,
    truncated: bool,
}

impl Effect for HttpRequest {
    fn inspect(&self, performer: Performer, scope: &Scope) -> Result<Inspection> {
        if performer == Performer::Agent {
            return Ok(Inspection::default());
        }
        Ok(Target::Endpoint { url: endpoint(self, scope)?.url.clone() }.into())
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome> {
        Box::pin(async move {
            let (client, request, redactor) = match prepare(self, &run.scope).await {
                Ok(prepared) => prepared,
                Err(error) => return Outcome::new(Ending::Failed, error),
            };
            match client.execute(request).await {
                Ok(response) => outcome(read(response, &redactor).await),
                Err(error) => {
                    let cause = redactor.clean(&root_cause(&error));
                    if error.is_connect() {
                        Outcome::new(
                            Ending::Failed,
                            format!("no connection to {}: {cause}", self.endpoint),
                        )
                    } else {
                        Outcome::new(
                            Ending::Unknown,
                            format!("it was sent, but no answer came: {cause}"),
                        )
                    }
                }
            }
        })
    }
}

fn endpoint<'a>(request: &HttpRequest, scope: &'a Scope) -> Result<&'a EndpointSettings> {
    let endpoints = &scope.settings.endpoints;
    endpoints.iter().find(|endpoint| endpoint.name == request.endpoint).ok_or_else(|| {
        let names: Vec<_> = endpoints.iter().map(|endpoint| endpoint.name.as_str()).collect();
        let wanted = countersign_core::text::clip(&request.endpoint, 80);
        Code::OutOfScope.because(format!(
            "there is no endpoint {wanted:?}; the endpoints are [{}]",
            names.join(", ")
        ))
    })
}

/// The client is new each time: on a reused connection, a request that never left could not be
/// told from one that went unanswered.
async fn prepare(
    request: &HttpRequest,
    scope: &Scope,
) -> Result<(Client, reqwest::Request, Redactor)> {
    let unsendable = |error: reqwest::Error| Code::BadRequest.because(root_cause(&error));
    let endpoint = endpoint(request, scope)?;
    let url = transport::parse_url(&request.url(&endpoint.url))
        .map_err(|why| Code::Settings.because(why))?;
    let bearer = scope.gate.secret(endpoint.bearer.clone()).await?;
    let origin = url.clone();
    let client = blocking(move || transport::client(&origin).map_err(unsendable)).await?;

    let mut builder = client
        .request(request.method.clone(), url)
        .header(header::USER_AGENT, concat!("countersign/", env!("CARGO_PKG_VERSION")))
        .headers(request.headers.clone())
        .timeout(ANSWER_TIMEOUT);
    if let Some(bearer) = &bearer {
        builder = builder.bearer_auth(bearer.expose_secret().trim());
    }
    match request.body_text().filter(|body| !body.is_empty()) {
        Some(body) => builder = builder.body(body),
        // hyper states no length for an empty body, to which some servers answer 411.
        None if matches!(request.method, Method::POST | Method::PUT | Method::PATCH) => {
            builder = builder.header(header::CONTENT_LENGTH, 0);
        }
        None => {}
    }
    Ok((client, builder.build().map_err(unsendable)?, Redactor::new(&bearer)))
}

async fn read(mut response: Response, redactor: &Redactor) -> Answer {
    let headers = REPORTED_HEADERS.into_iter().filter_map(|name| {
        let value = String::from_utf8_lossy(response.headers().get(name)?.as_bytes());
        Some((name, redactor.clean(&value)))
    });
    let (status, headers) = (response.status().as_u16(), headers.collect());
    let mut bytes = Vec::new();
    let truncated = loop {
        match response.chunk().await {
            Ok(Some(chunk)) => bytes.extend_from_slice(&chunk),
            ended => break ended.is_err(),
        }
        if bytes.len() > MAX_BODY_BYTES {
            bytes.truncate(MAX_BODY_BYTES);
            break true;
        }
    };
    let body = String::from_utf8_lossy(&bytes);
    let body = if truncated { redactor.clean_start(&body) } else { redactor.clean(&body) };
    Answer { status, headers, body, truncated }
}

fn outcome(answer: Answer) -> Outcome {
    let ending = match answer.status {
        200..400 => return Outcome::applied(Json::of(&answer)),
        400..500 => Ending::Failed,
        _ => Ending::Unknown,
    };
    let outcome = Outcome::new(ending, format!("the endpoint answered {}", answer.status));
    Outcome { result: Some(Json::of(&answer)), ..outcome }
}
