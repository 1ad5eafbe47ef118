//! The operator API of `serve`. Its token lets an operator read and ask; only a mark decides.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use countersign_client::system;
use countersign_core::api::{
    ActionPage, Change, DecisionRequest, Detail, EditRequest, Health, RespondRequest, SettleRequest,
};
use countersign_core::{Action, Reply};
use countersign_preview::{Complete, Document};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::{Body, Id, Listing, Operator, Params};
use super::{Front, openapi};
use crate::{Result, blocking};

pub fn routes() -> OpenApiRouter<Front> {
    OpenApiRouter::new()
        .routes(routes!(events))
        .routes(routes!(health))
        .routes(routes!(list))
        .routes(routes!(detail))
        .routes(routes!(decide))
        .routes(routes!(edit))
        .routes(routes!(respond))
        .routes(routes!(undo))
        .routes(routes!(refresh))
        .routes(routes!(settle))
        .merge(super::sync::routes())
}

/// Says which connectors and hosted servers cannot be reached.
#[utoipa::path(
    get,
    path = "/v1/operator/health",
    responses((status = 200, description = "The sources that are down", body = Health))
)]
async fn health(State(front): State<Front>, _: Operator) -> Json<Health> {
    Json(Health { down: front.gate.watch_health().borrow().clone() })
}

/// Lists every agent's actions, oldest first.
#[utoipa::path(
    get,
    path = "/v1/operator/actions",
    operation_id = "list_all",
    params(Listing),
    responses((status = 200, description = "One page", body = ActionPage))
)]
async fn list(
    State(front): State<Front>,
    _: Operator,
    Params(listing): Params<Listing>,
) -> Result<Json<ActionPage>> {
    front.gate.list(&listing.try_into()?).await.map(Json)
}

#[derive(Serialize, ToSchema)]
struct Review {
    #[serde(flatten)]
    detail: Detail,
    #[schema(schema_with = openapi::preview)]
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<Complete>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Wanted {
    /// `false` leaves out the preview, for a client that derives its own.
    preview: Option<bool>,
}

/// Gives all that is needed to review an action.
#[utoipa::path(
    get,
    path = "/v1/operator/actions/{id}",
    params(Id, Wanted),
    responses(
        (status = 200, description = "The action and its preview", body = Review),
        (status = 409), (status = 410), (status = 422)
    )
)]
async fn detail(
    State(front): State<Front>,
    _: Operator,
    Id(id): Id,
    Params(wanted): Params<Wanted>,
) -> Result<Response> {
    let detail = front.gate.detail(&id).await?;
    blocking(move || {
        let preview = match wanted.preview {
            Some(false) => None,
            _ => Some(Document::derive(&detail.canonical, &detail.before)?.complete()),
        };
        Ok(Json(Review { detail, preview }).into_response())
    })
    .await
}

/// Approves or discards by a mark, and replies once the effect has settled.
#[utoipa::path(
    post,
    path = "/v1/operator/actions/{id}/decision",
    params(Id),
    request_body = DecisionRequest,
    responses(
        (status = 200, description = "The decided action", body = Reply),
        (status = 409), (status = 410), (status = 422), (status = 424)
    )
)]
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

/// Stages other arguments in place of a waiting action.
#[utoipa::path(
    post,
    path = "/v1/operator/actions/{id}/edit",
    params(Id),
    request_body = EditRequest,
    responses(
        (status = 200, description = "The new action", body = Reply),
        (status = 409), (status = 410), (status = 422), (status = 424)
    )
)]
async fn edit(
    State(front): State<Front>,
    operator: Operator,
    Id(id): Id,
    Body(EditRequest { hash, args }): Body<EditRequest>,
) -> Result<Json<Reply>> {
    front.gate.edit(&id, hash, args, &operator.name).await.map(reply)
}

/// Stages the operator's reply to a connector's interrupt, in the place of its tool's result.
#[utoipa::path(
    post,
    path = "/v1/operator/actions/{id}/respond",
    params(Id),
    request_body = RespondRequest,
    responses(
        (status = 200, description = "The new action", body = Reply),
        (status = 409), (status = 410), (status = 424)
    )
)]
async fn respond(
    State(front): State<Front>,
    operator: Operator,
    Id(id): Id,
    Body(RespondRequest { hash, message }): Body<RespondRequest>,
) -> Result<Json<Reply>> {
    front.gate.respond(&id, hash, &message, &operator.name).await.map(reply)
}

/// Stages the reverse of an applied file action.
#[utoipa::path(
    post,
    path = "/v1/operator/actions/{id}/undo",
    params(Id),
    responses(
        (status = 200, description = "The new action", body = Reply),
        (status = 409), (status = 410), (status = 413), (status = 422), (status = 424)
    )
)]
async fn undo(State(front): State<Front>, operator: Operator, Id(id): Id) -> Result<Json<Reply>> {
    front.gate.undo(&id, &operator.name).await.map(reply)
}

/// Stages a stale action anew.
#[utoipa::path(
    post,
    path = "/v1/operator/actions/{id}/refresh",
    params(Id),
    responses(
        (status = 200, description = "The new action", body = Reply),
        (status = 409), (status = 410), (status = 413), (status = 422), (status = 424)
    )
)]
async fn refresh(
    State(front): State<Front>,
    operator: Operator,
    Id(id): Id,
) -> Result<Json<Reply>> {
    front.gate.refresh(&id, &operator.name).await.map(reply)
}

/// Says what became of an action whose outcome is unknown.
#[utoipa::path(
    post,
    path = "/v1/operator/actions/{id}/settle",
    params(Id),
    request_body = SettleRequest,
    responses((status = 200, description = "The settled action", body = Reply), (status = 409))
)]
async fn settle(
    State(front): State<Front>,
    operator: Operator,
    Id(id): Id,
    Body(SettleRequest { outcome }): Body<SettleRequest>,
) -> Result<Json<Reply>> {
    front.gate.settle(&id, &operator.name, outcome).await.map(reply)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Resume {
    /// The `seq` of the last change seen.
    #[serde(default)]
    #[param(format = "uint64")]
    after: u64,
}

/// Streams changes as server-sent events, with `seq` as their id.
///
/// The stream ends when its token does, or its key is revoked; the client resumes it with a new one.
#[utoipa::path(
    get,
    path = "/v1/operator/events",
    params(
        Resume,
        ("Last-Event-ID" = Option<String>, Header, nullable = false, description = "Overrides `after`")
    ),
    responses(
        (status = 200, description = "The data of each event", body = Change, content_type = "text/event-stream")
    )
)]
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
    let events = batches
        .flatten()
        .map(event)
        .take_until(tokio::time::timeout(life, operator.dismissed(&front)));
    Sse::new(events).keep_alive(KeepAlive::default())
}
