//! The official clients against the reference filesystem, git and everything servers.

use std::{env, fs};

use countersign_tests::peers::{python_bin, script};
use countersign_tests::{cli_binary, wait_until};
use tokio::process::Command;

use super::*;

#[tokio::test]
async fn typescript_v1() {
    works(("node".into(), "mcp_client.mjs"), "v1").await;
}

#[tokio::test]
async fn typescript_v2() {
    works(("node".into(), "mcp_client.mjs"), "v2").await;
}

#[tokio::test]
async fn typescript_v2_in_the_newer_generation() {
    works(("node".into(), "mcp_client.mjs"), "v2-newer").await;
}

#[tokio::test]
async fn python() {
    works((python_bin("python"), "mcp_client.py"), "auto").await;
}

#[tokio::test]
async fn python_waits_for_a_gate_that_is_away() {
    let mut serve = Serve::start().await;
    serve.kill().await;
    let bridge = [cli_binary().display().to_string(), "mcp".into()];
    let mut client = driver(&serve, &(python_bin("python"), "mcp_client.py"), "auto", &bridge);
    let tools = client.ask("tools/list", json!({})).await;
    assert_eq!(names(&tools["tools"]), ["countersign_is_unavailable"]);

    serve.restart().await;
    assert!(said(&client.call("countersign_list", json!({})).await).contains("actions"));
}

/// An interpreter, and its script.
type Driver = (std::path::PathBuf, &'static str);

fn driver(serve: &Serve, (program, name): &Driver, edition: &str, target: &[String]) -> Rpc {
    let mut command = Command::new(program);
    command.arg(script(name)).arg(edition).args(target).current_dir(serve.sandbox.path());
    command.env_clear().env("PATH", env::var_os("PATH").unwrap()).env("HOME", serve.sandbox.path());
    Rpc::spawn(command.env("COUNTERSIGN_URL", &serve.url).env("COUNTERSIGN_TOKEN", &serve.token))
}

async fn git(sandbox: &Sandbox, args: &[&str]) -> String {
    let mut git = Command::new("git");
    git.args(args).current_dir(sandbox.workspace()).env("HOME", sandbox.path());
    let output = git.output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

async fn works(client: Driver, edition: &str) {
    let sandbox = Sandbox::default();
    git(&sandbox, &["init", "--quiet"]).await;
    fs::write(sandbox.workspace().join("readme"), "Hello").unwrap();
    let git_server = json!({ "name": "git", "command": [python_bin("mcp-server-git"), "-r", sandbox.workspace()] });
    let servers = json!([filesystem(&sandbox.workspace()), git_server, everything("all")]);
    let serve = Serve::start_in(sandbox, &[], |settings| settings["mcp_servers"] = servers).await;

    for way in ["stdio", "http"] {
        let target = |hold: &str| match way {
            "stdio" => {
                [cli_binary().to_str().unwrap(), "mcp", "--hold", hold].map(String::from).into()
            }
            _ => vec![format!("{}/mcp?hold={hold}", serve.url)],
        };
        let mut patient = driver(&serve, &client, edition, &target("80"));
        reads(&serve, &mut patient).await;
        is_held(&serve, &mut patient, way).await;

        // The client checks results against the schemas that it has been given.
        let mut hasty = driver(&serve, &client, edition, &target("0"));
        hasty.ask("tools/list", json!({})).await;
        let later = format!("later-{way}");
        let staged = hasty.call("fs__write_file", write_args(&serve, &later, "Later")).await;
        let id = action_in(State::Staged, &staged);
        assert!(staged["isError"] == false && said(&staged).contains(&id), "{staged}");
        hasty.close().await;

        assert_eq!(serve.read(&later), None);
        serve.approve(&serve.waiting().await).await;
        assert_eq!(serve.read(&later).unwrap(), "Later");
        let outcome = patient.call("countersign_outcome", json!({ "id": id })).await;
        assert!(said(&outcome).starts_with("Successfully wrote"), "{outcome}");
        patient.close().await;
    }
}

async fn reads(serve: &Serve, client: &mut Rpc) {
    let before = all_actions(serve).await.len();
    let tools = client.ask("tools/list", json!({})).await;
    for name in ["countersign_outcome", "fs__write_file", "git__git_commit", "all__echo"] {
        assert!(names(&tools["tools"]).contains(&name), "{name} is not in {tools}");
    }
    let read = client
        .call("fs__read_text_file", json!({ "path": serve.workspace().join("readme") }))
        .await;
    assert_eq!(
        (said(&read).as_str(), &read["structuredContent"]["content"]),
        ("Hello", &json!("Hello"))
    );
    let status = client.call("git__git_status", json!({ "repo_path": serve.workspace() })).await;
    assert!(said(&status).contains("readme"), "{status}");

    let steps = json!({ "duration": 0.2, "steps": 2 });
    // A client drops progress that it reads together with the result.
    wait_until("the server's progress", async || {
        client.call("all__trigger-long-running-operation", steps.clone()).await;
        client.unread.iter().any(|it| it["params"]["total"].as_f64() == Some(2.0))
    })
    .await;

    let resource = client.ask("resources/list", json!({})).await["resources"][0].take();
    let contents = client.ask("resources/read", json!({ "uri": resource["uri"] })).await;
    assert_eq!(contents["contents"][0]["uri"], resource["uri"]);
    let templates = client.ask("resources/templates/list", json!({})).await;
    assert!(!names(&templates["resourceTemplates"]).is_empty());

    let prompts = client.ask("prompts/list", json!({})).await;
    assert!(names(&prompts["prompts"]).contains(&"all__args-prompt"), "{prompts}");
    let prompt = json!({ "name": "all__args-prompt", "arguments": { "city": "Oslo" } });
    assert!(client.ask("prompts/get", prompt).await["messages"].to_string().contains("Oslo"));
    let completion = json!({
        "ref": { "type": "ref/prompt", "name": "all__completable-prompt" },
        "argument": { "name": "department", "value": "Eng" },
    });
    let completion = client.ask("completion/complete", completion).await;
    assert_eq!(completion["completion"]["values"], json!(["Engineering"]));
    assert_eq!(all_actions(serve).await.len(), before);
}

async fn is_held(serve: &Serve, client: &mut Rpc, name: &str) {
    let call = client.send_call("fs__write_file", write_args(serve, name, "Approved")).await;
    client.message(|it| it["params"]["message"] == "Waiting for approval in Countersign").await;
    assert_eq!(serve.read(name), None);
    serve.approve(&serve.waiting().await).await;
    let result = client.result(call).await;
    assert!(
        result["structuredContent"]["content"].as_str().unwrap().starts_with("Successfully wrote")
    );
    assert_eq!(serve.read(name).unwrap(), "Approved");

    let add = json!({ "repo_path": serve.workspace(), "files": [name] });
    let is_added = async || git(&serve.sandbox, &["ls-files"]).await.lines().any(|it| it == name);
    let call = client.send_call("git__git_add", add.clone()).await;
    serve.discard(&serve.waiting().await, "Not yet").await;
    let result = client.result(call).await;
    assert!(said(&result).contains("The operator (ops) discarded it: Not yet."), "{result}");
    assert!(!is_added().await);

    let call = client.send_call("git__git_add", add).await;
    serve.approve(&serve.waiting().await).await;
    action_in(State::Applied, &client.result(call).await);
    assert!(is_added().await);
}
