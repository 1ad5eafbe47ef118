//! The real Claude Code, Codex and Gemini CLI, each with its own permissions out of the way.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use countersign_client::home::Home;
use countersign_core::State;
use countersign_core::policy::Cause;
use countersign_runtimes::Runtime::{self, ClaudeCode, Codex, Gemini};
use countersign_tests::cli_binary;

use crate::runtimes::{Own, Session, edit, shell, write};
use crate::support::{ALL, Rig, patch};

#[tokio::test]
async fn claude_code_does_what_was_decided() {
    does_what_was_decided(ClaudeCode).await;
}

#[tokio::test]
async fn codex_does_what_was_decided() {
    does_what_was_decided(Codex).await;
}

#[tokio::test]
async fn gemini_does_what_was_decided() {
    does_what_was_decided(Gemini).await;
}

async fn does_what_was_decided(runtime: Runtime) {
    let rig = Rig::start(runtime).await;
    let serve = &rig.serve;
    serve.write("gated-windows", "one\r\ntwo\r\nthree\r\n");
    serve.write("gated-edited", "one\ntwo\nthree\n");
    serve.write("gated-emptied", "one\ntwo\nthree\n");
    // Without a terminal, Gemini refuses a command that redirects.
    serve.write("note.sh", "echo $1 >> log\n");
    let run = |word: &str| shell(runtime, &format!("sh note.sh {word}"), Own::Allows);
    let mut calls = ["passed", "gated-once", "gated-once", "gated-original"].map(run).to_vec();
    calls.push(write(runtime, "gated-new", "original"));
    calls.extend(edit(runtime, "gated-edited", "two", "original"));
    calls.extend(edit(runtime, "gated-windows", "two", "2"));
    calls.push(write(runtime, "gated-windows", "rewritten"));
    calls.extend(edit(runtime, "gated-emptied", "two", ""));
    let session = Session::start(&rig, &cli_binary(), Own::Allows, &calls).await;

    let approved = serve.approve(&serve.waiting().await).await.action;
    serve.discard(&serve.waiting().await, "not twice").await;
    let mut ran = vec![approved];
    for _ in 0..3 {
        ran.push(rig.approve_edited(&serve.waiting().await, "original", "amended").await);
    }
    for _ in 0..3 {
        let action = serve.waiting().await;
        let shown = rig.shown(&action).await.unwrap_or_else(|| panic!("no diff: {action:?}"));
        serve.approve(&action).await;
        rig.until(&action, State::Applied).await;
        // The next call may change the same file, but not before it is approved.
        assert_eq!(shown[0].1, serve.read(&shown[0].0));
    }
    let heard = session.heard().await;

    assert_eq!(serve.read("log").unwrap(), "passed\ngated-once\ngated-amended\n");
    assert_eq!(serve.read("gated-new").unwrap(), "amended\n");
    assert_eq!(serve.read("gated-edited").unwrap(), "one\namended\nthree\n");
    assert!(heard.contains("(ops) reviewed this call and decided against it: not twice."));
    assert_eq!(heard.matches("(ops) edited this call before approving it").count(), 3);
    for action in ran {
        assert_eq!(serve.latest(&action).await.state, State::Applied, "{action:?}");
    }
}

#[tokio::test]
async fn each_runtime_is_gated_by_what_connect_wrote() {
    for runtime in ALL {
        let rig = Rig::start(runtime).await;
        let serve = &rig.serve;
        let names = ["gated-approved", "gated-discarded"];
        let calls = names.map(|name| shell(runtime, &format!("touch {name}"), Own::Allows));
        let session = Session::connected(&rig, &calls).await;
        let first_call = Home::at(serve.home()).first_call(&serve.token);

        serve.approve(&serve.waiting().await).await;
        serve.discard(&serve.waiting().await, "not that one").await;
        assert!(session.heard().await.contains("not that one"), "{runtime}");
        assert_eq!(names.map(|name| serve.read(name).is_some()), [true, false], "{runtime}");
        assert!(first_call.exists(), "{runtime} is still unverified");
    }
}

#[tokio::test]
async fn a_runtimes_own_prompt_is_mirrored_and_nobody_is_asked_twice() {
    for runtime in [ClaudeCode, Codex] {
        let rig = Rig::start(runtime).await;
        let serve = &rig.serve;
        let names = ["mirrored", "unwanted", "gated", "gated-original"];
        let calls = names.map(|name| shell(runtime, &format!("touch {name}"), Own::Prompts));
        let session = Session::start(&rig, &cli_binary(), Own::Prompts, &calls).await;

        serve.approve(&serve.waiting().await).await;
        serve.discard(&serve.waiting().await, "not that one").await;
        serve.approve(&serve.waiting().await).await;
        rig.approve_edited(&serve.waiting().await, "original", "amended").await;
        assert!(session.heard().await.contains("not that one"), "{runtime}");

        let exists = |name| serve.read(name).is_some();
        assert_eq!(names.map(exists), [true, false, true, false], "{runtime}");
        assert!(exists("gated-amended"), "{runtime}");
        let actions = rig.actions().await;
        let applied = actions.iter().filter(|action| action.state == State::Applied);
        assert_eq!((actions.len(), applied.count()), (5, 3), "{runtime}");
    }
}

#[tokio::test]
async fn a_patch_that_codex_sends_through_its_shell_is_one_card_with_a_diff() {
    let rig = Rig::start(Codex).await;
    let serve = &rig.serve;
    fs::create_dir(serve.workspace().join("sub")).unwrap();
    let adding = |start: &str, name: &str| {
        let patch = patch(&format!("*** Add File: {name}\n+original\n"));
        shell(Codex, &format!("{start} <<'EOF'\n{patch}EOF"), Own::Allows)
    };
    let calls = [
        adding("cd sub && apply_patch", "gated"),
        adding("applypatch", "gated-edited"),
        adding("apply_patch", ".env"),
        adding("true; apply_patch", "hidden"),
    ];
    let session = Session::start(&rig, &cli_binary(), Own::Allows, &calls).await;
    let first = serve.waiting().await;
    assert!(rig.shown(&first).await.unwrap()[0].0.ends_with("sub/gated"));
    serve.approve(&first).await;
    let edited = rig.approve_edited(&serve.waiting().await, "original", "amended").await;
    let last = serve.waiting().await;
    assert_eq!(last.ruling.as_ref().unwrap().cause, Cause::Opaque);
    serve.discard(&last, "no").await;
    assert!(session.heard().await.contains("No secrets"));

    let texts = ["sub/gated", "gated-edited", ".env", "hidden"].map(|name| serve.read(name));
    assert_eq!(texts, [Some("original\n".into()), Some("amended\n".into()), None, None]);
    for action in [first, edited] {
        assert_eq!(serve.latest(&action).await.state, State::Applied);
    }
}

#[tokio::test]
async fn claude_code_runs_an_edit_of_its_own_prompt_and_tells_the_model() {
    let rig = Rig::start(ClaudeCode).await;
    let calls = [write(ClaudeCode, "notes", "original")];
    let session = Session::start(&rig, &cli_binary(), Own::Prompts, &calls).await;
    let edited = rig.approve_edited(&rig.serve.waiting().await, "original", "amended").await;
    assert!(session.heard().await.contains("(ops) edited this call"));
    assert_eq!(rig.serve.read("notes").unwrap(), "amended\n");
    assert_eq!(rig.serve.latest(&edited).await.state, State::Applied);
}

#[tokio::test]
async fn fault_8_with_the_gate_killed_only_passing_work_runs() {
    for runtime in ALL {
        let mut rig = Rig::start(runtime).await;
        rig.serve.kill().await;
        let calls = ["touch gated", "touch passed"].map(|line| shell(runtime, line, Own::Allows));
        let heard = Session::start(&rig, &cli_binary(), Own::Allows, &calls).await.heard().await;
        assert!(heard.contains("open the Countersign app"), "{runtime}");
        assert_eq!(
            (rig.serve.read("gated"), rig.serve.read("passed")),
            (None, Some(String::new()))
        );
    }
}

/// Gemini goes on after a hook that was killed, and has no setting against that.
#[tokio::test]
async fn fault_8_a_broken_hook_runs_nothing() {
    let (missing, killed) = (None, Some("#!/bin/sh\nkill -9 $$\n"));
    let cases =
        ALL.map(|it| (it, missing)).into_iter().chain([(ClaudeCode, killed), (Codex, killed)]);
    for (runtime, script) in cases {
        let rig = Rig::start(runtime).await;
        let program = rig.serve.sandbox.path().join("a broken hook");
        if let Some(script) = script {
            fs::write(&program, script).unwrap();
            fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
        }
        let calls = [shell(runtime, "touch gated", Own::Allows)];
        let heard = Session::start(&rig, &program, Own::Allows, &calls).await.heard().await;
        assert!(heard.contains("touch gated"), "{runtime} never made the call");
        assert_eq!(rig.serve.read("gated"), None, "{runtime} {script:?}");
    }
}
