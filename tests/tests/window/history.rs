//! Searching and exporting the history, and checking the audit log.

use countersign_core::api::StageRequest;
use countersign_tests::desktop::hook;
use countersign_tests::file_write;
use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use crate::queue::tool;
use crate::scene::Scene;

/// An applied write, a discarded one and a withdrawn call, with the History tab open.
async fn with_history() -> (Scene, [String; 3]) {
    let scene = Scene::new().await;
    let applied = scene.stage("menu.txt", "Crème brûlée and quinces\n").await;
    scene.window.approve(&applied).await;
    scene.outcome(&applied).await;
    let note = Some("=HYPERLINK(\"x\")".into());
    let discarded = scene.stage_request(&StageRequest { note, ..file_write("b.txt", "b\n") }).await;
    scene.window.select(&discarded).await;
    scene.discard(&discarded, "wrong quarter").await;
    scene.outcome(&discarded).await;
    let call = scene.stage_request(&tool("close_ticket")).await;
    scene.agent.withdraw(&call).await.unwrap();
    scene.window.click(&hook("tab-history")).await;
    scene.see_rows(&[&call, &discarded, &applied]).await;
    (scene, [applied, discarded, call])
}

/// Answers the system's save dialog, and gives what was written.
async fn save(scene: &Scene, button: &str, name: &str) -> String {
    scene.window.click(&hook(button)).await;
    scene.desktop.save_as("^Export the", &scene.path(name)).await;
    scene.window.see_text(&hook("exported"), name).await;
    scene.read(name)
}

#[tokio::test]
async fn the_history_is_searched_filtered_and_exported_without_formulas() {
    let (scene, [applied, discarded, call]) = with_history().await;

    for (words, found) in [("creme quin", &applied), ("quarter", &discarded), ("4711", &call)] {
        scene.window.fill(&hook("list-search"), words).await;
        scene.see_rows(&[found]).await;
    }
    scene.window.fill(&hook("list-search"), "\"quinces OR (").await;
    scene.window.see_text(&hook("empty"), "Nothing matches").await;
    scene.window.click(&hook("filter-clear")).await;
    scene.choose("filter-outcome", "discarded").await;
    scene.see_rows(&[&call, &discarded]).await;
    scene.choose("filter-period", "hour").await;
    scene.choose("filter-kind", "file").await;
    scene.see_rows(&[&discarded]).await;

    let csv = save(&scene, "export-history", "history.csv").await;
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(lines.len(), 2, "{csv}");
    assert!(lines[0].contains(",policy,cause,rule,"), "{csv}");
    assert!(lines[1].contains(",require_approval,"), "{csv}");
    assert!(lines[1].starts_with(&discarded), "{csv}");
    assert!(lines[1].contains(r#","'=HYPERLINK(""x"")","#), "{csv}");
}

#[tokio::test]
async fn the_audit_check_gives_a_key_and_head_that_verify_its_export_and_finds_an_edit() {
    let (scene, _) = with_history().await;

    scene.window.click(&hook("audit-check")).await;
    scene.window.see_text(&hook("audit-intact"), "2 signed decisions").await;
    let key = scene.window.see(&hook("audit-key")).await;
    let head = scene.window.see(&hook("audit-head")).await;
    save(&scene, "export-audit", "audit.jsonl").await;
    let (key, head) = (format!("--key={key}"), format!("--head={head}"));
    let mut verify = scene.cli(&["audit", "verify", &key, &head]);
    let verified = verify.arg(scene.path("audit.jsonl")).output().unwrap();
    assert!(verified.status.success(), "{verified:?}");

    scene.window.click(&format!("{} [data-dialog-close]", hook("audit"))).await;
    let edit = "UPDATE audit SET line = replace(line, 'file.write', 'file.wrote')";
    let database = SqliteConnectOptions::new().filename(scene.desktop.home().database());
    sqlx::query(edit).execute(&mut database.connect().await.unwrap()).await.unwrap();
    scene.window.click(&hook("audit-check")).await;
    scene.window.see_text(&hook("audit-broken"), "the entry was edited").await;
}
