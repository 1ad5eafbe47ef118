//! File effects happen in the folder that was previewed, whichever process is asked.

use std::fs;

use countersign_core::State;
use countersign_tests::{file_write, wait_until};
use serde_json::json;

use super::fleet;

const MARKER: &str = ".countersign-workspace";

#[tokio::test]
async fn a_process_without_the_workspace_does_nothing_and_leaves_the_mark_unspent() {
    let (_postgres, mut fleet) = fleet().await;
    let with = fleet.start().await;
    fleet.settings["workspaces"] = json!([]);
    let without = fleet.start().await;
    let action = with.stage(&file_write("a", "new")).await;
    let mark = fleet.approval(&with, &action);

    let refusal = without.operator.offer(&action.id, mark.clone()).await.unwrap_err();
    assert_eq!(refusal.code(), "wrong_process");
    assert!(!without.operator.detail(&action.id).await.unwrap().target_moved);

    // A copy under the same name, as another machine might have.
    let (workspace, aside) = (fleet.sandbox.workspace(), fleet.sandbox.path().join("aside"));
    fs::rename(&workspace, &aside).unwrap();
    fs::create_dir(&workspace).unwrap();
    fs::copy(aside.join(MARKER), workspace.join(MARKER)).unwrap();
    let refusal = with.operator.offer(&action.id, mark.clone()).await.unwrap_err();
    assert_eq!(refusal.code(), "wrong_process");
    assert!(!workspace.join("a").exists());

    fs::remove_dir_all(&workspace).unwrap();
    fs::rename(&aside, &workspace).unwrap();
    assert_eq!(with.operator.offer(&action.id, mark).await.unwrap().action.state, State::Applied);
    assert_eq!(fs::read_to_string(workspace.join("a")).unwrap(), "new");
    let refusal = with.agent.stage(&file_write(MARKER, "other")).await.unwrap_err();
    assert_eq!(refusal.code(), "out_of_scope");
}

#[tokio::test]
async fn of_two_changes_to_one_file_approved_on_two_processes_one_is_stale() {
    let (_postgres, fleet) = fleet().await;
    let (one, two) = (fleet.start().await, fleet.start().await);
    for name in (0..30).map(|number| number.to_string()) {
        let first = one.stage(&file_write(&name, "first")).await;
        let second = one.stage(&file_write(&name, "second")).await;
        let (first, second) = tokio::join!(one.approve(&first), two.approve(&second));
        let winner = match (first.unwrap().action.state, second.unwrap().action.state) {
            (State::Applied, State::Stale) => "first",
            (State::Stale, State::Applied) => "second",
            both => panic!("{both:?}"),
        };
        assert_eq!(fs::read_to_string(fleet.sandbox.workspace().join(name)).unwrap(), winner);
    }
}

#[tokio::test]
async fn a_write_cut_off_is_unknown_until_a_process_with_its_workspace_looks() {
    let (_postgres, mut fleet) = fleet().await;
    let workspace = fleet.sandbox.workspace();
    fleet.settings["workspaces"] = json!([]);
    let without = fleet.start().await;
    fleet.settings["workspaces"] = json!(["workspace"]);
    let mut stager = fleet.start().await;
    let action = stager.stage(&file_write("a", "new")).await;
    stager.child.kill().await.unwrap();

    // It is killed once the file is in place, as it syncs the folder.
    let only = format!("--trace-path={}", workspace.display());
    let kill = "--inject=fsync:signal=KILL";
    let strace = ["strace", "-Df", "--output=strace.log", &only, "--trace=fsync", kill];
    let doomed = fleet.run(fleet.command(&strace)).await;
    assert_eq!(doomed.approve(&action).await.unwrap_err().code(), "unreachable");
    wait_until("recovery", async || without.state(&action).await == State::Unknown).await;

    let _with = fleet.start().await;
    wait_until("evidence", async || without.state(&action).await == State::Applied).await;
    assert_eq!(fs::read_to_string(workspace.join("a")).unwrap(), "new");
}
