//! The real window: how soon a request is on screen, and how soon a click has its effect.

use std::fs;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use countersign_core::State;
use countersign_tests::desktop::{Desktop, Keyring, Window, hook, row};
use countersign_tests::serve::remote::Remote;
use countersign_tests::{PATIENCE, file_write};
use serde_json::{Value, json};

use crate::bare::{Bare, content};
use crate::figures::{Timings, each_round, elapsed, print_table};
use crate::page::empty_call;

const ROUNDS: usize = 25;

/// A task queued from an animation frame runs once that frame has been painted.
const WATCH_FOR_ROW: &str = "window.rowPainted = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
        const rows = [...document.querySelectorAll(arguments[0])];
        if (!rows.some((row) => row.textContent.includes(arguments[1]))) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    }).observe(document.body, { childList: true, characterData: true, subtree: true });
})";

const WATCH_FOR_CLICK: &str =
    "addEventListener('click', () => (window.clickedAt = Date.now()), { capture: true })";

pub async fn run() {
    let desktop = Desktop::start().await;
    let _keyring = Keyring::start(&desktop).await;
    let window = Window::open(&desktop).await;
    let agent = window.set_up().await.agent();
    window.script(WATCH_FOR_CLICK, &[]).await;
    let mut bare = Bare::new().await;
    let [mut answers, mut rows, mut bare_writes, mut calls, mut floors, mut approvals] =
        <[Timings; 6]>::default();

    for round in each_round(ROUNDS) {
        let (name, content) = (format!("round-{round}.txt"), content(round, 1 << 10));
        let target = desktop.workspace().join(&name);
        window.script(WATCH_FOR_ROW, &[json!(hook("row")), json!(name)]).await;
        let staged_at = SystemTime::now();
        let id = answers.time(agent.stage(&file_write(&name, &content))).await.unwrap().action.id;
        let painted_at = page_time(window.script("return rowPainted", &[]).await);
        rows.add(painted_at.duration_since(staged_at).unwrap());

        window.review(&id).await;
        let (written, call) = (elapsed(bare.apply(&content)).await, empty_call(&window).await);
        bare_writes.add(written);
        calls.add(call);
        floors.add(written + call);
        let outcome = async { (agent.get(&id, PATIENCE).await.unwrap(), SystemTime::now()) };
        let approve = hook("approve");
        let ((reply, heard_at), ()) = tokio::join!(outcome, window.click(&approve));
        let clicked_at = page_time(window.script("return clickedAt", &[]).await);
        // The page's clock drops the fraction, which is half a millisecond on average.
        approvals.add(heard_at.duration_since(clicked_at).unwrap() - Duration::from_micros(500));

        assert_eq!(reply.action.state, State::Applied);
        assert_eq!(fs::read_to_string(target).unwrap(), content);
        window.see_no(&row(&id)).await;
    }

    let remote_rows = remote_rows(&window).await;
    print_table(
        "Stage to a visible row",
        &[
            ("until the agent has its answer", &answers),
            ("until the row is painted", &rows),
            ("the same from a paired gate, over TLS on loopback", &remote_rows),
        ],
    );
    print_table(
        "Approve in the window, 1 KiB file",
        &[
            ("the same durable writes, bare", &bare_writes),
            ("an empty call from the page to Rust and back", &calls),
            ("both", &floors),
            ("from the click until the agent hears", &approvals),
        ],
    );
}

async fn remote_rows(window: &Window) -> Timings {
    let serve = Remote::start().await;
    let agent = serve.agent();
    let gate = window.pair(&serve.invite("bench").await).await;
    let mut rows = Timings::default();
    for round in each_round(ROUNDS) {
        let (name, content) = (format!("remote-{round}.txt"), content(round, 1 << 10));
        window.script(WATCH_FOR_ROW, &[json!(hook("row")), json!(name)]).await;
        let staged_at = SystemTime::now();
        let action = agent.stage(&file_write(&name, &content)).await.unwrap().action;
        let painted_at = page_time(window.script("return rowPainted", &[]).await);
        rows.add(painted_at.duration_since(staged_at).unwrap());

        let id = format!("{gate}/{}", action.id);
        window.review(&id).await;
        agent.withdraw(&action.id).await.unwrap();
        window.see_no(&row(&id)).await;
    }
    rows
}

/// The page and this program read the same clock, the page in whole milliseconds.
fn page_time(millis: Value) -> SystemTime {
    UNIX_EPOCH + Duration::from_millis(millis.as_u64().unwrap())
}
