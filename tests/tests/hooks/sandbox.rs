//! Calls that leave their runtime's sandbox.

use countersign_core::policy::Cause;
use countersign_core::{Flag, State};
use countersign_runtimes::Runtime::{ClaudeCode, Codex};
use serde_json::json;

use crate::support::{Rig, after, behavior, prompt};

const POLICY: &str = "\
default_effect: pass
rules:
  - {id: make, effect: allow, when: \"command.program == 'make'\"}
  - {id: edits, effect: allow, actions: ['file.*']}
  - {id: fetch, effect: allow, when: \"command.text == 'make fetch' && has(args.unsandboxed)\"}
";

#[tokio::test]
async fn only_a_rule_that_says_so_lets_claude_code_out() {
    let rig = Rig::start_with(ClaudeCode, POLICY, |_| {}).await;
    let outside =
        |line| rig.before("Bash", json!({"command": line, "dangerouslyDisableSandbox": true}));
    for call in [rig.shell("make"), outside("make fetch")] {
        assert_eq!(rig.answer(&call).await["hookSpecificOutput"]["permissionDecision"], "allow");
    }
    for line in ["make", "make fetch && make"] {
        let action = rig.card(&outside(line)).await;
        assert_eq!(rig.args(&action).await["unsandboxed"], true);
        assert!(action.flags.contains(&Flag::Unsandboxed));
        assert_eq!(action.ruling.unwrap().cause, Cause::Unsandboxed);
    }
}

#[tokio::test]
async fn a_rule_that_allowed_a_call_does_not_answer_its_escalation() {
    let rig = Rig::start_with(Codex, POLICY, |_| {}).await;
    for call in [rig.shell("make"), rig.patch("*** Add File: a\n+a\n")] {
        assert_eq!(rig.answer(&call).await, json!({}));
        let hook = rig.send(&prompt(&call)).await;
        let action = rig.serve.waiting().await;
        assert!(action.flags.contains(&Flag::Unsandboxed));
        rig.serve.approve(&action).await;
        assert_eq!(behavior(&hook.answer().await), "allow");
        rig.answer(&after(&call, json!("done"))).await;
    }
    let states: Vec<_> = rig.actions().await.iter().map(|action| action.state).collect();
    assert_eq!(states, [State::Applied; 4]);
}
