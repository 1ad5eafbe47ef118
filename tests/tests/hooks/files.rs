//! Edits as diffs: which file policy judges, and what happens when it moves or cannot be shown.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use countersign_core::State;
use countersign_runtimes::Runtime::{ClaudeCode, Codex, Gemini};
use serde_json::json;

use crate::support::{ALL, POLICY, Rig, assert_denied};

#[tokio::test]
async fn an_edit_is_a_diff_with_or_without_a_workspace_and_is_rechecked() {
    for (runtime, has_workspace) in ALL.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let workspaces = if has_workspace { json!(["workspace"]) } else { json!([]) };
        let rig = Rig::start_with(runtime, POLICY, |it| it["workspaces"] = workspaces).await;
        rig.serve.write("gated", "one\ntwo\nthree\n");
        let hook = rig.send(&rig.edit("gated", "two", "2")).await;
        let action = rig.serve.waiting().await;
        let args = rig.args(&action).await;
        assert!(
            args["patch"].as_str().unwrap().ends_with("@@\n one\n-two\n+2\n three\n"),
            "{args}"
        );
        assert_eq!(rig.shown(&action).await.is_some(), has_workspace);

        rig.serve.write("gated", "one\ntwo\nthree\nfour\n");
        rig.serve.approve(&action).await;
        assert_denied(runtime, &hook.answer().await, "Read the file again");
        assert_eq!(rig.serve.latest(&action).await.state, State::Discarded);
    }
}

#[tokio::test]
async fn a_refreshed_edit_is_released() {
    let rig = Rig::start(Gemini).await;
    rig.serve.write("gated", "one\n1\n2\n3\n4\n");
    let hook = rig.send(&rig.edit("gated", "one", "two")).await;
    let action = rig.serve.waiting().await;
    rig.serve.write("gated", "one\n1\n2\n3\n4\n5\n");
    rig.serve.approve(&rig.serve.operator.refresh(&action.id).await.unwrap().action).await;
    assert_eq!(hook.answer().await, json!({"decision": "allow"}));
}

#[tokio::test]
async fn policy_judges_the_file_that_would_really_change() {
    for runtime in ALL {
        let rig = Rig::start(runtime).await;
        let (workspace, outside) = (rig.serve.workspace(), rig.serve.sandbox.path());
        fs::write(outside.join(".env"), "one\n").unwrap();
        symlink(outside.join(".env"), workspace.join("notes")).unwrap();
        symlink("new/.env", workspace.join("dangling")).unwrap();
        let mut names = vec!["notes", "dangling", "missing/../notes"];
        names.extend(if runtime == Gemini { ["%2eenv", "@.env"] } else { ["~/.env", "./.env"] });
        for name in names {
            for old in ["one", "no match"] {
                assert_denied(
                    runtime,
                    &rig.answer(&rig.edit(name, old, "two")).await,
                    "No secrets",
                );
            }
        }
        let own = rig.answer(&rig.edit("../policy.yaml", "version: 1", "version: 2")).await;
        assert_denied(runtime, &own, "Countersign's own");
    }
}

#[tokio::test]
async fn what_cannot_be_previewed_is_judged_by_its_path() {
    let rig = Rig::start(ClaudeCode).await;
    for (name, is_gated) in [("plain", false), ("gated", true)] {
        let path = |kind: &str| rig.serve.workspace().join(format!("{name}-{kind}"));
        fs::write(path("other"), "something else\n").unwrap();
        fs::write(path("binary"), b"one\xff").unwrap();
        fs::write(path("locked"), "one\n").unwrap();
        fs::set_permissions(path("locked"), Permissions::from_mode(0o444)).unwrap();
        File::create(path("huge")).unwrap().set_len(100 << 20).unwrap();

        let edits = ["other", "binary", "locked", "huge", "missing"]
            .map(|kind| rig.edit(path(kind).to_str().unwrap(), "one", "two"));
        let writes = ["locked", "huge"]
            .map(|kind| rig.before("Write", json!({"file_path": path(kind), "content": "two"})));
        for call in edits.iter().chain(&writes) {
            let hook = rig.send(call).await;
            if is_gated {
                let action = rig.serve.waiting().await;
                assert!(rig.args(&action).await["patch"].as_str().unwrap().ends_with("+two\n"));
                rig.serve.approve(&action).await;
            }
            let answer = hook.answer().await;
            let decision = answer["hookSpecificOutput"]["permissionDecision"].as_str();
            assert_eq!(decision, is_gated.then_some("allow"), "{call}: {answer}");
        }
    }
}

#[tokio::test]
async fn every_file_of_a_patch_counts_even_if_the_patch_will_fail() {
    let rig = Rig::start(Codex).await;
    rig.serve.write("a", "one\n");
    for body in [
        "*** Add File: .env\n+x\n*** Update File: a\n-no match\n+x\n",
        "*** Update File: a\n*** Move to: .env\n-one\n+x\n",
        "*** Add File: b\n+x\n  *** Add File: .env\n+x\n",
    ] {
        assert_denied(Codex, &rig.answer(&rig.patch(body)).await, "No secrets");
    }
    let in_and_out = rig.patch("*** Add File: b\n+x\n*** Add File: ../c\n+x\n");
    assert_eq!(rig.answer(&in_and_out).await, json!({}));
}
