//! The demo's operator: shows the oldest waiting action, gets a decision, and signs it.

use std::io;

use anyhow::Context;
use countersign_client::signer::Signer;
use countersign_core::mark::{Decision, MAX_REASON_CHARS, Subject};
use countersign_core::{Action, Flag, State, Verb, text};
use countersign_gate::{Gate, Query};
use countersign_preview::Document;

use super::screen;

const ASK_DECISION: &str = "Approve? [y]es or [n]o:";
const ASK_REASON: &str = "Why not? The agent will hear it:";

pub struct Reviewer<'a> {
    pub gate: &'a Gate,
    pub signer: Signer,
    pub plays_itself: bool,
}

impl Reviewer<'_> {
    pub async fn review_oldest(&self) -> anyhow::Result<()> {
        let waiting = Query { states: vec![State::Staged], limit: 1, ..Query::default() };
        let Some(action) = self.gate.list(&waiting).await?.actions.pop() else { return Ok(()) };
        let detail = self.gate.detail(&action.id).await?;
        let document = Document::derive(&detail.canonical, &detail.before)?;
        screen::card(&detail, &document, self.gate.count(&waiting).await?)?;

        let (decision, reason) = self.decide(&action).await?;
        let subject = Subject {
            gate: &self.gate.info().id,
            action: &action.id,
            hash: detail.canonical.hash(),
        };
        let mark = self.signer.mark(subject, decision, reason.as_deref());
        let decided = self.gate.decide(&action.id, &mark).await?.action;
        screen::outcome(&decided)?;
        for target in detail.canonical.read()?.files() {
            screen::on_disk(target, decided.state)?;
        }
        Ok(())
    }

    async fn decide(&self, action: &Action) -> anyhow::Result<(Decision, Option<String>)> {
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

    async fn ask(&self, question: &str, scripted: &str) -> anyhow::Result<String> {
        screen::question(question, self.plays_itself.then_some(scripted))?;
        if self.plays_itself {
            return Ok(scripted.to_owned());
        }
        let line = tokio::task::spawn_blocking(|| io::stdin().lines().next()).await?;
        Ok(line.context("the input ended, so nothing more was approved")??.trim().to_owned())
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
