//! A mark is sent once or not at all, and a lost answer is looked into.

use countersign_client::system;
use countersign_core::api::Problem;
use countersign_core::mark::Decision;
use countersign_core::{Action, Reply, State};
use countersign_gate::replica::Link;
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::wait_until;
use serde_json::json;

use super::{Fault, Synced};

impl Synced {
    pub(super) async fn approve(&self, action: &Action) -> Result<Reply, Problem> {
        self.replica.decide(&self.operator, &action.id, action.hash, Decision::Approve, None).await
    }

    async fn with_one() -> (Self, Action) {
        let synced = Self::start().await;
        let action = synced.serve.stage_write("a.txt", "new").await;
        synced.in_step().await;
        (synced, action)
    }

    fn is_held(&self, action: &Action) -> bool {
        self.replica.watch_status().borrow().finding_out.contains(&action.id)
    }

    /// On a slow machine, the caller may be told no more than that it is finding out.
    async fn settled(&self, action: &Action) -> State {
        wait_until("it to find out", async || !self.is_held(action)).await;
        self.replica.action(&action.id).await.unwrap().state
    }
}

#[tokio::test]
async fn a_mark_is_not_kept_for_later() {
    let (synced, action) = Synced::with_one().await;
    synced.relay.set(Fault::Cut);
    synced.until_offline().await;
    assert_eq!(synced.approve(&action).await.unwrap_err().code, "unreachable");

    synced.relay.set(Fault::None);
    synced.in_step().await;
    assert!(synced.relay.marks().is_empty());
    assert_eq!(synced.approve(&action).await.unwrap().action.state, State::Applied);
    assert_eq!(synced.serve.read("a.txt").unwrap(), "new");
}

#[tokio::test]
async fn a_lost_answer_is_found_out_without_sending_the_mark_again() {
    let (synced, action) = Synced::with_one().await;
    synced.relay.set(Fault::LoseAnswer);
    match synced.approve(&action).await {
        Ok(reply) => assert_eq!(reply.action.state, State::Applied),
        Err(problem) => assert_eq!(problem.code, "finding_out"),
    }
    assert_eq!(synced.settled(&action).await, State::Applied);
    assert_eq!(synced.relay.marks().len(), 1);
}

#[tokio::test]
async fn a_mark_that_is_still_on_its_way_is_void_before_the_action_is_offered_again() {
    let (synced, action) = Synced::with_one().await;
    synced.relay.set(Fault::DelayMark);
    let code = synced.approve(&action).await.unwrap_err().code;
    assert!(["not_delivered", "finding_out"].contains(&code.as_str()), "{code}");
    assert_eq!(synced.settled(&action).await, State::Staged);

    let late = synced.serve.operator.offer(&action.id, synced.relay.marks().remove(0)).await;
    assert_eq!(late.unwrap_err().code(), "mark_spent");
    assert_eq!(synced.serve.read("a.txt"), None);
    synced.relay.set(Fault::None);
    assert_eq!(synced.approve(&action).await.unwrap().action.state, State::Applied);
}

#[tokio::test]
async fn an_action_stays_held_across_a_restart_until_its_fate_is_known() {
    let (mut synced, action) = Synced::with_one().await;
    // The copy still believes that the gate is live, and learns nothing more.
    synced.relay.set(Fault::Silence);
    assert_eq!(synced.approve(&action).await.unwrap_err().code, "finding_out");
    synced.relay.set(Fault::Cut);
    synced.reopen().await;
    assert!(synced.is_held(&action));
    assert_eq!(synced.approve(&action).await.unwrap_err().code, "finding_out");

    synced.relay.set(Fault::None);
    synced.until(|link| *link == Link::Live).await;
    assert_eq!(synced.settled(&action).await, State::Applied);
    assert_eq!(synced.relay.marks().len(), 1);
}

#[tokio::test]
async fn a_lost_approval_that_is_short_of_a_quorum_is_found_in_the_tally() {
    let sandbox = Sandbox::default();
    let policy = "rules: [{id: two, effect: require_approval, approval: {quorum: 2}}]";
    std::fs::write(sandbox.path().join("policy.yaml"), policy).unwrap();
    let serve = Serve::start_in(sandbox, &[], |settings| {
        settings["policy"] = json!("policy.yaml");
        let other = json!({ "name": "other", "public_key": system::new_key().public() });
        settings["operators"].as_array_mut().unwrap().push(other);
    });
    let synced = Synced::of(serve.await).await;
    let action = synced.serve.stage_write("a.txt", "new").await;
    synced.in_step().await;

    synced.relay.set(Fault::LoseAnswer);
    let code = synced.approve(&action).await.err().map(|problem| problem.code);
    assert!(matches!(code.as_deref(), None | Some("finding_out")), "{code:?}");
    assert_eq!(synced.settled(&action).await, State::Staged);
    assert_eq!(synced.copied().await[0].approvals.as_ref().unwrap().given.len(), 1);
}
