//! A long-lived gate: opening the inbox and searching the history, beside an empty one.

use std::fs;

use countersign_client::agent::Agent;
use countersign_client::system;
use countersign_core::api::StageRequest;
use countersign_tests::desktop::{Desktop, Keyring, Window, hook};
use countersign_tests::file_write;
use countersign_tests::serve::{Serve, agent_settings};
use rustix::process::Signal;
use serde_json::json;
use tokio::task::JoinSet;

use crate::figures::{Timings, each_round, print_table, shortened};
use crate::page::{launch, until_painted};

const AGENTS: usize = 20;
/// Of each agent. The more requests share a commit, the sooner the database is full.
const CONNECTIONS: usize = 8;
const WAITING: usize = 10_000;
const HISTORY: usize = 100_000;
const LAUNCHES: usize = 6;
const SEARCHES: usize = 30;

pub async fn run() {
    let (empty, full) = (Desktop::start().await, Desktop::start().await);
    let _keyrings = (Keyring::start(&empty).await, Keyring::start(&full).await);
    fill(&full).await;
    let window = Window::open(&empty).await;
    window.set_up().await;
    window.crash();
    let window = Window::open(&full).await;
    window.set_up().await;
    let [rare, common] = searches(&window).await;
    window.crash();

    let [mut when_empty, mut when_full] = <[Timings; 2]>::default();
    for _ in each_round(LAUNCHES) {
        when_empty.add(launch(&empty, &[], ["list"]).await[0]);
        when_full.add(launch(&full, &[], ["list"]).await[0]);
    }
    print_table(
        "From launch to the painted inbox",
        &[("empty", &when_empty), ("10,000 waiting and 100,000 in history", &when_full)],
    );
    print_table(
        "From typing to the painted matches",
        &[("a word in 1 action of 100,000", &rare), ("a word in all of them", &common)],
    );
}

/// Fills a database through `serve`, where no window has to keep up, and hands it to the desktop.
async fn fill(desktop: &Desktop) {
    let tokens: Vec<_> = (0..AGENTS).map(|_| system::new_token()).collect();
    let agents = tokens
        .iter()
        .enumerate()
        .map(|(number, token)| agent_settings(&format!("agent-{number}"), token));
    let mut serve = Serve::start_with(|settings| settings["agents"] = agents.collect()).await;
    let mut running = JoinSet::new();
    let (history, lanes) = (shortened(HISTORY), AGENTS * CONNECTIONS);
    for (first, token) in tokens.iter().cycle().take(lanes).enumerate() {
        let agent = Agent::new(&serve.url, token).unwrap();
        running.spawn(async move {
            for number in (first..history + shortened(WAITING)).step_by(lanes) {
                let id = agent.stage(&request(number)).await.unwrap().action.id;
                if number < history {
                    agent.withdraw(&id).await.unwrap();
                }
            }
        });
    }
    running.join_all().await;
    assert!(serve.stop(Signal::TERM).await.success());
    desktop.home().create().unwrap();
    for entry in fs::read_dir(serve.home()).unwrap().map(Result::unwrap) {
        fs::rename(entry.path(), desktop.home().path().join(entry.file_name())).unwrap();
    }
}

fn request(number: usize) -> StageRequest {
    let line = |line| format!("export const limit{line} = {};\n", number * line % 977);
    let content = format!("// ticket{number}x\n{}", (0..12).map(line).collect::<String>());
    let session = Some(format!("session-{}", number / 2000));
    StageRequest { session, ..file_write(&format!("module-{number}.ts"), &content) }
}

async fn searches(window: &Window) -> [Timings; 2] {
    window.click(&hook("tab-history")).await;
    // The first search waits for the index, which a gate otherwise fills in quiet moments.
    window.fill(&hook("list-search"), "ticket7x").await;
    window.see_text(&hook("row"), "module-7.ts").await;

    let typing = "$(arguments[0]).value = arguments[2];
        $(arguments[0]).dispatchEvent(new Event('input', { bubbles: true }))";
    let rows = "document.querySelectorAll(arguments[1]).length";
    let args = |word: &str| [json!(hook("list-search")), json!(hook("row")), json!(word)];
    let [mut rare, mut common] = <[Timings; 2]>::default();
    for round in each_round(SEARCHES) {
        common.add(until_painted(window, typing, &format!("{rows} > 1"), &args("export")).await);
        window.see(&format!("{} [role=row]", hook("diff"))).await;
        let word = format!("ticket{}x", round * 2011 % shortened(HISTORY));
        rare.add(until_painted(window, typing, &format!("{rows} == 1"), &args(&word)).await);
        window.see_text(&hook("diff"), &word).await;
    }
    [rare, common]
}
