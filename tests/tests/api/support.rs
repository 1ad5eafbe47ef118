//! Requests that the client would not send, and checks of refusals.

use std::fmt::Debug;

use countersign_client::Error;
use countersign_core::Json;
use countersign_core::api::StageRequest;
use countersign_tests::PATIENCE;
use countersign_tests::serve::Serve;
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

pub fn raw(serve: &Serve, method: Method, path: &str) -> RequestBuilder {
    let client = Client::builder().no_proxy().tls_certs_only([]).timeout(PATIENCE).build().unwrap();
    client.request(method, format!("{}{path}", serve.url))
}

pub fn as_agent(serve: &Serve, method: Method, path: &str) -> RequestBuilder {
    raw(serve, method, path).bearer_auth(&serve.token)
}

pub fn as_operator(serve: &Serve, method: Method, path: &str) -> RequestBuilder {
    raw(serve, method, path).bearer_auth(serve.signer.token(&serve.operator.gate().id))
}

pub async fn answer(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

/// Checks the status and code of a refusal, and gives its message.
#[track_caller]
pub fn refused<T: Debug>(result: Result<T, Error>, status: u16, code: &str) -> String {
    match result {
        Err(Error::Refused { status: found, problem }) => {
            assert_eq!((found, problem.code.as_str()), (status, code), "{problem}");
            problem.message
        }
        other => panic!("expected {code}, got {other:?}"),
    }
}

/// An action that the agent performs.
pub fn tool_call() -> StageRequest {
    StageRequest::new("tool.deploy", Json::of(&json!({ "site": "shop" })))
}
