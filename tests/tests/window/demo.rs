//! `countersign-desktop --demo code`, on a desktop with no keyring and no earlier run.

use std::fs;

use countersign_tests::desktop::{Desktop, Theme, Window, hook, row};
use countersign_tests::{wait_for, wait_until};
use serde_json::json;

const FIX: &str = ">= FREE_SHIPPING_FROM";

pub async fn row_about(window: &Window, file: &str) -> String {
    let script = "return [...document.querySelectorAll(arguments[0])]
        .find((row) => row.innerText.includes(arguments[1]))?.dataset.id";
    wait_for(&format!("a row about {file}"), async || {
        window.script(script, &[json!(hook("row")), json!(file)]).await.as_str().map(Into::into)
    })
    .await
}

#[tokio::test]
async fn the_demo_makes_a_real_change_in_its_own_folder_and_resets() {
    let desktop = Desktop::start().await;
    let window = Window::open_with(&desktop, &["--demo", "code"], Theme::Dark).await;
    assert!(window.see(&hook("demo-banner")).await.to_lowercase().contains("demo"));
    let id = row_about(&window, "shipping.js").await;
    let path = desktop.home().path().join("demo/acme-shop/src/shipping.js");
    let source = || fs::read_to_string(&path).unwrap();
    let original = source();
    assert!(!original.contains(FIX));

    window.approve(&id).await;
    wait_until("the fix", async || source().contains(FIX)).await;
    let follow_up = row_about(&window, "CHANGELOG.md").await;

    window.click(&hook("demo-reset")).await;
    window.see_no(&row(&follow_up)).await;
    let again = row_about(&window, "shipping.js").await;
    assert_eq!(source(), original);
    window.approve(&again).await;
    wait_until("the fix again", async || source().contains(FIX)).await;

    let real = desktop.home();
    assert!(!real.database().exists() && !real.settings().exists());
}

#[tokio::test]
async fn the_demo_opens_on_its_diff_and_its_banner_tells_what_the_sinks_received() {
    let desktop = Desktop::start().await;
    let window = Window::open_with(&desktop, &["--demo", "code"], Theme::Light).await;
    window.see_text(&hook("demo-banner"), "ticket 2291").await;
    window.see_text(&hook("card"), "shipsFree").await;

    for (subject, receipt) in [
        ("/refunds", "HTTP sink: Received POST /v1/refunds"),
        ("customer-1042", "mail sink: Received a mail"),
        ("update_ticket", "updated the ticket myself"),
    ] {
        window.approve(&row_about(&window, subject).await).await;
        window.see_text(&hook("demo-banner"), receipt).await;
    }
    let tickets = desktop.home().path().join("demo/acme-shop/tickets.jsonl");
    assert!(fs::read_to_string(tickets).unwrap().contains("solved"));
}
