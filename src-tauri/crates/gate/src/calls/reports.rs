//! What a runtime's report of a call does to the record.

use countersign_core::api::ReportRequest;
use countersign_core::call::{Awaited, Call, Ran, Receipt};
use countersign_core::lifecycle::Event;
use countersign_core::{Reply, State};

use crate::release::storable;
use crate::store::calls::{self, OpenCall};
use crate::store::{Actor, Step};
use crate::{Gate, Result};

const RAN_ORIGINAL: &str =
    "the runtime reported running the original call, on an answer given in its own terminal";

impl Gate {
    pub(crate) async fn awaited(&self, agent: &str, call: Call) -> Result<Awaited> {
        let open = calls::like(self.0.store.readers(), agent, call).await?;
        Ok(Awaited::new(call, !open.is_empty(), &self.0.signer.key))
    }

    /// Completes the record of a released call, or of a prompt that the terminal answered.
    pub(crate) async fn ran(&self, agent: &str, ran: Ran) -> Result<Receipt> {
        let (call, id) = (ran.call, ran.call.id.map(String::from));
        let open = calls::like(self.0.store.readers(), agent, call).await?;
        let released = || open.iter().rev().filter(|open| open.released_at.is_some());
        let mut receipt = Receipt::default();
        if let Some(own) = released().find(|open| id.is_some() && open.id == id) {
            receipt.reply = Some(self.complete(agent, own, &ran).await?);
            // Otherwise its prompt may have become a card of its own.
            if own.prompted {
                return Ok(receipt);
            }
        }
        if let Some(own) = released().find(|open| open.id.is_none() && open.is_for(call)) {
            let reply = Some(self.complete(agent, own, &ran).await?);
            return Ok(Receipt { reply, is_prompt: own.is_prompt });
        }
        if let Some(prompt) = open.iter().find(|open| open.is_prompt) {
            self.ran_elsewhere(agent, prompt, &ran).await?;
        }
        Ok(receipt)
    }

    async fn complete(&self, agent: &str, open: &OpenCall, ran: &Ran) -> Result<Reply> {
        let latest = self.follow(agent, &open.action).await?;
        let report = ReportRequest { outcome: ran.outcome, result: ran.result.clone() };
        let reported = self.report(agent, &latest.id, report).await;
        self.0.store.close_call(&open.action).await?;
        self.reply(reported?).await
    }

    /// The terminal's answer came first, so whatever was decided here had no effect.
    async fn ran_elsewhere(&self, agent: &str, prompt: &OpenCall, ran: &Ran) -> Result<()> {
        let latest = self.follow(agent, &prompt.action).await?;
        if latest.state != State::AnsweredElsewhere {
            let step = Step::new(Event::RunElsewhere, Actor::Agent(agent.to_owned()));
            let result = storable(&latest, ran.result.clone())?;
            self.0.store.advance(&latest.id, Step { result, ..step.because(RAN_ORIGINAL) }).await?;
        }
        self.0.store.close_call(&prompt.action).await
    }
}
