//! A peer whose answer never ends is cut off at its limit in docs/limits.md, within little memory.

use std::convert::Infallible;

use axum::Router;
use axum::body::Body;
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::{request, wait_until};
use futures_util::stream;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::limits::CAPPED;

const JSON: &str = "application/json";

/// The URL of a server that answers everything with 200 and letters without end.
async fn endless(content_type: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let answer = async move || {
        let letters = stream::repeat(Ok::<_, Infallible>(&[b'a'; 1 << 16][..]));
        ([("content-type", content_type)], Body::from_stream(letters))
    };
    tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
    url
}

async fn gate_with(list: &str, peer: Value) -> Serve {
    Serve::start_in(Sandbox::default(), &CAPPED, |settings| settings[list] = json!([peer])).await
}

async fn assert_goes_on(serve: &Serve) {
    serve.approve(&serve.stage_write("after", "new").await).await;
    assert_eq!(serve.read("after").unwrap(), "new");
}

#[tokio::test]
async fn a_backend_or_an_mcp_server_is_cut_off_and_the_gate_goes_on() {
    let at = |url| json!({"name": "peer", "url": url});
    let program = json!({"name": "peer", "command": ["cat", "/dev/zero"]});
    for (list, peer, kind, limit) in [
        ("backends", at(endless(JSON).await), "peer.change", "8 MiB"),
        ("mcp_servers", at(endless(JSON).await), "mcp.peer.tool", "16777216 bytes"),
        // rmcp drops a stream that is too long during the handshake, and does not say why.
        ("mcp_servers", at(endless("text/event-stream").await), "mcp.peer.tool", "closed"),
        ("mcp_servers", program, "mcp.peer.tool", "32 MiB"),
    ] {
        let serve = gate_with(list, peer.clone()).await;
        let refusal = serve.agent.stage(&request(kind, json!({}))).await.unwrap_err().to_string();
        assert!(refusal.contains(limit), "{peer}: {refusal}");
        assert_goes_on(&serve).await;
    }
}

#[tokio::test]
async fn a_connectors_server_is_cut_off_and_shown_as_down() {
    let connector = json!({"name": "peer", "type": "langgraph", "url": endless(JSON).await});
    let serve = gate_with("connectors", connector).await;
    wait_until("an outage that names the limit", async || {
        let down = serve.operator.health().await.unwrap().down;
        down.iter().any(|outage| outage.problem.contains("32 MiB"))
    })
    .await;
    assert_goes_on(&serve).await;
}

#[tokio::test]
async fn a_gate_is_cut_off_by_its_client() {
    let sandbox = Sandbox::default();
    // This limit is itself 256 MiB.
    let mut command = sandbox.command_under(&["prlimit", "--data=805306368"], &["list"]);
    command.env("COUNTERSIGN_URL", endless(JSON).await).env("COUNTERSIGN_TOKEN", "token");
    let output = command.output().await.unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.code() == Some(1) && said.contains("256 MiB"), "{said}");
}
