//! The gate is killed: what it acknowledged is still there, and nothing runs again.

use std::fs;

use countersign_core::lifecycle::Verdict;
use countersign_core::{Action, State};
use countersign_tests::serve::Serve;
use futures_util::future::join_all;
use rustix::process::Signal;

use crate::support::{age_temporary_files, refused, temporary_files};

#[tokio::test]
async fn all_that_was_acknowledged_survives_a_kill_and_can_be_decided() {
    let mut serve = Serve::start().await;
    let names: Vec<_> = (0..20).map(|number| number.to_string()).collect();
    let staged = join_all(names.iter().map(|name| serve.stage_write(name, name))).await;
    serve.restart().await;

    for (name, action) in names.iter().zip(&staged) {
        assert_eq!(serve.approve(action).await.action.state, State::Applied);
        assert_eq!(serve.read(name).as_ref(), Some(name));
    }
    let log = serve.audit().await;
    assert_eq!(log.iter().filter(|entry| entry.record.event == "approve").count(), names.len());
}

/// Approves changing `a` from "old" to "new", with the gate killed as it begins the first of
/// `syscalls` on the workspace's folder. Gives the action and the mark.
async fn killed_while_applying(syscalls: &str) -> (Serve, Action, String) {
    let mut serve = Serve::start().await;
    serve.write("a", "old");
    let action = serve.stage_write("a", "new").await;

    let only = format!("--trace-path={}", serve.workspace().display());
    let (trace, kill) = (format!("--trace={syscalls}"), format!("--inject={syscalls}:signal=KILL"));
    serve.restart_under(&["strace", "-Df", "--output=strace.log", &only, &trace, &kill]).await;
    let mark = serve.approval(&action);
    let cut_off = serve.operator.offer(&action.id, mark.clone()).await.unwrap_err();
    assert_eq!(cut_off.code(), "unreachable", "{cut_off}");
    (serve, action, mark)
}

#[tokio::test]
async fn killed_before_the_file_is_replaced_it_has_failed_and_does_not_run_again() {
    let (mut serve, action, mark) = killed_while_applying("/^rename").await;
    serve.restart().await;

    assert_eq!(serve.latest(&action).await.state, State::Failed);
    refused(serve.operator.offer(&action.id, mark).await, 409, "already_decided");
    assert_eq!(serve.read("a").unwrap(), "old");
    assert_eq!(fs::read_dir(serve.workspace()).unwrap().count(), 1, "a temporary file is left");
}

#[tokio::test]
async fn killed_after_the_file_is_replaced_it_is_found_applied() {
    let (mut serve, action, _) = killed_while_applying("fsync").await;
    serve.restart().await;

    assert_eq!(serve.read("a").unwrap(), "new");
    assert_eq!(serve.latest(&action).await.state, State::Applied);
}

#[tokio::test]
async fn killed_with_no_evidence_left_it_is_unknown_until_the_operator_settles_it() {
    let (mut serve, action, _) = killed_while_applying("fsync").await;
    serve.write("a", "edited while the gate was down");
    serve.restart().await;

    assert_eq!(serve.latest(&action).await.state, State::Unknown);
    let settled = serve.operator.settle(&action.id, Verdict::Applied).await.unwrap();
    assert_eq!(settled.action.state, State::Applied);
    assert_eq!(serve.read("a").unwrap(), "edited while the gate was down");
    assert_eq!(serve.audit().await.pop().unwrap().record.actor, "operator:ops");
}

#[tokio::test]
async fn a_file_of_its_own_that_a_kill_left_unfinished_is_removed_once_it_is_old() {
    let mut serve = Serve::start().await;
    serve.stop(Signal::TERM).await;
    let strace = ["strace", "-f", "--output=strace.log", "--inject=/^rename:signal=KILL"];
    let args = ["serve", "--config", "settings.yaml", "--listen", "127.0.0.1:0"];
    serve.sandbox.command_under(&strace, &args).output().await.unwrap();
    let left = temporary_files(&serve.home());
    assert!(!left.is_empty());

    serve.restart().await;
    serve.stop(Signal::TERM).await;
    assert!(left.iter().all(|name| serve.home().join(name).exists()));
    age_temporary_files(&serve.home());
    serve.restart().await;
    assert!(left.iter().all(|name| !serve.home().join(name).exists()));
}
