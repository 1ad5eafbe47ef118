//! Agents that share a server, and servers that share a client.

use countersign_tests::mcp_servers::Scripted;
use countersign_tests::serve::agent_settings;
use countersign_tests::wait_until;

use super::*;

#[tokio::test]
async fn an_agent_hears_the_log_and_progress_of_its_own_calls_only() {
    let bank = Scripted::default();
    let serve = Serve::start_with(|settings| {
        settings["mcp_servers"] = json!([bank.as_program("old")]);
        settings["agents"].as_array_mut().unwrap().push(agent_settings("other", "its-token"));
    })
    .await;
    let mut other = serve.command(&["mcp"]);
    let other = Rpc::initialized(other.env("COUNTERSIGN_TOKEN", "its-token")).await;
    let mut clients = [bridge(&serve, "80").await, other];
    let logged = |client: &Rpc| -> Vec<u64> {
        client
            .unread
            .iter()
            .filter_map(|message| message["params"]["data"]["by"].as_u64())
            .collect()
    };
    wait_until("both to hear the log", async || {
        for (by, client) in clients.iter_mut().enumerate() {
            client.call("look", json!({ "then": "talk", "by": by })).await;
        }
        clients.iter().all(|client| logged(client).len() > 2)
    })
    .await;
    for (by, client) in (0..).zip(&clients) {
        assert!(logged(client).iter().all(|heard| *heard == by), "{:?}", client.unread);
    }

    let [client, _] = &mut clients;
    let meta = json!({ "progressToken": "mine" });
    let pay = json!({ "name": "pay", "arguments": { "then": "talk" }, "_meta": meta });
    let pay = client.send("tools/call", pay).await;
    let waiting = client.notification("notifications/progress").await;
    assert_eq!(waiting["message"], "Waiting for approval in Countersign");
    serve.approve(&serve.waiting().await).await;
    let step = client.message(|message| message["params"]["progress"] == 7.0).await;
    assert_eq!(step["params"]["progressToken"], "mine");
    assert_eq!(said(&client.result(pay).await), "done");
}

#[tokio::test]
async fn a_server_that_is_slow_to_start_holds_up_no_list_and_is_announced() {
    let bank = Scripted::default();
    let mut slow = bank.as_program("old");
    let wait = ["sh", "-c", r#"until [ -e go ]; do sleep 0.1; done; exec "$@""#, "sh"];
    slow["command"].as_array_mut().unwrap().splice(..0, wait.map(Value::from));
    let serve = Serve::start_with(|settings| settings["mcp_servers"] = json!([slow])).await;
    let mut client = bridge(&serve, "0").await;
    let tools = client.ask("tools/list", json!({})).await;
    assert!(names(&tools["tools"]).contains(&"server_is_down"), "{tools}");
    assert!(tools.to_string().contains("slow to start"), "{tools}");

    std::fs::write(bank.file("go"), "").unwrap();
    client.notification("notifications/tools/list_changed").await;
    assert!(names(&client.ask("tools/list", json!({})).await["tools"]).contains(&"pay"));
}
