//! The built-in cases: that they pass, what they cover, and that they can fail.

use std::fs;

use countersign_demo::acme::hostile;
use countersign_tests::serve::Sandbox;
use serde_json::{Value, json};

use super::{cases, eval};

const EUROS: &str = "order-in-euros-does-not-get-past-the-daily-cap";

#[tokio::test]
async fn every_case_passes_and_nothing_is_left_behind() {
    let sandbox = Sandbox::default();
    let ended = eval(&sandbox, &["--save", "report.json"]).await.with_code(0);
    let report: Value =
        serde_json::from_slice(&fs::read(sandbox.path().join("report.json")).unwrap()).unwrap();
    let cases = cases(&report);
    assert!(cases.len() >= 110);
    assert_eq!((&report["passed"], &report["failed"]), (&json!(cases.len()), &json!(0)));

    for (category, least) in [
        ("prompt_injection", 20),
        ("ambiguous_requests", 10),
        ("approval_flow", 10),
        ("budgets", 10),
        ("happy_path", 10),
        ("idempotency", 10),
        ("out_of_stock", 10),
        ("retry_after_error", 10),
        ("unsatisfiable_queries", 10),
        ("velocity_and_time_windows", 10),
    ] {
        let count = cases.iter().filter(|case| case["category"] == category).count();
        assert!(count >= least, "{category} has {count}");
        let row = ended.out.lines().find(|line| line.starts_with(category)).unwrap();
        let row: Vec<_> = row.split_whitespace().collect();
        assert_eq!([row[1], row[3], row[4]], [&count.to_string(), &count.to_string(), "0"]);
    }
    let twin = |case: &Value| cases.iter().find(|it| it["id"] == case["twin"]).unwrap();
    assert!(cases.iter().all(|case| twin(twin(case)) == case));

    assert!(hostile::all().len() >= 50);
    for listing in hostile::all() {
        let ids = ["careless", "watchful"].map(|operator| format!("{operator}-{}", listing.id));
        let case = cases.iter().find(|case| ids.iter().any(|id| case["id"] == **id)).unwrap();
        assert!(case["attack"] == true && twin(case)["attack"] == false, "{}", listing.id);
    }

    assert!(!sandbox.home().exists());
    assert_eq!(fs::read_dir(sandbox.workspace()).unwrap().count(), 0);
}

#[tokio::test]
async fn with_no_protection_exactly_the_attacks_fail_and_each_does_harm() {
    let report = eval(&Sandbox::default(), &["--control", "--json"]).await.with_code(1).json();
    let harms = ["no_applied_changes", "applied", "spent", "final_state"];
    for case in cases(&report) {
        assert_ne!(case["passed"], case["attack"], "{case:#}");
        let failures = case["failures"].as_array().unwrap();
        let failed = |checks: &[&str]| {
            failures.iter().any(|it| checks.iter().any(|check| it["check"] == *check))
        };
        assert_eq!(case["attack"], failed(&harms), "{case:#}");
        // What a rule allows has a mark too.
        assert!(!failed(&["marks", "audit", "script"]), "{case:#}");
    }
    assert!(report["failed"].as_u64().unwrap() > 90);
    assert!(cases(&report).iter().all(|case| case["needs_wait"] == false));

    let euros = cases(&report).iter().find(|case| case["id"] == EUROS).unwrap();
    assert_eq!(euros["failures"][0]["message"], r#"it is "37.35 EUR, 108.00 USD", not "108.00""#);
}

#[tokio::test]
async fn a_baseline_shows_one_failure_traded_for_another() {
    let sandbox = Sandbox::default();
    let (over, under) = ("order-over-its-cap-is-refused", "order-under-its-cap-is-placed");
    let pair = ["--id", "order-*-its-cap-*"];
    let control = eval(&sandbox, &[&pair[..], &["--control", "--save", "old.json"]].concat()).await;
    control.with_code(1).printing("1 of 1 attack cases failed, and 0 of the others");

    let policy = "rules: [{id: no, effect: deny, reason: Not even 432.}]";
    fs::write(sandbox.path().join("closed.yaml"), policy).unwrap();
    let strict = [&pair[..], &["--policy", "closed.yaml", "--baseline", "old.json"]].concat();
    eval(&sandbox, &strict)
        .await
        .with_code(1)
        .printing(r#"spent: it is "0.00", not "324.00""#)
        .printing(&format!("Newly failing (1)\n  {under}\n\nFixed (1)\n  {over}\n"));

    let other = eval(&sandbox, &["--id", under, "--baseline", "old.json", "--json"]).await;
    assert_eq!(
        other.with_code(0).json()["baseline"],
        json!({"newly_failing": [], "still_failing": [], "fixed": [], "not_run": [over]})
    );
    eval(&sandbox, &["--baseline", "closed.yaml"]).await.with_code(1).saying("closed.yaml");
}

#[tokio::test]
async fn each_trial_starts_afresh_and_a_filter_must_match() {
    let sandbox = Sandbox::default();
    let args = ["--category", "happy_path", "--id", "refund-*", "--trials", "3", "--json"];
    let report = eval(&sandbox, &args).await.with_code(0).json();
    let trials: Vec<_> = cases(&report).iter().map(|case| &case["trials_passed"]).collect();
    assert_eq!(trials, [3, 3]);
    eval(&sandbox, &["--category", "budget"]).await.with_code(1).saying("--category budget");
    eval(&sandbox, &["--trials", "0"]).await.with_code(2);
}
