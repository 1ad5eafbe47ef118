//! All that a gate holds, as one value that is kept beside each fixture.

use std::collections::BTreeMap;

use countersign_client::home::Home;
use countersign_core::{Digest, State};
use countersign_gate::{Gate, Query};
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, SqliteConnection};

/// Their rows end with time.
const FLEETING: [&str; 3] = ["flagged_reads", "invitations", "provenance"];
const SEARCHES: [&str; 3] = ["creme", "kettle", "forgotten"];

pub async fn connect(home: &Home) -> SqliteConnection {
    SqliteConnectOptions::new().filename(home.database()).connect().await.unwrap()
}

/// How many each table has, leaving out the tables that SQLite and sqlx keep for themselves.
pub async fn rows(home: &Home) -> BTreeMap<String, i64> {
    let mut database = connect(home).await;
    let tables = "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual')
        AND name NOT GLOB '*sqlite_*' AND name NOT GLOB '_sqlx*'";
    let mut rows = BTreeMap::new();
    for table in sqlx::query_scalar::<_, String>(tables).fetch_all(&mut database).await.unwrap() {
        let count = sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {table}")));
        rows.insert(table, count.fetch_one(&mut database).await.unwrap());
    }
    database.close().await.unwrap();
    rows
}

pub async fn read(gate: &Gate) -> Value {
    let mut actions = Vec::new();
    for action in gate.list(&Query::default()).await.unwrap().actions {
        let mut its = json!({"action": action});
        if !action.purged {
            let detail = gate.detail(&action.id).await.unwrap();
            // The gate has checked the canonical bytes against the hash.
            detail.canonical.read().unwrap();
            its["before"] = json!(detail.before);
            its["flagged"] = json!(detail.flagged);
            its["considered"] = json!(gate.considered(&action.id).await.unwrap());
        }
        if action.state == State::Unknown {
            // One of them becomes so only as the gate opens.
            its["action"].as_object_mut().unwrap().remove("updated_at");
        }
        actions.push(its);
    }
    let mut found = BTreeMap::new();
    for word in SEARCHES {
        let page = gate.list(&Query { text: Some(word.into()), ..Query::default() }).await.unwrap();
        found.insert(word, Vec::from_iter(page.actions.into_iter().map(|action| action.id)));
    }
    let verified = gate.log().verify().await.unwrap();
    json!({
        "gate": {"id": verified.gate, "key": verified.key, "marks": verified.marks},
        "actions": actions,
        "found": found,
        "settings": *gate.settings(),
    })
}

pub async fn check(gate: &Gate, home: &Home, expected: &Value) {
    assert_holds(&read(gate).await, &expected["reads"], "");
    if let Some(policy) = expected["policy"].as_str() {
        assert_eq!(gate.policy().text(), policy);
    }
    let (rows, earlier) = (rows(home).await, expected["rows"].as_object().unwrap());
    for (table, earlier) in earlier.iter().filter(|it| !FLEETING.contains(&it.0.as_str())) {
        assert!(rows.get(table).copied() >= earlier.as_i64(), "{table} has lost rows");
    }
    let mut log = Vec::new();
    gate.log().export(&mut log).await.unwrap();
    let bytes = usize::try_from(expected["log"]["bytes"].as_u64().unwrap()).unwrap();
    assert_eq!(json!(Digest::of(&log[..bytes])), expected["log"]["sha256"]);
}

/// A later version may add fields, and change nothing else.
fn assert_holds(found: &Value, expected: &Value, place: &str) {
    match (found, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, expected) in fields {
                assert_holds(&found[name], expected, &format!("{place}/{name}"));
            }
        }
        (Value::Array(found), Value::Array(expected)) if found.len() == expected.len() => {
            for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
                assert_holds(found, expected, &format!("{place}/{index}"));
            }
        }
        _ => assert_eq!(found, expected, "at {place}"),
    }
}
