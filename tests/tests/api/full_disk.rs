//! A real full disk: a small tmpfs that only the gate's mount namespace has.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use countersign_core::api::StageRequest;
use countersign_core::{Performer, State};
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::{PATIENCE, file_write, request};
use serde_json::{Value, json};

use crate::support::refused;

const DISK_BYTES: usize = 4 << 20;

/// Gives the gate, and the way to its small disk from outside the namespace.
async fn with_small_disk_at(folder: &str) -> (Serve, PathBuf) {
    with_small_disk_after(folder, "true").await
}

/// `first` is a script that runs on the new disk, with the gate's command line as its arguments.
async fn with_small_disk_after(folder: &str, first: &str) -> (Serve, PathBuf) {
    let script = format!(
        "mkdir -p {folder} && mount -t tmpfs -o size={DISK_BYTES},mode=700 tmpfs {folder} \
         && {{ {first}; }} && exec \"$@\""
    );
    let wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", &script, "sh"];
    let commands = |settings: &mut Value| settings["agents"][0]["commands"] = json!(true);
    let serve = Serve::start_in(Sandbox::default(), &wrapper, commands).await;
    let disk = format!("/proc/{}/cwd/{folder}", serve.pid());
    (serve, disk.into())
}

fn fill(disk: &Path) -> PathBuf {
    let ballast = disk.join("ballast");
    assert_eq!(
        fs::write(&ballast, vec![1; DISK_BYTES]).unwrap_err().kind(),
        ErrorKind::StorageFull
    );
    ballast
}

#[tokio::test]
async fn a_full_workspace_fails_the_action_and_keeps_the_old_file() {
    let (serve, disk) = with_small_disk_at("workspace").await;
    fs::write(disk.join("a"), "old").unwrap();
    let action = serve.stage_write("a", "new").await;
    let ballast = fill(&disk);

    let reply = serve.approve(&action).await;
    assert_eq!(reply.action.state, State::Failed);
    assert!(reply.message.contains("No space left"), "{}", reply.message);
    assert_eq!(fs::read_to_string(disk.join("a")).unwrap(), "old");
    fs::remove_file(ballast).unwrap();
    assert_eq!(fs::read_dir(&disk).unwrap().count(), 1, "a temporary file is left");

    serve.approve(&serve.stage_write("a", "new").await).await;
    assert_eq!(fs::read_to_string(disk.join("a")).unwrap(), "new");
}

#[tokio::test]
async fn a_full_sqlite_database_takes_and_runs_nothing_until_there_is_room() {
    let (serve, disk) = with_small_disk_at("home").await;
    let held = serve.stage_write("a", "new").await;
    let ballast = fill(&disk);

    let message =
        refused(serve.agent.stage(&file_write("b", &"x".repeat(1 << 20))).await, 503, "storage");
    assert!(message.contains("full; free some space"), "{message}");
    // Saving the audit head can free a page, which is taken up again here.
    fs::write(disk.join("more"), vec![1; DISK_BYTES]).unwrap_err();
    refused(serve.operator.offer(&held.id, serve.approval(&held)).await, 503, "storage");
    assert_eq!(serve.read("a"), None);

    fs::remove_file(ballast).unwrap();
    assert_eq!(serve.approve(&held).await.action.state, State::Applied);
    assert_eq!(serve.read("a").unwrap(), "new");
    assert_eq!(serve.agent.list(&[], None).await.unwrap().actions.len(), 1);
}

#[tokio::test]
async fn an_outcome_that_a_full_sqlite_database_cannot_take_is_recorded_later() {
    let (serve, disk) = with_small_disk_at("home").await;
    let script = "echo ran >> log; cat /dev/zero > ../home/ballast; seq 10000";
    let command = request("command.run", json!({ "script": script, "cwd": "." }));
    let command = StageRequest { performer: Some(Performer::Gate), ..command };
    let action = serve.agent.stage(&command).await.unwrap().action;

    let offer = serve.operator.offer(&action.id, serve.approval(&action)).await;
    let message = refused(offer, 503, "storage");
    assert!(message.contains("was carried out") && message.contains("free some"), "{message}");
    assert_eq!(serve.latest(&action).await.state, State::Applying);

    fs::remove_file(disk.join("ballast")).unwrap();
    assert_eq!(serve.agent.get(&action.id, PATIENCE).await.unwrap().action.state, State::Applied);
    assert_eq!(serve.read("log").unwrap(), "ran\n");
}

#[tokio::test]
async fn a_sqlite_gate_that_starts_on_a_full_disk_says_so_and_starts_once_there_is_room() {
    let first = r#"cat /dev/zero > home/ballast 2> /dev/null
        "$@" 2> workspace/serve; "$1" doctor > workspace/doctor; rm home/ballast"#;
    let (serve, _) = with_small_disk_after("home", first).await;
    for (file, advice) in [("serve", "its disk"), ("doctor", "free some space")] {
        let said = serve.read(file).unwrap();
        assert!(said.contains(advice), "{said}");
    }
    let reply = serve.approve(&serve.stage_write("a", "new").await).await;
    assert_eq!(reply.action.state, State::Applied);
}
