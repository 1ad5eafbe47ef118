//! A backend's operations as MCP tools.

use countersign_core::State;
use countersign_tests::backends::{Fault, StandIn, rows};
use countersign_tests::rpc::Rpc;
use countersign_tests::serve::Serve;
use serde_json::{Value, json};

async fn client(serve: &Serve) -> Rpc {
    Rpc::initialized(&mut serve.command(&["mcp", "--hold", "0"])).await
}

fn state(result: &Value) -> &Value {
    &result["_meta"]["countersign/action"]["state"]
}

/// With no handshake and no session.
async fn stateless(serve: &Serve, path: &str, method: &str, params: Value) -> Value {
    let request = reqwest::Client::new()
        .post(format!("{}{path}?hold=0", serve.url))
        .bearer_auth(&serve.token)
        .header("Accept", "application/json, text/event-stream")
        .json(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
    request.send().await.unwrap().json::<Value>().await.unwrap()["result"].take()
}

async fn shop_tools(serve: &Serve, path: &str) -> Vec<Value> {
    let listed = stateless(serve, path, "tools/list", json!({})).await;
    let tools = listed["tools"].as_array().unwrap().iter();
    tools.filter(|tool| tool["name"].as_str().unwrap().starts_with("shop__")).cloned().collect()
}

#[tokio::test]
async fn each_client_has_its_own_provenance_which_outlives_a_restart() {
    let (mut serve, shop) = StandIn::behind_gate(json!({}), "").await;
    let (mut reader, mut other) = (client(&serve).await, client(&serve).await);
    shop.set("shop", "review", "A fine mug.");
    let read = reader.call("shop__get_product", json!({"ids": ["a"]})).await;
    assert_eq!(read["content"][0]["text"], r#"{"facts":{"ids":["a"]}}"#);
    assert!(read["content"][1]["text"].as_str().unwrap().contains("\nA fine mug.\n"));

    serve.restart().await;
    let mut input = rows(&[("a", "price", "90")]);
    input["note"] = "To match the others".into();
    assert_eq!(state(&other.call("shop__price_update", input.clone()).await), "refused");
    assert_eq!(state(&reader.call("shop__price_update", input).await), "staged");
    let action = serve.waiting().await;
    assert_eq!(action.note.as_deref(), Some("To match the others"));
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
    assert_eq!(shop.value("a", "price"), "90");
}

#[tokio::test]
async fn a_client_with_no_session_reads_and_then_stages() {
    let (serve, _shop) = StandIn::behind_gate(json!({}), "").await;
    let call = async |name: &str, arguments: Value| {
        stateless(&serve, "/mcp", "tools/call", json!({"name": name, "arguments": arguments})).await
    };
    let input = rows(&[("a", "price", "90")]);
    assert_eq!(state(&call("shop__price_update", input.clone()).await), "refused");
    call("shop__search", json!({"ids": ["a"]})).await;
    assert_eq!(state(&call("shop__price_update", input).await), "staged");
    assert!(call("shop__refund", json!({})).await.to_string().contains("there is no tool"));
}

#[tokio::test]
async fn the_list_has_what_the_backend_offers_and_the_agent_may_use() {
    let (mut serve, shop) = StandIn::behind_gate(json!({}), "").await;
    shop.fail("/operations", Fault::Answer(503, String::new()));
    let down = shop_tools(&serve, "/mcp").await;
    assert!(down.len() == 1 && down[0]["description"].as_str().unwrap().contains("503"));
    shop.heal();
    assert_eq!(shop_tools(&serve, "/mcp").await.len(), 8);

    serve
        .restart_with(|it| it["agents"][0]["kinds"] = json!(["shop.search", "shop.price_*"]))
        .await;
    let tools = shop_tools(&serve, "/mcp/shop").await;
    let seen = tools.iter().map(|it| json!([it["name"], it["annotations"]["readOnlyHint"]]));
    assert_eq!(
        Value::from_iter(seen),
        json!([["shop__search", true], ["shop__price_update", false]])
    );
}
