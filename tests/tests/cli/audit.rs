//! `audit export` and `audit verify`: any change to an exported log is found, and placed.

use std::fs;

use countersign_client::system;
use countersign_tests::command::{Ended, run};
use countersign_tests::serve::{Sandbox, Serve};
use serde_json::Value;

struct Export {
    lines: Vec<String>,
    key: String,
    head: String,
}

async fn export() -> Export {
    let serve = Serve::start().await;
    serve.approve(&serve.stage_write("a", "secret content").await).await;
    serve.discard(&serve.stage_write("b", "").await, "no").await;
    let Ended { out, err, .. } = run(serve.command(&["audit", "export"])).await.with_code(0);
    let after = |flag| err.split_whitespace().skip_while(|word| *word != flag).nth(1).unwrap();
    assert_eq!(after("--key"), serve.operator.gate().public_key.to_string());
    let lines = out.lines().map(str::to_owned).collect();
    Export { lines, key: after("--key").into(), head: after("--head").into() }
}

/// Offline: in a folder that has never seen the gate.
async fn verify(lines: &[String], options: &[&str]) -> Ended {
    let sandbox = Sandbox::default();
    fs::write(sandbox.path().join("log"), lines.join("\n")).unwrap();
    run(sandbox.command(&[&["audit", "verify", "log"], options].concat())).await
}

#[tokio::test]
async fn an_export_verifies_against_its_key_and_head_and_holds_no_payload() {
    let Export { lines, key, head } = export().await;
    verify(&lines, &["--key", &key, "--head", &head]).await.with_code(0).printing("marks    2");
    assert!(!lines.concat().contains("secret content"));

    let other = system::new_key().public().to_string();
    verify(&lines, &["--key", &other]).await.with_code(1).saying("not by the key you gave");
}

#[tokio::test]
async fn an_edited_removed_or_reordered_line_fails_at_its_place() {
    let Export { lines, .. } = export().await;
    let at = lines.iter().position(|line| line.contains("operator:ops")).unwrap();
    let place = format!("line {}:", at + 1);
    let [mut edited, mut removed, mut reordered] = [lines.clone(), lines.clone(), lines];
    edited[at] = edited[at].replace("operator:ops", "operator:other");
    removed.remove(at);
    reordered.swap(at, at + 1);

    verify(&edited, &[]).await.with_code(1).saying(&place).saying("edited");
    verify(&removed, &[]).await.with_code(1).saying(&place).saying("removed");
    verify(&reordered, &[]).await.with_code(1).saying(&place).saying("reordered");
}

#[tokio::test]
async fn a_wrong_signature_is_named_before_a_later_line_that_is_not_text() {
    let Export { mut lines, .. } = export().await;
    let signature = |line: &str| serde_json::from_str::<Value>(line).unwrap()["sig"].to_string();
    lines[2] = lines[2].replace(&signature(&lines[2]), &signature(&lines[1]));
    let sandbox = Sandbox::default();
    fs::write(sandbox.path().join("log"), [lines.join("\n").as_bytes(), b"\n\xff"].concat())
        .unwrap();
    let verified = run(sandbox.command(&["audit", "verify", "log"])).await;
    verified.with_code(1).saying("line 3:").saying("not signed");
}

#[tokio::test]
async fn a_cut_tail_fails_given_the_head() {
    let Export { mut lines, head, .. } = export().await;
    lines.pop();
    verify(&lines, &[]).await.with_code(0).saying("no --head");
    let place = format!("ends at entry {}", lines.len());
    verify(&lines, &["--head", &head]).await.with_code(1).saying(&place);
    verify(&[], &[]).await.with_code(1).saying("no entries");
}

#[tokio::test]
async fn a_log_altered_in_the_database_is_exported_with_a_failure() {
    let serve = Serve::start().await;
    serve.stage_write("a", "").await;
    serve.alter_database("UPDATE audit SET line = replace(line, 'builder', 'another')").await;
    let export = run(serve.command(&["audit", "export"])).await;
    export.with_code(1).printing("another").saying("does not verify");
}

#[tokio::test]
async fn exporting_with_no_database_says_so_and_makes_none() {
    let sandbox = Sandbox::default();
    run(sandbox.command(&["audit", "export"])).await.with_code(1).saying("no database");
    assert!(!sandbox.home().exists());
}
