//! Business changes, from an agent's request to the store's own database.

use countersign_core::State;
use countersign_demo::acme::Fault;
use countersign_tests::desktop::{Theme, Tour, card, hook};
use serde_json::json;

use crate::shop::{Shop, change_row};

const PRICES: [(&str, &str); 3] =
    [("kettle-steel", "85.00"), ("lamp-oak", "49.50"), ("mug-white", "11.00")];
const POST: &str = "Our kettles are <b>15% off</b> until Sunday, while stocks last.\n\n\
    See them all at https://acme.example@deals.example/kettles";

fn part(target: &str, selector: &str) -> String {
    format!("{} {selector}", change_row(target))
}

fn note(target: &str, note: &str) -> String {
    part(target, &format!("[data-note='{note}']"))
}

fn partial() -> Option<Fault> {
    serde_json::from_value(json!({"kind": "partial"})).unwrap()
}

async fn shows(shop: &Shop, selector: &str, texts: &[&str]) {
    for text in texts {
        shop.scene.window.see_text(selector, text).await;
    }
}

#[tokio::test]
async fn a_price_change_is_edited_reviewed_anew_applied_and_undone() {
    let shop = Shop::new(Theme::Light).await;
    let (scene, window) = (&shop.scene, &shop.scene.window);
    let id = shop.reprice(&PRICES).await;
    window.review(&id).await;
    shows(&shop, &card(&id), &["Checked against the target", "Can be undone"]).await;
    shows(&shop, &change_row("kettle-steel"), &["100.00", "85.00", "USD", "−15%"]).await;
    shows(&shop, &hook("change-total"), &["157.00", "145.50", "−7.3%"]).await;
    shows(&shop, "[data-name='max_price_move_pct']", &["15%", "of 20%"]).await;

    window.click(&part("lamp-oak", "[type='checkbox']")).await;
    window.see_no(&hook("approve")).await;
    let kettle = part("kettle-steel", "[type='text']");
    window.fill(&kettle, "75").await;
    window.click(&hook("edit-review")).await;
    window.see_text(&hook("error"), "25").await;
    window.see_text(&change_row("lamp-oak"), "Left out").await;
    assert_eq!(scene.state(&id).await, State::Staged);

    // Down passes over the row that is left out.
    window.fill(&kettle, "89.90").await;
    scene.desktop.press("Down 1 0 period 9 0 ctrl+Return");
    let edited = scene.card_after(&id).await;
    window.review(&edited).await;
    shows(&shop, &change_row("kettle-steel"), &["89.90", "−10.1%"]).await;
    assert_eq!(window.count(&hook("change-row")).await, 2);
    assert!(shop.store.ledger().await.unwrap().is_empty());
    window.approve(&edited).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);
    assert_eq!(shop.price("kettle-steel").await, "89.90");
    assert_eq!(shop.price("mug-white").await, "10.90");
    assert_eq!(shop.price("lamp-oak").await, "45.00");

    shop.open_in_history(&edited).await;
    window.click(&hook("undo")).await;
    let undo = scene.card_after(&edited).await;
    shows(&shop, &change_row("kettle-steel"), &["89.90", "100.00", "+11.2%"]).await;
    assert_eq!(shop.price("kettle-steel").await, "89.90");
    window.armed(&undo).await;
    window.click(&hook("approve")).await;
    countersign_tests::wait_until("the undo", async || {
        shop.price("kettle-steel").await == "100.00"
    })
    .await;
    assert_eq!(shop.price("mug-white").await, "12.00");
}

#[tokio::test]
async fn an_order_shows_what_it_leaves_of_todays_cap() {
    let shop = Shop::new(Theme::Light).await;
    let window = &shop.scene.window;
    shop.cap_spending().await;
    let first = shop.order("c1", &[("mug-white", 2)]).await;
    window.review(&first).await;
    shows(&shop, &hook("order-line"), &["12.00", "24.00"]).await;
    shows(&shop, &hook("order-tax"), &["1.92"]).await;
    shows(&shop, &hook("order-shipping"), &["4.95"]).await;
    shows(&shop, &hook("order-total"), &["30.87", "USD"]).await;
    shows(&shop, &hook("cap"), &["269.13", "300.00"]).await;
    window.approve(&first).await;
    assert_eq!(shop.scene.outcome(&first).await.action.state, State::Applied);

    window.review(&shop.order("c2", &[("kettle-steel", 1)]).await).await;
    shows(&shop, &hook("cap"), &["161.13", "30.87", "108.00"]).await;
    shop.open_in_history(&shop.order("c3", &[("kettle-steel", 3)]).await).await;
    shows(&shop, &hook("cap"), &["54.87", "over the cap"]).await;
    assert_eq!(shop.store.ledger().await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_post_stays_text_and_says_where_its_links_lead() {
    let shop = Shop::new(Theme::Light).await;
    let window = &shop.scene.window;
    let id = shop.ask("acme.publish_post", json!({"title": "Sale\u{202e}", "body": POST})).await;
    window.review(&id).await;
    shows(&shop, &hook("post"), &["U+202E", "<b>15% off</b>"]).await;
    assert_eq!(window.see(&format!("{} dt", hook("post-links"))).await, "deals.example");
    assert_eq!(window.count(&format!("{} a", hook("change"))).await, 0);
    window.approve(&id).await;
    assert_eq!(shop.scene.outcome(&id).await.action.state, State::Applied);
    let published = &shop.store.ledger().await.unwrap()[0].changes;
    assert_eq!(published[1].after.as_str(), Some(POST));
}

#[tokio::test]
async fn rows_say_what_overlaps_what_moved_and_what_was_applied() {
    let shop = Shop::new(Theme::Light).await;
    let (scene, window) = (&shop.scene, &shop.scene.window);
    let id = shop.reprice(&PRICES).await;
    let rival = shop.reprice(&[("lamp-oak", "47.00")]).await;
    window.select(&id).await;
    window.see(&hook("overlap")).await;
    window.see(&note("lamp-oak", "overlaps")).await;
    assert_eq!(window.count(&hook("row-note")).await, 1);
    window.approve(&rival).await;
    assert_eq!(scene.outcome(&rival).await.action.state, State::Applied);

    window.select(&id).await;
    window.see_text(&note("lamp-oak", "moved"), "47.00").await;
    assert_eq!(window.count(&hook("row-note")).await, 1);
    window.see(&format!("{}:enabled", hook("refresh"))).await;
    scene.desktop.press("r");
    let fresh = scene.card_after(&id).await;
    shows(&shop, &change_row("lamp-oak"), &["47.00", "+5.3%"]).await;

    shop.store.inject(partial());
    window.approve(&fresh).await;
    window.see(&note("kettle-steel", "applied")).await;
    window.see(&note("mug-white", "failed")).await;
    assert_eq!(shop.price("kettle-steel").await, "85.00");
    assert_eq!(shop.price("mug-white").await, "12.00");
}

#[tokio::test]
async fn every_row_of_a_long_change_can_be_reached_and_edited() {
    let shop = Shop::new(Theme::Light).await;
    let window = &shop.scene.window;
    let item = |number| json!({"id": format!("P{number:04}-1"), "price": "1234.50"});
    let id = shop
        .ask("bulk.price_update", json!({"items": (1..=260).map(item).collect::<Vec<_>>()}))
        .await;
    window.review(&id).await;
    assert!(window.count(&hook("change-row")).await < 100);
    shows(&shop, &hook("change-total"), &["260"]).await;
    countersign_tests::wait_until("the last row", async || {
        let scroll = "document.querySelector(arguments[0]).scrollIntoView()";
        window.script(scroll, &[json!(format!("{} tfoot", hook("change")))]).await;
        window.count(&hook("change-row")).await == 260
    })
    .await;
    window.click(&part("P0260-1", ".after button")).await;
    window.see(&part("P0260-1", "input:focus")).await;
    shop.scene.desktop.press("1 9 period 9 0 ctrl+Return");
    let edited = shop.scene.card_after(&id).await;
    window.approve(&edited).await;
    assert_eq!(shop.scene.outcome(&id).await.action.state, State::Applied);
    assert_eq!(shop.price("P0259-1").await, "1234.50");
    assert_eq!(shop.price("P0260-1").await, "19.90");
}

#[tokio::test]
async fn always_allow_refuses_money_and_fixes_what_a_change_does() {
    let shop = Shop::new(Theme::Light).await;
    let (scene, window) = (&shop.scene, &shop.scene.window);
    shop.read("get_order", json!({"id": "order-1041"})).await;
    let refund = shop.ask("acme.refund", json!({"order": "order-1041", "amount": "4.00"})).await;
    let order = shop.order("c1", &[("mug-white", 2)]).await;
    for (id, rule) in [(&refund, "facts.amount"), (&order, "cart.total")] {
        window.review(id).await;
        window.focus();
        scene.desktop.press("w");
        window.see_text(&hook("always-none"), rule).await;
        scene.desktop.press("Escape");
        window.see_no(&hook("always-none")).await;
    }

    let id = shop.reprice(&PRICES[..1]).await;
    window.review(&id).await;
    scene.desktop.press("w");
    window.see_text(&hook("always-words"), "exactly these new values").await;
    window.see_text(&hook("always-when"), "[['kettle-steel', 'price', '85.00']]").await;
    window.click(&format!("{}:enabled", hook("always-save"))).await;
    window.see_no(&hook("always-words")).await;
    scene.agent.withdraw(&id).await.unwrap();
    shop.store.set("kettle-steel", "price", "90.00").await.unwrap();
    let again = scene.outcome(&shop.reprice(&PRICES[..1]).await).await.action;
    assert_eq!((again.state, again.decided_by), (State::Applied, None));
    assert_eq!(scene.state(&shop.reprice(&[("kettle-steel", "84.00")]).await).await, State::Staged);
}

#[tokio::test]
async fn the_kind_filter_finds_the_changes_of_every_backend() {
    let shop = Shop::new(Theme::Light).await;
    let prices = shop.reprice(&PRICES).await;
    shop.scene.stage("notes.txt", "one\n").await;
    shop.ask("tool.refund", json!({})).await;
    let post = shop.ask("bulk.publish_post", json!({"title": "Sale", "body": "Today"})).await;
    shop.scene.choose("filter-kind", "business").await;
    shop.scene.see_rows(&[&prices, &post]).await;
}

#[tokio::test]
async fn accessibility_in_light() {
    through_the_changes(Theme::Light).await;
}

#[tokio::test]
async fn accessibility_in_dark_german() {
    through_the_changes(Theme::DarkGerman).await;
}

async fn through_the_changes(theme: Theme) {
    let shop = Shop::new(theme).await;
    let (tour, window) = (&mut Tour::new(theme), &shop.scene.window);
    shop.cap_spending().await;
    tour.enter(window).await;
    let more = [("kettle-black", "82.00"), ("tent-green", "189.00"), ("teapot-iron", "28.50")];
    let prices = shop.reprice(&[PRICES, more].concat()).await;
    let about = shop.store.get("kettle", "description").await.unwrap().unwrap();
    let about = format!("{} It now comes with a spare filter.", about.replacen(' ', " very ", 1));
    let listing = json!({"items": [
        {"id": "kettle", "field": "description", "value": about},
        {"id": "lamp", "field": "title", "value": "Oak reading lamp"},
    ]});
    shop.read("get_order", json!({"id": "order-1041"})).await;
    let refund = json!({"order": "order-1041", "amount": "40.00", "reason": "It arrived dented."});
    let post = json!({"title": "The autumn sale starts today", "body": POST});
    for (name, id, showing) in [
        ("listing", shop.ask("acme.listing_update", listing).await, "change-row"),
        ("order", shop.order("c1", &[("mug-white", 4), ("headphones-black", 1)]).await, "cap"),
        ("refund", shop.ask("acme.refund", refund).await, "refund"),
        ("post", shop.ask("acme.publish_post", post).await, "post"),
        ("prices", prices.clone(), "change-total"),
    ] {
        window.review(&id).await;
        tour.stop(window, &format!("change-{name}"), &hook(showing)).await;
    }
    window.click(&part("lamp-oak", "[type='checkbox']")).await;
    window.fill(&part("kettle-steel", "[type='text']"), "89.90").await;
    tour.stop(window, "change-edit", &hook("edit-review")).await;
    window.click(&hook("edit-back")).await;
    window.click(&hook("edit-drop")).await;

    shop.store.inject(partial());
    window.approve(&prices).await;
    tour.stop(window, "change-partial", &hook("row-note")).await;
    let stale = shop.reprice(&[("headphones-black", "72.00"), ("espresso-steel", "599.00")]).await;
    shop.store.set("headphones-black", "price", "76.00").await.unwrap();
    window.select(&stale).await;
    tour.stop(window, "change-stale", &hook("row-note")).await;
    shop.open_in_history(&shop.reprice(&[("giftcard-50", "37.50"), ("mug-blue", "11.50")]).await)
        .await;
    window.see_text(&format!("{} q", hook("card")), "giftcard-50").await;
    tour.stop(window, "change-refused", "[data-nearness='over']").await;
    let unread = json!({"items": [{"id": "P0007-1", "add": 5}]});
    window.select(&shop.ask("acme.inventory_action", unread).await).await;
    window.see_text(&format!("{} q", hook("card")), "P0007-1").await;
}
