//! How soon a card is painted, and how smoothly it scrolls, from a small diff to a huge one.

use std::fs;
use std::rc::Rc;

use countersign_client::agent::Agent;
use countersign_tests::desktop::{Desktop, Keyring, Theme, Window, card, hook, row};
use countersign_tests::file_write;
use serde_json::json;

use crate::figures::{Timings, WARM_UP, each_round, print_table};
use crate::page::{EMPTY_WINDOW, frames, until_painted};

const ROUNDS: usize = 8;

type Change = fn(usize) -> (String, String);

pub async fn run() {
    let desktop = Desktop::start().await;
    let _keyring = Keyring::start(&desktop).await;
    let plain = plain_text(&desktop).await;
    let window = Window::open(&desktop).await;
    let agent = window.set_up().await.agent();
    let bench = Bench { desktop: &desktop, window: &window, agent };
    let resting = bench.stage("resting.ts", small(0)).await;

    let next = bench.next_cards(&resting).await;
    let cases: [(&str, Change); 4] = [
        ("300 lines, 10 changed", small),
        ("50,000 lines, every other one changed", |round| source(round, 50_000, 2)),
        ("500,000 lines, every other one changed", |round| source(round, 500_000, 2)),
        ("one line of 5 MB", long_line),
    ];
    let (mut paints, mut scrolls) = (
        Vec::new(),
        vec![("plain text in an empty window", plain), ("not scrolling", bench.frames(0).await)],
    );
    for (name, change) in cases {
        let mut timings = Timings::default();
        for round in each_round(ROUNDS) {
            let id = bench.stage(&format!("{}-{round}.ts", paints.len()), change(round)).await;
            window.see(&row(&id)).await;
            let args = [json!(row(&id)), json!(rows_of(&id))];
            timings.add(
                until_painted(&window, "$(arguments[0]).click()", "$(arguments[1])", &args).await,
            );
            if round == WARM_UP && !paints.is_empty() {
                scrolls.push((name, bench.frames(60).await));
            }
            window.select(&resting).await;
            bench.agent.withdraw(&id).await.unwrap();
            window.see_no(&row(&id)).await;
        }
        paints.push((name, timings));
    }
    paints.push(("the next card, by the J key", next));
    for (title, rows) in [
        ("From a click to the painted diff", paints),
        ("A frame, scrolling 60 px in each", scrolls),
    ] {
        print_table(
            title,
            &rows.iter().map(|(name, timings)| (*name, timings)).collect::<Vec<_>>(),
        );
    }
}

/// Static text of about the same size on screen, which the browser scrolls with no script.
async fn plain_text(desktop: &Rc<Desktop>) -> Timings {
    let window = Window::open_with(desktop, EMPTY_WINDOW, Theme::Light).await;
    window.see("p").await;
    let fill = "const text = document.querySelector('p');
        text.style = 'width: 830px; height: 560px; overflow: auto; font: 12px/20px monospace; white-space: pre';
        text.textContent = arguments[0]";
    window.script(fill, &[json!(source(0, 1000, 2).1)]).await;
    frames(&window, "p", 60).await
}

struct Bench<'a> {
    desktop: &'a Desktop,
    window: &'a Window,
    agent: Agent,
}

impl Bench<'_> {
    async fn stage(&self, name: &str, (before, after): (String, String)) -> String {
        fs::write(self.desktop.workspace().join(name), before).unwrap();
        self.agent.stage(&file_write(name, &after)).await.unwrap().action.id
    }

    async fn next_cards(&self, first: &str) -> Timings {
        let mut ids = Vec::new();
        for round in each_round(25) {
            ids.push(self.stage(&format!("next-{round}.ts"), small(round)).await);
        }
        self.window.select(first).await;
        let press = "document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'j', bubbles: true }))";
        let mut timings = Timings::default();
        for id in &ids {
            timings.add(
                until_painted(self.window, press, "$(arguments[0])", &[json!(rows_of(id))]).await,
            );
            self.window.armed(id).await;
        }
        for id in &ids {
            self.agent.withdraw(id).await.unwrap();
        }
        self.window.select(first).await;
        timings
    }

    async fn frames(&self, pixels: u32) -> Timings {
        frames(self.window, &hook("diff"), pixels).await
    }
}

fn rows_of(id: &str) -> String {
    format!("{} {} [role=row]", card(id), hook("diff"))
}

fn small(round: usize) -> (String, String) {
    source(round, 300, 30)
}

fn source(round: usize, lines: usize, changed_every: usize) -> (String, String) {
    let text = |changed: bool| {
        let line = |line: usize| {
            let method =
                if changed && line.is_multiple_of(changed_every) { "load" } else { "find" };
            format!("const item{line} = await db.{method}(\"{round}\", {});\n", line * 7919 % 1000)
        };
        (0..lines).map(line).collect()
    };
    (text(false), text(true))
}

fn long_line(round: usize) -> (String, String) {
    let (before, after) = source(round, 115_000, 1000);
    (before.replace('\n', " "), after.replace('\n', " "))
}
