//! The agent API. Nothing here takes or makes a mark.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use countersign_core::api::{
    ActionPage, Explanation, MAX_WAIT_SECONDS, RedeemRequest, ReportRequest, StageRequest,
};
use countersign_core::reply::Answer;
use countersign_core::{Action, Reply};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Front;
use super::extract::{Agent, Body, Id, Listing, Params};
use crate::{Code, Gate, Result};

pub fn routes() -> OpenApiRouter<Front> {
    OpenApiRouter::new()
        .routes(routes!(stage, list))
        .routes(routes!(wait, withdraw))
        .routes(routes!(redeem))
        .routes(routes!(report))
        .routes(routes!(explain))
}

async fn reply(gate: &Gate, action: Result<Action>) -> Result<Json<Reply>> {
    gate.reply(action?).await.map(Json)
}

/// Stages an action.
#[utoipa::path(
    post,
    path = "/v1/actions",
    params((
        "Idempotency-Key" = Option<String>, Header, nullable = false,
        min_length = 1, max_length = 255, pattern = "^[!-~]([ -~]*[!-~])?$",
        description = "A key used before returns its first action, or 409 if the request differs"
    )),
    request_body = StageRequest,
    responses(
        (status = 200, description = "The action, unless policy has passed it", body = Answer),
        (status = 409), (status = 422), (status = 424), (status = 429)
    )
)]
async fn stage(
    State(front): State<Front>,
    Agent(agent): Agent,
    headers: HeaderMap,
    Body(request): Body<StageRequest>,
) -> Result<Json<Answer>> {
    let key = headers.get("idempotency-key").map(|key| match key.to_str() {
        Ok(key) if !key.is_empty() => Ok(key.to_owned()),
        _ => {
            Err(Code::BadRequest.because("Idempotency-Key must be printable ASCII, and not empty"))
        }
    });
    Ok(Json(match front.gate.offer(&agent, request, key.transpose()?).await? {
        Some(action) => front.gate.reply(action).await?.into(),
        None => Answer::pass(),
    }))
}

/// Says what policy would do with a request, and stages nothing.
#[utoipa::path(
    post,
    path = "/v1/explain",
    request_body = StageRequest,
    responses(
        (status = 200, description = "The ruling", body = Explanation),
        (status = 422), (status = 424)
    )
)]
async fn explain(
    State(front): State<Front>,
    Agent(agent): Agent,
    Body(request): Body<StageRequest>,
) -> Result<Json<Explanation>> {
    front.gate.explain(&agent, request).await.map(Json)
}

/// Lists the agent's own actions, oldest first.
#[utoipa::path(
    get,
    path = "/v1/actions",
    params(Listing),
    responses((status = 200, description = "One page", body = ActionPage))
)]
async fn list(
    State(front): State<Front>,
    Agent(agent): Agent,
    Params(listing): Params<Listing>,
) -> Result<Json<ActionPage>> {
    front.gate.list_own(&agent, listing.try_into()?).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Patience {
    /// Seconds. More than 3,600 is cut to that.
    #[serde(default)]
    #[param(minimum = 0)]
    wait: f64,
}

/// Waits until an action is decided and no longer applying.
///
/// It follows `replaced_by`, so the reply may have another id.
#[utoipa::path(
    get,
    path = "/v1/actions/{id}",
    params(Id, Patience),
    responses((status = 200, description = "The action, perhaps still waiting", body = Reply))
)]
async fn wait(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
    Params(Patience { wait }): Params<Patience>,
) -> Result<Json<Reply>> {
    let patience = Duration::try_from_secs_f64(wait.clamp(f64::MIN, MAX_WAIT_SECONDS as f64))
        .map_err(|_| Code::BadRequest.because("`wait` must be a number of seconds"))?;
    let gate = front.gate.clone();
    let action = tokio::select! {
        action = gate.wait(&agent, &id, patience) => action,
        () = front.stopped() => gate.follow(&agent, &id).await,
    };
    reply(&gate, action).await
}

/// Withdraws an action that has not gone ahead.
#[utoipa::path(
    delete,
    path = "/v1/actions/{id}",
    params(Id),
    responses((status = 200, description = "The discarded action", body = Reply), (status = 409))
)]
async fn withdraw(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
) -> Result<Json<Reply>> {
    reply(&front.gate, front.gate.withdraw(&agent, &id).await).await
}

/// Spends an approval.
///
/// Only a 200 lets the agent perform the action, and it comes once.
#[utoipa::path(
    post,
    path = "/v1/actions/{id}/redeem",
    params(Id),
    request_body = RedeemRequest,
    responses(
        (status = 200, description = "The released action", body = Reply),
        (status = 409), (status = 410), (status = 422), (status = 424)
    )
)]
async fn redeem(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
    Body(RedeemRequest { hash }): Body<RedeemRequest>,
) -> Result<Json<Reply>> {
    reply(&front.gate, front.gate.redeem(&agent, &id, hash).await).await
}

/// Records how a released action went.
#[utoipa::path(
    post,
    path = "/v1/actions/{id}/report",
    params(Id),
    request_body = ReportRequest,
    responses((status = 200, description = "The settled action", body = Reply), (status = 409))
)]
async fn report(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
    Body(report): Body<ReportRequest>,
) -> Result<Json<Reply>> {
    reply(&front.gate, front.gate.report(&agent, &id, report).await).await
}
