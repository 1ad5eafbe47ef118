//! A backend is checked, added and limited in the settings, under axe-core.

use countersign_tests::backends::{Acme, blocked, change, reading};
use countersign_tests::desktop::{Desktop, Keyring, Theme, Tour, Window, hook};
use serde_json::json;

#[tokio::test]
async fn a_backend_is_added_and_its_limits_take_hold_in_light() {
    walk(Theme::Light).await;
}

#[tokio::test]
async fn a_backend_is_added_and_its_limits_take_hold_in_dark_german() {
    walk(Theme::DarkGerman).await;
}

async fn walk(theme: Theme) {
    let (acme, desktop) = tokio::join!(Acme::start(), Desktop::start());
    let _keyring = Keyring::start(&desktop).await;
    let window = &Window::open_with(&desktop, &[], theme).await;
    let agent = window.set_up().await.agent();
    let tour = &mut Tour::new(theme);
    tour.enter(window).await;

    window.open_settings("backends").await;
    window.click(&hook("backend-add")).await;
    window.fill(&hook("backend-name"), "acme").await;
    window.fill(&hook("backend-url"), &acme.url).await;
    window.click(&hook("backend-secret-none")).await;
    window.click(&hook("backend-test")).await;
    window.see_text("[data-form] [role='alert']", "401").await;
    window.click(&hook("backend-secret-keyring")).await;
    window.fill(&format!("input{}", hook("backend-secret")), Acme::TOKEN).await;
    window.click(&hook("backend-test")).await;
    tour.stop(window, "backend-form", &hook("backend-found")).await;
    window.click(&hook("backend-save")).await;

    window.click(&hook("limits-edit")).await;
    window.fill(&hook("max_price_move_pct"), "ten").await;
    window.click(&hook("limits-save")).await;
    window
        .see_text("[data-form] [role='alert']", window.says("must be a number", "muss eine Zahl"))
        .await;
    window.fill(&hook("max_price_move_pct"), "7.5").await;
    window.click(&hook("limits-provenance")).await;
    tour.stop(window, "backend-limits", &hook("limits-save")).await;
    window.click(&hook("limits-save")).await;
    window.see_text(&hook("provenance-standing"), window.says("off", "aus")).await;
    tour.stop(window, "backend-entry", &hook("backend-entry")).await;

    let input = json!({"items": [{"id": "kettle-steel", "price": "90.00"}]});
    let reply = agent.stage(&change("acme.price_update", input)).await.unwrap();
    blocked(&reply, "guardrail", "max_price_move_pct is 7.5");

    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("prices.csv");
    std::fs::write(&list, include_str!("../../../examples/prices.csv")).unwrap();
    window.click(&hook("backend-add")).await;
    window.click(&hook("backend-sort-file")).await;
    window.fill(&hook("backend-name"), "prices").await;
    window.fill(&hook("backend-url"), "prices.csv").await;
    window.click(&hook("backend-save")).await;
    window
        .see_text("[data-form] [role='alert']", window.says("full path", "vollständigen Pfad"))
        .await;
    window.fill(&hook("backend-url"), list.to_str().unwrap()).await;
    window.click(&hook("backend-test")).await;
    tour.stop(window, "backend-list", &hook("backend-found")).await;
    window.click(&hook("backend-save")).await;
    tour.stop(window, "backend-entries", &hook("backend-add")).await;
    let found = agent.read("prices", &reading("search", json!({}))).await.unwrap();
    assert!(found.untrusted.contains("Steel kettle"));
}
