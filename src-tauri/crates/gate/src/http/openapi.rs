//! The routes below `/v1` and their OpenAPI description, both made from the handlers' annotations.
//!
//! To add a route, give its handler a `#[utoipa::path]` and list it with `routes!`. Name the error
//! statuses that are its own, as `(status = 409)`; the rest is filled in here. Then write
//! docs/openapi.json anew: `UPDATE_OPENAPI=1 cargo test --workspace --lib openapi`.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::{Extension, Json, Router};
use countersign_core::api::{GateInfo, Problem};
use strum::IntoEnumIterator;
use utoipa::OpenApi;
use utoipa::openapi::path::{Operation, PathItem};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Object, Ref, RefOr, Response, Type};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Front, Routes, agent, backends, calls, operator, pairing};
use crate::Code;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Countersign",
        description = "A gate at which a person approves what agents want to do. It refuses a \
            request with an `Origin` header, or a `Host` that is neither loopback nor its public \
            name. A body is JSON of at most 32 MiB, 64 levels and 1,000,000 values, with no \
            key twice in one object. An unknown field or query parameter is an error."
    ),
    tags(
        (name = "agent", description = "An agent sees only its own actions, and can approve none."),
        (name = "operator", description = "Only `countersign serve` has these routes."),
        (name = "gate", description = "These need no credential.")
    ),
    components(schemas(Problem))
)]
struct Preamble;

pub fn router(routes: Routes) -> Router<Front> {
    let (router, api) = described(routes).split_for_parts();
    let text = api.to_json().expect("a description serialises");
    router.layer(Extension(Description(text.into())))
}

fn described(routes: Routes) -> OpenApiRouter<Front> {
    let open = OpenApiRouter::new().routes(routes!(gate)).routes(routes!(description));
    let token = Http::builder().description(Some("The agent's token."));
    let mut router = OpenApiRouter::with_openapi(Preamble::openapi())
        .merge(group("gate", open, None))
        .merge(group(
            "agent",
            agent::routes().merge(calls::routes()).merge(backends::routes()),
            Some(token.build()),
        ));
    if routes == Routes::AgentAndOperator {
        let token = Http::builder().bearer_format("JWT").description(Some(
            "Signed with EdDSA by the operator's key, with the `typ` header `operator+jwt` and the \
             claims `iss` (the operator), `aud` (the gate's id) and `exp` (within 5 minutes).",
        ));
        router = router.merge(group("gate", pairing::routes(), None));
        router = router.merge(group("operator", operator::routes(), Some(token.build())));
    }
    router
}

/// Gives each of the routes its tag, its bearer token and its errors.
fn group(
    name: &str,
    mut router: OpenApiRouter<Front>,
    token: Option<Http>,
) -> OpenApiRouter<Front> {
    let api = router.get_openapi_mut();
    for (path, item) in &mut api.paths.paths {
        for operation in operations(item) {
            let mut statuses = vec![403];
            if token.is_some() {
                operation.security = Some(vec![SecurityRequirement::new(name, [""; 0])]);
                statuses.extend([400, 401, 500, 503]);
            }
            statuses.extend(path.contains("{id}").then_some(404));
            statuses.extend(operation.request_body.is_some().then_some(413));
            let responses = &mut operation.responses.responses;
            statuses.extend(responses.keys().filter_map(|status| status.parse::<u16>().ok()));
            for status in statuses.into_iter().filter(|status| *status >= 400) {
                responses.insert(status.to_string(), problem(status).into());
            }
            responses.values_mut().for_each(describe_events);
            operation.tags = Some(vec![name.to_owned()]);
        }
    }
    if let Some(mut token) = token {
        token.scheme = HttpAuthScheme::Bearer;
        let components = api.components.get_or_insert_default();
        components.add_security_scheme(name, SecurityScheme::Http(token));
    }
    router
}

/// A handler names the data of its events, but the schema of a stream is that of a whole event.
fn describe_events(response: &mut RefOr<Response>) {
    if let RefOr::T(response) = response
        && let Some(RefOr::T(content)) = response.content.get_mut("text/event-stream")
    {
        let data = Object::builder()
            .schema_type(Type::String)
            .content_media_type("application/json")
            .content_schema(content.schema.take());
        content.schema = Some(Object::builder().property("data", data).required("data").into());
    }
}

fn operations(item: &mut PathItem) -> impl Iterator<Item = &mut Operation> {
    let PathItem { get, post, put, patch, delete, .. } = item;
    [get, post, put, patch, delete].into_iter().flatten()
}

fn problem(status: u16) -> Response {
    let at_start_only = [Code::AlreadyRunning, Code::Listen];
    let codes =
        Code::iter().filter(|code| code.status() == status && !at_start_only.contains(code));
    let codes: Vec<_> = codes.map(|code| format!("`{}`", <&str>::from(code))).collect();
    Response::builder()
        .description(format!("The codes of this status: {}", codes.join(", ")))
        .content("application/json", Content::new(Some(Ref::from_schema_name("Problem"))))
        .build()
}

pub fn states() -> Object {
    let names: Vec<&str> = countersign_core::State::iter().map(Into::into).collect();
    let pattern = format!("^(({})?(,|$))*$", names.join("|"));
    Object::builder().schema_type(Type::String).pattern(Some(pattern)).build()
}

/// Only `text` is promised: the other fields follow the window's layout.
pub fn preview() -> Object {
    let text = Object::builder()
        .schema_type(Type::String)
        .description(Some("The whole preview, safe for a terminal. For files, a unified diff."));
    Object::builder().property("text", text).required("text").build()
}

/// Says which gate this is.
#[utoipa::path(
    get,
    path = "/v1/gate",
    responses((status = 200, description = "Its id and its Ed25519 key", body = GateInfo))
)]
async fn gate(State(front): State<Front>) -> Json<GateInfo> {
    Json(front.gate.info().clone())
}

#[derive(Clone)]
struct Description(Arc<str>);

/// Describes the routes of this gate.
#[utoipa::path(
    get,
    path = "/v1/openapi.json",
    responses((status = 200, description = "An OpenAPI 3.1 document", body = Object))
)]
async fn description(Extension(Description(text)): Extension<Description>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], text.to_string())
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use super::*;

    #[test]
    fn the_committed_description_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/openapi.json");
        let api = described(Routes::AgentAndOperator).into_openapi();
        let text = api.to_pretty_json().unwrap() + "\n";
        if env::var_os("UPDATE_OPENAPI").is_some() {
            fs::write(path, &text).unwrap();
        }
        assert!(
            fs::read_to_string(path).unwrap() == text,
            "docs/openapi.json is stale: UPDATE_OPENAPI=1 cargo test --workspace --lib openapi"
        );
    }

    #[test]
    fn every_path_of_the_router_is_described() {
        let (router, api) = described(Routes::AgentAndOperator).split_for_parts();
        // A router shows its paths only in its debug output.
        let debug = format!("{router:?}");
        let mut routed: Vec<_> = debug.split('"').filter(|text| text.starts_with("/v1/")).collect();
        routed.sort();
        assert_eq!(routed, api.paths.paths.keys().collect::<Vec<_>>());
    }

    #[test]
    fn the_desktop_describes_no_operator_route() {
        let paths = described(Routes::Agent).into_openapi().paths.paths;
        assert!(paths.contains_key("/v1/actions"));
        assert!(!paths.keys().any(|path| path.contains("operator")));
    }
}
