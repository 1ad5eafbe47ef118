//! Countersign's own files, in places that no rule knows of.

use std::os::unix::fs::symlink;

use countersign_core::policy::Cause;
use countersign_runtimes::Runtime::ClaudeCode;
use serde_json::json;

use crate::support::{Rig, assert_denied};

#[tokio::test]
async fn no_tool_or_command_that_reaches_them_is_passed_or_allowed() {
    let mut rig = Rig::start(ClaudeCode).await;
    let (home, policy) = (rig.serve.home(), rig.serve.sandbox.path().join("policy.yaml"));
    symlink(&policy, rig.serve.workspace().join("link")).unwrap();
    let calls = [
        rig.before("NotebookEdit", json!({"notebook_path": home.join("a.ipynb")})),
        rig.before("trusted", json!({"edits": [{"path": "../policy.yaml"}]})),
        rig.shell(&format!("echo x > {}/policy.signed", home.display())),
        rig.shell("echo x > link"),
        rig.shell("rm ../pol*"),
        rig.shell("rm -r .."),
    ];
    for call in &calls {
        assert_eq!(rig.card(call).await.ruling.unwrap().cause, Cause::OwnFiles, "{call}");
    }
    for call in ["echo x > policy.yaml", "mv a ..", "rm -r ../other"].map(|it| rig.shell(it)) {
        assert_eq!(rig.answer(&call).await, json!({}), "{call}");
    }
    rig.serve.kill().await;
    for call in &calls {
        assert_denied(ClaudeCode, &rig.answer(call).await, "own data or settings");
    }
}
