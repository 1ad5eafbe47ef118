//! The rules screen's part of the accessibility tour.

use std::fs;

use countersign_tests::desktop::{Theme, Tour, hook};

use crate::rules::{POLICY, rule};
use crate::scene::Scene;

#[tokio::test]
async fn accessibility_in_light() {
    through_the_rules(Theme::Light).await;
}

#[tokio::test]
async fn accessibility_in_dark_german() {
    through_the_rules(Theme::DarkGerman).await;
}

async fn through_the_rules(theme: Theme) {
    let scene = Scene::themed(theme).await;
    let (tour, window) = (&mut Tour::new(theme), &scene.window);
    tour.enter(window).await;

    for (section, showing) in
        [("force", "rule"), ("grants", "grants-none"), ("overview", "overview-empty")]
    {
        window.open_rules(section).await;
        tour.stop(window, &format!("rules-{section}-fresh"), &hook(showing)).await;
    }
    window.close_rules().await;
    scene.approve_until_suggested("log.txt").await;
    scene.stage("plan.draft.md", "text\n").await;

    window.draft_policy(&POLICY.replace("file.name ==", "fiel.name ==")).await;
    window.click(&format!("{} button", hook("draft-status"))).await;
    tour.stop(window, "rules-mistake", &hook("draft-status")).await;
    window.draft_policy(POLICY).await;
    window.fill(&hook("try-command"), "git push --force").await;
    window.see_text(&hook("try-result"), window.says("Asks", "Fragt")).await;
    tour.stop(window, "rules-editor", &hook("draft-drop")).await;
    window.click(&hook("draft-review")).await;
    tour.stop(window, "rules-backtest", &format!("{}:enabled", hook("policy-save"))).await;
    window.click(&hook("policy-back")).await;
    window.save_draft().await;
    for name in ["a.draft.md", "b.draft.md", "ledger.csv"] {
        scene.unasked(name, "text\n").await;
    }

    window.open_rules("grants").await;
    tour.stop(window, "rules-suggestion", &hook("suggestion")).await;
    window.click(&hook("suggestion-allow")).await;
    window.click(&hook("always-save")).await;
    window.see_no(&hook("always")).await;
    window.click(&format!("{} summary", hook("grant"))).await;
    tour.stop(window, "rules-grant", &hook("grant")).await;
    window.open_rules("overview").await;
    window.click(&hook("period-30")).await;
    tour.stop(window, "rules-overview", &format!("{}[data-days='30']", hook("overview"))).await;
    window.click(&format!("{} summary", hook("day-table"))).await;
    tour.stop(window, "rules-overview-table", "tbody").await;

    window.open_rules("force").await;
    window.click(&format!("{} summary", rule("drafts"))).await;
    fs::write(scene.desktop.home().policy(), POLICY.replace("allow", "alow")).unwrap();
    tour.stop(window, "rules-force", &hook("rules-file-problem")).await;
}
