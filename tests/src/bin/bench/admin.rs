//! An administrator's commands, each a whole process beside one that does nothing and the least
//! work that the command needs.

use std::fs::{self, File};
use std::hint::black_box;

use countersign_client::system;
use countersign_tests::serve::Serve;
use futures_util::{StreamExt, stream};
use serde_json::json;

use crate::bare::content;
use crate::figures::{Floored, each_round, elapsed, shortened};
use crate::fronts::exits;
use crate::policy::large_policy;
use crate::samples::SCALES;

const ROUNDS: usize = 3;
const ACTIONS: usize = 500;
const RULES: usize = 20;
const AT_ONCE: usize = 32;

pub async fn run() {
    for scale in SCALES {
        let (serve, actions) = (Serve::start().await, shortened(ACTIONS * scale));
        let apply = async |number: usize| {
            let (name, text) = (number.to_string(), content(number, 1 << 10));
            serve.approve(&serve.stage_write(&name, &text).await).await;
        };
        stream::iter(0..actions).for_each_concurrent(AT_ONCE, apply).await;
        serve.write("policy.yaml", &large_policy(RULES * scale));
        let action = json!({ "kind": "command.run", "args": { "script": "git push origin main" } });
        serve.write("action.json", &action.to_string());

        let mut table = Floored::default();
        for round in each_round(ROUNDS) {
            commands(&serve, round, &mut table).await;
        }
        table.print(&format!("{actions} applied actions, {} rules", RULES * scale));
    }
}

async fn commands(serve: &Serve, round: usize, table: &mut Floored) {
    let run = async |line: &str| {
        let mut command = serve.command(&Vec::from_iter(line.split(' ')));
        command.current_dir(serve.workspace());
        exits(0, command).await
    };
    let start = elapsed(run("--version")).await;
    let copied = elapsed(async {
        let copy = serve.workspace().join("copy.db");
        fs::copy(serve.home().join("gate.db"), &copy).unwrap();
        File::options().write(true).open(copy).unwrap().sync_all().unwrap();
    });
    let copied = copied.await;
    // The log's commands check a signature for each entry. A hundred show what one takes.
    let (key, entry) = (system::new_key(), [0; 512]);
    let (public, signature) = (key.public(), key.sign("bench", &entry));
    let check = |_| assert!(public.verifies("bench", black_box(&entry), &signature));
    let signature = elapsed(async { (0..100).for_each(check) }).await / 100;

    let mut log = String::new();
    let exported = elapsed(async { log = run("audit export").await }).await;
    let checked = start + signature * log.lines().count() as u32;
    table.add("audit export", checked, exported);
    serve.write("audit.jsonl", &log);
    for (name, line, floor) in [
        ("audit verify", "audit verify audit.jsonl", checked),
        ("backup", &format!("backup backup-{round}"), checked + copied),
        ("policy lint", "policy lint policy.yaml", start),
        ("policy evaluate", "policy evaluate policy.yaml --action action.json", start),
    ] {
        table.time(name, floor, run(line)).await;
    }
}
