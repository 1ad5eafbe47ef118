//! How soon a price change's card is painted, and how it scrolls and takes typing.

use countersign_tests::backends::{Acme, change};
use countersign_tests::desktop::{Desktop, Keyring, Window, card, hook, row};
use countersign_tests::file_write;
use serde_json::{Value, json};

use crate::figures::{Timings, WARM_UP, each_round, print_table};
use crate::page::{frames, millis, until_painted};

const ROUNDS: usize = 10;

/// Types a digit over the last one in the focused field, and gives the time until it is painted.
const TYPE: &str = "return new Promise((resolve) => {
    const [start, field] = [performance.now(), document.activeElement];
    field.setSelectionRange(field.value.length - 1, field.value.length);
    document.execCommand('insertText', false, arguments[0]);
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
})";

pub async fn run() {
    let acme = Acme::with_products(250).await;
    let desktop = Desktop::start_with(vec![("ACME_TOKEN", Acme::TOKEN.into())]).await;
    let _keyring = Keyring::start(&desktop).await;
    let window = Window::open(&desktop).await;
    let agent = window.set_up().await.agent();
    let backend = json!({
        "name": "acme", "url": acme.url, "bearer": {"env": "ACME_TOKEN"},
        "guardrails": false, "provenance": false,
    });
    window.adopt_backends(&desktop, json!([backend])).await;
    let resting = agent.stage(&file_write("resting.txt", "one\n")).await.unwrap().action.id;

    for rows in [25, 250] {
        let [mut painted, mut scrolled, mut typed] = <[Timings; 3]>::default();
        for round in each_round(ROUNDS) {
            let price = format!("{}.50", 1000 + round);
            let item = |number| json!({"id": format!("P{number:04}-1"), "price": price});
            let input = json!({"items": Value::from_iter((1..=rows).map(item))});
            let id = agent.stage(&change("acme.price_update", input)).await.unwrap().action.id;
            window.see(&row(&id)).await;
            let args = [json!(row(&id)), json!(format!("{} {}", card(&id), hook("change-row")))];
            painted.add(
                until_painted(&window, "$(arguments[0]).click()", "$(arguments[1])", &args).await,
            );
            if round == WARM_UP {
                scrolled = frames(&window, &format!("{} .pane", hook("change")), 60).await;
                typed = keystrokes(&window).await;
            }
            window.select(&resting).await;
            agent.withdraw(&id).await.unwrap();
            window.see_no(&row(&id)).await;
        }
        print_table(
            &format!("The card of {rows} prices"),
            &[
                ("from a click to the painted rows", &painted),
                ("a frame, scrolling 60 px in each", &scrolled),
                ("from a keystroke to its paint, once scrolled through", &typed),
            ],
        );
    }
}

/// Opens an edit, types in it and drops it.
async fn keystrokes(window: &Window) -> Timings {
    let click = "document.querySelector(arguments[0]).click()";
    window.script(click, &[json!(format!("{} .after button", hook("change-row")))]).await;
    window.see(&format!("{} input:focus", hook("change-row"))).await;
    let mut timings = Timings::default();
    for round in each_round(50) {
        timings.add(millis(&window.script(TYPE, &[json!((1 + round % 9).to_string())]).await));
    }
    window.click(&hook("edit-back")).await;
    window.click(&hook("edit-drop")).await;
    timings
}
