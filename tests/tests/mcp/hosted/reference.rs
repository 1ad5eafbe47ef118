//! The reference git and everything servers.

use std::process::Command;

use countersign_core::{Flag, State};
use countersign_tests::desktop::free_address;
use countersign_tests::mcp_servers::listening;
use countersign_tests::peers::{node_bin, python_bin};
use countersign_tests::serve::Sandbox;
use serde_json::json;

use super::{hosting, hosting_in, perform, said, stage};

#[tokio::test]
async fn git_commits_only_on_approval_even_after_a_restart() {
    let sandbox = Sandbox::default();
    let repository = sandbox.workspace();
    let git = |args: &[&str]| {
        let mut git = Command::new("git");
        git.args(args).current_dir(&repository).env("HOME", &repository);
        String::from_utf8(git.output().unwrap().stdout).unwrap()
    };
    git(&["init"]);
    let server =
        json!({"name": "git", "command": [python_bin("mcp-server-git"), "-r", repository]});
    let mut serve = hosting_in(sandbox, server, "").await;
    serve.write("a.txt", "a");
    perform(&serve, "mcp.git.git_add", json!({"repo_path": repository, "files": ["a.txt"]})).await;
    let args = json!({"repo_path": repository, "message": "Add a"});
    let commit = stage(&serve, "mcp.git.git_commit", args).await;

    serve.restart().await;
    assert_eq!(git(&["log", "--all", "--format=%s"]), "");
    assert_eq!(serve.approve(&commit).await.action.state, State::Applied);
    assert_eq!(git(&["log", "--all", "--format=%s"]), "Add a\n");
}

#[tokio::test]
async fn everything_answers_over_stdio_and_http() {
    let (program, address) = (node_bin("mcp-server-everything"), free_address());
    let mut command = tokio::process::Command::new(&program);
    let _listening = listening(command.arg("streamableHttp"), address).await;
    for server in [
        json!({"name": "all", "command": [program, "stdio"]}),
        json!({"name": "all", "url": format!("http://{address}/mcp")}),
    ] {
        let serve = hosting(server).await;
        let sum = perform(&serve, "mcp.all.get-sum", json!({"a": 2, "b": 40})).await;
        assert!(said(&sum).contains("42") && !sum.flags.contains(&Flag::ChangedTool), "{sum:?}");
        let waiting = serve.operator.list(&[State::Staged], None).await.unwrap().actions;
        assert!(waiting.is_empty(), "a tool that it adds as it starts is no change: {waiting:?}");
    }
}
