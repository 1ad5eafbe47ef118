//! What an agent can learn from backends. A change is staged like any other action.

use axum::Json;
use axum::extract::State;
use countersign_core::backend::{Offers, ReadReply, ReadRequest};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Front;
use super::extract::{Agent, Body, Id};
use crate::Result;

pub fn routes() -> OpenApiRouter<Front> {
    OpenApiRouter::new().routes(routes!(backends)).routes(routes!(read))
}

/// Lists the backends and operations in the agent's scope.
///
/// A `write` is staged as the kind `BACKEND.OPERATION`.
#[utoipa::path(
    get,
    path = "/v1/backends",
    responses((status = 200, description = "Each backend", body = Offers))
)]
async fn backends(State(front): State<Front>, Agent(agent): Agent) -> Result<Json<Offers>> {
    Ok(Json(Offers { backends: front.gate.backends(&agent).await? }))
}

/// Reads from a backend.
///
/// Changes in the same session may then touch what it returned.
#[utoipa::path(
    post,
    path = "/v1/backends/{name}/read",
    params(("name" = String, Path)),
    request_body = ReadRequest,
    responses(
        (status = 200, description = "Its facts, and its prose in a fence", body = ReadReply),
        (status = 404), (status = 422), (status = 424)
    )
)]
async fn read(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(name): Id,
    Body(request): Body<ReadRequest>,
) -> Result<Json<ReadReply>> {
    front.gate.read_backend(&agent, &name, request).await.map(Json)
}
