//! A database that is locked, damaged, gone or too new: each is named, and nothing is lost.

use std::fs;
use std::path::PathBuf;

use countersign_core::{Action, State};
use countersign_tests::command::{run, run_with_input};
use countersign_tests::serve::Serve;
use countersign_tests::sqlite;
use rustix::process::Signal;
use serde_json::json;
use sqlx::Connection;

use crate::doctor::DOCTOR;
use crate::serve::SERVE;

const PAGE_BYTES: usize = 4096;

/// A gate that stopped in order, with a backup and an action that waits.
struct Stopped {
    serve: Serve,
    action: Action,
    file: PathBuf,
}

impl Stopped {
    async fn new() -> Self {
        let mut serve = Serve::start().await;
        let action = serve.stage_write("a", "new").await;
        run(serve.command(&["backup", "copy"])).await.with_code(0);
        assert!(serve.stop(Signal::TERM).await.success());
        Self { file: serve.home().join("gate.db"), serve, action }
    }

    async fn is_refused(&self, words: &str) {
        let before = fs::read(&self.file).ok();
        run(self.serve.command(&SERVE)).await.with_code(1).saying(words);
        run(self.serve.command(&DOCTOR)).await.with_code(1).printing(words);
        assert!(fs::read(&self.file).ok() == before, "the file was changed");
    }

    async fn goes_on(mut self) {
        self.serve.restart().await;
        assert_eq!(self.serve.approve(&self.action).await.action.state, State::Applied);
    }

    async fn restore(mut self) {
        run(self.serve.command(&["restore", "copy", "--replace"])).await.with_code(0);
        self.serve.restart().await;
        assert_eq!(self.serve.latest(&self.action).await.state, State::Unknown);
    }
}

#[tokio::test]
async fn a_held_write_lock_stops_agents_and_approvals_until_it_is_let_go() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    let lock = sqlite::lock(&serve.home().join("gate.db")).await;

    let call = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "tool_use_id": "1",
        "cwd": serve.workspace(), "tool_name": "Bash",
        "tool_input": { "command": "git push --force" },
    })
    .to_string();
    let stage = serve.command(&["stage", "tool.deploy", "--args", "-"]);
    let (approval, staged, hooked) = tokio::join!(
        serve.operator.offer(&action.id, serve.approval(&action)),
        run_with_input(stage, "{}"),
        run_with_input(serve.command(&["hook", "claude-code"]), &call),
    );
    let advice = "locked; close the other program";
    assert!(approval.unwrap_err().to_string().contains(advice));
    let staged = staged.with_code(1);
    assert!(staged.out.contains(advice) || staged.err.contains(advice), "{staged:?}");
    hooked.printing(r#""deny""#).printing(advice);
    assert_eq!(serve.read("a"), None);

    lock.close().await.unwrap();
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
}

#[tokio::test]
async fn a_bad_header_or_a_cut_file_is_left_as_it_is_and_a_backup_takes_its_place() {
    let gate = Stopped::new().await;
    let whole = fs::read(&gate.file).unwrap();
    for damaged in [[&[b'x'; 100], &whole[100..]].concat(), whole[..whole.len() / 2].to_vec()] {
        fs::write(&gate.file, damaged).unwrap();
        gate.is_refused("is damaged").await;
    }
    gate.restore().await;
}

#[tokio::test]
async fn a_bad_page_fails_whatever_needs_it() {
    let mut gate = Stopped::new().await;
    let mut database = sqlite::open(&gate.file).await;
    let root = sqlx::query_scalar("SELECT rootpage FROM sqlite_schema WHERE name = 'spent_marks'");
    let page: u32 = root.fetch_one(&mut database).await.unwrap();
    database.close().await.unwrap();
    let mut bytes = fs::read(&gate.file).unwrap();
    bytes[(page as usize - 1) * PAGE_BYTES..][..PAGE_BYTES].fill(0xff);
    fs::write(&gate.file, bytes).unwrap();

    run(gate.serve.command(&DOCTOR)).await.with_code(1).printing("is damaged");
    gate.serve.restart().await;
    let Stopped { serve, action, .. } = &gate;
    let refusal = serve.operator.offer(&action.id, serve.approval(action)).await.unwrap_err();
    assert!(refusal.to_string().contains("countersign restore"), "{refusal}");
    assert_eq!(serve.read("a"), None);
    gate.serve.kill().await;
    gate.restore().await;
}

#[tokio::test]
async fn a_database_that_is_gone_or_emptied_is_not_taken_for_a_first_run() {
    let gate = Stopped::new().await;
    let elsewhere = gate.serve.sandbox.path().join("moved.db");
    fs::rename(&gate.file, &elsewhere).unwrap();
    gate.is_refused("missing or empty").await;
    fs::write(&gate.file, "").unwrap();
    gate.is_refused("missing or empty").await;
    fs::rename(elsewhere, &gate.file).unwrap();
    gate.goes_on().await;
}

#[tokio::test]
async fn a_missing_gate_key_comes_back_from_a_backup() {
    let gate = Stopped::new().await;
    let key = gate.serve.home().join("gate.key");
    fs::remove_file(&key).unwrap();
    gate.is_refused("gate.key is missing").await;
    fs::copy(gate.serve.sandbox.path().join("copy/gate.key"), key).unwrap();
    gate.goes_on().await;
}

#[tokio::test]
async fn no_command_touches_a_newer_database() {
    let gate = Stopped::new().await;
    let later = "INSERT INTO _sqlx_migrations
        SELECT 9999, 'later', installed_on, true, checksum, 0 FROM _sqlx_migrations LIMIT 1";
    gate.serve.alter_database(later).await;
    gate.is_refused("newer Countersign; upgrade").await;
    for command in ["invite new --config settings.yaml", "restore --in-place", "audit export"] {
        let args: Vec<_> = command.split(' ').collect();
        run(gate.serve.command(&args)).await.with_code(1).saying("newer Countersign");
    }
    gate.serve.alter_database("DELETE FROM _sqlx_migrations WHERE version = 9999").await;
    gate.goes_on().await;
}
