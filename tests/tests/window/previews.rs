//! Reading a preview: folds, layouts, search, and text too long or too wide for the window.

use countersign_core::api::StageRequest;
use countersign_core::{Flag, Json};
use countersign_tests::desktop::hook;
use countersign_tests::wait_until;
use serde_json::json;

use crate::scene::Scene;

fn numbered(count: usize) -> String {
    (1..=count).map(|line| format!("line {line}.\n")).collect()
}

/// Waits until a row that holds `text` is inside the visible part of the preview.
async fn see_on_screen(scene: &Scene, text: &str) {
    let script = "const sheet = document.querySelector(arguments[0]);
        const { top, bottom } = sheet.getBoundingClientRect();
        return [...sheet.querySelectorAll('[role=row]')].some((row) => {
            const box = row.getBoundingClientRect();
            return row.textContent.includes(arguments[1]) && box.top >= top && box.bottom <= bottom + 1;
        })";
    let args = [json!(hook("diff")), json!(text)];
    wait_until(&format!("{text:?} on screen"), async || {
        scene.window.script(script, &args).await == json!(true)
    })
    .await;
}

#[tokio::test]
async fn a_long_diff_is_read_by_unfolding_stepping_and_searching() {
    let scene = Scene::new().await;
    scene.window.resize(1000, 800).await;
    let before = numbered(50_000);
    scene.write("long.txt", &before);
    let after = before.replace("line 10.", "early").replace("00.\n", "00!\n");
    let id = scene.stage("long.txt", &after).await;
    scene.window.review(&id).await;
    scene.window.focus();

    scene.window.click(&hook("diff-fold")).await;
    see_on_screen(&scene, "line 1.").await;
    assert!(scene.window.count("[role=row]").await < 500);

    scene.desktop.press("slash");
    scene.window.fill(&hook("diff-search"), "LINE 43210").await;
    see_on_screen(&scene, "line 43210.").await;
    scene.desktop.press("Escape");
    scene.window.see_no(&hook("diff-search")).await;

    scene.desktop.press("s");
    scene.window.see("[data-side=before]").await;
    see_on_screen(&scene, "line 43210.").await;

    for line in (43_300..44_500).step_by(100) {
        scene.desktop.press("n");
        see_on_screen(&scene, &format!("line {line}!")).await;
    }
}

#[tokio::test]
async fn fault_10_approve_waits_until_all_of_a_padded_command_has_been_on_screen() {
    let scene = Scene::new().await;
    // One column each, but fonts draw them far wider.
    let wide = "Ǆ\u{fdfd}".repeat(35);
    let script = format!("ls{}{}rm -r build\n{wide} the end", "\n".repeat(200), " ".repeat(5000));
    let args = Json::of(&json!({ "script": script, "cwd": "/" }));
    let id = scene.stage_request(&StageRequest::new("command.run", args)).await;
    scene.window.select(&id).await;
    scene.window.see_text(&hook("diff-more"), "more rows").await;
    scene.window.see_text(&hook("step"), "rm -r build").await;

    // Jumping to the end leaves the middle unseen.
    let jump = "document.querySelector(arguments[0]).scrollTop = 1e6";
    scene.window.script(jump, &[json!(hook("diff"))]).await;
    see_on_screen(&scene, "the end").await;
    scene.window.see(&hook("diff-skipped")).await;
    scene.window.see_text(&hook("waits"), "Scroll through all of it").await;
    let armed = format!("{}:not(:disabled)", hook("approve"));
    assert_eq!(scene.window.count(&armed).await, 0);

    let next = format!("{}, {}", hook("diff-skipped"), hook("diff-more"));
    wait_until("every row to have been on screen", async || {
        scene.window.script("document.querySelector(arguments[0])?.click()", &[json!(next)]).await;
        scene.window.count(&next).await == 0 && scene.window.count(&armed).await == 1
    })
    .await;
    see_on_screen(&scene, "build").await;
    see_on_screen(&scene, "the end").await;
    let fits = "const sheet = document.querySelector(arguments[0]);
        const edge = sheet.getBoundingClientRect().right;
        return [...sheet.querySelectorAll('span')].every((it) => it.getBoundingClientRect().right <= edge + 1)";
    wait_until("every row to fit", async || {
        scene.window.script(fits, &[json!(hook("diff"))]).await == json!(true)
    })
    .await;
}

#[tokio::test]
async fn fault_11_disguised_characters_are_marked_and_flagged_but_not_altered() {
    let scene = Scene::new().await;
    let text = "bidi\u{202e} zero\u{200b}width tag\u{e0041} control\u{1b} p\u{430}y.example\n";
    let id = scene.stage("disguised.txt", text).await;
    scene.window.review(&id).await;

    scene.window.see_text(&hook("diff"), "bidi").await;
    let marks = scene.window.texts(&format!("{} .mark", hook("diff"))).await;
    assert_eq!(marks, ["U+202E", "U+200B", "U+E0041", "U+001B", "U+0430"]);
    assert!(scene.window.see(&hook("card")).await.to_lowercase().contains("hidden characters"));

    scene.window.approve(&id).await;
    assert!(scene.outcome(&id).await.action.flags.contains(&Flag::HiddenCharacters));
    assert_eq!(scene.read("disguised.txt"), text);
}
