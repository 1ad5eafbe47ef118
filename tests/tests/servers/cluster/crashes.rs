//! A process or the database dies or freezes: nothing is repeated, and nothing acknowledged is lost.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;

use countersign_core::api::StageRequest;
use countersign_core::{Action, Performer, State};
use countersign_tests::fleet::{Fleet, Process, counted};
use countersign_tests::postgres::sql;
use countersign_tests::serve::signal;
use countersign_tests::{request, wait_for, wait_until};
use futures_util::{StreamExt, stream};
use rustix::process::Signal;
use serde_json::json;

use super::{AT_ONCE, fleet};

const ACTIONS: usize = 300;

/// Stages and approves on both processes, with `accident` happening a third of the way through.
/// Then it approves what is left on the second, and holds the gate's record against the endpoint's.
async fn run_through(fleet: &Fleet, both: [&Process; 2], accident: impl FnOnce()) {
    let acknowledged = RefCell::new(HashMap::new());
    let work = async |number: usize| {
        let Ok(staged) = both[number % 2].agent.stage(&counted(number)).await else { return };
        let action = staged.action;
        acknowledged.borrow_mut().insert(action.id.clone(), (number, action.state));
        let (first, second) = tokio::join!(both[0].approve(&action), both[1].approve(&action));
        for reply in [first, second].into_iter().flatten() {
            acknowledged.borrow_mut().insert(action.id.clone(), (number, reply.action.state));
        }
    };
    let strike = async {
        wait_until("a third", async || fleet.received().len() >= ACTIONS / 3).await;
        accident();
    };
    tokio::join!(stream::iter(0..ACTIONS).for_each_concurrent(AT_ONCE, work), strike);

    let survivor = both[1];
    let all = wait_for("every action to end", async || {
        for action in survivor.all(&[State::Staged]).await.ok()? {
            survivor.approve(&action).await.ok()?;
        }
        let all = survivor.all(&[]).await.ok()?;
        all.iter().all(|action| !action.state.is_pending()).then_some(all)
    })
    .await;

    let states: HashMap<_, _> = all.iter().map(|action| (&action.id, action.state)).collect();
    let received = fleet.received();
    assert!(received.values().all(|count| *count == 1), "{received:?}");
    for (id, (number, told)) in acknowledged.into_inner() {
        match (told, states[&id]) {
            (_, State::Applied) => assert!(received.contains_key(&number.to_string())),
            (State::Staged, State::Unknown) => {}
            other => panic!("{number} went from and to {other:?}"),
        }
    }
    let approvals = fleet.audit().await.into_iter().filter(|it| it.record.event == "approve");
    assert_eq!(approvals.count(), all.len());
}

#[tokio::test]
async fn killing_one_process_repeats_none_and_loses_none() {
    let (_postgres, fleet) = fleet().await;
    let (one, two) = (fleet.start().await, fleet.start().await);
    run_through(&fleet, [&one, &two], || signal(&one.child, Signal::KILL)).await;
}

#[tokio::test]
async fn killing_the_database_repeats_none_and_loses_none() {
    let (mut postgres, fleet) = fleet().await;
    let (one, two) = (fleet.start().await, fleet.start().await);
    run_through(&fleet, [&one, &two], || postgres.restart()).await;
}

/// Starts a command that notes its run in the file `name`, and lasts while the file `hold` does.
async fn start_slow(fleet: &Fleet, process: &Process, name: &str) -> Action {
    let workspace = fleet.sandbox.workspace();
    let script = format!("echo ran >> {name}; while [ -e hold ]; do sleep 0.1; done");
    let args = json!({ "script": script, "cwd": workspace, "timeout_seconds": 300 });
    let command = StageRequest { performer: Some(Performer::Gate), ..request("command.run", args) };
    let action = process.stage(&command).await;
    tokio::select! {
        reply = process.approve(&action) => panic!("it ended early: {reply:?}"),
        () = wait_until("it to start", async || workspace.join(name).exists()) => action,
    }
}

#[tokio::test]
async fn only_work_without_a_lease_becomes_unknown_and_a_process_that_wakes_records_the_truth() {
    let (_postgres, fleet) = fleet().await;
    let workspace = fleet.sandbox.workspace();
    fs::write(workspace.join("hold"), "").unwrap();
    let (live, dead, frozen) = tokio::join!(fleet.start(), fleet.start(), fleet.start());
    let slow = start_slow(&fleet, &live, "live").await;
    let lost = start_slow(&fleet, &dead, "dead").await;
    let late = start_slow(&fleet, &frozen, "frozen").await;
    signal(&dead.child, Signal::KILL);
    signal(&frozen.child, Signal::STOP);

    let new = fleet.start().await;
    let becomes = async |action: &Action, state: State| {
        wait_until(&state.to_string(), async || new.state(action).await == state).await;
    };
    becomes(&lost, State::Unknown).await;
    becomes(&late, State::Unknown).await;
    assert_eq!(new.state(&slow).await, State::Applying);

    fs::remove_file(workspace.join("hold")).unwrap();
    signal(&frozen.child, Signal::CONT);
    becomes(&slow, State::Applied).await;
    becomes(&late, State::Applied).await;
    assert_eq!(new.state(&lost).await, State::Unknown);
    for name in ["live", "dead", "frozen"] {
        assert_eq!(fs::read_to_string(workspace.join(name)).unwrap(), "ran\n");
    }
    let log = fleet.audit().await.into_iter().map(|entry| entry.record);
    let of_slow = log.filter(|record| record.action.as_ref() == Some(&slow.id));
    let states: Vec<_> = of_slow.filter_map(|record| record.state).collect();
    assert_eq!(states, [State::Staged, State::Applying, State::Applied]);
}

#[tokio::test]
async fn work_that_names_a_live_process_which_never_heard_of_it_becomes_unknown() {
    let (postgres, fleet) = fleet().await;
    let gate = fleet.start().await;
    let action = gate.stage(&counted("never")).await;
    // As a commit leaves it whose answer was lost.
    let start =
        "UPDATE actions SET state = 'applying', process = (SELECT min(process) FROM leases)";
    sql(&postgres.url(), start);
    wait_until("recovery", async || gate.state(&action).await == State::Unknown).await;
    assert!(fleet.received().is_empty());
}
