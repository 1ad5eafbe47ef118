//! Requests that the client would not send, and checks of refusals.

use std::fmt::Debug;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign_client::Error;
use countersign_core::api::StageRequest;
use countersign_core::{Action, Json};
pub use countersign_tests::serve::requests::{as_agent, as_operator, raw};
use countersign_tests::serve::{Sandbox, Serve};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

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

/// A gate with `variables` in its environment, and all that it logs in `gate.log`.
pub async fn serve_with(variables: &[(&str, String)], change: impl FnOnce(&mut Value)) -> Serve {
    let assignments: Vec<_> = variables.iter().map(|(name, it)| format!("{name}={it}")).collect();
    let mut wrapper = vec!["sh", "-c", r#"exec env "$@" 2>gate.log"#, "sh"];
    wrapper.extend(assignments.iter().map(String::as_str));
    Serve::start_in(Sandbox::default(), &wrapper, change).await
}

/// Stages it, approves it, and gives the action as its agent then sees it.
pub async fn perform(serve: &Serve, request: &StageRequest) -> Action {
    let action = serve.agent.stage(request).await.unwrap().action;
    serve.approve(&action).await;
    serve.latest(&action).await
}

pub fn result(action: &Action) -> Value {
    serde_json::from_str(&action.result.as_ref().expect("a result").to_string()).unwrap()
}

/// Looks in all that the gate tells of `action`, and in every file that it writes.
pub async fn assert_secret_kept(serve: &Serve, action: &Action, secret: &str) {
    let operators = format!("/v1/operator/actions/{}", action.id);
    let agents = format!("/v1/actions/{}", action.id);
    let mut places = vec![
        answer(as_operator(serve, Method::GET, &operators)).await.1.to_string().into_bytes(),
        answer(as_agent(serve, Method::GET, &agents)).await.1.to_string().into_bytes(),
        fs::read(serve.sandbox.path().join("gate.log")).unwrap(),
    ];
    let files = fs::read_dir(serve.home()).unwrap().map(|file| file.unwrap().path());
    places.extend(files.filter_map(|file| fs::read(file).ok()));
    places.extend(serve.sandbox.database.as_deref().map(countersign_tests::postgres::dump));
    let holding = |text: &str| {
        places.iter().filter(|place| String::from_utf8_lossy(place).contains(text)).count()
    };
    assert!(holding(&action.id) >= 3, "both replies and the database name the action");
    // Its start has only letters and digits, so no escaping would hide it.
    assert_eq!(holding(&secret[..8]), 0);
    for skipped in 0..3 {
        assert_eq!(holding(&BASE64_STANDARD.encode(&secret[skipped..][..9])), 0);
    }
}

pub fn temporary_files(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name());
    names.map(|name| name.into_string().unwrap()).filter(|name| name.contains(".tmp")).collect()
}

/// Makes them an hour old, and gives their names.
pub fn age_temporary_files(folder: &Path) -> Vec<String> {
    let (names, earlier) = (temporary_files(folder), SystemTime::now() - Duration::from_secs(3600));
    // One that the gate is writing just now may be gone.
    let files = names.iter().filter_map(|name| fs::File::open(folder.join(name)).ok());
    files.for_each(|file| file.set_modified(earlier).unwrap());
    names
}
