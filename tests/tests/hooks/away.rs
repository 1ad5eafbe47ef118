//! With the gate away, its signed copy of the policy decides what goes on.

use std::fs;

use countersign_core::State;
use countersign_runtimes::Runtime::{ClaudeCode, Gemini};
use countersign_tests::wait_until;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::{ALL, Hook, POLICY, Rig, after, assert_denied, prompt};

const HOW_TO_START: &str = "open the Countersign app";

#[tokio::test]
async fn fault_8_only_what_the_policy_passes_goes_on_without_the_gate() {
    for runtime in ALL {
        let mut rig = Rig::start(runtime).await;
        rig.serve.write("a", "one\n");
        rig.serve.kill().await;
        for call in [rig.shell("ls"), rig.edit("a", "one", "two"), rig.edit(".git/a", "1", "2")] {
            assert_eq!(rig.answer(&call).await, json!({}), "{call}");
            assert_eq!(rig.answer(&after(&call, json!({}))).await, json!({}));
        }
        for call in [
            rig.shell("echo gated"),
            rig.edit(".env", "one", "two"),
            rig.edit("../policy.yaml", "one", "two"),
            rig.before("trusted", json!({})),
            rig.before("counted", json!({})),
        ] {
            assert_denied(runtime, &rig.answer(&call).await, HOW_TO_START);
        }
        if runtime != Gemini {
            assert_eq!(rig.answer(&prompt(&rig.shell("ls"))).await, json!({}));
        }
    }
}

#[tokio::test]
async fn the_copy_follows_the_policy_and_is_of_no_use_once_altered() {
    let only_commands =
        |it: &mut serde_json::Value| it["agents"][0]["kinds"] = json!(["command.*"]);
    let mut rig = Rig::start_with(ClaudeCode, POLICY, only_commands).await;
    let copy = rig.serve.home().join("policy.signed");
    fs::write(rig.serve.sandbox.path().join("policy.yaml"), POLICY.replace("gated", "stricter"))
        .unwrap();
    let is_new = async || fs::read_to_string(&copy).is_ok_and(|it| it.contains("stricter"));
    wait_until("the copy to be rewritten", is_new).await;
    rig.serve.kill().await;

    let call = rig.shell("echo gated");
    assert_eq!(rig.answer(&call).await, json!({}));
    assert_denied(ClaudeCode, &rig.answer(&rig.shell("echo stricter")).await, HOW_TO_START);
    assert_denied(ClaudeCode, &rig.answer(&rig.before("Read", json!({}))).await, "may not");
    rig.connect(|link| link.token = "revoked".into());
    assert_denied(ClaudeCode, &rig.answer(&call).await, "may not");

    rig.connect(|_| {});
    fs::write(&copy, fs::read_to_string(&copy).unwrap().replace("stricter", "milder")).unwrap();
    assert_denied(ClaudeCode, &rig.answer(&call).await, "no verified copy");
}

#[tokio::test]
async fn a_hook_with_only_the_environment_pins_the_key_of_its_gate() {
    let mut rig = Rig::start(Gemini).await;
    let call = rig.shell("ls").to_string();
    let answer = async |rig: &Rig| {
        Hook::start(rig.serve.command(&["hook", "gemini"]), call.as_bytes()).await.answer().await
    };
    rig.serve.kill().await;
    assert_denied(Gemini, &answer(&rig).await, "no verified copy");
    rig.serve.restart().await;
    assert_eq!(answer(&rig).await, json!({}));
    rig.serve.kill().await;
    assert_eq!(answer(&rig).await, json!({}));
}

#[tokio::test]
async fn fault_8_a_gate_that_hangs_counts_as_away() {
    let rig = Rig::start(Gemini).await;
    kill_process(Pid::from_raw(rig.serve.pid().cast_signed()).unwrap(), Signal::STOP).unwrap();
    let (gated, passing) = (rig.shell("echo gated"), rig.shell("ls"));
    let (gated, passing) = tokio::join!(rig.answer(&gated), rig.answer(&passing));
    assert_denied(Gemini, &gated, HOW_TO_START);
    assert_eq!(passing, json!({}));
}

#[tokio::test]
#[ignore = "scripts/test --peers"]
async fn fault_16_a_card_whose_hook_gave_up_is_cleared_after_the_gate_returns() {
    let mut rig = Rig::start(Gemini).await;
    let hook = rig.send(&rig.shell("echo gated")).await;
    let action = rig.serve.waiting().await;
    rig.serve.stop(Signal::TERM).await;
    assert_denied(Gemini, &hook.answer().await, HOW_TO_START);
    rig.serve.restart().await;
    rig.until(&action, State::AnsweredElsewhere).await;
}
