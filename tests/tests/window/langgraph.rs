//! A LangGraph server from the settings to its cards and its death, under axe-core.

use countersign_tests::desktop::{Desktop, Keyring, Theme, Tour, Window, card, hook, row};
use countersign_tests::langgraph::{CONNECTOR, LangGraph, Relay, calls, refund};
use countersign_tests::{wait_for, wait_until};
use serde_json::json;

#[tokio::test]
async fn a_server_is_added_tested_answered_and_missed_in_light() {
    walk(Theme::Light).await;
}

#[tokio::test]
async fn a_server_is_added_tested_answered_and_missed_in_dark() {
    walk(Theme::Dark).await;
}

async fn walk(theme: Theme) {
    let (server, desktop) = tokio::join!(LangGraph::tenant(), Desktop::start());
    let mut relay = Relay::to(&server).await;
    let _keyring = Keyring::start(&desktop).await;
    let window = &Window::open_with(&desktop, &[], theme).await;
    window.set_up().await;
    let tour = &mut Tour::new(theme);
    tour.enter(window).await;
    let wanted = [refund("A-17", 40), ("ask", json!({ "question": "Which size?" }))];
    let thread = server.start("batched", calls(&wanted)).await;

    window.open_settings("connectors").await;
    window.click(&hook("connector-add")).await;
    window.fill(&hook("connector-name"), CONNECTOR).await;
    window.fill(&hook("connector-url"), &relay.url).await;
    window.click(&hook("connector-test")).await;
    window.see_text("[data-form] [role='alert']", "unknown API key").await;
    window.click(&hook("connector-secret-keyring")).await;
    window.fill(&format!("input{}", hook("connector-secret")), &server.key).await;
    window.click(&hook("connector-test")).await;
    window.see_text(&hook("connector-found"), "1 thread").await;
    tour.stop(window, "connector-form", &hook("connector-found")).await;
    assert_eq!(window.count(&hook("row")).await, 0);
    window.click(&hook("connector-save")).await;
    window.see_text(&hook("connector-entry"), "API key in the keyring").await;
    window.close_settings().await;

    let [refund_id, ask] = rows(window).await;
    window.review(&refund_id).await;
    window.see_text(&hook("consequence"), "Call 1 of 2").await;
    tour.stop(window, "interrupt", &card(&refund_id)).await;
    window.approve(&refund_id).await;
    window.see_no(&row(&refund_id)).await;

    window.select(&ask).await;
    window.see(&hook("dismiss")).await;
    for answer in ["approve", "edit", "discard"] {
        assert_eq!(window.count(&hook(answer)).await, 0, "{answer}");
    }
    tour.stop(window, "interrupt-question", &hook("respond")).await;
    window.click(&hook("respond")).await;
    window.fill(&hook("respond-message"), "Large").await;
    tour.stop(window, "interrupt-replying", &hook("respond-confirm")).await;
    window.click(&hook("respond-confirm")).await;
    window.see_text("#headline", "Reply to").await;
    let reply = window.attribute(&hook("card"), "data-id").await;
    window.armed(&reply).await;
    tour.stop(window, "interrupt-reply", &card(&reply)).await;
    assert!(thread.effects().is_empty());
    window.approve(&reply).await;
    assert!(server.told(&thread).await.contains("Large"));
    assert_eq!(thread.effects(), [refund("A-17", 40).1]);
    window.see_no(&row(&reply)).await;

    // Fault 16: answered elsewhere, its row leaves.
    let odd = server.start("one_node", json!({ "asks": [{ "pick": ["red", "blue"] }] })).await;
    let [shown] = rows(window).await;
    window.select(&shown).await;
    tour.stop(window, "interrupt-unanswerable", &hook("unanswerable")).await;
    server.resume(&odd, json!("red")).await;
    wait_until("an empty list", async || window.count(&hook("row")).await == 0).await;
    window.click(&hook("tab-history")).await;
    window.select(&refund_id).await;
    tour.stop(window, "interrupt-applied", &hook("outcome")).await;
    window.click(&hook("tab-waiting")).await;
    window.see_text(&hook("empty"), "Nothing is waiting").await;

    // Fault 19.
    relay.cut().await;
    window.see_text(&hook("outage"), "support is down since").await;
    window.see_text(&hook("empty"), "Requests may be waiting unseen").await;
    tour.stop(window, "outage", &hook("outage")).await;
    window.open_settings("connectors").await;
    let in_settings = format!("{} {}", hook("connector-entry"), hook("outage"));
    tour.stop(window, "connector-down", &in_settings).await;
    window.close_settings().await;
    relay.mend().await;
    window.see_text(&hook("empty"), "Nothing is waiting").await;
}

/// The ids of the rows, once there are exactly so many.
async fn rows<const N: usize>(window: &Window) -> [String; N] {
    let script = "return [...document.querySelectorAll(arguments[0])].map((row) => row.dataset.id)";
    let found = async || {
        let ids = window.script(script, &[json!(hook("row"))]).await;
        serde_json::from_value::<Vec<String>>(ids).unwrap().try_into().ok()
    };
    wait_for("the rows", found).await
}
