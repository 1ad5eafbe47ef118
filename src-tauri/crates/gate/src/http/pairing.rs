//! The two routes of `serve` that come before any credential: the gate proves its key, and an
//! invitation enrols an operator's.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use countersign_client::pairing::wire::{Enrolled, Enrolment, Proof};
use countersign_core::Digest;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Front;
use super::extract::Params;
use crate::Result;

/// Anybody can send one.
const MAX_ENROLMENT_BYTES: usize = 4096;

pub fn routes() -> OpenApiRouter<Front> {
    OpenApiRouter::new().routes(routes!(prove)).routes(routes!(pair))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Challenge {
    /// 32 fresh random bytes, in hex.
    #[param(value_type = String, pattern = "^[0-9a-f]{64}$")]
    challenge: Digest,
}

/// Proves that this gate holds its key.
#[utoipa::path(
    get,
    path = "/v1/gate/proof",
    params(Challenge),
    responses((status = 200, description = "The signed challenge", body = Proof), (status = 400))
)]
async fn prove(State(front): State<Front>, Params(asked): Params<Challenge>) -> Json<Proof> {
    Json(Proof::new(&front.gate.info().id, &front.gate.0.signer.key, asked.challenge))
}

/// Uses up an invitation to enrol an operator's keys. It may be repeated with the same keys.
#[utoipa::path(
    post,
    path = "/v1/pair",
    request_body = Enrolment,
    responses(
        (status = 200, description = "The keys are in force", body = Enrolled),
        (status = 400), (status = 503)
    )
)]
async fn pair(State(front): State<Front>, body: Body) -> Result<Json<Enrolled>> {
    let limit = "an enrolment may be at most 4 KiB";
    let bytes = super::extract::collect(body, MAX_ENROLMENT_BYTES, limit).await?;
    let Enrolment { secret, signing_key, reading_key } =
        countersign_core::Json::parse(&bytes)?.decode()?;
    let (store, invitation) = (&front.gate.0.store, Digest::of(secret));
    let operator =
        store.write(move |tx| Box::pin(tx.enrol(invitation, signing_key, reading_key))).await?;
    front.gate.refresh_operators().await?;
    Ok(Json(Enrolled { operator }))
}
