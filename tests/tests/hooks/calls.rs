//! The events of one call: who is asked, how often, and what clears a card.

use countersign_core::api::StageRequest;
use countersign_core::call::{Ask, Call, Heard};
use countersign_core::policy::Cause;
use countersign_core::{Digest, Json, State};
use countersign_runtimes::Runtime::{ClaudeCode, Codex, Gemini};
use countersign_tests::serve::signal;
use futures_util::future::join_all;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{ALL, DEFAULT, Rig, after, assert_denied, behavior, prompt};

#[tokio::test]
async fn an_approval_is_redeemed_before_it_is_said_and_the_report_is_bounded() {
    let allows = [
        json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}),
        json!({}),
        json!({"decision": "allow"}),
    ];
    for (runtime, allow) in ALL.into_iter().zip(allows) {
        let rig = Rig::start(runtime).await;
        let call = rig.shell("echo gated");
        let hook = rig.send(&call).await;
        let action = rig.serve.waiting().await;
        assert_eq!(action.session.as_deref(), Some("session-1"));
        assert_eq!(action.folder.as_deref(), rig.serve.workspace().to_str());
        assert_eq!(rig.args(&action).await["cwd_assumed"] == true, runtime == Codex);

        rig.serve.approve(&action).await;
        assert_eq!(hook.answer().await, allow);
        assert_eq!(rig.serve.latest(&action).await.state, State::Released);

        assert_eq!(rig.answer(&after(&call, json!("x".repeat(2 << 20)))).await, json!({}));
        let action = rig.serve.latest(&action).await;
        assert_eq!(action.state, State::Applied);
        assert!((100..10_000).contains(&action.result.unwrap().to_string().len()));
    }
}

#[tokio::test]
async fn fault_15_reads_are_not_asked_about_under_the_default_policy() {
    let rig = Rig::start_with(ClaudeCode, DEFAULT, |_| {}).await;
    rig.serve.write("a.rs", "one\n");
    for call in [
        rig.before("Read", json!({"file_path": "/etc/hosts"})),
        rig.before("Grep", json!({"pattern": "x"})),
        rig.before("odd", json!("text")),
        rig.before("odd", json!([1])),
        rig.before("odd", json!(null)),
        rig.shell("git status && ls -la | head"),
        rig.edit("a.rs", "one", "two"),
        rig.edit("a.rs", "is not there", "two"),
        rig.before("Write", json!({"file_path": "../elsewhere/b.rs", "content": ""})),
    ] {
        assert_eq!(rig.answer(&call).await, json!({}), "{call}");
        assert_eq!(rig.answer(&after(&call, json!({}))).await, json!({}));
    }
    assert!(rig.actions().await.is_empty());
}

#[tokio::test]
async fn fault_15_retries_of_a_call_join_and_only_one_is_released() {
    let rig = Rig::start(ClaudeCode).await;
    let call = rig.shell("echo gated");
    let hooks = join_all([&call; 4].map(|call| rig.send(call))).await;
    rig.serve.approve(&rig.serve.waiting().await).await;
    let answers = join_all(hooks.into_iter().map(|hook| hook.answer())).await;
    let allowed = |it: &&Value| it["hookSpecificOutput"]["permissionDecision"] == "allow";
    assert_eq!((answers.iter().filter(allowed).count(), rig.actions().await.len()), (1, 1));

    // Once it has run, the same id is a new call.
    rig.answer(&after(&call, json!({}))).await;
    let hook = rig.send(&call).await;
    rig.serve.discard(&rig.serve.waiting().await, "once is enough").await;
    assert_denied(ClaudeCode, &hook.answer().await, "decided against it: once is enough.");
    assert_denied(ClaudeCode, &rig.answer(&call).await, "once is enough");
}

#[tokio::test]
async fn an_approval_answers_one_prompt_of_its_own_call() {
    let rig = Rig::start(Codex).await;
    let call = rig.shell("echo gated");
    let hook = rig.send(&call).await;
    rig.serve.approve(&rig.serve.waiting().await).await;
    hook.answer().await;

    let mut asking = prompt(&call);
    asking["tool_input"]["description"] = json!("needs the network");
    assert_eq!(behavior(&rig.answer(&asking).await), "allow");
    assert_eq!(rig.actions().await.len(), 1);

    let again = rig.send(&asking).await;
    let second = rig.serve.waiting().await;
    assert_eq!(second.note.as_deref(), Some("needs the network"));
    rig.serve.discard(&second, "no").await;
    assert_eq!(behavior(&again.answer().await), "deny");
}

#[tokio::test]
async fn an_approval_does_not_answer_the_prompt_of_a_twin_that_passed() {
    let rig = Rig::start(ClaudeCode).await;
    let hook = rig.send(&rig.shell("echo gated")).await;
    rig.serve.approve(&rig.serve.waiting().await).await;
    hook.answer().await;

    let lenient = "version: 1\nid: lenient\ndefault_effect: pass\n";
    std::fs::write(rig.serve.sandbox.path().join("policy.yaml"), lenient).unwrap();
    let twin = rig.shell("echo gated");
    assert_eq!(rig.answer(&twin).await, json!({}));
    let _hook = rig.send(&prompt(&twin)).await;
    assert_eq!(rig.serve.waiting().await.ruling.unwrap().cause, Cause::NoRuntime);
}

#[tokio::test]
async fn fault_16_a_prompt_answered_in_the_terminal_clears_its_card() {
    let rig = Rig::start(ClaudeCode).await;
    let call = rig.shell("make");
    let hook = rig.send(&prompt(&call)).await;
    let action = rig.serve.waiting().await;

    rig.answer(&after(&rig.shell("make other"), json!({}))).await;
    assert_eq!(rig.serve.latest(&action).await.state, State::Staged);
    rig.answer(&after(&call, json!({}))).await;
    assert_eq!(rig.serve.latest(&action).await.state, State::AnsweredElsewhere);
    assert_eq!(hook.answer().await, json!({}));
}

#[tokio::test]
async fn fault_16_a_hook_that_is_cancelled_or_killed_clears_its_card() {
    for with in [Signal::TERM, Signal::KILL] {
        let rig = Rig::start(Gemini).await;
        let hook = rig.send(&rig.shell("echo gated")).await;
        let action = rig.serve.waiting().await;
        signal(&hook.0, with);
        rig.until(&action, State::AnsweredElsewhere).await;
        if with == Signal::TERM {
            assert_denied(Gemini, &hook.answer().await, "cancelled");
        }
    }
}

#[tokio::test]
async fn a_card_outlasts_a_restart_of_the_gate() {
    let mut rig = Rig::start(Gemini).await;
    let call = rig.shell("echo gated");
    let hook = rig.send(&call).await;
    let action = rig.serve.waiting().await;
    rig.serve.stop(Signal::TERM).await;
    rig.serve.restart().await;
    rig.serve.approve(&action).await;
    assert_eq!(hook.answer().await, json!({"decision": "allow"}));

    rig.serve.restart().await;
    rig.answer(&after(&call, json!({"error": {"message": "no such program"}}))).await;
    assert_eq!(rig.serve.latest(&action).await.state, State::Failed);
}

#[tokio::test]
async fn an_edit_that_a_runtime_cannot_take_runs_nothing() {
    for (runtime, from, to) in [(Gemini, "\"cc\"", "\"bcc\""), (Codex, "Ann", "Bo")] {
        let rig = Rig::start(runtime).await;
        let call = rig.before("mail_send", json!({"to": "Ann", "cc": "Cy"}));
        let hook = rig.send(&if runtime == Codex { prompt(&call) } else { call }).await;
        let edited = rig.approve_edited(&rig.serve.waiting().await, from, to).await;
        let answer = hook.answer().await.to_string();
        assert!(answer.contains("\"deny\"") && answer.contains(to.trim_matches('"')), "{answer}");
        assert_eq!(rig.serve.latest(&edited).await.state, State::Discarded);
    }
    let rig = Rig::start(ClaudeCode).await;
    let hook = rig.send(&rig.shell("rm gated")).await;
    rig.approve_edited(&rig.serve.waiting().await, "/workspace", "/other").await;
    assert_denied(ClaudeCode, &hook.answer().await, "/other");
}

#[tokio::test]
async fn every_tool_that_runs_a_command_is_judged_as_one() {
    let rig = Rig::start(ClaudeCode).await;
    for (tool, command, cause) in
        [("Monitor", "tail -f gated", Cause::Rule), ("PowerShell", "ls", Cause::Opaque)]
    {
        let hook = rig.send(&rig.before(tool, json!({ "command": command }))).await;
        let action = rig.serve.waiting().await;
        assert_eq!((&*action.kind, action.ruling.as_ref().unwrap().cause), ("command.run", cause));
        rig.serve.discard(&action, "no").await;
        hook.answer().await;
    }
    let allowed = rig.answer(&rig.before("trusted", json!({}))).await;
    assert_eq!(allowed["hookSpecificOutput"]["permissionDecision"], "allow");
}

#[tokio::test]
async fn questions_to_the_user_are_left_to_the_terminal() {
    let rig = Rig::start(ClaudeCode).await;
    assert_eq!(rig.answer(&prompt(&rig.before("AskUserQuestion", json!({})))).await, json!({}));
    assert!(rig.actions().await.is_empty());
}

#[tokio::test]
async fn an_id_that_a_later_turn_uses_again_is_a_new_call() {
    for (runtime, key) in [(ClaudeCode, "prompt_id"), (Codex, "turn_id")] {
        let rig = Rig::start(runtime).await;
        let mut call = rig.shell("echo gated");
        for turn in ["first", "second"] {
            call[key] = json!(turn);
            let hook = rig.send(&call).await;
            let action = rig.serve.approve(&rig.serve.waiting().await).await.action;
            hook.answer().await;
            assert_eq!(rig.serve.latest(&action).await.state, State::Released);
        }
    }
}

#[tokio::test]
async fn calls_that_lose_the_race_for_an_allowance_pass() {
    let policy = "default_effect: pass\nrules:\n\
                  - {id: few, effect: allow, when: \"recent('tool.*', '1h') < 2\"}";
    let rig = Rig::start_with(ClaudeCode, policy, |_| {}).await;
    let ask = |_| Ask {
        call: Call { digest: Digest::ZERO, id: None },
        request: StageRequest { runtime_decides: true, ..StageRequest::new("tool.a", Json::Null) },
        turn: None,
        is_inner: false,
    };
    let asks: Vec<_> = (0..20).map(ask).collect();
    let heard = join_all(asks.iter().map(|ask| rig.serve.agent.ask(ask))).await;
    assert_eq!(heard.iter().filter(|it| matches!(it, Ok(Heard::Pass))).count(), 18, "{heard:?}");
}
