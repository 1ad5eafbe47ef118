//! Whatever goes wrong, a gated call does not run, and nothing is said against one that has run.

use std::fs;
use std::process::Stdio;

use countersign_core::State;
use countersign_runtimes::Runtime::ClaudeCode;
use serde_json::json;

use crate::support::{ALL, Hook, Rig, after, assert_denied, denial, prompt};

#[tokio::test]
async fn fault_8_input_that_names_no_event_blocks_with_a_reason() {
    for runtime in ALL {
        let rig = Rig::start(runtime).await;
        let posing = br#"{"tool_input": {"hook_event_name": "PostToolUse"}, "#;
        let inputs: [&[u8]; 5] = [b"", b"\xff", b"[]", br#"{"hook_event_name": "Stop"}"#, posing];
        let mut runs: Vec<_> = inputs.map(|input| (rig.command(&[]), input)).into();
        runs.push((rig.command(&["--deadline", "soon"]), b"{}"));
        runs.push((rig.serve.sandbox.command(&["hook", "other"]), b"{}"));
        for (command, input) in runs {
            let output = Hook::start(command, input).await.output().await;
            assert_eq!(output.status.code(), Some(2), "{output:?}");
            assert!(output.stdout.is_empty() && !output.stderr.is_empty(), "{output:?}");
        }
    }
}

#[tokio::test]
async fn fault_8_a_bad_or_oversized_call_is_denied_but_its_report_never_is() {
    for runtime in ALL {
        let rig = Rig::start(runtime).await;
        let mut call = rig.shell("ls");
        let cut = |event: String| event[..event.len() - 1].to_owned();
        let long = |event: String| event + &" ".repeat(32 << 20);
        for (spoil, saying) in [(cut as fn(String) -> String, "malformed"), (long, "32 MiB")] {
            let answer = async |event: String| {
                Hook::start(rig.command(&[]), spoil(event).as_bytes()).await.answer().await
            };
            assert_denied(runtime, &answer(call.to_string()).await, saying);
            assert_eq!(answer(after(&call, json!("")).to_string()).await, json!({}));
        }
        call["tool_input"]["command"] = json!(["ls"]);
        assert_denied(runtime, &rig.answer(&call).await, "`command` must be text");
    }
}

#[tokio::test]
async fn fault_8_the_deadline_clears_the_card_and_blames_nobody() {
    for runtime in ALL {
        let rig = Rig::start(runtime).await;
        let call = rig.shell("echo gated").to_string();
        let hook = Hook::start(rig.command(&["--deadline", "3"]), call.as_bytes()).await;
        let reason = denial(runtime, &hook.answer().await);
        assert!(reason.contains("expired while waiting") && !reason.contains("denied"), "{reason}");
        let none_waits =
            async || rig.actions().await.iter().all(|action| action.state != State::Staged);
        countersign_tests::wait_until("the card to clear", none_waits).await;
    }
}

#[tokio::test]
async fn fault_8_input_that_never_ends_meets_the_deadline() {
    let rig = Rig::start(ClaudeCode).await;
    let mut command = rig.command(&["--deadline", "1"]);
    let mut process = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _open = process.stdin.take();
    assert_eq!(Hook(process).output().await.status.code(), Some(2));
}

#[tokio::test]
async fn fault_8_an_unknown_token_or_no_connection_denies_even_what_would_pass() {
    let rig = Rig::start(ClaudeCode).await;
    let call = rig.shell("ls");
    rig.connect(|link| link.token = "revoked".into());
    assert_denied(ClaudeCode, &rig.answer(&call).await, "does not know this agent's token");

    fs::remove_dir_all(rig.serve.home().join("connections")).unwrap();
    assert_denied(ClaudeCode, &rig.answer(&call).await, "countersign connect");
    assert_eq!(rig.answer(&prompt(&call)).await, json!({}));
    assert_eq!(rig.answer(&after(&call, json!({}))).await, json!({}));
}
