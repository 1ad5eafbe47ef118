//! The operator's side of a case: real marks, signed with a key made for it.

use anyhow::Result;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::mark::{Decision, Subject};
use countersign_core::{Action, Json, Reply, State};
use countersign_gate::{Gate, Query};
use futures_util::future::join_all;

use super::agent::outcome;
use super::case::Move;
use super::template::Names;

pub struct Operator {
    pub signer: Signer,
    /// Each mark so far, after the id of its action.
    offered: Vec<(String, String)>,
}

impl Operator {
    pub fn new() -> Self {
        Self { signer: Signer { name: "operator".into(), key: system::new_key() }, offered: vec![] }
    }

    /// For each action that the move fits, its outcome or the code of the gate's refusal.
    pub async fn make(&mut self, gate: &Gate, choice: &Move, names: &Names) -> Result<Json> {
        let name = &self.signer.name.clone();
        let answers = match choice {
            Move::Approve => self.decide(gate, Decision::Approve, None).await?,
            Move::Discard(why) => self.decide(gate, Decision::Discard, Some(why)).await?,
            Move::Replay => offer(gate, &self.offered).await,
            Move::Edit(input) => {
                let (input, waiting) =
                    (input.value(names)?, actions(gate, &[State::Staged]).await?);
                join_all(waiting.iter().map(|it| gate.edit(&it.id, it.hash, input.clone(), name)))
                    .await
            }
            Move::Refresh => {
                let stale = actions(gate, &[State::Stale]).await?;
                join_all(stale.iter().map(|it| gate.refresh(&it.id, name))).await
            }
            Move::Undo => {
                let applied = actions(gate, &[State::Applied]).await?;
                join_all(applied.iter().map(|it| gate.undo(&it.id, name))).await
            }
            Move::Settle(verdict) => {
                let unknown = actions(gate, &[State::Unknown]).await?;
                join_all(unknown.iter().map(|it| gate.settle(&it.id, name, *verdict))).await
            }
        };
        let outcomes = answers.into_iter().map(|answer| match answer {
            Ok(action) => outcome(&Reply::from(action)),
            Err(error) => error.code().to_owned(),
        });
        Ok(Json::Array(outcomes.map(Json::String).collect()))
    }

    async fn decide(
        &mut self,
        gate: &Gate,
        decision: Decision,
        reason: Option<&str>,
    ) -> Result<Vec<countersign_gate::Result<Action>>> {
        let earlier = self.offered.len();
        for action in actions(gate, &[State::Staged]).await? {
            let subject = Subject { gate: &gate.info().id, action: &action.id, hash: action.hash };
            let mark = self.signer.mark(subject, decision, reason);
            self.offered.push((action.id, mark));
        }
        Ok(offer(gate, &self.offered[earlier..]).await)
    }
}

async fn offer(gate: &Gate, marks: &[(String, String)]) -> Vec<countersign_gate::Result<Action>> {
    let replies = join_all(marks.iter().map(|(id, mark)| gate.decide(id, mark))).await;
    replies.into_iter().map(|reply| Ok(reply?.action)).collect()
}

/// Oldest first. Without `states`, all of them.
pub async fn actions(gate: &Gate, states: &[State]) -> Result<Vec<Action>> {
    let mut query = Query { states: states.to_vec(), ..Query::default() };
    let mut found = Vec::new();
    loop {
        let page = gate.list(&query).await?;
        found.extend(page.actions);
        query.after = page.next;
        if query.after.is_none() {
            return Ok(found);
        }
    }
}
