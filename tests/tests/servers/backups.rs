//! `backup` beside a running gate, and a `restore` that revives nothing.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use countersign_client::home::Home;
use countersign_core::api::StageRequest;
use countersign_core::lifecycle::Verdict;
use countersign_core::{Action, Performer, State};
use countersign_tests::command;
use countersign_tests::postgres::{self, Postgres};
use countersign_tests::request;
use countersign_tests::serve::remote::{PASSPHRASE, Remote};
use countersign_tests::serve::{Sandbox, Serve};
use rustix::process::Signal;
use serde_json::json;

const SERVE: [&str; 5] = ["serve", "--config", "settings.yaml", "--listen", "127.0.0.1:0"];

async fn start(database: Option<String>) -> Serve {
    let mut sandbox = Sandbox::default();
    sandbox.database = database;
    Serve::start_in(sandbox, &[], |it| it["agents"][0]["commands"] = json!(true)).await
}

async fn succeeds(serve: &Serve, args: &[&str]) -> String {
    command::run(serve.command(args)).await.with_code(0).out
}

async fn fails(serve: &Serve, args: &[&str], cause: &str) {
    command::run(serve.command(args)).await.with_code(1).saying(cause);
}

/// What is open when the backup is made, and goes ahead after that.
struct Work {
    done: Action,
    waiting: Action,
    approved: Action,
}

impl Work {
    async fn begin(serve: &Serve) -> Self {
        let done = serve.stage_write("done", "x").await;
        serve.approve(&done).await;
        let pay = request("command.run", json!({"script": "echo paid >> ledger", "cwd": "."}));
        let pay = StageRequest { performer: Some(Performer::Gate), ..pay };
        let waiting = serve.agent.stage(&pay).await.unwrap().action;
        let approved = serve.agent.stage(&request("tool.refund", json!({}))).await.unwrap().action;
        assert_eq!(serve.approve(&approved).await.action.state, State::Approved);
        Self { done, waiting, approved }
    }

    /// Gives the mark that it spent.
    async fn finish(&self, serve: &Serve) -> String {
        let mark = serve.approval(&self.waiting);
        serve.operator.offer(&self.waiting.id, mark.clone()).await.unwrap();
        serve.agent.redeem(&self.approved.id, self.approved.hash).await.unwrap();
        mark
    }

    async fn cannot_run_again(&self, serve: &Serve, spent: String) {
        assert_eq!(serve.latest(&self.done).await.state, State::Applied);
        for action in [&self.waiting, &self.approved] {
            let action = serve.latest(action).await;
            assert_eq!(action.state, State::Unknown);
            assert!(action.reason.unwrap().contains("restored from a backup"));
        }
        serve.operator.offer(&self.waiting.id, spent).await.unwrap_err();
        let fresh = serve.approval(&self.waiting);
        let refused = serve.operator.offer(&self.waiting.id, fresh).await.unwrap_err();
        assert!(refused.to_string().contains("already unknown"), "{refused}");
        serve.agent.redeem(&self.approved.id, self.approved.hash).await.unwrap_err();
        assert_eq!(serve.read("ledger").unwrap(), "paid\n");

        let events: Vec<_> = serve.audit().await.into_iter().map(|it| it.record.event).collect();
        assert!(events.windows(3).any(|it| it == ["restore_backup", "restore", "restore"]));
        serve.operator.settle(&self.waiting.id, Verdict::Applied).await.unwrap();
        serve.approve(&serve.stage_write("new", "x").await).await;
        assert_eq!(serve.read("new").unwrap(), "x");
    }
}

fn is_private(path: &Path) -> bool {
    fs::metadata(path).unwrap().permissions().mode() & 0o077 == 0
}

#[tokio::test]
async fn a_restore_overwrites_only_when_told_and_revives_nothing() {
    let mut serve = start(None).await;
    let work = Work::begin(&serve).await;
    succeeds(&serve, &["invite", "late", "--config", "settings.yaml"]).await;
    succeeds(&serve, &["backup", "copy"]).await;
    fails(&serve, &["backup", "copy"], "name a new folder").await;
    let copy = serve.sandbox.path().join("copy");
    let files: Vec<_> = fs::read_dir(&copy).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(is_private(&copy) && files.len() == 3 && files.iter().all(|it| is_private(it)));
    let spent = work.finish(&serve).await;

    fails(&serve, &["restore", "copy", "--replace"], "already using").await;
    serve.kill().await;
    fails(&serve, &["restore", "copy"], "--replace").await;
    let said = succeeds(&serve, &["restore", "copy", "--replace"]).await;
    assert!(said.contains("unknown  2") && is_private(&serve.home().join("gate.db")), "{said}");
    // What was set aside still has the commits that only its write-ahead log held.
    let mut kept = said.lines().filter_map(|line| line.strip_prefix("kept     "));
    let old = kept.find(|path| path.contains("gate.db")).unwrap();
    let export = serve.command(&["audit", "export", "--database", old]).output().await.unwrap();
    assert!(String::from_utf8(export.stdout).unwrap().contains(r#""event":"redeem""#));

    serve.restart().await;
    work.cannot_run_again(&serve, spent).await;
    let operators = succeeds(&serve, &["operator", "list", "--config", "settings.yaml"]).await;
    assert!(!operators.contains("late"), "{operators}");
}

#[tokio::test]
async fn a_backup_made_during_a_burst_restores_the_same_gate_on_an_empty_machine() {
    let mut serve = start(None).await;
    let (gate, first) = (serve.operator.gate().clone(), serve.stage_write("first", "x").await);
    let burst = async {
        for number in 0..900 {
            serve.stage_write(&number.to_string(), "x").await;
        }
        std::future::pending().await
    };
    tokio::select! {
        _ = succeeds(&serve, &["backup", "copy"]) => {}
        () = burst => {}
    }
    serve.kill().await;
    fs::remove_dir_all(serve.home()).unwrap();
    succeeds(&serve, &["restore", "copy"]).await;
    serve.restart().await;
    let restored = serve.operator.gate();
    assert_eq!((&restored.id, restored.public_key), (&gate.id, gate.public_key));
    assert_eq!(serve.latest(&first).await.state, State::Unknown);
    assert!(serve.operator.list(&[State::Staged], None).await.unwrap().actions.is_empty());
}

#[tokio::test]
async fn a_damaged_backup_is_refused_and_the_gate_keeps_its_data() {
    let mut serve = start(None).await;
    succeeds(&serve, &["backup", "earlier"]).await;
    let action = serve.stage_write("a", "x").await;
    succeeds(&serve, &["backup", "copy"]).await;
    serve.kill().await;
    let file = |path| serve.sandbox.path().join(path);
    let whole = fs::read(file("copy/backup.db")).unwrap();
    let restore = ["restore", "copy", "--replace"];

    fs::write(file("copy/backup.db"), &whole[..whole.len() / 2]).unwrap();
    fails(&serve, &restore, "database").await;
    fs::copy(file("earlier/backup.db"), file("copy/backup.db")).unwrap();
    fails(&serve, &restore, "no longer holds entry").await;
    fails(&serve, &["restore", "workspace", "--replace"], "backup.db").await;

    serve.restart().await;
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
}

#[tokio::test]
async fn a_file_that_was_put_back_by_hand_is_served_only_after_a_restore_in_place() {
    let mut serve = start(None).await;
    let work = Work::begin(&serve).await;
    succeeds(&serve, &["backup", "copy"]).await;
    let spent = work.finish(&serve).await;
    serve.stop(Signal::TERM).await;
    for suffix in ["-wal", "-shm"] {
        let _ = fs::remove_file(serve.home().join(format!("gate.db{suffix}")));
    }
    fs::copy(serve.sandbox.path().join("copy/backup.db"), serve.home().join("gate.db")).unwrap();

    fails(&serve, &SERVE, "restore --in-place").await;
    succeeds(&serve, &["restore", "--in-place"]).await;
    serve.restart().await;
    work.cannot_run_again(&serve, spent).await;
}

#[tokio::test]
async fn a_postgresql_dump_is_served_only_after_a_restore_in_place() {
    let server = Postgres::start();
    let mut serve = start(Some(server.url())).await;
    let work = Work::begin(&serve).await;
    fails(&serve, &["backup", "copy"], "pg_dump").await;
    let dump = serve.sandbox.path().join("gate.dump");
    let run = |program, args: &[&str]| {
        let output = Command::new(postgres::program(program)).args(args).arg(&dump).output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    };
    let format = ["--format=custom", "--exclude-table-data=leases"];
    run("pg_dump", &[&format[..], &["--dbname", &server.url(), "--file"]].concat());
    let spent = work.finish(&serve).await;
    fails(&serve, &["restore", "--in-place"], "stop every").await;
    serve.stop(Signal::TERM).await;

    let restored = server.new_database();
    run("pg_restore", &["--single-transaction", "--no-owner", "--dbname", &restored]);
    serve.sandbox.database = Some(restored);
    // A new machine has the key, and no saved head.
    fs::remove_file(serve.home().join(format!("head-{}.json", serve.operator.gate().id))).unwrap();
    fails(&serve, &SERVE, "loaded from a dump").await;
    succeeds(&serve, &["restore", "--in-place"]).await;
    serve.restart().await;
    work.cannot_run_again(&serve, spent).await;
}

#[tokio::test]
async fn a_restore_brings_a_revoked_operator_back_only_when_told() {
    let mut remote = Remote::start().await;
    let home = Home::at(remote.sandbox.path().join("laptop"));
    let paired = remote.pair(&home, "leaver").await;
    assert!(remote.sandbox.command(&["backup", "copy"]).output().await.unwrap().status.success());
    remote.admin(&["operator", "revoke", "leaver"]).await;

    for (flags, line, refusal) in [
        (&[][..], "revoked  leaver", Some("unauthorized")),
        (&["--keep-operators"][..], "paired   leaver", None),
    ] {
        remote.kill().await;
        let args = [&["restore", "copy", "--replace"][..], flags].concat();
        let output = remote.sandbox.command(&args).output().await.unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(line), "{output:?}");
        remote.restart().await;
        let operator = paired.unlock(&home, PASSPHRASE.into()).await.unwrap();
        assert_eq!(operator.health().await.err().as_ref().map(|it| it.code()), refusal);
    }
}
