//! A real full disk: a small tmpfs that only the gate's mount namespace has.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use countersign_core::State;
use countersign_tests::file_write;
use countersign_tests::serve::{Sandbox, Serve};

use crate::support::refused;

const DISK_BYTES: usize = 4 << 20;

/// Gives the gate, and the way to its small disk from outside the namespace.
async fn with_small_disk_at(folder: &str) -> (Serve, PathBuf) {
    let script = format!(
        "mkdir -p {folder} && mount -t tmpfs -o size={DISK_BYTES},mode=700 tmpfs {folder} \
         && exec \"$@\""
    );
    let wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", &script, "sh"];
    let serve = Serve::start_in(Sandbox::default(), &wrapper, |_| {}).await;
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
    assert!(message.contains("full"), "{message}");
    // Saving the audit head can free a page, which is taken up again here.
    fs::write(disk.join("more"), vec![1; DISK_BYTES]).unwrap_err();
    refused(serve.operator.offer(&held.id, serve.approval(&held)).await, 503, "storage");
    assert_eq!(serve.read("a"), None);

    fs::remove_file(ballast).unwrap();
    assert_eq!(serve.approve(&held).await.action.state, State::Applied);
    assert_eq!(serve.read("a").unwrap(), "new");
    assert_eq!(serve.agent.list(&[], None).await.unwrap().actions.len(), 1);
}
