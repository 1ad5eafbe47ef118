//! One gate in several processes on one PostgreSQL database.

mod crashes;
mod workspaces;

use std::fs;
use std::time::Duration;

use countersign_client::system;
use countersign_core::call::{Ask, Call, Heard};
use countersign_core::{Action, Digest, State};
use countersign_tests::fleet::{COUNTER, Fleet, Process, counted};
use countersign_tests::postgres::Postgres;
use countersign_tests::serve::signal;
use countersign_tests::{PATIENCE, file_write, request, wait_until};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use rustix::process::Signal;
use serde_json::json;
use tokio::time::timeout;

const AT_ONCE: usize = 16;

async fn fleet() -> (Postgres, Fleet) {
    let postgres = Postgres::start();
    let fleet = Fleet::on(postgres.url()).await;
    (postgres, fleet)
}

/// The action at each index calls the path of that number.
async fn stage_counted(processes: [&Process; 2], count: usize) -> Vec<Action> {
    let stage = async |number: usize| processes[number % 2].stage(&counted(number)).await;
    stream::iter(0..count).map(stage).buffered(AT_ONCE).collect().await
}

#[tokio::test]
async fn a_thousand_actions_approved_on_both_processes_at_once_have_a_thousand_effects() {
    let (_postgres, fleet) = fleet().await;
    let (one, two) = tokio::join!(fleet.start(), fleet.start());
    let actions = stage_counted([&one, &two], 1000).await;

    let race = async |(number, action): (usize, &Action)| {
        // The same mark on both, or a mark for each.
        let mark = fleet.approval(&one, action);
        let other = if number % 2 == 0 { mark.clone() } else { fleet.approval(&two, action) };
        match tokio::join!(
            one.operator.offer(&action.id, mark),
            two.operator.offer(&action.id, other)
        ) {
            (Ok(won), Err(lost)) | (Err(lost), Ok(won)) => {
                assert_eq!((won.action.state, lost.code()), (State::Applied, "already_decided"));
            }
            both => panic!("{both:?}"),
        }
    };
    stream::iter(actions.iter().enumerate()).for_each_concurrent(AT_ONCE, race).await;

    assert_eq!(fleet.received(), (0..1000).map(|number| (number.to_string(), 1)).collect());
    let log = fleet.audit().await;
    assert_eq!(log.iter().filter(|entry| entry.record.event == "approve").count(), 1000);
}

#[tokio::test]
async fn a_wait_and_an_event_stream_hear_a_decision_on_the_other_process() {
    let (_postgres, fleet) = fleet().await;
    let (one, two) = (fleet.start().await, fleet.start().await);
    let action = one.stage(&counted("heard")).await;
    let mut events = one.operator.events(0).await.unwrap();
    assert_eq!(events.next().await.unwrap().unwrap().action.state, State::Staged);

    // Longer than the test's patience, so that only the news of the decision can end it in time.
    let wait = format!("{}/v1/actions/{}?wait=3600", one.url, action.id);
    let wait = reqwest::Client::new().get(wait).bearer_auth(&fleet.token).send();
    let approve = async {
        assert_eq!(one.state(&action).await, State::Staged);
        two.approve(&action).await.unwrap()
    };
    let (heard, _) = tokio::join!(timeout(PATIENCE, wait), approve);
    let heard: serde_json::Value = heard.unwrap().unwrap().json().await.unwrap();
    assert_eq!(heard["action"]["state"], "applied");
    let applied =
        async { while events.next().await.unwrap().unwrap().action.state != State::Applied {} };
    timeout(PATIENCE, applied).await.unwrap();
}

#[tokio::test]
async fn processes_that_start_together_found_one_gate_and_another_key_is_refused() {
    let (_postgres, fleet) = fleet().await;
    let all = join_all((0..4).map(|_| fleet.start())).await;
    let gate = &all[0].operator.gate().id;
    assert!(all.iter().all(|process| process.operator.gate().id == *gate));

    let home = fleet.sandbox.path().join("other");
    let elsewhere = || {
        let mut command = fleet.command(&[]);
        command.env("COUNTERSIGN_HOME", &home);
        command
    };
    for _without_a_key_and_with_another in 0..2 {
        let refusal = elsewhere().output().await.unwrap();
        let said = String::from_utf8_lossy(&refusal.stderr);
        assert!(!refusal.status.success() && said.contains("copy gate.key from"), "{said}");
        fs::write(home.join("gate.key"), system::new_key().expose_secret_text()).unwrap();
    }
    fs::copy(fleet.sandbox.home().join("gate.key"), home.join("gate.key")).unwrap();
    assert_eq!(fleet.run(elsewhere()).await.operator.gate().id, *gate);
    fleet.audit().await;
}

#[tokio::test]
async fn one_process_posts_the_callbacks_and_another_takes_over_when_it_stops() {
    let (_postgres, mut fleet) = fleet().await;
    fleet.settings["agents"][0]["callback"] = COUNTER.into();
    let (mut leader, other) = (fleet.start().await, fleet.start().await);
    let posted = async |count| {
        wait_until("callbacks", async || fleet.received().get("") >= Some(&count)).await;
    };
    for action in stage_counted([&leader, &other], 20).await {
        other.approve(&action).await.unwrap();
    }
    posted(20).await;
    // It is posted after the first twenty have left the outbox.
    other.approve(&other.stage(&counted("last")).await).await.unwrap();
    posted(21).await;
    assert_eq!(fleet.received()[""], 21);

    signal(&leader.child, Signal::TERM);
    assert!(leader.child.wait().await.unwrap().success());
    let before = fleet.received()[""];
    other.approve(&other.stage(&counted("after")).await).await.unwrap();
    posted(before + 1).await;
}

#[tokio::test]
async fn a_hook_may_wait_at_any_process_and_its_card_is_cleared_only_when_it_waits_at_none() {
    let (_postgres, fleet) = fleet().await;
    let (one, two) = (fleet.start().await, fleet.start().await);
    let ask = async |name: &str| {
        let call = Call { digest: Digest::of(name), id: None };
        let request = request("command.run", json!({ "argv": ["make", name], "cwd": "/" }));
        match one.agent.ask(&Ask { call, request, turn: None, is_inner: false }).await.unwrap() {
            Heard::Action(reply) => reply.action,
            other => panic!("{other:?}"),
        }
    };
    let (attended, deserted) = (ask("attended").await, ask("deserted").await);
    let attend = async {
        while two.agent.attend(&attended.id).await.unwrap().action.state == State::Staged {}
    };
    let is_cleared = async || one.state(&deserted).await == State::AnsweredElsewhere;
    tokio::select! {
        () = attend => panic!("the card of a hook that waits was cleared"),
        () = wait_until("the deserted card to be cleared", is_cleared) => {}
    }
    assert_eq!(one.state(&attended).await, State::Staged);
}

#[tokio::test]
async fn more_agents_can_wait_than_the_open_files_that_it_was_started_with() {
    let fleet = Fleet::on("sqlite:gate.db".into()).await;
    let gate = fleet.run(fleet.command(&["prlimit", "--nofile=64:"])).await;
    let action = gate.stage(&file_write("a", "new")).await;
    let waits = join_all((0..200).map(|_| gate.agent.get(&action.id, Duration::from_secs(50))));
    let approve = async {
        wait_until("all to wait", async || gate.open_files() > 200).await;
        gate.approve(&action).await.unwrap()
    };
    let (replies, _) = tokio::join!(waits, approve);
    assert!(replies.into_iter().all(|reply| reply.unwrap().action.state == State::Applied));
}
