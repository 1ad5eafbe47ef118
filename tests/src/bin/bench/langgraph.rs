//! From a decision to its effect: a LangGraph resume, the same through the connector, and an action
//! that the gate performs itself. The agent's model is scripted, so it takes no time.

use std::time::Duration;

use countersign_core::State;
use countersign_tests::langgraph::{LangGraph, Thread, calls, refund};
use serde_json::json;

use crate::figures::{Timings, each_round, print_table};

const ROUNDS: usize = 8;

pub async fn run() {
    let (alone, connected) = (LangGraph::tenant().await, LangGraph::tenant().await);
    let gate = connected.gate(&connected.url, None).await;
    let [mut direct, mut through, mut own] = std::array::from_fn(|_| Timings::default());
    let [mut interrupts, mut cards, mut stagings] = std::array::from_fn(|_| Timings::default());
    let input = calls(&[refund("A-1", 40)]);

    for round in each_round(ROUNDS) {
        // The development server looks for new runs on a timer. Decisions come at every phase of it.
        let think =
            || tokio::time::sleep(Duration::from_millis((round * 1000 / ROUNDS % 1000) as u64));

        think().await;
        let thread = interrupts.time(alone.start("per_call", input.clone())).await;
        let answer = json!({ alone.interrupt_id(&thread).await: { "type": "approve" } });
        think().await;
        tokio::join!(alone.resume(&thread, answer), direct.time(effect(&thread)));

        think().await;
        let ask =
            async { (connected.start("per_call", input.clone()).await, gate.waiting().await) };
        let (thread, action) = cards.time(ask).await;
        think().await;
        let (reply, ()) = tokio::join!(gate.approve(&action), through.time(effect(&thread)));
        assert_eq!(reply.action.state, State::Applied);

        let action = stagings.time(gate.stage_write("refund", &round.to_string())).await;
        assert_eq!(own.time(gate.approve(&action)).await.action.state, State::Applied);
    }

    print_table(
        "Request to a pending decision",
        &[
            ("LangGraph's own run, until its interrupt", &interrupts),
            ("the same, until the connector has staged it", &cards),
            ("staging a file write", &stagings),
        ],
    );
    print_table(
        "Decision to effect",
        &[
            ("LangGraph's own resume", &direct),
            ("approval through the connector", &through),
            ("approval of a file write that the gate performs", &own),
        ],
    );
}

async fn effect(thread: &Thread) {
    while thread.effects().is_empty() {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}
