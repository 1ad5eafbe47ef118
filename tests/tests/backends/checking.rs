//! `countersign backend`, and the example backend from its check to an approval.

use std::process::Stdio;

use countersign_core::State;
use countersign_tests::backends::{Acme, Fault, StandIn};
use countersign_tests::serve::{Sandbox, Serve};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/price_list_backend.py");
const TOKEN: &str = "token-of-the-example";

/// The exit code, and what it printed with single spaces.
async fn run(command: &mut Command) -> (i32, String) {
    let output = command.output().await.unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), Vec::from_iter(printed.split_whitespace()).join(" "))
}

async fn check(args: &[&str]) -> (i32, String) {
    let sandbox = Sandbox::default();
    run(sandbox.command(&["backend", "check"]).args(args).env("SHOP_TOKEN", TOKEN)).await
}

#[tokio::test]
async fn the_example_passes_its_check_and_takes_an_approved_change() {
    let sandbox = Sandbox::default();
    let mut example = sandbox.program("python3");
    example.args([EXAMPLE, "prices.db", "0"]).env("SHOP_TOKEN", TOKEN).stderr(Stdio::null());
    let mut example = example.stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(example.stdout.take().unwrap()).lines().next_line().await;
    let url = first.unwrap().unwrap().replace("listening on ", "");

    let (code, printed) = check(&[&url]).await;
    assert!(code == 1 && printed.contains("fix: give the check the bearer token"), "{printed}");
    let (code, printed) = check(&[&url, "--bearer-env", "SHOP_TOKEN"]).await;
    assert!(code == 0 && !printed.contains("warning"), "{printed}");
    assert!(printed.contains("without the token; /apply was not tried"), "{printed}");
    assert!(printed.contains("\"Reprice Mug\" is the same twice, and can be undone"), "{printed}");

    let backends = json!([{"name": "shop", "url": url, "bearer": {"env": "SHOP_TOKEN"}}]);
    let with_token = ["env", &format!("SHOP_TOKEN={TOKEN}")];
    let serve = Serve::start_in(sandbox, &with_token, |it| it["backends"] = backends).await;
    let cli = async |args: &[&str]| {
        let (code, printed) = run(&mut serve.command(args)).await;
        (code, serde_json::from_str::<Value>(&printed).unwrap())
    };
    let price = async || {
        cli(&["backend", "read", "shop", "list_products"]).await.1["facts"]["prices"]["mug"].take()
    };
    assert_eq!(cli(&["backend", "list"]).await.1["backends"][0]["operations"][1]["type"], "write");
    serve.write("change.json", r#"{"items": [{"id": "mug", "price": "11"}]}"#);
    let stage = ["stage", "shop.price_update", "--args", "workspace/change.json"];
    assert_eq!(cli(&stage).await.0, 4);
    assert_eq!(price().await, "12.00");
    assert_eq!(cli(&stage).await.0, 3);
    assert_eq!(serve.approve(&serve.waiting().await).await.action.state, State::Applied);
    assert_eq!(price().await, "11.00");
}

#[tokio::test]
async fn acme_passes_and_is_left_as_it_was() {
    let acme = Acme::start().await;
    let before = acme.store.snapshot().await.unwrap();
    let (code, printed) = check(&[&acme.url, "--bearer-env", "ACME_TOKEN"]).await;
    assert!(code == 1 && printed.contains("is not set"), "{printed}");
    let sandbox = Sandbox::default();
    let mut command = sandbox.command(&["backend", "check", &acme.url, "--bearer-env", "T"]);
    command.args(["--try", r#"price_update={"items": [{"id": "mug-white", "price": "11.00"}]}"#]);
    let (code, printed) = run(command.env("T", Acme::TOKEN)).await;
    assert!(code == 0 && printed.contains("ok describe price_update"), "{printed}");
    assert_eq!(acme.store.snapshot().await.unwrap(), before);
}

#[tokio::test]
async fn each_fault_is_named_with_its_fix() {
    let mut shop = StandIn::start().await;
    let described = |item: Value, facts: Value| json!({"summary": "", "items": [item], "version": 1, "facts": facts});
    let operation = |name: &str, schema: Value| json!({"operations": [{"name": name, "type": "read", "description": "", "input_schema": schema}]});
    let item = json!({"target": "a", "field": "price"});
    for (route, answer, expected) in [
        ("/operations", json!({"operations": [{"name": "a"}]}), "missing field `type`"),
        ("/operations", operation("a.b", json!({})), "a.b: its name must be"),
        ("/operations", operation("a", json!({"required": 1})), "input_schema is faulty"),
        ("/read", json!({"ids": [1]}), "ids are strings"),
        ("/describe", json!({"items": []}), "missing field `summary`"),
        (
            "/describe",
            described(
                json!({"target": "a", "field": "price", "after": 1.5, "currency": "USD"}),
                json!({}),
            ),
            "not a decimal string",
        ),
        (
            "/describe",
            described(json!({"target": "a", "field": "price", "row": "/rows/0"}), json!({})),
            "/rows/0 points at nothing",
        ),
        (
            "/describe",
            described(item, json!({"undo": {"operation": "search", "input": {"ids": []}}})),
            "`facts.undo` cannot be staged",
        ),
    ] {
        shop.heal();
        shop.fail(route, Fault::Answer(200, answer.to_string()));
        let tries = ["--try", r#"search={"ids": []}"#, "--try", r#"campaign={"items": []}"#];
        let (code, printed) = check(&[&[&*shop.url], &tries[..]].concat()).await;
        assert!(code == 1 && printed.contains(expected), "{expected}: {printed}");
    }
    assert_eq!(shop.count("/apply"), 0);
    shop.stop_listening().await;
    let (code, printed) = check(&[&shop.url]).await;
    assert!(code == 1 && printed.contains("fix: start the backend"), "{printed}");
}

#[tokio::test]
async fn a_checkout_with_no_cart_is_a_problem() {
    let shop = StandIn::start().await;
    let (code, printed) = check(&[&shop.url, "--try", r#"checkout={"items": []}"#]).await;
    assert!(code == 1 && printed.contains("`facts.cart` has no readable total"), "{printed}");
}

#[tokio::test]
async fn only_a_401_or_403_counts_as_refusing_a_caller_without_the_token() {
    let shop = StandIn::start().await;
    for (status, refuses) in [(401, true), (403, true), (404, false), (500, false)] {
        shop.books().without_token = Some(Fault::Answer(status, String::new()));
        let (code, printed) = check(&[&shop.url, "--bearer-env", "SHOP_TOKEN"]).await;
        assert_eq!(
            (code == 0, printed.contains("refuses a caller")),
            (refuses, refuses),
            "{printed}"
        );
    }
}
