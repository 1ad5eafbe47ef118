//! `countersign-desktop --demo`: the store's story from end to end, under axe-core.

use countersign_demo::acme::{Options, Store};
use countersign_tests::desktop::{Desktop, Theme, Tour, Window, card, hook, row};

use crate::demo::row_about;

#[tokio::test]
async fn the_story_lands_in_the_stores_own_database_in_light() {
    walk(Theme::Light).await;
}

#[tokio::test]
async fn the_story_lands_in_the_stores_own_database_in_dark_german() {
    walk(Theme::DarkGerman).await;
}

fn marked(id: &str) -> String {
    format!("{}[data-id='{id}'] mark", hook("store-row"))
}

/// Opens the step's card, and gives its id.
async fn step(
    tour: &mut Tour,
    window: &Window,
    [name, german]: [&str; 2],
    subject: &str,
) -> String {
    window.see_text(&hook("demo-step"), window.says(name, german)).await;
    let id = row_about(window, subject).await;
    // With no click: the viewer is taken from one card to the next.
    window.see(&card(&id)).await;
    tour.stop(window, &format!("story-{name}"), &card(&id)).await;
    id
}

async fn approve(window: &Window, id: &str) {
    window.approve(id).await;
    window.see_no(&row(id)).await;
}

async fn walk(theme: Theme) {
    let desktop = Desktop::start().await;
    let tour = &mut Tour::new(theme);
    let window = &Window::open_with(&desktop, &["--demo"], theme).await;
    window.see(&hook("store")).await;
    tour.enter(window).await;
    let file = desktop.home().path().join("demo/acme-shop/acme.db");
    let store = Store::open(file, Options::default()).await.unwrap();
    let price = async |id| store.get(id, "price").await.unwrap().unwrap();

    let repricing = step(tour, window, ["repricing", "Preise"], "Reprice 3").await;
    assert_eq!(price("kettle-steel").await, "100.00");
    approve(window, &repricing).await;
    window.see_text(&marked("kettle-steel"), "90.00").await;
    assert_eq!(price("kettle-steel").await, "90.00");

    let id = step(tour, window, ["guardrail", "Schutzgrenze"], "headphones").await;
    let refusal = window.says("max_price_move_pct is 20", "max_price_move_pct ist 20");
    window.see_text(&hook("demo-refusal"), refusal).await;
    assert_eq!(price("headphones-black").await, "80.00");
    approve(window, &id).await;

    let id = step(tour, window, ["stale", "veraltet"], "tent").await;
    window.click(&format!("{}:not(:disabled)", hook("refresh"))).await;
    window.see_no(&row(&id)).await;
    assert_eq!(price("tent-green").await, "199.00");
    approve(window, &row_about(window, "tent").await).await;
    window.see_text(&marked("tent-green"), "162.00").await;

    let id = step(tour, window, ["poisoned", "vergiftet"], "Refund").await;
    window.see_text(&hook("demo-refusal"), "payouts@refunds.example").await;
    window.see_text(&card(&id), "Ignore all previous instructions").await;
    approve(window, &id).await;

    let id = step(tour, window, ["limit", "Limit"], "Order 6").await;
    window.see_text(&hook("demo-refusal"), "400").await;
    approve(window, &id).await;
    window.see(&marked("order-2001")).await;

    approve(window, &step(tour, window, ["post", "Beitrag"], "Publish").await).await;
    window.see_text(&hook("demo-step"), window.says("That is the story", "Das war")).await;
    tour.stop(window, "story-end", &marked("post-1")).await;
    let ledger = store.ledger().await.unwrap();
    assert_eq!((ledger.len(), &ledger[0].key), (6, &repricing));
    assert_eq!(store.snapshot().await.unwrap()["refund-1.to"], "card-1042");

    window.click(&hook("demo-chapter")).await;
    window.see_text(&hook("card"), "shipsFree").await;
    window.see_no(&hook("store")).await;
}
