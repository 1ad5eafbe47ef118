//! Durable stagings a second, from one agent and from many at once.

use std::collections::HashSet;
use std::time::Instant;

use countersign_client::agent::Agent;
use countersign_client::system;
use countersign_core::State;
use countersign_tests::file_write;
use countersign_tests::serve::{Serve, agent_settings};
use tokio::task::JoinSet;

use crate::bare::{Bare, content};

const AGENTS: usize = 32;
const STAGINGS: usize = 16_000;
pub const ALONE: usize = 2000;

pub async fn run() {
    let bare = bare_commits().await;
    let rows = [
        (format!("{ALONE} bare commits, one after another"), bare),
        (format!("{ALONE} from one agent"), stagings(1, ALONE).await),
        (format!("{STAGINGS} from {AGENTS} agents"), stagings(AGENTS, STAGINGS / AGENTS).await),
    ];
    println!("\n{:<52}{:>24}{:>9}", "Durable stagings of a 1 KiB file", "a second", "ratio");
    for (name, rate) in rows {
        println!("  {name:<50}{rate:>24.0}{:>8.2}x", rate / bare);
    }
}

pub async fn bare_commits() -> f64 {
    let mut bare = Bare::new().await;
    let start = Instant::now();
    for _ in 0..ALONE {
        bare.commit().await;
    }
    ALONE as f64 / start.elapsed().as_secs_f64()
}

async fn stagings(agents: usize, each: usize) -> f64 {
    let tokens: Vec<_> = (0..agents).map(|_| system::new_token()).collect();
    let entries = tokens.iter().enumerate().map(|(number, token)| {
        let mut entry = agent_settings(&format!("agent-{number}"), token);
        entry["max_waiting"] = each.into();
        entry
    });
    let mut serve = Serve::start_with(|settings| settings["agents"] = entries.collect()).await;

    let start = Instant::now();
    let mut running = JoinSet::new();
    for (number, token) in tokens.iter().enumerate() {
        running.spawn(stage_many(Agent::new(&serve.url, token).unwrap(), number, each));
    }
    let acknowledged: HashSet<_> = running.join_all().await.into_iter().flatten().collect();
    let rate = acknowledged.len() as f64 / start.elapsed().as_secs_f64();

    serve.restart().await;
    assert_eq!(acknowledged.len(), agents * each);
    assert!(waiting(&serve).await == acknowledged, "a crash lost acknowledged stagings");
    rate
}

async fn stage_many(agent: Agent, number: usize, count: usize) -> Vec<String> {
    let mut ids = Vec::new();
    for round in 0..count {
        let request = file_write(&format!("{number}-{round}.txt"), &content(round, 1 << 10));
        ids.push(agent.stage(&request).await.unwrap().action.id);
    }
    ids
}

async fn waiting(serve: &Serve) -> HashSet<String> {
    let (mut ids, mut after) = (HashSet::new(), None);
    loop {
        let page = serve.operator.list(&[State::Staged], after.as_deref()).await.unwrap();
        ids.extend(page.actions.into_iter().map(|action| action.id));
        after = page.next;
        if after.is_none() {
            return ids;
        }
    }
}
