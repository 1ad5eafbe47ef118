//! The routes for load balancers and for Prometheus. Those call by any name, so these routes are
//! outside the check of `Host`: health says next to nothing, and metrics need a token of their own.

use axum::Router;
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use countersign_core::Digest;
use secrecy::ExposeSecret;

use super::extract::bearer;
use super::{Front, Routes};
use crate::monitor::metrics;
use crate::{Code, Result};

pub(super) fn routes(routes: Routes) -> Router<Front> {
    if routes == Routes::Agent {
        return Router::new();
    }
    Router::new()
        .route("/health/live", get(async || "live\n"))
        .route("/health/ready", get(ready))
        .route("/metrics", get(scrape))
}

pub(super) async fn count(response: Response) -> Response {
    metrics::count_response(response.status().as_u16());
    response
}

async fn ready(State(front): State<Front>) -> (StatusCode, String) {
    match front.gate.readiness().await {
        Ok(()) => (StatusCode::OK, "ready\n".into()),
        Err(why) => (StatusCode::SERVICE_UNAVAILABLE, format!("not ready: {why}\n")),
    }
}

async fn scrape(State(Front { gate, .. }): State<Front>, parts: Parts) -> Result<Response> {
    let token = gate.secret(gate.settings().metrics_token.clone()).await?.ok_or_else(|| {
        Code::NotFound.because("metrics are off; name a `metrics_token` in the settings")
    })?;
    // Comparing digests tells a timing observer nothing about the token.
    let token = token.expose_secret().trim();
    if token.is_empty() || Digest::of(bearer(&parts)?) != Digest::of(token) {
        return Err(Code::Unauthorized.because("this is not the token for metrics"));
    }
    Ok(([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], gate.metrics().await).into_response())
}
