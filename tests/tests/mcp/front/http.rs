//! The front's door: tokens, sessions, and requests that are sent again.

use countersign_tests::rpc::initialize_params;
use countersign_tests::serve::agent_settings;
use reqwest::{Method, RequestBuilder};

use super::*;

fn request(serve: &Serve, method: Method, token: &str) -> RequestBuilder {
    let request = reqwest::Client::new().request(method, format!("{}/mcp?hold=3600", serve.url));
    request.bearer_auth(token).header("Accept", "application/json, text/event-stream")
}

fn post(serve: &Serve, token: &str, method: &str, params: Value) -> RequestBuilder {
    let message = json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params });
    request(serve, Method::POST, token).json(&message)
}

async fn session(serve: &Serve) -> String {
    let response = post(serve, &serve.token, "initialize", initialize_params()).send().await;
    response.unwrap().headers()["mcp-session-id"].to_str().unwrap().to_owned()
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn a_session_is_its_agents_and_needs_the_token_every_time() {
    let mut serve = Serve::start_with(|settings| {
        settings["agents"].as_array_mut().unwrap().push(agent_settings("other", "other-token"));
    })
    .await;
    let session = session(&serve).await;
    serve.restart().await;
    let ping =
        |token: &str| post(&serve, token, "ping", json!({})).header("Mcp-Session-Id", &session);
    assert_eq!(status(ping(&serve.token)).await, 200);
    assert_eq!(status(ping("wrong")).await, 401);
    assert_eq!(status(ping("other-token")).await, 404);
    assert_eq!(status(ping(&serve.token).header("Origin", "http://localhost")).await, 403);
    assert_eq!(status(ping(&serve.token).body(vec![b' '; (32 << 20) + 1])).await, 413);

    let of_session =
        |method| request(&serve, method, &serve.token).header("Mcp-Session-Id", &session);
    let stream = of_session(Method::GET).send().await.unwrap();
    assert_eq!(status(of_session(Method::DELETE)).await, 200);
    assert_eq!(stream.text().await.unwrap().trim(), ": open");
    assert_eq!(status(ping(&serve.token)).await, 404);

    let theirs = json!({ "name": "countersign_outcome", "arguments": { "id": serve.stage_write("a", "").await.id } });
    let answer = post(&serve, "other-token", "tools/call", theirs).send().await.unwrap();
    assert!(answer.text().await.unwrap().contains("not_found"));
}

#[tokio::test]
async fn a_request_that_is_sent_again_after_a_lost_stream_gets_the_first_ones_result() {
    let serve = Serve::start().await;
    let session = session(&serve).await;
    let write = json!({ "name": "countersign_write_file", "arguments": { "path": "a", "content": "Text" } });
    let call = || {
        post(&serve, &serve.token, "tools/call", write.clone()).header("Mcp-Session-Id", &session)
    };
    let action = tokio::select! {
        answer = call().send() => panic!("it was not held: {answer:?}"),
        action = serve.waiting() => action,
    };
    serve.approve(&action).await;
    let answer: Value = call().send().await.unwrap().json().await.unwrap();
    assert_eq!(action_in(State::Applied, &answer["result"]), action.id);
    assert_eq!(all_actions(&serve).await.len(), 1);
}

#[tokio::test]
async fn a_cancelled_request_is_let_go_and_stays_staged() {
    let serve = Serve::start().await;
    let session = session(&serve).await;
    let write = json!({ "name": "countersign_write_file", "arguments": { "path": "a", "content": "Text" } });
    let call = post(&serve, &serve.token, "tools/call", write).header("Mcp-Session-Id", &session);
    let call = tokio::spawn(call.send());
    let action = serve.waiting().await;
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 7 } });
    let cancel = request(&serve, Method::POST, &serve.token)
        .header("Mcp-Session-Id", &session)
        .json(&cancel);
    assert_eq!(status(cancel).await, 202);
    assert!(call.await.unwrap().unwrap().text().await.unwrap().contains("cancelled"));
    assert_eq!(serve.latest(&action).await.state, State::Staged);
}
