//! Drives a real gate with random orders of events, and counts effects on the disk itself.

use std::fs;

use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::api::{ReportRequest, StageRequest};
use countersign_core::lifecycle::Verdict;
use countersign_core::mark::{Decision, Subject};
use countersign_core::{Action, Digest, Json, Performer, State};
use futures_util::future::join_all;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::fixture::{AGENT, Fixture};

#[derive(Clone, Copy, Debug)]
enum Move {
    Approve,
    Discard,
    ReplayMark,
    ForeignKey,
    OtherHash,
    OtherAction,
    Withdraw,
    Redeem,
    Report,
    Settle,
    StageAgain,
    Restart,
}

const MOVES: [Move; 14] = {
    use Move::*;
    [
        Approve,
        Approve,
        Discard,
        ReplayMark,
        ForeignKey,
        OtherHash,
        OtherAction,
        Withdraw,
        Redeem,
        Redeem,
        Report,
        Settle,
        StageAgain,
        Restart,
    ]
};

struct Subjected {
    action: Action,
    path: String,
    /// A genuine approval that only `ReplayMark` offers, as often as it comes up.
    mark: String,
    approved: bool,
    effects: usize,
}

async fn stage(f: &Fixture, path: &str, performer: Performer) -> Action {
    let args = Json::of(&json!({"path": f.at(path), "content": "new"}));
    let request =
        StageRequest { performer: Some(performer), ..StageRequest::new("file.write", args) };
    f.gate.stage(AGENT, request, Some(path.to_owned())).await.unwrap()
}

/// Whether the move released the action to its agent.
async fn play(f: &Fixture, subject: &Subjected, step: Move) -> bool {
    let Subjected { action, path, mark, .. } = subject;
    let (gate, id) = (&f.gate, action.id.as_str());
    let named = Subject { gate: &gate.info().id, action: id, hash: action.hash };
    let approval = |signer: &Signer, named| signer.mark(named, Decision::Approve, None);
    let mark = match step {
        Move::Approve => approval(&f.signer, named),
        Move::Discard => f.mark(action, Decision::Discard),
        Move::ReplayMark => mark.clone(),
        Move::ForeignKey => approval(&Signer { key: system::new_key(), ..f.signer.clone() }, named),
        Move::OtherHash => approval(&f.signer, Subject { hash: Digest::ZERO, ..named }),
        Move::OtherAction => approval(&f.signer, Subject { action: "other", ..named }),
        Move::Redeem => return gate.redeem(AGENT, id, action.hash).await.is_ok(),
        _ => {
            let report = ReportRequest { outcome: Verdict::Applied, result: None };
            let _ = match step {
                Move::Withdraw => gate.withdraw(AGENT, id).await,
                Move::Report => gate.report(AGENT, id, report).await,
                Move::Settle => gate.settle(id, "ops", Verdict::Failed).await,
                _ => Ok(stage(f, path, action.performer).await),
            };
            return false;
        }
    };
    let _ = gate.decide(id, &mark).await;
    false
}

/// The moves of one round race each other.
async fn run(rounds: Vec<(usize, Vec<Move>)>) -> usize {
    let mut f = Fixture::new().await;
    let mut subjects = Vec::new();
    for (index, performer) in [Performer::Gate, Performer::Agent].repeat(2).into_iter().enumerate()
    {
        let path = format!("site/{index}");
        let action = stage(&f, &path, performer).await;
        let mark = f.mark(&action, Decision::Approve);
        subjects.push(Subjected { action, path, mark, approved: false, effects: 0 });
    }
    for (index, moves) in rounds {
        if matches!(moves[0], Move::Restart) {
            f.reopen().await.unwrap();
        }
        let subject = &mut subjects[index];
        subject.approved |=
            moves.iter().any(|step| matches!(step, Move::Approve | Move::ReplayMark));
        let releases = join_all(moves.iter().map(|step| play(&f, subject, *step))).await;
        subject.effects += releases.iter().filter(|released| **released).count();

        for subject in &mut subjects {
            // Taking the file away again leaves a second effect free to happen, and to be seen.
            subject.effects += usize::from(fs::remove_file(f.at(&subject.path)).is_ok());
            assert!(subject.effects <= usize::from(subject.approved), "{}", subject.path);
            let state = f.gate.action(&subject.action.id).await.unwrap().state;
            assert_eq!(subject.effects == 1, matches!(state, State::Applied | State::Released));
        }
    }
    f.gate.log().verify().await.unwrap();
    f.gate.close().await;
    subjects.iter().map(|subject| subject.effects).sum()
}

#[test]
fn no_order_of_events_reaches_an_effect_without_a_mark_or_twice() {
    let round = (0..4usize, prop::collection::vec(prop::sample::select(&MOVES), 1..4));
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(6), cases: 48, ..Default::default() };
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let effects = std::cell::Cell::new(0);
    proptest!(config, |(rounds in prop::collection::vec(round, 1..24))| {
        effects.set(effects.get() + runtime.block_on(run(rounds)));
    });
    assert!(effects.get() > 20, "the orders must reach effects to show anything");
}
