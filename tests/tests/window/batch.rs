//! Deciding several requests at once.

use std::collections::HashSet;

use countersign_core::State;
use countersign_tests::desktop::{hook, row};
use serde_json::{Value, json};

use crate::queue::in_session;
use crate::scene::Scene;

fn listed(part: &str, id: &str) -> String {
    format!("{}[data-id='{id}']", hook(part))
}

impl Scene {
    async fn see_stage(&self, stage: &str) -> String {
        self.window.see(&format!("{}[data-stage='{stage}']", hook("batch"))).await
    }

    /// Asks Rust to approve as part of a batch, past the dialog, and gives the error's code.
    async fn approve_in_batch(&self, id: &str) -> Value {
        let hash = self.agent.get(id, Default::default()).await.unwrap().action.hash;
        let script = "return __TAURI_INTERNALS__.invoke('decide_in_batch', arguments[0])
            .then(() => null, (problem) => problem.code)";
        self.window
            .script(script, &[json!({ "id": id, "hash": hash, "decision": "approve" })])
            .await
    }
}

#[tokio::test]
async fn fifty_are_approved_with_one_mark_each_and_the_flagged_stay_out() {
    let scene = Scene::new().await;
    let flagged = scene.stage(".env", "TOKEN=1\n").await;
    let mut ids = Vec::new();
    for index in 0..50 {
        ids.push(scene.stage_unseen(&in_session("bulk", &format!("{index}.txt"))).await);
    }
    scene.window.see_text(&hook("tab-waiting"), "51").await;
    scene.window.focus();
    scene.desktop.press("ctrl+a");
    scene.window.see_text(&hook("ticked"), "51 ticked").await;

    scene.desktop.press("shift+a");
    let summary = scene.see_stage("summary").await;
    assert!(summary.contains("Approve 50 requests?") && summary.contains("+100"), "{summary}");
    scene.window.see_text(&listed("batch-left-out", &flagged), "Sensitive file").await;
    assert_eq!(scene.approve_in_batch(&flagged).await, "not_shown");
    assert_eq!(scene.state(&ids[0]).await, State::Staged);
    scene.window.click(&hook("batch-confirm")).await;

    assert!(scene.see_stage("done").await.contains("50 of 50 went through"));
    for index in 0..50 {
        assert_eq!(scene.read(&format!("{index}.txt")), "one\ntwo\n");
    }
    let log = String::from_utf8(scene.cli(&["audit", "export"]).output().unwrap().stdout).unwrap();
    let entries = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let marks: Vec<_> =
        entries.filter_map(|line| line["entry"]["mark"].as_str().map(str::to_owned)).collect();
    assert_eq!((marks.len(), marks.iter().collect::<HashSet<_>>().len()), (50, 50));
    scene.window.click(&hook("batch-close")).await;
    scene.assert_undecided(&flagged).await;
}

#[tokio::test]
async fn what_changes_after_the_summary_does_not_run_and_is_reported() {
    let scene = Scene::new().await;
    let moved = scene.stage("moved.txt", "new\n").await;
    let overlapped = scene.stage("overlapped.txt", "new\n").await;
    let fine = scene.stage("fine.txt", "new\n").await;
    scene.window.click(&hook("group")).await;
    scene.window.click(&hook("ticked-approve")).await;
    scene.see_stage("summary").await;

    scene.write("moved.txt", "mine\n");
    let latecomer = scene.stage("overlapped.txt", "other\n").await;
    scene.window.click(&hook("batch-confirm")).await;

    assert!(scene.see_stage("done").await.contains("1 of 3 went through"));
    scene.window.see_text(&listed("batch-item", &moved), "Stale").await;
    scene.window.see_text(&listed("batch-item", &overlapped), "flagged after the summary").await;
    assert_eq!(scene.read("moved.txt"), "mine\n");
    assert_eq!(scene.state(&fine).await, State::Applied);
    assert_eq!(scene.state(&overlapped).await, State::Staged);
    assert_eq!(scene.state(&latecomer).await, State::Staged);
}

#[tokio::test]
async fn a_held_key_confirms_nothing_and_a_range_is_discarded_with_one_reason() {
    let scene = Scene::new().await;
    let mut ids = Vec::new();
    for name in ["a.txt", ".env", "c.txt", "d.txt"] {
        ids.push(scene.stage(name, "text\n").await);
    }
    scene.window.click(&format!("{} [data-tick]", row(&ids[0]))).await;
    scene.window.select(&ids[2]).await;
    scene.window.focus();
    scene.desktop.press("shift+x");
    scene.window.see_text(&hook("ticked"), "3 ticked").await;

    scene.desktop.hold("shift");
    scene.desktop.hold("a");
    scene.window.see(&format!("{}:enabled", hook("batch-confirm"))).await;
    // WebKitGTK reports the next repeat as a fresh press.
    scene.desktop.release("shift");
    let repeated = "return new Promise((heard) =>
        addEventListener('keydown', (it) => it.repeat && !it.shiftKey && heard(it.key), true))";
    assert_eq!(scene.window.script(repeated, &[]).await, "a");
    scene.desktop.release("a");
    scene.desktop.press("Escape");
    scene.window.see_no(&hook("batch")).await;

    scene.window.click(&hook("ticked-discard")).await;
    scene.window.fill(&hook("batch-reason"), "not today").await;
    scene.window.click(&hook("batch-confirm")).await;
    for id in &ids[..3] {
        assert_eq!(scene.outcome(id).await.action.reason.as_deref(), Some("not today"));
    }
    assert_eq!(scene.state(&ids[3]).await, State::Staged);
}
