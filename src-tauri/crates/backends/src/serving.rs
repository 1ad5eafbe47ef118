//! A [`Backend`] over HTTP on loopback, where the gated agent and any web page can reach it too.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{get, post};
use countersign_client::system;
use countersign_client::transport::is_loopback_host;
use countersign_core::backend::{Application, Applied, Description, Operations, Reading};
use countersign_core::mark::{self, Subject};
use countersign_core::{Digest, PublicKey};
use serde::de::DeserializeOwned;

use crate::{Approved, Backend, Refusal, Result};

const MAX_BODY_BYTES: usize = 16 << 20;

/// Who may apply. By default nobody may; with both a bearer and signers, both are checked.
#[derive(Clone, Debug, Default)]
pub struct Trust {
    /// Only its digest is kept, which also makes the time of a comparison tell nothing.
    bearer: Option<Digest>,
    signers: Vec<PublicKey>,
}

impl Trust {
    /// A secret that only the gate holds. Every route then needs it.
    pub fn bearer(self, secret: &str) -> Self {
        Self { bearer: Some(Digest::of(secret)), ..self }
    }

    /// The operators' keys, and the gate's own for what its rules allow.
    pub fn signers(self, keys: impl IntoIterator<Item = PublicKey>) -> Self {
        Self { signers: keys.into_iter().collect(), ..self }
    }

    fn admit(&self, headers: &HeaderMap) -> Result<()> {
        if headers.contains_key(header::ORIGIN) {
            return Err(Refusal::forbidden("this backend takes no requests from web pages"));
        }
        let host = text(headers, "host").and_then(|host| host.parse::<Authority>().ok());
        if !host.is_some_and(|host| is_loopback_host(host.host())) {
            return Err(Refusal::forbidden("Host must be localhost or a loopback address"));
        }
        let offered = text(headers, "authorization").and_then(|it| it.strip_prefix("Bearer "));
        if self.bearer.is_some() && offered.map(Digest::of) != self.bearer {
            let message = "this backend needs the bearer token that its gate holds";
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, "unauthorized", message));
        }
        Ok(())
    }

    fn check_signer(&self, application: &Application, key: &str) -> Result<()> {
        if self.signers.is_empty() {
            let closed = "this backend was given no bearer token or key, so it applies nothing";
            return self.bearer.map(drop).ok_or_else(|| Refusal::forbidden(closed));
        }
        let token = &application.mark;
        let claims = mark::unverified_claims(token)
            .map_err(|error| Refusal::forbidden(error.to_string()))?;
        // The key is the action's id, so that whoever copies a mark cannot apply it a second time.
        let subject = Subject { gate: &claims.aud, action: key, hash: claims.hash };
        let verifies = |signer: &PublicKey| {
            mark::verify(token, |_| Some(*signer), subject, system::now()).is_ok()
        };
        self.signers.iter().any(verifies).then_some(()).ok_or_else(|| {
            Refusal::forbidden(
                "the mark has expired, is for another action than the Idempotency-Key names, \
                 or is not signed by a key that this backend trusts",
            )
        })
    }
}

struct Served<B> {
    backend: Arc<B>,
    trust: Trust,
}

type Shared<B> = State<Arc<Served<B>>>;
type Answer<T> = Result<axum::Json<T>>;

pub fn router<B: Backend>(backend: Arc<B>, trust: Trust) -> Router {
    let served = Arc::new(Served { backend, trust });
    Router::new()
        .route("/operations", get(operations::<B>))
        .route("/read", post(read::<B>))
        .route("/describe", post(describe::<B>))
        .route("/apply", post(apply::<B>))
        .route_layer(from_fn_with_state(served.clone(), guard::<B>))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(served)
}

async fn guard<B>(State(served): Shared<B>, request: Request, next: Next) -> Result<Response> {
    served.trust.admit(request.headers())?;
    Ok(next.run(request).await)
}

async fn operations<B: Backend>(State(served): Shared<B>) -> Answer<Operations> {
    Ok(axum::Json(Operations { operations: served.backend.operations().await? }))
}

async fn read<B: Backend>(State(served): Shared<B>, body: Bytes) -> Answer<Reading> {
    served.backend.read(parse(&body)?).await.map(axum::Json)
}

async fn describe<B: Backend>(State(served): Shared<B>, body: Bytes) -> Answer<Description> {
    served.backend.describe(parse(&body)?).await.map(axum::Json)
}

async fn apply<B: Backend>(
    State(served): Shared<B>,
    headers: HeaderMap,
    body: Bytes,
) -> Answer<Applied> {
    let key = text(&headers, "idempotency-key")
        .filter(|key| !key.is_empty())
        .ok_or_else(|| Refusal::invalid("the header Idempotency-Key is missing"))?;
    let application = parse(&body)?;
    let change = Approved::read(&application, key)?;
    served.trust.check_signer(&application, key)?;
    // In its own task, so that a caller who hangs up cannot stop it halfway.
    let applying = tokio::spawn(async move { served.backend.apply(change).await });
    applying.await.map_err(|error| Refusal::internal(error.to_string()))?.map(axum::Json)
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body)
        .map_err(|error| Refusal::invalid(format!("the body cannot be read: {error}")))
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
