//! Stands between a case's gate and a backend of the user's own. It passes on what only reads, and
//! answers `/apply` itself, so that no case and no policy can change the real system.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow, ensure};
use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use countersign_backends::{Approved, Refusal};
use countersign_client::home::Home;
use countersign_client::{system, transport};
use countersign_core::backend::{Application, Applied, AppliedState, Operation, Operations};
use countersign_gate::BackendSettings;
use reqwest::{Client, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};

use super::server::{Port, Server};

pub struct Rehearsal {
    /// Where it is served. Nobody can guess it, since it lends the user's bearer to any caller.
    pub path: String,
    http: Client,
    backend: BackendSettings,
    bearer: Option<SecretString>,
    held_back: Mutex<Vec<Approved>>,
}

impl Rehearsal {
    pub async fn new(backend: &BackendSettings) -> Result<Arc<Self>> {
        ensure!(
            backend.csv.is_none(),
            "the backend {} is a CSV list, which a case could change; evals need one with a url",
            backend.name
        );
        let backend = backend.clone();
        let prepare = move || {
            let http = transport::client(&backend.url.parse()?)?;
            let bearer = match &backend.bearer {
                Some(secret) => Some(secret.read(&Home::locate()?).map_err(|it| anyhow!(it))?),
                None => None,
            };
            let path = format!("/{}", system::new_token());
            Ok(Arc::new(Self { path, http, backend, bearer, held_back: Mutex::default() }))
        };
        tokio::task::spawn_blocking(prepare).await?
    }

    pub fn serve(self: Arc<Self>, port: Port) -> Server {
        let routes = Router::new()
            .route("/operations", get(pass_on))
            .route("/read", post(pass_on))
            .route("/describe", post(pass_on))
            .route("/apply", post(hold_back));
        let router = Router::new().nest(&self.path, routes).with_state(self);
        port.serve(|listener, stop| {
            axum::serve(listener, router).with_graceful_shutdown(stop).into_future()
        })
    }

    pub async fn operations(&self) -> Result<Vec<Operation>> {
        let answer = self.request(Method::GET, "/operations").send().await?.error_for_status()?;
        Ok(answer.json::<Operations>().await?.operations)
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let url = format!("{}{route}", self.backend.url.trim_end_matches('/'));
        let request = self.http.request(method, url).timeout(self.backend.timeout());
        self.bearer
            .iter()
            .fold(request, |request, it| request.bearer_auth(it.expose_secret().trim()))
    }

    /// What would have been applied.
    pub fn held_back(&self) -> Vec<Approved> {
        self.held_back.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

async fn pass_on(
    State(to): State<Arc<Rehearsal>>,
    method: Method,
    uri: Uri,
    body: Bytes,
) -> Response {
    let request = to.request(method, uri.path());
    let json = (header::CONTENT_TYPE, "application/json");
    let answer = async {
        let response = request.header(&json.0, json.1).body(body).send().await?;
        reqwest::Result::Ok((response.status(), response.bytes().await?))
    };
    match answer.await {
        Ok((status, body)) => (status, [json], body).into_response(),
        Err(error) => {
            Refusal::new(StatusCode::BAD_GATEWAY, "unreachable", transport::root_cause(&error))
                .into_response()
        }
    }
}

async fn hold_back(
    State(rehearsal): State<Arc<Rehearsal>>,
    headers: HeaderMap,
    axum::Json(application): axum::Json<Application>,
) -> Result<axum::Json<Applied>, Refusal> {
    let key = headers.get("idempotency-key").and_then(|key| key.to_str().ok());
    let change = Approved::read(&application, key.unwrap_or_default())?;
    rehearsal.held_back.lock().unwrap_or_else(PoisonError::into_inner).push(change);
    Ok(axum::Json(Applied { state: AppliedState::Applied, results: None, message: None }))
}
