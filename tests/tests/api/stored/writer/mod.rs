//! Writes this version's fixture: `scripts/prove fixture`.

mod desktop;
mod server;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::{env, fs};

use countersign_client::home::Home;
use countersign_core::{Digest, State};
use countersign_gate::audit::Log;
use countersign_tests::serve::Sandbox;
use serde_json::{Value, json};
use sqlx::Connection;
use strum::IntoEnumIterator;

use super::{contents, copy, open_as_desktop, open_as_server};

/// The one change made behind the gate's back, since nothing waits longer than a day.
const WAIT_UNTIL_9000: &str =
    "UPDATE actions SET expires_at = 221845392000000 WHERE state IN ('staged', 'approved')";

#[tokio::test]
#[ignore = "writes the folder that COUNTERSIGN_TEST_FIXTURES names"]
async fn write_this_versions_fixture() {
    let Some(folder) = env::var_os("COUNTERSIGN_TEST_FIXTURES") else { return };
    let fixture = Path::new(&folder).join(env!("CARGO_PKG_VERSION"));
    assert!(!fixture.exists(), "{} is there already, and is never rewritten", fixture.display());

    let sandbox = Sandbox::default();
    let (desktop, signer) = desktop::write(&sandbox).await;
    let server = server::write(&desktop).await;
    let (mut states, mut tables) = (HashSet::new(), BTreeMap::<String, i64>::new());
    for (part, home) in [("desktop", desktop), ("server", Home::at(server.home()))] {
        states.extend(seal(&home).await);
        copy(home.path(), &fixture.join(part));
        let rows = contents::rows(&home).await;
        rows.iter().for_each(|(table, rows)| *tables.entry(table.clone()).or_default() += rows);
        let mut expected = json!({"rows": rows, "log": log(&home).await});

        let gate = match part {
            "desktop" => open_as_desktop(&home, &signer).await,
            _ => open_as_server(&home).await,
        };
        expected["reads"] = contents::read(&gate).await;
        expected["policy"] = json!((part == "desktop").then(|| gate.policy().text().to_owned()));
        gate.close().await;
        fs::write(fixture.join(format!("{part}.json")), format!("{expected:#}\n")).unwrap();
    }
    let missing = Vec::from_iter(State::iter().filter(|state| !states.contains(state)));
    assert!(missing.is_empty(), "no action is {missing:?}");
    assert!(tables.values().all(|rows| *rows > 0), "a table is empty: {tables:?}");
}

/// Leaves the database as one file, and gives the states that it holds.
async fn seal(home: &Home) -> Vec<State> {
    let mut database = contents::connect(home).await;
    sqlx::query(WAIT_UNTIL_9000).execute(&mut database).await.unwrap();
    let states = sqlx::query_scalar::<_, String>("SELECT state FROM actions");
    let states = states.fetch_all(&mut database).await.unwrap();
    database.close().await.unwrap();
    assert!(!home.database().with_extension("db-wal").exists());
    states.iter().map(|state| state.parse().unwrap()).collect()
}

async fn log(home: &Home) -> Value {
    let mut log = Vec::new();
    Log::open(home, None).await.unwrap().export(&mut log).await.unwrap();
    json!({"bytes": log.len(), "sha256": Digest::of(&log)})
}
