//! `run`: the command starts only after its own approval is redeemed.

use countersign_core::{Action, Json, State};
use countersign_tests::command::{end, run, start, start_with_input};
use countersign_tests::serve::{Serve, signal};
use countersign_tests::wait_until;
use rustix::process::Signal;
use serde_json::{Value, json};
use tokio::process::Child;

const TOUCH: [&str; 4] = ["run", "--", "touch", "workspace/ran"];

async fn asking(serve: &Serve, args: &[&str]) -> (Child, Action) {
    (start(serve.command(args)), serve.waiting().await)
}

#[tokio::test]
async fn an_approved_command_runs_here_and_its_exit_code_is_reported_and_passed_on() {
    let serve = Serve::start().await;
    let script = "cat; printf '%s|' \"$@\"; touch workspace/ran; exit 7";
    let command = serve.command(&["run", "--", "sh", "-c", script, "sh", "a b", "--note", "$HOME"]);
    let child = start_with_input(command, "input|").await;
    let action = serve.waiting().await;
    assert_eq!(serve.read("ran"), None);

    serve.approve(&action).await;
    assert_eq!(end(child).await.with_code(7).out, "input|a b|--note|$HOME|");
    assert!(serve.read("ran").is_some());
    let action = serve.latest(&action).await;
    assert_eq!(action.state, State::Applied);
    assert_eq!(action.result.unwrap().to_string(), r#"{"exit_code":7}"#);
}

#[tokio::test]
async fn a_discarded_or_expired_command_does_not_run() {
    let serve = Serve::start().await;
    let (child, action) = asking(&serve, &TOUCH).await;
    serve.discard(&action, "not on a Friday").await;
    end(child).await.with_code(4).saying("not on a Friday");

    let hasty = serve.command(&["run", "--ttl", "1", "--", "touch", "workspace/ran"]);
    run(hasty).await.with_code(4).saying("expired");
    assert_eq!(serve.read("ran"), None);
}

#[tokio::test]
async fn an_approval_of_other_arguments_does_not_start_the_command() {
    let serve = Serve::start().await;
    let (child, asked) = asking(&serve, &TOUCH).await;
    let _harmless = start(serve.command(&["run", "--", "true"]));
    wait_until("the second command to be staged", async || {
        serve.agent.list(&[], None).await.unwrap().actions.len() == 2
    })
    .await;
    // The first action now shows the harmless command, under a hash that matches it.
    serve
        .alter_database("UPDATE actions SET hash = (SELECT hash FROM actions ORDER BY seq DESC)")
        .await;
    let swap =
        "UPDATE payloads SET canonical = (SELECT canonical FROM payloads ORDER BY action DESC)";
    serve.alter_database(swap).await;

    assert_eq!(serve.approve(&serve.latest(&asked).await).await.action.state, State::Approved);
    end(child).await.with_code(1).saying("not this command");
    assert_eq!(serve.read("ran"), None);
}

#[tokio::test]
async fn ctrl_c_while_waiting_withdraws_it() {
    let serve = Serve::start().await;
    let (child, action) = asking(&serve, &TOUCH).await;
    signal(&child, Signal::INT);
    end(child).await.with_code(130);
    assert_eq!(serve.latest(&action).await.state, State::Discarded);
    assert_eq!(serve.read("ran"), None);
}

#[tokio::test]
async fn termination_reaches_the_running_command_and_is_reported() {
    let serve = Serve::start().await;
    let script = "touch workspace/ran; exec sleep 600";
    let (child, action) = asking(&serve, &["run", "--", "sh", "-c", script]).await;
    serve.approve(&action).await;
    wait_until("the command to start", async || serve.read("ran").is_some()).await;
    signal(&child, Signal::TERM);
    end(child).await.with_code(143);
    assert_eq!(serve.latest(&action).await.result.unwrap().to_string(), r#"{"signal":15}"#);
}

#[tokio::test]
async fn a_program_that_is_not_there_is_reported_as_failed() {
    let serve = Serve::start().await;
    let (child, action) = asking(&serve, &["run", "--", "./absent"]).await;
    serve.approve(&action).await;
    end(child).await.with_code(127).saying("./absent");
    assert_eq!(serve.latest(&action).await.state, State::Failed);
}

#[tokio::test]
async fn with_the_gate_away_nothing_runs() {
    let mut serve = Serve::start().await;
    serve.kill().await;
    run(serve.command(&TOUCH)).await.with_code(1).saying("cannot reach the gate");
    assert_eq!(serve.read("ran"), None);
}

async fn approve_edit(serve: &Serve, action: &Action, args: Value) {
    let edit = serve.operator.edit(&action.id, action.hash, Json::of(&args)).await.unwrap();
    serve.approve(&edit.action).await;
}

#[tokio::test]
async fn the_operators_edit_runs_instead_and_in_its_own_folder() {
    let serve = Serve::start().await;
    let cwd = serve.workspace();
    for edit in [
        json!({ "argv": ["printenv", "PWD"], "cwd": cwd }),
        json!({ "script": "true && pwd -P", "cwd": cwd }),
    ] {
        let (child, action) = asking(&serve, &TOUCH).await;
        approve_edit(&serve, &action, edit).await;
        let ended = end(child).await.with_code(0).saying("(ops) edited the command");
        assert_eq!(ended.out, format!("{}\n", cwd.display()));
        assert_eq!(serve.latest(&action).await.state, State::Applied);
    }
    assert_eq!(serve.read("ran"), None);
}

#[tokio::test]
async fn an_edit_that_cannot_run_as_its_card_showed_does_not_run() {
    let serve = Serve::start().await;
    for edit in [
        json!({ "script": "touch ran", "cwd": "workspace" }),
        json!({ "script": "touch ran", "cwd": serve.workspace(), "timeout_seconds": 5 }),
    ] {
        let (child, action) = asking(&serve, &TOUCH).await;
        approve_edit(&serve, &action, edit).await;
        end(child).await.with_code(1).saying("nothing ran");
    }
    assert_eq!(serve.read("ran"), None);
}
