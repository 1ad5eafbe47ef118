//! `countersign mcp` with a gate that is away or restarts, and with bad input.

use countersign_tests::rpc::initialize_params;
use rustix::process::Signal;

use super::*;

#[tokio::test]
async fn it_says_how_to_start_the_gate_and_has_the_tools_once_it_is_there() {
    let mut serve = Serve::start().await;
    serve.kill().await;
    let mut client = bridge(&serve, "0").await;
    let tools = client.ask("tools/list", json!({})).await;
    assert!(tools["tools"][0]["description"].to_string().contains("open the Countersign app"));
    let write = json!({ "path": "a", "content": "Text" });
    let refused = client.call("countersign_write_file", write.clone()).await;
    assert!(refused["isError"] == true && said(&refused).contains("open the Countersign app"));

    serve.restart().await;
    client.notification("notifications/tools/list_changed").await;
    assert!(all_actions(&serve).await.is_empty());
    assert_eq!(client.call("countersign_is_unavailable", json!({})).await["isError"], false);
    action_in(State::Staged, &client.call("countersign_write_file", write).await);
}

#[tokio::test]
async fn a_held_call_outlives_a_crash_of_the_gate() {
    let mut serve = Serve::start().await;
    let mut client = bridge(&serve, "80").await;
    let call =
        client.send_call("countersign_write_file", json!({ "path": "a", "content": "Text" })).await;
    let action = serve.waiting().await;
    serve.restart().await;
    serve.approve(&action).await;
    assert_eq!(action_in(State::Applied, &client.result(call).await), action.id);
    assert_eq!(all_actions(&serve).await.len(), 1);
}

#[tokio::test]
async fn a_gate_that_stops_answers_what_it_holds() {
    let mut serve = Serve::start().await;
    let mut client = bridge(&serve, "3600").await;
    let call =
        client.send_call("countersign_write_file", json!({ "path": "a", "content": "Text" })).await;
    let action = serve.waiting().await;
    assert!(serve.stop(Signal::TERM).await.success());
    assert_eq!(action_in(State::Staged, &client.result(call).await), action.id);
}

#[tokio::test]
async fn a_wrong_token_or_server_is_named() {
    let serve = Serve::start().await;
    for (token, server, cause) in
        [("wrong", "fs", "belongs to no agent"), (&serve.token, "fs", "has no MCP server")]
    {
        let mut command = serve.command(&["mcp", "--server", server]);
        let mut client = Rpc::initialized(command.env("COUNTERSIGN_TOKEN", token)).await;
        let result = client.call("countersign_list", json!({})).await;
        assert!(result["isError"] == true && said(&result).contains(cause), "{result}");
    }
}

#[tokio::test]
async fn a_bad_line_is_answered_and_the_next_is_served() {
    let serve = Serve::start().await;
    let mut client = Rpc::spawn(&mut serve.command(&["mcp"]));
    let hello =
        json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": initialize_params() });
    client.write(&format!("\u{feff}{hello}\r\n\r\n")).await;
    assert_eq!(client.result(0).await["serverInfo"]["name"], "countersign");

    let too_long = "x".repeat((32 << 20) + 1);
    for (line, code) in [
        ("{", -32700),
        ("[]", -32600),
        (&too_long, -32600),
        (r#"{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":1}}"#, -32600),
        (r#"{"jsonrpc":"2.0","id":"b","method":"actions/approve"}"#, -32601),
    ] {
        client.write(line).await;
        assert_eq!(client.message(|_| true).await["error"]["code"], code);
    }
    assert_eq!(client.ask("ping", json!({})).await, json!({}));
}
