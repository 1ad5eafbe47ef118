//! The routes that `countersign hook` uses, with an agent's token.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use countersign_core::Reply;
use countersign_core::call::{Ask, Awaited, Call, Departure, Heard, Ran, Receipt, Release};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Front;
use super::extract::{Agent, Body, Id};
use crate::Result;

const PATIENCE: Duration = Duration::from_secs(20);

pub fn routes() -> OpenApiRouter<Front> {
    OpenApiRouter::new()
        .routes(routes!(ask))
        .routes(routes!(attend))
        .routes(routes!(release))
        .routes(routes!(depart))
        .routes(routes!(awaited))
        .routes(routes!(ran))
}

/// Puts a runtime's tool call, or its permission prompt, to policy.
#[utoipa::path(
    post,
    path = "/v1/calls",
    request_body = Ask,
    responses(
        (status = 200, description = "A pass, or the action", body = Heard),
        (status = 409), (status = 422), (status = 424), (status = 429)
    )
)]
async fn ask(
    State(front): State<Front>,
    Agent(agent): Agent,
    Body(ask): Body<Ask>,
) -> Result<Json<Heard>> {
    front.gate.ask(agent, ask).await.map(Json)
}

/// Waits up to 20 seconds for the decision on a call.
///
/// A call that nobody waits for any longer is cleared.
#[utoipa::path(
    get,
    path = "/v1/calls/{id}",
    params(Id),
    responses((status = 200, description = "The action as it stands", body = Reply))
)]
async fn attend(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
) -> Result<Json<Reply>> {
    let gate = front.gate.clone();
    let action = tokio::select! {
        action = gate.attend(&agent, &id, PATIENCE) => action,
        () = front.stopped() => {
            gate.0.presence.expect(&agent, &id);
            gate.follow(&agent, &id).await
        }
    };
    gate.reply(action?).await.map(Json)
}

/// Spends a call's approval.
#[utoipa::path(
    post,
    path = "/v1/calls/{id}/release",
    params(Id),
    request_body = Release,
    responses(
        (status = 200, description = "The released action", body = Reply),
        (status = 409), (status = 410), (status = 422), (status = 424)
    )
)]
async fn release(
    State(Front { gate, .. }): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
    Body(release): Body<Release>,
) -> Result<Json<Reply>> {
    gate.reply(gate.release(&agent, &id, release).await?).await.map(Json)
}

/// Gives up a call that was not released.
#[utoipa::path(
    post,
    path = "/v1/calls/{id}/depart",
    params(Id),
    request_body = Departure,
    responses(
        (status = 200, description = "The action as it ends", body = Reply),
        (status = 409)
    )
)]
async fn depart(
    State(Front { gate, .. }): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
    Body(why): Body<Departure>,
) -> Result<Json<Reply>> {
    gate.reply(gate.depart(&agent, &id, why).await?).await.map(Json)
}

/// Asks whether the gate wants a call's report.
#[utoipa::path(
    post,
    path = "/v1/calls/awaited",
    request_body = Call,
    responses((status = 200, description = "The gate's proof, if it does", body = Awaited))
)]
async fn awaited(
    State(front): State<Front>,
    Agent(agent): Agent,
    Body(call): Body<Call>,
) -> Result<Json<Awaited>> {
    front.gate.awaited(&agent, call).await.map(Json)
}

/// Says that a call has run.
#[utoipa::path(
    post,
    path = "/v1/calls/ran",
    request_body = Ran,
    responses(
        (status = 200, description = "The action that this completes, if any", body = Receipt),
        (status = 409)
    )
)]
async fn ran(
    State(front): State<Front>,
    Agent(agent): Agent,
    Body(ran): Body<Ran>,
) -> Result<Json<Receipt>> {
    front.gate.ran(&agent, ran).await.map(Json)
}
