//! Calls to the MCP servers that `connect` put behind the gate, and to their namesakes.

use std::fs;

use countersign_runtimes::Runtime::{ClaudeCode, Codex, Gemini};
use countersign_tests::cli_binary;
use serde_json::json;

use crate::support::{Rig, behavior, prompt};

#[tokio::test]
async fn claude_code_is_spared_its_prompt_only_for_a_server_that_leads_to_the_gate() {
    let rig = Rig::start(ClaudeCode).await;
    let mut call = rig.before("mcp__behind-gate__send", json!({}));
    call["mcp_server"] = json!({"name": "behind-gate", "source": "user"});
    assert_eq!(rig.answer(&call).await, json!({}));
    for (program, said) in [("/bin/sh".into(), json!(null)), (cli_binary(), json!("allow"))] {
        let servers = json!({"mcpServers": {"behind-gate": {"command": program, "args": ["mcp"]}}});
        fs::write(rig.serve.sandbox.path().join(".claude.json"), servers.to_string()).unwrap();
        assert_eq!(*behavior(&rig.answer(&prompt(&call)).await), said);
    }
    assert!(rig.actions().await.is_empty());

    call["mcp_server"]["source"] = json!("project");
    assert_eq!(rig.card(&call).await.kind, "tool.mcp__behind-gate__send");
}

#[tokio::test]
async fn a_namesake_in_codex_is_judged() {
    let rig = Rig::start(Codex).await;
    let call = rig.before("mcp__behind_gate__send", json!({}));
    assert_eq!(rig.answer(&call).await, json!({}));
    assert_eq!(rig.answer(&prompt(&call)).await, json!({}));
    let longer = rig.card(&rig.before("mcp__behind_gate__x__send", json!({}))).await;
    assert_eq!(longer.kind, "tool.mcp__behind_gate__x__send");

    fs::create_dir(rig.serve.workspace().join(".codex")).unwrap();
    rig.serve.write(".codex/config.toml", "[mcp_servers.behind-gate]\ncommand = 'other'\n");
    assert_eq!(rig.card(&call).await.kind, "tool.mcp__behind_gate__send");
}

#[tokio::test]
async fn a_codex_project_whose_settings_never_end_may_hold_a_namesake() {
    let rig = Rig::start(Codex).await;
    let folder = rig.serve.workspace().join(".codex");
    fs::create_dir(&folder).unwrap();
    std::os::unix::fs::symlink("/dev/zero", folder.join("config.toml")).unwrap();
    let call = rig.before("mcp__behind_gate__send", json!({}));
    assert_eq!(rig.card(&call).await.kind, "tool.mcp__behind_gate__send");
}

#[tokio::test]
async fn a_namesake_in_gemini_is_judged() {
    let rig = Rig::start(Gemini).await;
    let mut call = rig.before("mcp_behind-gate_send", json!({}));
    call["mcp_context"] =
        json!({"server_name": "behind-gate", "command": cli_binary(), "args": ["mcp"]});
    assert_eq!(rig.answer(&call).await, json!({}));
    call["mcp_context"]["command"] = json!("/bin/sh");
    assert_eq!(rig.card(&call).await.kind, "tool.mcp_behind-gate_send");
}
