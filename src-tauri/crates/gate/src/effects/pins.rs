//! Accepts an MCP server's changed tools. Its target is their definitions as accepted so far.

use countersign_core::lifecycle::Ending;
use countersign_core::{Json, Performer, Proposal};
use countersign_preview::kinds::mcp_call::{self, Acceptance};
use futures_util::future::BoxFuture;
use tokio::runtime::Handle;

use super::{Comparison, Effect, Inspection, Outcome, Run};
use crate::mcp::Pins;
use crate::scope::Scope;
use crate::{Gate, Result};

const MOVED: &str = "other definitions have been accepted meanwhile";

impl Effect for Acceptance {
    fn inspect(&self, _: Performer, scope: &Scope) -> Result<Inspection> {
        Handle::current().block_on(replaced(self, &scope.gate))
    }

    fn compare(&self, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
        Ok(match self.inspect(Performer::Gate, scope)? {
            now if now.target == proposal.target => Comparison::Same(now.before),
            _ => Comparison::Moved(MOVED.into()),
        })
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome> {
        Box::pin(async move {
            match accept(self, run).await {
                Ok(true) => Outcome::applied(Json::Null),
                Ok(false) => Outcome::new(Ending::Stale, MOVED),
                Err(error) => Outcome::new(Ending::Failed, error),
            }
        })
    }
}

async fn replaced(asked: &Acceptance, gate: &Gate) -> Result<Inspection> {
    let pins = gate.pins(&asked.server).await?.unwrap_or_default();
    let text = pins.replaced_by(&Pins::read(&asked.changes)?).to_text();
    Ok(Inspection::of_document(mcp_call::accept_path(&asked.server), text))
}

/// Whether the definitions were still those that the diff showed.
async fn accept(asked: &Acceptance, Run { proposal, scope, .. }: Run) -> Result<bool> {
    let gate = &scope.gate;
    let _turn = gate.0.editing_settings.lock().await;
    if replaced(asked, gate).await?.target != proposal.target {
        return Ok(false);
    }
    let mut pins = gate.pins(&asked.server).await?.unwrap_or_default();
    pins.take_in(Pins::read(&asked.changes)?);
    gate.save_pins(&asked.server, &pins).await?;
    let server = gate.0.mcp.started(&gate.settings(), &asked.server);
    server.and_then(|it| it.status().link).inspect(|link| link.wire.mark_tools_changed());
    Ok(true)
}
