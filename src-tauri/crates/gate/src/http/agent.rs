//! The agent API. Nothing here takes or makes a mark.

use std::time::Duration;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use countersign_core::api::{
    ActionPage, Explanation, MAX_WAIT_SECONDS, RedeemRequest, ReportRequest, StageRequest,
};
use countersign_core::reply::Answer;
use countersign_core::{Action, Reply};
use serde::Deserialize;

use super::Front;
use super::extract::{Agent, Body, Id, Listing, Params};
use crate::{Code, Gate, Result};

pub fn routes() -> Router<Front> {
    Router::new()
        .route("/v1/actions", post(stage).get(list))
        .route("/v1/actions/{id}", get(wait).delete(withdraw))
        .route("/v1/actions/{id}/redeem", post(redeem))
        .route("/v1/actions/{id}/report", post(report))
        .route("/v1/explain", post(explain))
}

async fn reply(gate: &Gate, action: Result<Action>) -> Result<Json<Reply>> {
    gate.reply(action?).await.map(Json)
}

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

async fn explain(
    State(front): State<Front>,
    Agent(agent): Agent,
    Body(request): Body<StageRequest>,
) -> Result<Json<Explanation>> {
    front.gate.explain(&agent, request).await.map(Json)
}

async fn list(
    State(front): State<Front>,
    Agent(agent): Agent,
    Params(listing): Params<Listing>,
) -> Result<Json<ActionPage>> {
    front.gate.list_own(&agent, listing.try_into()?).await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Patience {
    #[serde(default)]
    wait: f64,
}

async fn wait(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
    Params(Patience { wait }): Params<Patience>,
) -> Result<Json<Reply>> {
    let patience = Duration::try_from_secs_f64(wait)
        .map_err(|_| Code::BadRequest.because("`wait` must be a number of seconds"))?
        .min(Duration::from_secs(MAX_WAIT_SECONDS));
    let gate = front.gate.clone();
    let action = tokio::select! {
        action = gate.wait(&agent, &id, patience) => action,
        () = front.stopped() => gate.follow(&agent, &id).await,
    };
    reply(&gate, action).await
}

async fn withdraw(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
) -> Result<Json<Reply>> {
    reply(&front.gate, front.gate.withdraw(&agent, &id).await).await
}

async fn redeem(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
    Body(RedeemRequest { hash }): Body<RedeemRequest>,
) -> Result<Json<Reply>> {
    reply(&front.gate, front.gate.redeem(&agent, &id, hash).await).await
}

async fn report(
    State(front): State<Front>,
    Agent(agent): Agent,
    Id(id): Id,
    Body(report): Body<ReportRequest>,
) -> Result<Json<Reply>> {
    reply(&front.gate, front.gate.report(&agent, &id, report).await).await
}
