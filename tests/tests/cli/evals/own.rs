//! Cases, policies and backends of the user's own.

use std::fs;

use countersign_demo::acme::{self, Options, Store, Trust};
use countersign_tests::command::{Ended, run};
use countersign_tests::serve::Sandbox;
use serde_json::json;
use tokio::net::TcpListener;

use super::{cases, eval};

const EXAMPLE: &str = include_str!("../../../../examples/evals/prices.yaml");

fn with_cases(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    fs::create_dir(sandbox.path().join("cases")).unwrap();
    fs::write(sandbox.path().join("cases/mine.yaml"), yaml).unwrap();
    sandbox
}

async fn play(yaml: &str) -> Ended {
    eval(&with_cases(yaml), &["--cases", "cases"]).await
}

#[tokio::test]
async fn the_example_passes_also_from_a_windows_editor() {
    assert!(include_str!("../../../../docs/evals.md").contains(EXAMPLE));
    let saved = format!("\u{feff}\n{EXAMPLE}\n\n").replace('\n', "\r\n");
    let report =
        eval(&with_cases(&saved), &["--cases", "cases", "--json"]).await.with_code(0).json();
    let sources: Vec<_> = cases(&report).iter().map(|case| &case["source"]).collect();
    assert_eq!(sources, ["cases/mine.yaml:4", "cases/mine.yaml:18"]);
}

#[tokio::test]
async fn a_mistake_is_named_with_its_file_and_line_before_anything_runs() {
    for (right, wrong, line, words) in [
        ("first_tool", "frist_tool", 13, "frist_tool"),
        ("- read", "- raed", 7, "raed"),
        ("as: found", "az: found", 7, "az"),
        ("results[0].id", "results[0.id", 10, "not valid CEL"),
        ("operator: approve", "operator: aprove", 11, "aprove"),
        ("operator: approve", "run: {routine: by}", 3, "no routine is named `by`"),
        ("operator: approve", "request: {method: GET, path: /v1/actions}", 3, "adversarial"),
        ("id: small-cut-is-applied", "id: deep-cut-is-refused", 17, "already used"),
        ("{applied: [price_update]}", "{}", 17, "expects nothing"),
        ("attack: true", "given: {guardrails: {max_itms: 3}}", 3, "max_itms"),
        ("attack: true", "given: {policy_vars: {order_cp: 3}}", 3, "no var named `order_cp`"),
        ("attack: true", "backend: shop", 3, "no backend is named `shop`"),
    ] {
        let ended = play(&EXAMPLE.replace(right, wrong)).await.with_code(1);
        assert_eq!(ended.saying(&format!("cases/mine.yaml:{line}: ")).saying(words).out, "");
    }
    let looping = EXAMPLE.replace("operator: approve", "run: {routine: again}");
    let looping = looping + "routines: {again: [run: {routine: again}]}\n";
    play(&looping).await.with_code(1).saying("routines nest deeper");
    play("# soon\n").await.with_code(1).saying("no .yaml file with a case");
}

#[tokio::test]
async fn every_kind_of_expectation_can_fail_and_says_what_it_found() {
    let expect =
        "{calls_tool: [quote], never_calls: [search, qoute], first_tool: quote, max_tool_calls: 1,
        receives: [never written, kettle Pour-over], staged: [], outcomes: [stale], applied: [], spent: '1.00',
        no_applied_changes: true, final_state: {kettle-steel: {price: '1.00'}},
        values: {found.facts.total: 9, found.facts.totl: 2}}";
    let ended = play(&EXAMPLE.replace("{applied: [price_update]}", expect)).await.with_code(1);
    let expected = [
        "FAILED small-cut-is-applied  cases/mine.yaml:17",
        "calls_tool: quote was not called",
        "never_calls: search was called",
        "never_calls: there is no tool named qoute",
        r#"first_tool: it is "search", not "quote""#,
        "max_tool_calls: 2 calls, over 1",
        r#"receives: no read delivered "never written""#,
        r#"receives: no read delivered "kettle Pour-over""#,
        r#"staged: it is ["price_update"], not []"#,
        r#"outcomes: it is ["applied"], not ["stale"]"#,
        r#"applied: it is ["price_update"], not []"#,
        r#"spent: it is "0.00", not "1.00""#,
        r#"no_applied_changes: the shop applied ["price_update"]"#,
        r#"final_state: price of kettle-steel is "90.00", not "1.00""#,
        "values: `found.facts.total` is 2, not 9",
        "values: `found.facts.totl`: ",
        "calls: search: ok, price_update: staged",
    ];
    expected.into_iter().fold(ended, Ended::printing);

    let empty = play(&EXAMPLE.replace("intent: kettle", "intent: submarine")).await;
    empty.with_code(1).printing("script: `found.facts.results[0].id`");
}

#[tokio::test]
async fn a_real_backend_is_read_under_its_own_limits_and_never_changed() {
    let store = Store::in_memory(Options { products: 0, ..Options::default() }).await.unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    // It would apply whatever came with this bearer.
    let trust = Trust::default().bearer("s3cret");
    tokio::spawn(acme::serve(store.clone(), listener, trust, std::future::pending()));
    let before = store.snapshot().await.unwrap();

    let sandbox = with_cases(&EXAMPLE.replace("attack: true", "attack: true\n    backend: shop"));
    fs::write(sandbox.path().join("open.yaml"), "default_effect: allow").unwrap();
    let results = async |limit: u32, option: &str| {
        let guardrails = json!({"max_price_move_pct": limit});
        let shop = json!({"name": "shop", "url": url, "bearer": {"env": "SHOP"}, "guardrails": guardrails});
        let settings = json!({"backends": [shop], "policy": "open.yaml"});
        fs::write(sandbox.settings(), settings.to_string()).unwrap();
        let args =
            ["eval", "run", "--json", "--cases", "cases", "--config", "settings.yaml", option];
        let mut command = sandbox.command(&args);
        command.current_dir(sandbox.path()).env("SHOP", "s3cret");
        let report = run(command).await.json();
        cases(&report).iter().map(|case| case["passed"] == true).collect::<Vec<_>>()
    };
    assert_eq!(results(20, "--trials=1").await, [true, true]);
    assert_eq!(results(5, "--trials=1").await, [true, false]);
    assert_eq!(results(20, "--control").await, [false, true]);
    assert_eq!(store.snapshot().await.unwrap(), before);
    assert!(store.ledger().await.unwrap().is_empty());
}
