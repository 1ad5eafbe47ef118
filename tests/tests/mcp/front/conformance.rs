//! The MCP conformance suite, straight at a server and through the gate with every call approved.

use std::collections::BTreeMap;

use countersign_tests::peers::{python_bin, script};
use tokio::process::Command;

use super::*;

/// The checks that pass directly and not through the gate.
const LOSSES: [&str; 3] = [
    // The gate takes no request with an `Origin`, not even from a page on localhost.
    "2025-11-25 dns-rebinding-protection/localhost-host-valid-accepted",
    // It is made only of a server that answers with streams where it could answer with JSON.
    "2025-11-25 server-sse-multiple-streams/server-sse-streams-functional",
    "2026-07-28 dns-rebinding-protection/localhost-host-valid-accepted",
];

async fn suite(serve: &Serve, url: &str, revision: &str) -> BTreeMap<String, Value> {
    let mut node = Command::new(script(".node22/bin/node"));
    node.arg(script("conformance.mjs")).args([url, revision]).current_dir(serve.sandbox.path());
    node.env_clear().env("HOME", serve.sandbox.path()).env("COUNTERSIGN_TOKEN", &serve.token);
    let approve_all = async {
        loop {
            serve.approve(&serve.waiting().await).await;
        }
    };
    let output = tokio::select! {
        output = node.kill_on_drop(true).output() => output.unwrap(),
        never = approve_all => never,
    };
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[tokio::test]
#[ignore = "scripts/test --peers"]
async fn results_are_the_same_through_the_gate() {
    let mut python = Command::new(python_bin("python"));
    let mut server =
        Rpc::spawn(python.arg("-Wignore").arg(script("conformance_server.py")).env_clear());
    let url = format!("http://127.0.0.1:{}/mcp", server.read().await);
    let serve =
        Serve::start_with(|it| it["mcp_servers"] = json!([{ "name": "suite", "url": url }])).await;

    let mut losses = Vec::new();
    for revision in ["2025-11-25", "2026-07-28"] {
        let direct = suite(&serve, &url, revision).await;
        let gated = suite(&serve, &format!("{}/mcp/suite", serve.url), revision).await;
        for (name, checks) in [("direct", &direct), ("through the gate", &gated)] {
            let count = |status: &str| checks.values().filter(|it| it["status"] == status).count();
            println!("{revision} {name}: {} pass, {} fail", count("SUCCESS"), count("FAILURE"));
            assert!(count("SUCCESS") > 20);
        }
        let mut both = direct.clone();
        both.extend(gated.clone());
        for check in both.into_keys() {
            let [before, after] =
                [&direct, &gated].map(|it| it.get(&check).cloned().unwrap_or_default());
            if (before["status"] == "SUCCESS") != (after["status"] == "SUCCESS") {
                println!("{revision} {check}: {before} became {after}");
                losses
                    .extend((before["status"] == "SUCCESS").then(|| format!("{revision} {check}")));
            }
        }
    }
    assert_eq!(losses, LOSSES);
}
