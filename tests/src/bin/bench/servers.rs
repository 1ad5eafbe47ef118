//! Throughput on each database, and the memory that waiting agents take.

use std::fs;
use std::time::{Duration, Instant};

use countersign_core::{Action, State};
use countersign_tests::fleet::{Fleet, Process, counted};
use countersign_tests::postgres::Postgres;
use countersign_tests::{file_write, wait_until};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use sqlx::{Connection, PgConnection};

use crate::bare::content;
use crate::throughput::{ALONE, bare_commits};

const SQLITE: &str = "sqlite:gate.db";
const ACTIONS: usize = 3000;
const AT_ONCE: usize = 32;
const WAITING: usize = 1000;

pub async fn run() {
    let postgres = Postgres::start();
    let title = format!("{ACTIONS} actions, {AT_ONCE} at once, a second");
    println!("\n{title:<52}{:>12}{:>12}{:>12}", "staged", "applied", "bare commits");
    let (file, server) = (bare_commits().await, bare_commits_on(&postgres.url()).await);
    for (name, database, processes, bare) in [
        ("SQLite", SQLITE.into(), 1, file),
        ("PostgreSQL, one process", postgres.new_database(), 1, server),
        ("PostgreSQL, two processes", postgres.new_database(), 2, server),
    ] {
        let (staged, applied) = rates(database, processes).await;
        println!("  {name:<50}{staged:>12.0}{applied:>12.0}{bare:>12.0}");
    }

    let most = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most }).unwrap();
    let title = format!("Resident memory with {WAITING} agents waiting");
    println!("\n{title:<52}{:>12}{:>12}{:>12}", "none", "waiting", "peak");
    for (name, database) in [("SQLite", SQLITE.into()), ("PostgreSQL", postgres.new_database())] {
        let [idle, waiting, peak] = memory(database).await;
        println!("  {name:<50}{idle:>9.1} MB{waiting:>9.1} MB{peak:>9.1} MB");
    }
}

async fn bare_commits_on(url: &str) -> f64 {
    let mut database = PgConnection::connect(url).await.unwrap();
    sqlx::query("CREATE TABLE log (entry TEXT)").execute(&mut database).await.unwrap();
    let start = Instant::now();
    for _ in 0..ALONE {
        let insert = sqlx::query("INSERT INTO log VALUES (repeat('x', 512))");
        insert.execute(&mut database).await.unwrap();
    }
    ALONE as f64 / start.elapsed().as_secs_f64()
}

/// Each action is a request to an endpoint on loopback, which counts it.
async fn rates(database: String, processes: usize) -> (f64, f64) {
    let fleet = Fleet::on(database).await;
    let all = join_all((0..processes).map(|_| fleet.start())).await;
    let rate = |start: Instant| ACTIONS as f64 / start.elapsed().as_secs_f64();

    let start = Instant::now();
    let stage = async |number: usize| all[number % processes].stage(&counted(number)).await;
    let actions: Vec<_> =
        stream::iter(0..ACTIONS).map(stage).buffer_unordered(AT_ONCE).collect().await;
    let staged = rate(start);

    let start = Instant::now();
    let approve = async |(number, action): (usize, &Action)| {
        let reply = all[number % processes].approve(action).await.unwrap();
        assert_eq!(reply.action.state, State::Applied);
    };
    stream::iter(actions.iter().enumerate()).for_each_concurrent(AT_ONCE, approve).await;
    let applied = rate(start);
    assert_eq!(fleet.received(), (0..ACTIONS).map(|number| (number.to_string(), 1)).collect());
    (staged, applied)
}

/// The agents all stage at the same moment, and each waits on a connection of its own.
async fn memory(database: String) -> [f64; 3] {
    let fleet = Fleet::on(database).await;
    // The soft limit that most systems give a service.
    let gate = fleet.run(fleet.command(&["prlimit", "--nofile=1024:"])).await;
    let idle = megabytes(&gate, "VmRSS");
    let write = |number| file_write(&format!("{number}.txt"), &content(number, 1 << 10));
    let actions = join_all((0..WAITING).map(async |number| gate.stage(&write(number)).await)).await;

    let waits = actions.iter().map(|action| gate.agent.get(&action.id, Duration::from_secs(50)));
    let decide = async {
        wait_until("all to connect", async || gate.open_files() > WAITING).await;
        // Nothing shows when the last request has been read, and the peak covers any that is late.
        tokio::time::sleep(Duration::from_secs(2)).await;
        let waiting = megabytes(&gate, "VmRSS");
        let approve = async |action| drop(gate.approve(action).await.unwrap());
        stream::iter(&actions).for_each_concurrent(AT_ONCE, approve).await;
        waiting
    };
    let (replies, waiting) = tokio::join!(join_all(waits), decide);
    assert!(replies.into_iter().all(|reply| reply.unwrap().action.state == State::Applied));
    [idle, waiting, megabytes(&gate, "VmHWM")]
}

fn megabytes(process: &Process, field: &str) -> f64 {
    let status =
        fs::read_to_string(format!("/proc/{}/status", process.child.id().unwrap())).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}
