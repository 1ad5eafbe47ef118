//! Recording how an effect ended: at once, late, and after it was cut off.

use std::fs::{self, File};
use std::time::{Duration, Instant};

use countersign_core::api::StageRequest;
use countersign_core::lifecycle::Verdict;
use countersign_core::{Action, Performer, State};
use countersign_gate::Result;
use countersign_tests::postgres::{self, Postgres};
use countersign_tests::{PATIENCE, request, wait_until};
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::fixture::{AGENT, Fixture};

/// Has the database refuse to store this state.
async fn bar(f: &Fixture, state: State) {
    f.tamper(&match f.database {
        None => format!(
            "CREATE TRIGGER broken BEFORE UPDATE ON actions WHEN NEW.state = '{state}'
             BEGIN SELECT RAISE(ABORT, 'no'); END"
        ),
        Some(_) => format!("ALTER TABLE actions ADD CONSTRAINT broken CHECK (state <> '{state}')"),
    })
    .await;
}

/// Approves an action whose effect happens, and whose outcome the database refuses.
async fn approve_unrecorded(f: &Fixture, action: &Action) {
    bar(f, State::Applied).await;
    assert!(f.try_approve(action).await.unwrap_err().to_string().contains("was carried out"));
}

async fn mend(f: &Fixture) {
    f.tamper(match f.database {
        None => "DROP TRIGGER broken",
        Some(_) => "ALTER TABLE actions DROP CONSTRAINT broken",
    })
    .await;
}

/// Leaves the action `applying`, with its effect done and the gate closed.
async fn cut_off(f: &Fixture, action: &Action) {
    approve_unrecorded(f, action).await;
    f.gate.close().await;
    f.gate.idle().await;
    mend(f).await;
}

/// A command that notes its run in the file `ran`, and lasts while the file `hold` does.
pub async fn stage_command(f: &Fixture, folder: &str) -> Action {
    f.configure(|settings| settings.agents[0].commands = true).await;
    let script = "echo ran >> ran; while [ -e hold ] && kill -0 $PPID; do sleep 0.02; done";
    let args = json!({"script": script, "cwd": f.at(folder), "timeout_seconds": 300});
    let command = StageRequest { performer: Some(Performer::Gate), ..request("command.run", args) };
    f.gate.stage(AGENT, command, None).await.unwrap()
}

/// Approves the command, and does `meanwhile` while it runs.
async fn run_with(f: &Fixture, command: &Action, meanwhile: impl Future) -> Result<Action> {
    f.put("site/hold", "");
    let mut approval = std::pin::pin!(f.try_approve(command));
    tokio::select! {
        early = &mut approval => panic!("it ended early: {early:?}"),
        () = wait_until("it to start", async || f.at("site/ran").exists()) => {}
    }
    meanwhile.await;
    fs::remove_file(f.at("site/hold")).unwrap();
    approval.await
}

async fn states(f: &Fixture, action: &Action) -> Vec<State> {
    f.records(action).await.into_iter().filter_map(|record| record.state).collect()
}

#[tokio::test]
async fn an_outcome_is_tried_again_until_it_is_recorded() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    approve_unrecorded(&f, &staged).await;
    // Past the first retry.
    sleep(Duration::from_millis(1500)).await;
    mend(&f).await;
    f.gate.idle().await;
    assert_eq!(states(&f, &staged).await, [State::Applying, State::Applied]);
}

#[tokio::test]
async fn sqlite_settles_cut_off_file_work_from_what_the_files_hold() {
    use State::*;

    let patch =
        "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old\n+new\n--- a/b\n+++ b/b\n@@ -1 +1 @@\n-old\n+new\n";
    let check = async |held: [&str; 2], expected: &[State], reason: &str| {
        let mut f = Fixture::new().await;
        f.put("site/a", "old\n");
        f.put("site/b", "old\n");
        let args = json!({"root": f.at("site"), "patch": patch});
        let staged = f.stage("file.patch", args).await.unwrap();
        cut_off(&f, &staged).await;
        f.put("site/a", held[0]);
        f.put("site/b", held[1]);
        f.reopen().await.unwrap();

        assert_eq!(states(&f, &staged).await, expected);
        assert!(f.now(&staged).await.reason.unwrap().ends_with(reason));
        assert_eq!(["site/a", "site/b"].map(|path| f.read(path).unwrap()), held);
    };
    tokio::join!(
        check(["new\n", "new\n"], &[Applying, Unknown, Applied], "hold the approved content"),
        check(["old\n", "old\n"], &[Applying, Unknown, Failed], "are as they were"),
        check(["new\n", "old\n"], &[Applying, Partial], "some of the files were changed"),
        check(["new\n", "other\n"], &[Applying, Unknown], "nor its approved content"),
    );
}

#[tokio::test]
async fn sqlite_does_not_open_until_it_can_record_what_was_cut_off() {
    let mut f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    cut_off(&f, &staged).await;
    bar(&f, State::Unknown).await;
    assert_eq!(timeout(PATIENCE, f.reopen()).await.unwrap().unwrap_err().code(), "storage");
    mend(&f).await;
    f.reopen().await.unwrap();
    assert_eq!(f.events(&staged).await, ["approve", "finish", "settle"]);
    f.gate.log().verify().await.unwrap();
}

#[tokio::test]
async fn sqlite_leaves_a_cut_off_command_for_the_operator_to_settle() {
    let mut f = Fixture::new().await;
    let command = stage_command(&f, "site").await;
    cut_off(&f, &command).await;
    f.reopen().await.unwrap();
    assert_eq!(f.now(&command).await.state, State::Unknown);
    assert_eq!(f.read("site/ran").unwrap(), "ran\n");

    let settled = f.gate.settle(&command.id, "ops", Verdict::Applied).await.unwrap();
    assert_eq!(
        (settled.state, settled.reason.as_deref()),
        (State::Applied, Some("settled by ops"))
    );
    let again = f.gate.settle(&command.id, "ops", Verdict::Failed).await;
    assert_eq!(again.unwrap_err().code(), "wrong_state");
}

/// Another process writes these states when it takes this one for dead.
#[tokio::test]
async fn an_outcome_that_comes_late_settles_an_unknown_and_is_logged_against_a_wrong_guess() {
    let check = async |written: State, ends: State, events: &[&str], detail: Option<&str>| {
        let f = Fixture::new().await;
        let command = stage_command(&f, "site").await;
        let give_up = format!("UPDATE actions SET state = '{written}', process = NULL");
        assert_eq!(run_with(&f, &command, f.tamper(&give_up)).await.unwrap().state, ends);
        assert_eq!(f.events(&command).await, events);
        assert_eq!(f.records(&command).await.pop().unwrap().detail.as_deref(), detail);
    };
    tokio::join!(
        check(State::Unknown, State::Applied, &["approve", "settle"], None),
        check(State::Failed, State::Failed, &["approve", "late_outcome"], Some("applied")),
        check(State::Applied, State::Applied, &["approve"], None),
    );
}

#[tokio::test]
async fn an_outcome_that_no_retry_could_record_is_not_promised() {
    let f = Fixture::new().await;
    let command = stage_command(&f, "site").await;
    let lose = f.tamper("UPDATE actions SET id = 'other', process = NULL");
    assert_eq!(run_with(&f, &command, lose).await.unwrap_err().code(), "not_found");
}

#[tokio::test]
async fn retrying_ends_when_the_action_is_gone() {
    let f = Fixture::new().await;
    approve_unrecorded(&f, &f.stage_write("site/a", "new").await.unwrap()).await;
    f.tamper("UPDATE actions SET id = 'other', process = NULL").await;
    assert!(timeout(PATIENCE, f.gate.idle()).await.is_ok());
}

/// A server, and a gate on it.
async fn shared() -> (Postgres, Fixture) {
    let server = tokio::task::spawn_blocking(Postgres::start).await.unwrap();
    let f = Fixture::on(Some(server.url())).await;
    (server, f)
}

#[tokio::test]
async fn on_a_shared_database_work_that_was_given_up_before_its_turn_changes_no_file() {
    let (_server, f) = shared().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    let command = stage_command(&f, "site").await;
    let turn = File::open(f.at("site/.countersign-workspace")).unwrap();
    turn.lock().unwrap();
    // Only work on files takes turns.
    assert_eq!(timeout(PATIENCE, f.approve(&command)).await.unwrap().state, State::Applied);

    let give_up = async {
        wait_until("its approval", async || f.now(&staged).await.state != State::Staged).await;
        f.tamper("UPDATE actions SET state = 'unknown', process = NULL WHERE state = 'applying'")
            .await;
        drop(turn);
    };
    let (ended, ()) = tokio::join!(f.approve(&staged), give_up);
    assert_eq!((ended.state, f.read("site/a")), (State::Failed, None));
}

/// As a commit leaves it whose answer was lost.
#[tokio::test]
async fn on_a_shared_database_a_process_settles_what_names_it_and_is_not_under_way() {
    let before_its_lease = Instant::now();
    let (server, f) = shared().await;
    let named = || postgres::sql(&server.url(), "SELECT id FROM actions WHERE process <> 'gone'");
    fs::create_dir(f.at("drive")).unwrap();
    f.configure(|settings| settings.workspaces.push(f.at("drive"))).await;
    let here = f.approve(&f.stage_write("site/a", "new").await.unwrap()).await;
    let away = f.approve(&f.stage_write("drive/a", "new").await.unwrap()).await;
    let unmarked = f.stage_write("site/b", "new").await.unwrap();
    let foreign = f.stage_write("site/c", "new").await.unwrap();
    assert_eq!(named(), "");

    fs::rename(f.at("drive"), f.at("unmounted")).unwrap();
    f.tamper(&format!(
        "UPDATE actions SET state = 'applying',
         process = CASE id WHEN '{}' THEN 'gone' ELSE (SELECT min(process) FROM leases) END",
        foreign.id
    ))
    .await;
    let becomes = async |action: &Action, state: State| {
        wait_until(&state.to_string(), async || f.now(action).await.state == state).await;
    };
    let is_taken_up = async |action: &Action| f.now(action).await.state != State::Applying;
    wait_until("recovery", async || is_taken_up(&here).await || is_taken_up(&foreign).await).await;
    // It judges another process only once it has held its own lease for a whole term.
    assert!(!is_taken_up(&foreign).await || before_its_lease.elapsed() >= Duration::from_secs(15));
    becomes(&here, State::Applied).await;
    becomes(&unmarked, State::Unknown).await;
    becomes(&away, State::Unknown).await;
    // It stays named until its workspace can be looked at.
    assert_eq!(named(), away.id);

    let command = stage_command(&f, "site").await;
    let meanwhile = async {
        fs::rename(f.at("unmounted"), f.at("drive")).unwrap();
        becomes(&away, State::Applied).await;
        assert_eq!(named(), command.id);
    };
    run_with(&f, &command, meanwhile).await.unwrap();
    assert_eq!(states(&f, &command).await, [State::Applying, State::Applied]);
    assert_eq!((named().as_str(), f.read("site/b")), ("", None));
}
