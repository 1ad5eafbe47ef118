//! Outcomes, as an agent's callback endpoint receives them.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use countersign_core::Digest;
use countersign_tests::serve::{AGENT, Serve};
use countersign_tests::servers::{BEARER, ENDPOINT, Security, Server};
use countersign_tests::wait_for;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use serde_json::{Value, json};

use crate::support::{serve_with, tool_call};

async fn calling_back(path: &str) -> (Serve, Server) {
    let server = Server::http(Security::Plain).await;
    let serve = serve_with(&server.variables(), |settings| {
        settings["endpoints"] = server.as_endpoints();
        settings["endpoints"][0]["url"] = json!(format!("http://127.0.0.1:{}{path}", server.port));
        settings["agents"][0]["callback"] = json!(ENDPOINT);
    })
    .await;
    (serve, server)
}

async fn posts(server: &Server, count: usize) -> Vec<Value> {
    wait_for("a callback", async || Some(server.received()).filter(|all| all.len() >= count)).await
}

fn action(post: &Value) -> Value {
    serde_json::from_str::<Value>(post["body"].as_str().unwrap()).unwrap()["action"].take()
}

#[tokio::test]
async fn each_outcome_is_posted_with_a_signature_that_any_jwt_library_checks() {
    let (serve, server) = calling_back("/outcomes").await;
    let withdrawn = serve.stage_write("gone", "new").await;
    serve.agent.withdraw(&withdrawn.id).await.unwrap();
    let write = serve.stage_write("a", "new").await;
    serve.approve(&write).await;
    posts(&server, 1).await;
    serve.approve(&serve.agent.stage(&tool_call()).await.unwrap().action).await;
    posts(&server, 2).await;
    serve.discard(&serve.stage_write("b", "new").await, "Not now").await;

    let all = posts(&server, 3).await;
    let states: Vec<_> = all.iter().map(|post| action(post)["state"].take()).collect();
    assert_eq!(states, ["applied", "approved", "discarded"]);
    let headers = &all[0]["headers"];
    assert_eq!(headers["authorization"], format!("Bearer {BEARER}"));

    let gate = serve.operator.gate();
    let key = BASE64_URL_SAFE_NO_PAD.decode(gate.public_key.to_string()).unwrap();
    let mut validation = Validation::new(Algorithm::EdDSA);
    validation.set_audience(&[AGENT]);
    validation.set_issuer(&[&gate.id]);
    let token = headers["countersign-signature"].as_str().unwrap();
    let signed = jsonwebtoken::decode::<Value>(token, &DecodingKey::from_ed_der(&key), &validation);
    let claims = signed.unwrap().claims;
    assert_eq!(claims["sub"], write.id);
    assert_eq!(claims["body_sha256"], Digest::of(all[0]["body"].as_str().unwrap()).to_string());
}

#[tokio::test]
async fn a_refused_post_is_tried_again_under_the_same_key_even_after_a_crash() {
    let (mut serve, server) = calling_back("/status/503").await;
    serve.approve(&serve.stage_write("a", "new").await).await;
    posts(&server, 2).await;
    serve.kill().await;
    let before = server.received().len();
    serve.restart_under(&["env", &format!("BILLING_TOKEN={BEARER}")]).await;

    let all = posts(&server, before + 1).await;
    let key = |post: &Value| post["headers"]["idempotency-key"].clone();
    assert!(all.iter().all(|post| key(post) == key(&all[0]) && action(post)["state"] == "applied"));
}
