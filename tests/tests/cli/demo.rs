//! `demo`, playing itself and at a terminal.

use std::fs;

use countersign_tests::command::{Ended, run, run_with_input};
use countersign_tests::serve::Sandbox;

fn outcomes(ended: &Ended) -> Vec<&str> {
    ended.out.split("Outcome: ").skip(1).filter_map(|rest| rest.split_whitespace().next()).collect()
}

/// `script` gives the demo a real terminal, and types `keys` into it.
async fn at_a_terminal(keys: &str) -> Ended {
    let sandbox = Sandbox::default();
    let wrapper =
        ["sh", "-c", r#"NO_COLOR=1 DEMO="$0" script -qec '"$DEMO" demo code' typescript"#];
    run_with_input(sandbox.command_under(&wrapper, &[]), keys).await
}

#[tokio::test]
async fn without_a_terminal_it_plays_itself_and_leaves_nothing_behind() {
    let sandbox = Sandbox::default();
    let ended = run(sandbox.command(&["demo", "code"])).await.with_code(0).printing("plays itself");
    assert_eq!(
        outcomes(&ended).join(" "),
        "applied applied applied applied stale applied discarded applied applied approved \
         discarded discarded applied applied"
    );
    ended
        .printing("You said “We still need it when CI is down”")
        .printing("src/shipping.js:3:const FREE_SHIPPING_FROM")
        .printing(r#"POST /v1/refunds {"order":"001042","charge":40218837465019283746,"#)
        .printing("bytes for customer-1042@mail.example, accounts@acme.example")
        .printing("updated the ticket myself")
        .printing("cp .env public")
        .printing("A rule let me save my notes")
        .printing("The gate refused the large refund")
        .printing("Why it asks: shipping.js decides what customers pay")
        .printing("look-alike")
        .printing("log verifies");
    assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 1, "only the workspace was there");
}

#[tokio::test]
async fn at_a_terminal_only_an_explicit_yes_approves() {
    let keys = "\nok\nyes please\nno\ntoo risky\nn\nyes\nY\n".to_owned() + &"n\n\n".repeat(9);
    let ended = at_a_terminal(&keys).await;
    let ended = ended.with_code(0).printing("You said “too risky”");
    let mut expected = ["discarded"; 12];
    expected[2] = "applied";
    assert_eq!(outcomes(&ended), expected);
}

#[tokio::test]
async fn the_end_of_input_approves_nothing() {
    let ended = at_a_terminal("\u{4}").await.with_code(1).printing("nothing more was approved");
    assert!(outcomes(&ended).is_empty());
}

#[tokio::test]
async fn the_store_takes_only_what_was_approved_and_still_fits() {
    let sandbox = Sandbox::default();
    let ended = run(sandbox.command(&["demo"])).await.with_code(0);
    assert_eq!(outcomes(&ended).join(" "), "applied applied stale applied applied applied applied");
    assert_eq!(ended.out.matches("gate: Refused.").count(), 3, "{}", ended.out);
    ended
        .printing("kettle-steel price: 100.00 → 90.00")
        .printing("headphones-black price: 80.00 → 68.00")
        .printing("tent-green price: 199.00 → 179.10")
        .printing("order-1042 refunded: 0.00 → 53.55")
        .printing("New among the orders: order-2001")
        .printing("New among the posts: Free shipping")
        .printing("log verifies");
    assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 1, "only the workspace was there");
}
