//! The routes for an operator's client that keeps a copy of the actions.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use countersign_client::system;
use countersign_core::feed::{Batch, Trail, VoidRequest, Voided};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Front;
use super::extract::{Body, Id, Operator, Params};
use crate::Result;

pub fn routes() -> OpenApiRouter<Front> {
    OpenApiRouter::new().routes(routes!(sync)).routes(routes!(trail)).routes(routes!(void))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Cursor {
    /// The audit entry that the last batch ended with.
    #[serde(default)]
    #[param(format = "uint64")]
    after: u64,
}

/// Streams each action's present state in batches, with the audit lines that vouch for them.
///
/// The stream ends when its token does; the client resumes it with a new one.
#[utoipa::path(
    get,
    path = "/v1/operator/sync",
    params(Cursor),
    responses(
        (status = 200, description = "The data of each event", body = Batch, content_type = "text/event-stream")
    )
)]
async fn sync(
    State(front): State<Front>,
    operator: Operator,
    Params(Cursor { after }): Params<Cursor>,
) -> Result<impl IntoResponse> {
    let mut feed = front.gate.feed(after).await?;
    // Read before the answer begins, so that a failure can say what it is.
    let first = feed.next().await?;
    let later = stream::unfold(feed, async |mut feed| Some((feed.next().await.ok()?, feed)));
    let life = operator.token_expires.millis() - system::now().millis();
    let life = Duration::from_millis(life.try_into().unwrap_or_default());
    let later = later.take_until(tokio::time::timeout(life, operator.dismissed(&front)));
    Ok(Sse::new(stream::iter([first]).chain(later).map(|batch| Event::default().json_data(batch))))
}

/// Gives an action's audit entries, and the rules that policy considered.
#[utoipa::path(
    get,
    path = "/v1/operator/actions/{id}/trail",
    params(Id),
    responses((status = 200, description = "Its entries and rules", body = Trail))
)]
async fn trail(State(front): State<Front>, _: Operator, Id(id): Id) -> Result<Json<Trail>> {
    let gate = &front.gate;
    let (_, timeline, considered) =
        tokio::try_join!(gate.action(&id), gate.timeline(&id), gate.considered(&id))?;
    Ok(Json(Trail { timeline, considered }))
}

/// Voids one of the caller's marks whose answer was lost, and says whether it had been taken.
#[utoipa::path(
    post,
    path = "/v1/operator/actions/{id}/void",
    params(Id),
    request_body = VoidRequest,
    responses((status = 200, description = "The mark's fate", body = Voided))
)]
async fn void(
    State(front): State<Front>,
    operator: Operator,
    Id(id): Id,
    Body(VoidRequest { jti }): Body<VoidRequest>,
) -> Result<Json<Voided>> {
    front.gate.void(id, operator.name, jti).await.map(Json)
}
