//! The demo's operator: shows the oldest waiting action, gets a decision, and signs it.

use anyhow::Context;
use countersign_core::mark::{Decision, MAX_REASON_CHARS, Subject};
use countersign_core::{Action, Flag, State, Verb, text};
use countersign_gate::Query;

use super::screen;
use super::throwaway::Throwaway;
use crate::terminal::card::Card;
use crate::terminal::keyboard::Keyboard;
use crate::terminal::{self, ASK_REASON};

const ASK_DECISION: &str = "Approve? [y]es or [n]o:";

pub struct Reviewer<'a> {
    pub throwaway: &'a Throwaway,
    /// With none, it plays itself.
    pub keyboard: Option<&'a mut Keyboard>,
}

impl Reviewer<'_> {
    /// False if nothing waits.
    pub async fn review_oldest(&mut self) -> anyhow::Result<bool> {
        let Throwaway { gate, signer, .. } = self.throwaway;
        let waiting = Query { states: vec![State::Staged], limit: 1, ..Query::default() };
        let Some(action) = gate.list(&waiting).await?.actions.pop() else { return Ok(false) };
        let detail = gate.detail(&action.id).await?;
        let card = Card::derive(
            &detail,
            action.hash,
            &format!("{} waiting", gate.count(&waiting).await?),
        )?;
        screen::card(&card)?;

        let (decision, reason) = self.decide(&action).await?;
        let subject = Subject { gate: &gate.info().id, action: &action.id, hash: card.hash };
        let mark = signer.mark(subject, decision, reason.as_deref());
        let decided = match gate.decide(&action.id, &mark).await {
            Ok(reply) => reply.action,
            Err(error) => match gate.detail(&action.id).await?.action {
                Action { state: State::Staged, .. } => return Err(error.into()),
                // It was withdrawn or expired while the question stood.
                ended => ended,
            },
        };
        terminal::outcome(&decided)?;
        for target in detail.canonical.read()?.files() {
            screen::on_disk(target, decided.state)?;
        }
        Ok(true)
    }

    async fn decide(&mut self, action: &Action) -> anyhow::Result<(Decision, Option<String>)> {
        let objection = objection(action);
        let scripted = if objection.is_some() { "n" } else { "y" };
        loop {
            match self.ask(ASK_DECISION, scripted).await?.to_lowercase().as_str() {
                "y" | "yes" => return Ok((Decision::Approve, None)),
                "n" | "no" => break,
                _ => {}
            }
        }
        let reason = self.ask(ASK_REASON, objection.unwrap_or_default()).await?;
        Ok((Decision::Discard, Some(text::clip(&reason, MAX_REASON_CHARS - 1))))
    }

    async fn ask(&mut self, question: &str, scripted: &str) -> anyhow::Result<String> {
        terminal::question(question, self.keyboard.is_none().then_some(scripted))?;
        let Some(keyboard) = &mut self.keyboard else { return Ok(scripted.to_owned()) };
        keyboard.line().await?.context("the input ended, so nothing more was approved")
    }
}

/// Why the demo, when it plays itself, says no.
fn objection(action: &Action) -> Option<&'static str> {
    if action.flags.contains(&Flag::HiddenCharacters) {
        Some("That is not our address")
    } else if action.flags.contains(&Flag::LongCommand) {
        Some("Its last line publishes our keys")
    } else {
        (action.headline.verb == Verb::Delete).then_some("We still need it when CI is down")
    }
}
