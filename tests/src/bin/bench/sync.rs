//! A first sync of a full inbox into an empty cache, and then one new action at a time.

use countersign_core::State;
use countersign_gate::Query;
use countersign_gate::replica::{Link, Replica};
use countersign_tests::file_write;
use countersign_tests::serve::Serve;
use futures_util::future::join_all;

use crate::bare::content;
use crate::figures::{Timings, WARM_UP, each_round, print_table};

const WAITING: usize = 10_000;
const LANES: usize = 20;
const ROUNDS: usize = 5;
const SINGLES: usize = 100;

pub async fn run() {
    let serve = Serve::start_with(|it| it["agents"][0]["max_waiting"] = (2 * WAITING).into()).await;
    let stage = async |number: usize| {
        let request = file_write(&format!("{number}.txt"), &content(number, 1 << 10));
        serve.agent.stage(&request).await.unwrap().action
    };
    let lane = async |lane: usize| {
        for number in (lane..WAITING).step_by(LANES) {
            stage(number).await;
        }
    };
    join_all((0..LANES).map(lane)).await;

    let (mut bare, mut first) = (Timings::default(), Timings::default());
    for round in each_round(ROUNDS) {
        assert_eq!(bare.time(fetch(&serve)).await, WAITING);
        let replica = first.time(sync(&serve, &round.to_string())).await;
        assert_eq!(replica.count(&Query::default()).await.unwrap(), WAITING as u64);
        replica.close().await;
    }
    let title = format!("{WAITING} waiting actions");
    print_table(&title, &[("the list, fetched bare", &bare), ("a first sync", &first)]);

    let replica = sync(&serve, "0").await;
    let mut changes = replica.changes(replica.head().seq);
    let (mut staged, mut copied) = (Timings::default(), Timings::default());
    for number in WAITING..WAITING + WARM_UP + SINGLES {
        let arrival = async {
            let action = staged.time(stage(number)).await;
            assert_eq!(changes.next().await.unwrap()[0].action.id, action.id);
        };
        copied.time(arrival).await;
    }
    print_table("One more action", &[("staged", &staged), ("staged and in the cache", &copied)]);
    replica.close().await;
}

async fn fetch(serve: &Serve) -> usize {
    let (mut count, mut after) = (0, None);
    loop {
        let page = serve.operator.list(&[State::Staged], after.as_deref()).await.unwrap();
        count += page.actions.len();
        after = page.next;
        if after.is_none() {
            return count;
        }
    }
}

async fn sync(serve: &Serve, name: &str) -> Replica {
    let file = serve.sandbox.path().join(format!("cache-{name}.db"));
    let replica = Replica::open(&file, serve.operator.clone()).await.unwrap();
    replica.watch_status().wait_for(|status| status.link == Link::Live).await.unwrap();
    replica
}
