//! The window, the tray and notifications follow the system's language.

use countersign_tests::desktop::{Desktop, Keyring, Window, card, hook};
use countersign_tests::{file_write, wait_until};
use regex::Regex;
use serde_json::json;

struct Expected {
    language: &'static str,
    tag: &'static str,
    empty: &'static str,
    notification: &'static str,
    /// With one request, and with two.
    tray: [&'static str; 2],
    date: &'static str,
    added: &'static str,
    /// A preset's reason, which the gate words in English.
    reason: &'static str,
    /// An error with a known wording, and the sentence above one without.
    errors: [&'static str; 2],
}

#[tokio::test]
async fn in_austrian_german() {
    speaks(Expected {
        language: "de_AT.UTF-8",
        tag: "de-AT",
        empty: "Nichts wartet",
        notification: "builder möchte eine Datei erstellen",
        tray: ["1 Anfrage wartet", "2 Anfragen warten"],
        date: r"^Läuft ab am \d\d\.\d\d\.\d{4}, \d\d:\d\d:\d\d$",
        added: r"\+12[.\s]000",
        reason: ".env enthält Zugangsdaten.",
        errors: ["wei Agenten heißen builder", "Diese Einstellungen sind nicht verwendbar."],
    })
    .await;
}

#[tokio::test]
async fn in_swiss_italian_as_the_second_choice() {
    speaks(Expected {
        language: "rm_CH:it_CH:de_CH",
        tag: "it-CH",
        empty: "Nulla in attesa",
        notification: "builder vuole creare un file",
        tray: ["1 richiesta in attesa", "2 richieste in attesa"],
        date: r"^Scadenza: \d+ (gen|feb|mar|apr|mag|giu|lug|ago|set|ott|nov|dic) \d{4}, \d\d:",
        added: r"\+12['’]000",
        reason: ".env contiene credenziali.",
        errors: ["ue agenti si chiamano builder", "Queste impostazioni non sono utilizzabili."],
    })
    .await;
}

fn assert_matches(pattern: &str, text: &str) {
    assert!(Regex::new(pattern).unwrap().is_match(text), "{text:?} is not like {pattern}");
}

async fn speaks(expected: Expected) {
    let desktop = Desktop::start_with(vec![("LANGUAGE", expected.language.into())]).await;
    let _keyring = Keyring::start(&desktop).await;
    let window = Window::open(&desktop).await;
    let agent = window.set_up().await.agent();
    assert_eq!(window.attribute("html", "lang").await, expected.tag);
    window.see_text(&hook("empty"), expected.empty).await;

    let tray = window.app.tray().await;
    let values = "PRICE=19.90 ID=007 COUNT=12000\n";
    let secrets = agent.stage(&file_write(".env", values)).await.unwrap().action;
    tray.item(expected.tray[0]).await;
    wait_until("the notification", async || {
        desktop.notifications_sent().iter().any(|it| it.summary == expected.notification)
    })
    .await;
    window.select(&secrets.id).await;
    window.see_text(&hook("why"), expected.reason).await;
    assert_eq!(json!(secrets.ruling)["reason"], ".env holds credentials.");
    window.see_text(&card(&secrets.id), values.trim()).await;
    assert_matches(expected.date, &window.attribute("#headline + p", "title").await);

    let long = agent.stage(&file_write("long.txt", &"a\n".repeat(12_000))).await.unwrap().action;
    tray.item(expected.tray[1]).await;
    window.select(&long.id).await;
    assert_matches(expected.added, &window.see(&format!("{} span.added", card(&long.id))).await);

    window.open_settings("agents").await;
    window.fill(&hook("agent-name"), "builder\n").await;
    window.see_text(&hook("error"), expected.errors[0]).await;
    window.fill(&hook("agent-name"), "Countersign\n").await;
    window.see_text(&hook("error"), expected.errors[1]).await;
    window.see_text(&format!("{} [lang='en']", hook("error")), "is kept for the gate's own").await;
}
