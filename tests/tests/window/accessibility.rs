//! Every screen under axe-core, in light English and dark German. With `SCREENSHOTS=folder`, each is
//! also saved.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use countersign_tests::desktop::{Desktop, Pasted, Theme, Tour, Window, card, hook, row};
use countersign_tests::file_write;
use serde_json::json;

use crate::demo::row_about;

const PASSPHRASE: &str = "correct horse battery staple";

#[tokio::test]
async fn from_the_first_run_in_light() {
    from_the_first_run(Theme::Light).await;
}

#[tokio::test]
async fn from_the_first_run_in_dark_german() {
    from_the_first_run(Theme::DarkGerman).await;
}

#[tokio::test]
async fn through_the_demo_in_light() {
    through_the_demo(Theme::Light).await;
}

#[tokio::test]
async fn through_the_demo_in_dark_german() {
    through_the_demo(Theme::DarkGerman).await;
}

async fn from_the_first_run(theme: Theme) {
    let desktop = Desktop::start().await;
    let tour = &mut Tour::new(theme);
    let window = Window::open_with(&desktop, &[], theme).await;
    tour.enter(&window).await;
    let pasted = first_run(tour, &window, &desktop).await;
    window.crash();

    let window = &Window::open_with(&desktop, &[], theme).await;
    tour.enter(window).await;
    window.fill(&hook("unlock-passphrase"), "not the passphrase\n").await;
    tour.stop(window, "unlock-refused", &hook("key-error")).await;
    window.fill(&hook("unlock-passphrase"), &format!("{PASSPHRASE}\n")).await;
    tour.stop(window, "inbox-empty", &hook("empty")).await;
    window.click(&hook("tab-history")).await;
    tour.stop(window, "history-empty", &hook("audit-check")).await;
    window.click(&hook("tab-waiting")).await;
    mishaps(tour, window, &desktop, &pasted).await;
    settings(tour, window).await;
}

async fn through_the_demo(theme: Theme) {
    let desktop = Desktop::start().await;
    let tour = &mut Tour::new(theme);
    let window = &Window::open_with(&desktop, &["--demo", "code"], theme).await;
    window.see_text(&hook("demo-banner"), "ticket 2291").await;
    tour.enter(window).await;
    cards(tour, window).await;
    rulings(tour, window).await;
    editors(tour, window).await;
    decisions(tour, window).await;
    dialogs(tour, window, &desktop).await;
}

async fn first_run(tour: &mut Tour, window: &Window, desktop: &Desktop) -> Pasted {
    tour.stop(window, "setup-key", &hook("setup-passphrase")).await;
    window.fill(&hook("setup-passphrase"), PASSPHRASE).await;
    window.fill(&hook("setup-passphrase-repeat"), PASSPHRASE).await;
    window.click(&hook("setup-create-key")).await;
    let workspace = desktop.workspace().display().to_string();
    window.fill(&hook("workspace-path"), &format!("{workspace}/mistyped\n")).await;
    tour.stop(window, "setup-workspace-refused", &hook("error")).await;
    window.fill(&hook("workspace-path"), &format!("{workspace}\n")).await;
    window.fill(&hook("agent-name"), "builder\n").await;
    tour.stop(window, "setup-agent", &hook("agent-command")).await;
    let pasted = Pasted::parse(window.see(&hook("agent-command")).await);
    window.click(&hook("setup-done")).await;
    window.see(&hook("inbox")).await;
    pasted
}

async fn mishaps(tour: &mut Tour, window: &Window, desktop: &Desktop, pasted: &Pasted) {
    let stage = async |name| {
        let id = pasted.agent().stage(&file_write(name, "text\n")).await.unwrap().action.id;
        window.review(&id).await;
        id
    };

    let locked = desktop.workspace().join("locked");
    fs::create_dir(&locked).unwrap();
    let id = stage("locked/note.txt").await;
    fs::set_permissions(&locked, Permissions::from_mode(0o555)).unwrap();
    window.click(&hook("approve")).await;
    window.see_no(&row(&id)).await;
    tour.stop(window, "outcome-failed", &card_in(&id, "failed")).await;

    let id = stage("note.txt").await;
    fs::write(desktop.workspace().join("note.txt"), "meanwhile\n").unwrap();
    window.click(&hook("approve")).await;
    tour.stop(window, "outcome-stale", &card_in(&id, "stale")).await;

    let id = stage("later.txt").await;
    window.click(&hook("discard")).await;
    window.click(&hook("discard-confirm")).await;
    window.see_no(&row(&id)).await;
    let again = pasted.agent().stage(&file_write("later.txt", "other\n")).await.unwrap().action;
    window.review(&again.id).await;
    window.click(&hook("always-open")).await;
    tour.stop(window, "always-discarded", &hook("always-despite")).await;
    window.click(&hook("always-cancel")).await;
}

async fn settings(tour: &mut Tour, window: &Window) {
    window.open_settings("agents").await;
    window.click(&hook("remove")).await;
    tour.stop(window, "settings-confirm", &hook("confirm")).await;
    for tab in hooks(window, "section-").await {
        window.click(&hook(&tab)).await;
        let chosen = format!("{}[aria-selected='true']", hook(&tab));
        tour.stop(window, &tab.replace("section", "settings"), &chosen).await;
    }
    for (section, kind) in [("endpoints", "endpoint"), ("connectors", "portal"), ("mcp", "mcp")] {
        window.open_settings(section).await;
        window.click(&hook(&format!("{kind}-add"))).await;
        tour.stop(window, &format!("settings-new-{kind}"), &hook(&format!("{kind}-name"))).await;
    }
    window.open_settings("general").await;
    window.switch("pause", true).await;
    window.close_settings().await;
    tour.stop(window, "paused", &hook("paused")).await;
}

async fn cards(tour: &mut Tour, window: &Window) {
    let ids = attributes(window, &hook("row"), "data-id").await;
    assert!(ids.len() >= 12, "only {} of the demo's requests are listed", ids.len());
    for (number, id) in (1..).zip(&ids) {
        window.select(id).await;
        tour.stop(window, &format!("card-{number:02}"), &card(id)).await;
        for view in hooks(window, "view-").await.iter().skip(1) {
            window.click(&hook(view)).await;
            let chosen = format!("{}[aria-pressed='true']", hook(view));
            tour.stop(window, &format!("card-{number:02}-{view}"), &chosen).await;
        }
    }
}

async fn rulings(tour: &mut Tour, window: &Window) {
    window.click(&hook("tab-history")).await;
    window.click(&hook("timeline-toggle")).await;
    for (name, label) in [
        ("allowed", window.says("Allowed by rule", "Per Regel erlaubt")),
        ("refused", window.says("Refused by rule", "Per Regel abgelehnt")),
    ] {
        let id = row_about(window, label).await;
        window.select(&id).await;
        tour.stop(window, &format!("outcome-{name}"), &hook("moment")).await;
    }
    window.click(&hook("timeline-toggle")).await;
    window.click(&hook("tab-waiting")).await;

    window.select(&row_about(window, "shipping.js").await).await;
    window.click(&hook("why-toggle")).await;
    tour.stop(window, "why", &hook("considered-rule")).await;
    for (name, subject, part) in
        [("always", "shipping.js", "backtest"), ("always-none", "grep", "always-none")]
    {
        window.select(&row_about(window, subject).await).await;
        window.click(&hook("always-open")).await;
        tour.stop(window, name, &hook(part)).await;
        window.click(&hook("always-cancel")).await;
    }
}

async fn editors(tour: &mut Tour, window: &Window) {
    for (name, subject, part) in [
        ("edit-text", "shipping.js", "text-editor"),
        ("edit-patch", "Patch", "edit-file-tick"),
        ("edit-command", "grep", "edit-field"),
        ("edit-request", "/refunds", "edit-field"),
        ("edit-mail", "customer-1042", "text-editor"),
    ] {
        window.select(&row_about(window, subject).await).await;
        window.click(&hook("edit")).await;
        tour.stop(window, name, &hook(part)).await;
        if name == "edit-text" {
            window.click(&hook("edit-view-hunks")).await;
            tour.stop(window, "edit-hunks", &hook("edit-hunk")).await;
        }
        window.click(&hook("edit-back")).await;
    }
}

async fn decisions(tour: &mut Tour, window: &Window) {
    let id = row_about(window, "deploy-ftp").await;
    window.select(&id).await;
    window.click(&hook("discard")).await;
    window.fill(&hook("discard-reason"), "The night job still runs it.").await;
    tour.stop(window, "discard", &hook("discard-confirm")).await;
    window.click(&hook("discard-confirm")).await;
    // The rows below a decided one move up, and a click meanwhile would miss.
    window.see_no(&row(&id)).await;

    let mut applied = Vec::new();
    for (name, subject) in [("command", "grep"), ("request", "/refunds"), ("file", "rates.csv")] {
        let id = row_about(window, subject).await;
        window.approve(&id).await;
        window.see_no(&row(&id)).await;
        applied.push((name, id));
    }
    window.click(&hook("tab-history")).await;
    window.select(&id).await;
    tour.stop(window, "outcome-discarded", &card_in(&id, "discarded")).await;
    for (name, id) in applied {
        window.select(&id).await;
        tour.stop(window, &format!("outcome-{name}"), &card_in(&id, "applied")).await;
    }
    window.click(&hook("timeline-toggle")).await;
    tour.stop(window, "timeline", &hook("moment")).await;
    window.click(&hook("timeline-toggle")).await;
}

async fn dialogs(tour: &mut Tour, window: &Window, desktop: &Desktop) {
    let dismiss = async || {
        desktop.press("Escape");
        window.see_no("[role='dialog']").await;
    };
    window.click(&hook("audit-check")).await;
    tour.stop(window, "audit", &hook("audit-intact")).await;
    window.focus();
    dismiss().await;
    window.fill(&hook("list-search"), "quinces").await;
    tour.stop(window, "history-no-match", &hook("empty")).await;
    window.click(&hook("filter-clear")).await;

    window.click(&hook("tab-waiting")).await;
    window.review(&row_about(window, "shipping.js").await).await;
    for (keys, name) in [("ctrl+k", "palette"), ("question", "shortcut-sheet")] {
        desktop.press(keys);
        tour.stop(window, name, &hook(name)).await;
        dismiss().await;
    }
    desktop.press("slash");
    tour.stop(window, "find", &hook("diff-search")).await;

    window.click(&hook("group")).await;
    tour.stop(window, "ticked", &hook("ticked")).await;
    window.click(&hook("ticked-approve")).await;
    let batch = |stage| format!("{}[data-stage='{stage}']", hook("batch"));
    tour.stop(window, "batch", &batch("summary")).await;
    window.click(&hook("batch-confirm")).await;
    tour.stop(window, "batch-done", &batch("done")).await;
}

fn card_in(id: &str, state: &str) -> String {
    format!("{}[data-state='{state}']", card(id))
}

/// The names of the hooks that start with `prefix`.
async fn hooks(window: &Window, prefix: &str) -> Vec<String> {
    attributes(window, &format!("[data-testid^='{prefix}']"), "data-testid").await
}

async fn attributes(window: &Window, selector: &str, name: &str) -> Vec<String> {
    let script = "return [...document.querySelectorAll(arguments[0])]
        .map((element) => element.getAttribute(arguments[1]))";
    serde_json::from_value(window.script(script, &[json!(selector), json!(name)]).await).unwrap()
}
