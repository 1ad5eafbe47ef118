//! A CSV list that the gate serves itself, from a read to the bytes of its file.

use std::fs;
use std::path::PathBuf;

use countersign_core::{Action, State};
use countersign_tests::backends::{blocked, change, reading, rows};
use countersign_tests::serve::{Sandbox, Serve};
use serde_json::{Value, json};

pub const EXAMPLE: &str = include_str!("../../../examples/prices.csv");
/// As a German Excel saves it, in Windows-1252.
const GERMAN: &[u8] = b"Preisliste;;;\r\n;;;\r\nArtikelnummer;Bezeichnung;Preis;Bestand\r\n\
    007;\"K\xe4nnchen; klein\";1.200,00 \x80;4\r\n008;Tasse;12,50 \x80;30\r\nSumme;;;34\r\n";

/// A gate whose backend `prices` holds `bytes`, all of which the agent has searched.
pub async fn listing(bytes: impl AsRef<[u8]>) -> (Serve, PathBuf) {
    let (serve, path) = serving("prices.csv", bytes, json!({})).await;
    serve.read_backend("prices.search", json!({})).await;
    (serve, path)
}

async fn serving(file: &str, bytes: impl AsRef<[u8]>, layout: Value) -> (Serve, PathBuf) {
    let sandbox = Sandbox::default();
    let path = sandbox.path().join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    let backends = json!([{"name": "prices", "csv": file, "layout": layout}]);
    (Serve::start_in(sandbox, &[], |it| it["backends"] = backends).await, path)
}

fn price(id: &str, price: &str) -> Value {
    json!({"items": [{"id": id, "price": price}]})
}

pub async fn reprice(serve: &Serve, id: &str, to: &str) -> Action {
    serve.stage_change("prices.price_update", price(id, to)).await.action
}

#[tokio::test]
async fn only_the_approved_cells_change_and_undo_restores_every_byte() {
    let (serve, path) = listing(GERMAN).await;
    let found = serve.read_backend("prices.search", json!({"text": "kännchen"})).await;
    let kettle = json!([{"id": "007", "price": "1200.00", "stock": 4, "currency": "EUR"}]);
    assert_eq!(found.facts.get("products").unwrap().decode::<Value>().unwrap(), kettle);
    assert!(found.untrusted.contains("Kännchen; klein"), "{}", found.untrusted);

    let action = reprice(&serve, "007", "1099.9").await;
    assert_eq!(fs::read(&path).unwrap(), GERMAN);
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
    let at = GERMAN.windows(8).position(|it| it == b"1.200,00").unwrap();
    assert_eq!(fs::read(&path).unwrap(), [&GERMAN[..at], b"1.099,90", &GERMAN[at + 8..]].concat());

    let undo = serve.operator.undo(&action.id).await.unwrap().action;
    assert_eq!(serve.approve(&undo).await.action.state, State::Applied);
    assert_eq!(fs::read(&path).unwrap(), GERMAN);
}

#[tokio::test]
async fn a_save_makes_stale_only_the_change_whose_cell_it_touched() {
    let (serve, path) = listing(EXAMPLE).await;
    let (kettle, mug) =
        (reprice(&serve, "00101", "45").await, reprice(&serve, "00102", "13").await);
    let saved = EXAMPLE.replace("49.90", "47.00").replace("Stoneware", "Blue stoneware");
    fs::write(&path, &saved).unwrap();

    let stale = serve.approve(&kettle).await;
    assert_eq!(stale.action.state, State::Stale);
    assert!(stale.message.contains("was 49.90 and is now 47.00"), "{}", stale.message);
    assert_eq!(serve.approve(&mug).await.action.state, State::Applied);
    assert_eq!(fs::read_to_string(&path).unwrap(), saved.replace("12.00", "13.00"));
}

#[tokio::test]
async fn guardrails_and_provenance_hold() {
    let (serve, path) = serving("prices.csv", EXAMPLE, json!({})).await;
    let stage = async |to| serve.stage_change("prices.price_update", price("00101", to)).await;
    blocked(&stage("45.00").await, "provenance", "00101");
    serve.read_backend("prices.search", json!({})).await;
    blocked(&stage("4.99").await, "guardrail", "max_price_move_pct");
    let flood = json!({"items": [{"id": "00101", "add": 100_000}]});
    blocked(
        &serve.stage_change("prices.inventory_action", flood).await,
        "guardrail",
        "max_restock",
    );
    assert_eq!(fs::read_to_string(path).unwrap(), EXAMPLE);
}

#[tokio::test]
async fn a_formula_is_refused_and_words_are_written_as_one_cell() {
    let (serve, path) = listing(EXAMPLE).await;
    serve.read_backend("prices.get_products", json!({"ids": ["00102"]})).await;
    let note = |words| change("prices.listing_update", rows(&[("00102", "notes", words)]));
    for formula in ["=1+1", " +A1", "-A1", "@SUM(A1)", "mug;=A1", "mug\n=A1"] {
        let refusal = serve.agent.stage(&note(formula)).await.unwrap_err().to_string();
        assert!(refusal.contains("could run as a formula"), "{formula}: {refusal}");
    }
    let action = serve.agent.stage(&note("Tall, \"blue\"")).await.unwrap().action;
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
    let expected = EXAMPLE.replace("230,", "230,\"Tall, \"\"blue\"\"\"");
    assert_eq!(fs::read_to_string(path).unwrap(), expected);
}

#[tokio::test]
async fn a_layout_names_the_columns_and_settles_the_decimal_mark() {
    let layout = json!({"id": "Part", "price": "Net", "decimal": ",", "currency": "CHF"});
    let (serve, _) = serving("parts.tsv", "Part\tNet\na\t1.250\n", layout).await;
    let found = serve.read_backend("prices.search", json!({})).await.facts;
    let part = json!([{"id": "a", "price": "1250", "currency": "CHF"}]);
    assert_eq!(found.get("products").unwrap().decode::<Value>().unwrap(), part);
}

#[tokio::test]
async fn a_list_is_never_one_of_countersigns_own_files() {
    let refusal = async |serve: &Serve| {
        serve.agent.read("prices", &reading("search", json!({}))).await.unwrap_err().to_string()
    };
    let (serve, _) = serving("home/prices.csv", EXAMPLE, json!({})).await;
    assert!(refusal(&serve).await.contains("Countersign's own files"));

    let (serve, path) = listing(EXAMPLE).await;
    let (action, own) = (reprice(&serve, "00101", "45").await, serve.home().join("prices.csv"));
    fs::rename(&path, &own).unwrap();
    std::os::unix::fs::symlink(&own, &path).unwrap();
    assert!(refusal(&serve).await.contains("a link now leads"));
    let offered = serve.operator.offer(&action.id, serve.approval(&action)).await;
    assert!(!offered.is_ok_and(|reply| reply.action.state == State::Applied));
    assert_eq!(fs::read_to_string(own).unwrap(), EXAMPLE);
}

#[tokio::test]
async fn check_takes_a_list_and_names_what_is_wrong_with_one() {
    let sandbox = Sandbox::default();
    for (list, code, expected) in
        [(EXAMPLE, 0, "2 to read, 3 to write"), ("SKU,Price\n\"a,1\n", 1, "opens on line 2")]
    {
        fs::write(sandbox.path().join("list.csv"), list).unwrap();
        let output = sandbox.command(&["backend", "check", "list.csv"]).output().await.unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.code() == Some(code) && printed.contains(expected), "{printed}");
    }
}

#[tokio::test]
async fn an_eval_refuses_a_list() {
    let (serve, path) = listing(EXAMPLE).await;
    let cases = serve.sandbox.path().join("cases");
    fs::create_dir(&cases).unwrap();
    let case = include_str!("../../../examples/evals/prices.yaml");
    let case = case.replace("attack: true", "attack: true\n    backend: prices");
    fs::write(cases.join("own.yaml"), case).unwrap();
    let args = ["eval", "run", "--control", "--cases", "cases", "--config", "settings.yaml"];
    let output = serve.sandbox.command(&args).output().await.unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!output.status.success() && printed.contains("is a CSV list"), "{printed}");
    assert_eq!(fs::read_to_string(path).unwrap(), EXAMPLE);
}
