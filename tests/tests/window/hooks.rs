//! The cards of a coding agent's hook, which are part of the accessibility tour too.

use std::fs::{self, File};

use countersign_core::State;
use countersign_tests::desktop::{Process, Theme, Tour, card, hook, row};
use countersign_tests::wait_for;
use serde_json::{Value, json};

use crate::scene::Scene;

const SETTINGS: &str = "# Payments\nREGION=eu\nRETRIES=3\nTIMEOUT=30\n";

#[tokio::test]
async fn a_hooks_cards_in_light() {
    through_a_session(Theme::Light).await;
}

#[tokio::test]
async fn a_hooks_cards_in_dark() {
    through_a_session(Theme::Dark).await;
}

async fn through_a_session(theme: Theme) {
    let scene = Scene::themed(theme).await;
    let (tour, window) = (&mut Tour::new(theme), &scene.window);
    tour.enter(window).await;

    let project = scene.desktop.workspace().with_file_name("billing");
    fs::create_dir(&project).unwrap();
    fs::write(project.join(".env"), SETTINGS).unwrap();
    let ask = async |runtime: &str, tool: &str, input: Value| -> (Process, String) {
        let event = json!({
            "hook_event_name": "PreToolUse",
            "session_id": "7c1f0a52-93be-4d0e-8a41-5b6f2e9d3c70",
            "cwd": project,
            "tool_name": tool,
            "tool_input": input,
        });
        fs::write(scene.path("event.json"), event.to_string()).unwrap();
        let mut command = scene.cli(&["hook", runtime]);
        let process = scene
            .desktop
            .spawn("hook", command.stdin(File::open(scene.path("event.json")).unwrap()));
        let staged = async || scene.agent.list(&[State::Staged], None).await.unwrap().actions.pop();
        let id = wait_for("the hook to ask", staged).await.id;
        window.select(&id).await;
        (process, id)
    };
    let edit = json!({"file_path": ".env", "old_string": "RETRIES=3", "new_string": "RETRIES=5"});

    let (mut process, id) = ask("claude-code", "Edit", edit.clone()).await;
    window.see_text(&row(&id), "billing").await;
    window.see_text(&hook("group"), "billing · 7c1f0a52").await;
    window.see_text(&hook("project"), "billing").await;
    window.see_text(&hook("card"), "+RETRIES=5").await;
    tour.stop(window, "hook-outside-a-workspace", &hook("workspace-offer")).await;
    window.click(&hook("workspace-offer-add")).await;
    window.see_text(&hook("workspace-offer"), "Later changes are checked").await;
    window.approve(&id).await;
    assert_eq!(process.exit_code().await, Some(0));
    assert!(scene.desktop.log("hook").contains(r#""permissionDecision":"allow""#));

    let (mut process, id) = ask("claude-code", "Edit", edit).await;
    window.see_text(&hook("card"), "Checked").await;
    window.see_no(&hook("workspace-offer")).await;
    scene.discard(&id, "three is enough").await;
    assert_eq!(process.exit_code().await, Some(0));
    assert!(scene.desktop.log("hook").contains("three is enough"));

    let (process, id) = ask("codex", "Bash", json!({"command": "git push --force"})).await;
    window.see_text(&hook("command-place"), "does not report").await;
    tour.stop(window, "hook-command", &card(&id)).await;
    drop(process);
    window.see_no(&row(&id)).await;
}
