//! Approve to effect: from signing the mark to the answer that the file is durably written.

use std::fs;

use countersign_core::State;
use countersign_core::mark::Decision;
use countersign_tests::file_write;
use countersign_tests::serve::Serve;

use crate::bare::{Bare, content};
use crate::figures::{Timings, each_round, print_table};

pub async fn run() {
    measure("1 KiB", 1 << 10, 500).await;
    measure("1 MiB", 1 << 20, 100).await;
}

async fn measure(size: &str, bytes: usize, rounds: usize) {
    let (serve, mut bare) = (Serve::start().await, Bare::new().await);
    let [mut bare_writes, mut checked_writes, mut approvals] = <[Timings; 3]>::default();

    // Taking turns gives both the same disk and the same neighbours.
    for round in each_round(rounds) {
        let content = content(round, bytes);
        let action = serve.agent.stage(&file_write("target", &content)).await.unwrap().action;
        bare_writes.time(bare.apply(&content)).await;
        checked_writes.time(bare.check_and_apply(&content)).await;
        let approval = serve.operator.decide(&action.id, action.hash, Decision::Approve, None);
        assert_eq!(approvals.time(approval).await.unwrap().action.state, State::Applied);
        assert!(fs::read_to_string(serve.workspace().join("target")).unwrap() == content);
    }

    print_table(
        &format!("Approve to effect, {size} file"),
        &[
            ("the same durable writes, bare", &bare_writes),
            ("with the hashing that it cannot skip", &checked_writes),
            ("over HTTP to serve", &approvals),
        ],
    );
}
