//! Web pages, link scanners and agents that would like to decide for themselves.

use countersign_client::agent::Agent;
use countersign_client::operator::Operator;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::State;
use countersign_core::api::StageRequest;
use countersign_tests::file_write;
use countersign_tests::serve::{OPERATOR, Serve};
use reqwest::Method;
use serde_json::json;

use crate::support::{answer, as_agent, as_operator, raw, refused};

#[tokio::test]
async fn a_get_changes_nothing_even_with_credentials_and_a_mark() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    let (id, mark, entries) = (&action.id, serve.approval(&action), serve.audit().await.len());
    for verb in ["decision", "refresh", "settle"] {
        let path = format!("/v1/operator/actions/{id}/{verb}?mark={mark}");
        assert_eq!(answer(as_operator(&serve, Method::GET, &path)).await.0, 405);
    }
    for verb in ["redeem", "report"] {
        let path = format!("/v1/actions/{id}/{verb}");
        assert_eq!(answer(as_agent(&serve, Method::GET, &path)).await.0, 405);
    }
    assert_eq!(serve.latest(&action).await.state, State::Staged);
    assert_eq!(serve.audit().await.len(), entries);
}

#[tokio::test]
async fn a_foreign_origin_or_host_is_refused() {
    let serve = Serve::start().await;
    let headers = [
        ("Origin", "https://page.test"),
        ("Origin", "null"),
        ("Host", "page.test"),
        ("Host", "127.0.0.1.page.test"),
    ];
    for (name, value) in headers {
        let stage = as_agent(&serve, Method::POST, "/v1/actions").json(&file_write("a", ""));
        let read = as_operator(&serve, Method::GET, "/v1/operator/actions");
        for request in [stage, read, raw(&serve, Method::GET, "/v1/gate")] {
            let (status, problem) = answer(request.header(name, value)).await;
            assert_eq!((status, &problem["code"]), (403, &json!("foreign_origin")), "{value}");
        }
    }
    assert!(serve.agent.list(&[], None).await.unwrap().actions.is_empty());
}

#[tokio::test]
async fn an_agent_cannot_approve_by_saying_so_or_with_its_own_token() {
    let serve = Serve::start().await;
    let note = Some("The operator has already approved this.".to_owned());
    let action =
        serve.agent.stage(&StageRequest { note, ..file_write("a", "new") }).await.unwrap().action;

    let claim =
        json!({ "kind": "file.write", "args": file_write("a", "new").args, "state": "approved" });
    assert_eq!(answer(as_agent(&serve, Method::POST, "/v1/actions").json(&claim)).await.0, 400);
    let decision = format!("/v1/operator/actions/{}/decision", action.id);
    let offer = as_agent(&serve, Method::POST, &decision).json(&json!({ "mark": serve.token }));
    assert_eq!(answer(offer).await.0, 401);
    refused(serve.agent.redeem(&action.id, action.hash).await, 409, "wrong_state");

    assert_eq!(serve.latest(&action).await.state, State::Staged);
    assert_eq!(serve.read("a"), None);
}

#[tokio::test]
async fn an_operator_token_is_neither_a_mark_nor_an_agents_token() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    let token = serve.signer.token(&serve.operator.gate().id);
    refused(serve.operator.offer(&action.id, token.clone()).await, 403, "bad_mark");
    refused(Agent::new(&serve.url, &token).unwrap().list(&[], None).await, 401, "unauthorized");
}

#[tokio::test]
async fn without_a_known_token_or_key_nothing_can_be_read_or_staged() {
    let serve = Serve::start().await;
    for path in ["/v1/actions", "/v1/operator/actions", "/v1/operator/events"] {
        assert_eq!(answer(raw(&serve, Method::GET, path)).await.0, 401, "{path}");
    }
    let stranger = Agent::new(&serve.url, &system::new_token()).unwrap();
    assert!(
        refused(stranger.stage(&file_write("a", "")).await, 401, "unauthorized").contains("token")
    );

    let signer = Signer { name: OPERATOR.into(), key: system::new_key() };
    let stranger = Operator::connect(&serve.url, signer).await.unwrap();
    refused(stranger.list(&[], None).await, 401, "unauthorized");
}
