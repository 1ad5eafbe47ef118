//! `stage`, and the commands that follow it up: `status`, `list` and `withdraw`.

use std::fs;

use countersign_tests::command::{end, run, run_with_input, start_with_input};
use countersign_tests::serve::{Sandbox, Serve};
use futures_util::future::join_all;
use rustix::process::Signal;
use serde_json::json;
use tokio::process::Child;

const STAGE: [&str; 4] = ["stage", "file.write", "--args", "-"];
const ARGS: &str = r#"{"path": "a", "content": "new"}"#;

async fn stage_and_wait(serve: &Serve) -> Child {
    start_with_input(serve.command(&[&STAGE[..], &["--wait", "600"]].concat()), ARGS).await
}

#[tokio::test]
async fn it_exits_with_3_while_waiting_and_status_gives_the_outcome_later() {
    let serve = Serve::start().await;
    let options = ["--note", "why", "--session", "s", "--ttl", "600", "--idempotency-key", "k"];
    let staged = run_with_input(serve.command(&[&STAGE[..], &options].concat()), ARGS).await;
    assert_eq!(staged.with_code(3).json()["reason"], "approval");

    let action = serve.waiting().await;
    assert_eq!((action.note.as_deref(), action.session.as_deref()), (Some("why"), Some("s")));
    assert_eq!(action.expires_at.seconds() - action.created_at.seconds(), 600);
    run(serve.command(&["status", &action.id])).await.with_code(3);
    let (status, _) =
        tokio::join!(run(serve.command(&["status", &action.id, "--wait"])), serve.approve(&action));
    assert_eq!(status.with_code(0).json()["status"], "ok");
    assert_eq!(serve.read("a").unwrap(), "new");
}

#[tokio::test]
async fn a_discard_ends_the_wait_with_4_and_the_reason() {
    let serve = Serve::start().await;
    let waiting = stage_and_wait(&serve).await;
    serve.discard(&serve.waiting().await, "not on a Friday").await;
    assert_eq!(end(waiting).await.with_code(4).json()["action"]["reason"], "not on a Friday");
    assert_eq!(serve.read("a"), None);
}

#[tokio::test]
async fn a_wait_outlives_a_restart_of_the_gate() {
    let mut serve = Serve::start().await;
    let waiting = stage_and_wait(&serve).await;
    let action = serve.waiting().await;
    assert!(serve.stop(Signal::TERM).await.success());
    serve.restart().await;
    serve.approve(&action).await;
    assert_eq!(end(waiting).await.with_code(0).json()["action"]["state"], "applied");
}

#[tokio::test]
async fn no_escape_or_bidi_character_from_an_agent_reaches_the_terminal() {
    let serve = Serve::start().await;
    let nasty = "\u{1b}]0;title\u{7}\u{9b}2J\u{202e}\r<b>x";
    let args = json!({ "path": nasty, "content": "" }).to_string();
    let staged =
        run_with_input(serve.command(&[&STAGE[..], &["--note", nasty]].concat()), &args).await;
    assert_eq!(staged.json()["action"]["note"], nasty);

    let missing = json!({ "path": nasty }).to_string();
    let delete = serve.command(&["stage", "file.delete", "--args", "-"]);
    let printed = [
        staged,
        run(serve.command(&["list"])).await.printing("⟨U+001B⟩"),
        run(serve.command(&["list", "--json"])).await.printing(r"\u202e"),
        run_with_input(delete, &missing).await.saying("⟨U+202E⟩"),
    ];
    for ended in printed {
        let is_raw = |character: char| {
            character != '\n' && character.is_control() || character == '\u{202e}'
        };
        assert!(!ended.out.contains(is_raw) && !ended.err.contains(is_raw), "{ended:#?}");
    }
}

#[tokio::test]
async fn list_reads_every_page_and_withdraw_takes_one_back() {
    let serve = Serve::start().await;
    let names: Vec<_> = (0..250).map(|number| number.to_string()).collect();
    let staged = join_all(names.iter().map(|name| serve.stage_write(name, ""))).await;
    assert!(serve.agent.list(&[], None).await.unwrap().next.is_some());
    run(serve.command(&["withdraw", &staged[7].id])).await.with_code(0);

    assert_eq!(run(serve.command(&["list"])).await.out.lines().count(), names.len());
    let discarded = run(serve.command(&["list", "--state", "discarded,failed", "--json"])).await;
    assert_eq!(discarded.json()["id"], staged[7].id);
}

#[tokio::test]
async fn bad_input_gives_1_and_names_the_cause() {
    let serve = Serve::start().await;
    let malformed = run_with_input(serve.command(&STAGE), "{\n\"path\": }").await;
    assert_eq!(malformed.with_code(1).saying("line 2").json()["code"], "bad_request");
    let absent = serve.command(&["stage", "file.write", "--args", "absent.json"]);
    run(absent).await.with_code(1).saying("absent.json");

    let unknown =
        run_with_input(serve.command(&["stage", "file.wirte", "--args", "-"]), ARGS).await;
    assert_eq!(unknown.with_code(1).saying("file.write").json()["code"], "unknown_kind");

    let mut command = serve.command(&["list"]);
    command.env("COUNTERSIGN_TOKEN", "wrong");
    run(command).await.with_code(1).saying("token");
}

#[tokio::test]
async fn with_no_gate_it_says_how_to_start_one() {
    run(Sandbox::default().command(&["list"])).await.with_code(1).saying("COUNTERSIGN_URL");

    let mut serve = Serve::start().await;
    serve.kill().await;
    run_with_input(serve.command(&STAGE), ARGS).await.with_code(1).saying("countersign serve");
}

#[tokio::test]
async fn it_finds_the_desktops_gate_by_the_saved_address() {
    let serve = Serve::start().await;
    fs::write(serve.home().join("gate.url"), format!("{}\n", serve.url)).unwrap();
    let mut command = serve.command(&STAGE);
    command.env_remove("COUNTERSIGN_URL");
    run_with_input(command, ARGS).await.with_code(3);
}
