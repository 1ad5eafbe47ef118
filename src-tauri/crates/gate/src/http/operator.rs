//! The operator API of `serve`. Its token lets an operator read and ask; only a mark decides.

use std::time::Duration;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use countersign_client::system;
use countersign_core::api::{
    ActionPage, Change, DecisionRequest, Detail, EditRequest, Health, SettleRequest,
};
use countersign_core::{Action, Reply};
use countersign_preview::Document;
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};

use super::Front;
use super::extract::{Body, Id, Listing, Operator, Params};
use crate::{Result, blocking};

pub fn routes() -> Router<Front> {
    Router::new()
        .route("/v1/operator/events", get(events))
        .route("/v1/operator/health", get(health))
        .route("/v1/operator/actions", get(list))
        .route("/v1/operator/actions/{id}", get(detail))
        .route("/v1/operator/actions/{id}/decision", post(decide))
        .route("/v1/operator/actions/{id}/edit", post(edit))
        .route("/v1/operator/actions/{id}/undo", post(undo))
        .route("/v1/operator/actions/{id}/refresh", post(refresh))
        .route("/v1/operator/actions/{id}/settle", post(settle))
}

async fn health(State(front): State<Front>, _: Operator) -> Json<Health> {
    Json(Health { down: front.gate.watch_health().borrow().clone() })
}

async fn list(
    State(front): State<Front>,
    _: Operator,
    Params(listing): Params<Listing>,
) -> Result<Json<ActionPage>> {
    front.gate.list(&listing.try_into()?).await.map(Json)
}

async fn detail(State(front): State<Front>, _: Operator, Id(id): Id) -> Result<Response> {
    #[derive(Serialize)]
    struct WithPreview<'a, P> {
        #[serde(flatten)]
        detail: &'a Detail,
        preview: P,
    }

    let detail = front.gate.detail(&id).await?;
    blocking(move || {
        let document = Document::derive(&detail.canonical, &detail.before)?;
        Ok(Json(WithPreview { detail: &detail, preview: document.complete() }).into_response())
    })
    .await
}

async fn decide(
    State(front): State<Front>,
    _: Operator,
    Id(id): Id,
    Body(DecisionRequest { mark }): Body<DecisionRequest>,
) -> Result<Json<Reply>> {
    front.gate.decide(&id, &mark).await.map(Json)
}

fn reply(action: Action) -> Json<Reply> {
    Json(action.into())
}

async fn edit(
    State(front): State<Front>,
    operator: Operator,
    Id(id): Id,
    Body(EditRequest { hash, args }): Body<EditRequest>,
) -> Result<Json<Reply>> {
    front.gate.edit(&id, hash, args, &operator.name).await.map(reply)
}

async fn undo(State(front): State<Front>, operator: Operator, Id(id): Id) -> Result<Json<Reply>> {
    front.gate.undo(&id, &operator.name).await.map(reply)
}

async fn refresh(
    State(front): State<Front>,
    operator: Operator,
    Id(id): Id,
) -> Result<Json<Reply>> {
    front.gate.refresh(&id, &operator.name).await.map(reply)
}

async fn settle(
    State(front): State<Front>,
    operator: Operator,
    Id(id): Id,
    Body(SettleRequest { outcome }): Body<SettleRequest>,
) -> Result<Json<Reply>> {
    front.gate.settle(&id, &operator.name, outcome).await.map(reply)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Resume {
    #[serde(default)]
    after: u64,
}

/// The stream ends when its token does; the client resumes it with a new one.
async fn events(
    State(front): State<Front>,
    operator: Operator,
    headers: HeaderMap,
    Params(Resume { after }): Params<Resume>,
) -> impl IntoResponse {
    let last_seen = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let batches =
        stream::unfold(front.gate.changes(last_seen.unwrap_or(after)), async |mut changes| {
            Some((stream::iter(changes.next().await.ok()?), changes))
        });
    let life = operator.token_expires.millis() - system::now().millis();
    let life = Duration::from_millis(life.try_into().unwrap_or_default());
    let event = |change: Change| Event::default().id(change.seq.to_string()).json_data(change);
    let events =
        batches.flatten().map(event).take_until(tokio::time::timeout(life, front.stopped()));
    Sse::new(events).keep_alive(KeepAlive::default())
}
