//! Where each test starts: a tenant of the server, and a gate that is connected to it.

use countersign_client::Error;
use countersign_core::{Action, Json, Reply, State};
use countersign_tests::langgraph::{LangGraph, Relay, Thread, calls, refund};
use countersign_tests::serve::Serve;
use countersign_tests::wait_for;
use serde_json::Value;

pub struct Scene {
    pub server: LangGraph,
    pub relay: Relay,
    pub gate: Serve,
}

impl Scene {
    pub async fn new() -> Self {
        Self::under(None).await
    }

    pub async fn under(policy: Option<&str>) -> Self {
        let server = LangGraph::tenant().await;
        let relay = Relay::to(&server).await;
        Self { gate: server.gate(&relay.url, policy).await, server, relay }
    }

    /// A thread whose agent wants to refund 40 for `order`, and its card.
    pub async fn refund(&self, graph: &str, order: &str) -> (Thread, Action) {
        let thread = self.server.start(graph, calls(&[refund(order, 40)])).await;
        let [card] = self.cards(&thread).await;
        (thread, card)
    }

    /// The thread's waiting actions, once there are exactly so many.
    pub async fn cards<const N: usize>(&self, thread: &Thread) -> [Action; N] {
        self.in_state(thread, State::Staged).await
    }

    pub async fn in_state<const N: usize>(&self, thread: &Thread, state: State) -> [Action; N] {
        let found = async || {
            let mut actions = self.all(&[state]).await;
            actions.retain(|action| action.session.as_ref() == Some(&thread.id));
            actions.try_into().ok()
        };
        wait_for(&format!("{N} actions that are {state}"), found).await
    }

    pub async fn all(&self, states: &[State]) -> Vec<Action> {
        let (mut actions, mut after) = (Vec::new(), None);
        loop {
            let page = self.gate.operator.list(states, after.as_deref()).await.unwrap();
            actions.extend(page.actions);
            after = page.next;
            if after.is_none() {
                return actions;
            }
        }
    }

    pub async fn becomes(&self, action: &Action, state: State) -> Action {
        let found = async || {
            let now = self.gate.operator.detail(&action.id).await.unwrap().action;
            (now.state == state).then_some(now)
        };
        wait_for(&format!("it to be {state}"), found).await
    }

    /// Gives the state that the approval leaves it in.
    pub async fn approve(&self, action: &Action) -> State {
        self.gate.approve(action).await.action.state
    }

    pub async fn edit(&self, action: &Action, args: Value) -> Result<Action, Error> {
        let edit = self.gate.operator.edit(&action.id, action.hash, Json::of(&args));
        edit.await.map(|reply| reply.action)
    }

    pub async fn respond(&self, action: &Action, message: &str) -> Result<Action, Error> {
        self.gate.operator.respond(&action.id, action.hash, message).await.map(|it| it.action)
    }

    pub async fn try_to_approve(&self, action: &Action) -> Result<Reply, Error> {
        self.gate.operator.offer(&action.id, self.gate.approval(action)).await
    }

    /// Waits for the card that only shows the thread's interrupt, and gives its canonical bytes.
    pub async fn unanswerable(&self, thread: &Thread) -> (Action, String) {
        let found = async || {
            let [card] = self.cards(thread).await;
            (card.kind == "interrupt.unanswerable").then_some(card)
        };
        let card = wait_for("an unanswerable interrupt", found).await;
        assert_refused(self.try_to_approve(&card).await, "does not allow `approve`");
        let canonical = self.gate.operator.detail(&card.id).await.unwrap().canonical;
        (card, canonical.into_text())
    }

    /// Restarts the gate, and has it carry out a later request. What it has not done to earlier
    /// threads by then, which it tends first, it was not going to do.
    pub async fn settle(&mut self) {
        self.server.restart(&mut self.gate).await;
        let (_, card) = self.refund("per_call", "later").await;
        assert_eq!(self.approve(&card).await, State::Applied);
    }
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}
