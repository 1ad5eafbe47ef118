//! Connecting coding agents from the window. What is applied is the plan that was last shown.

use std::fmt::Display;
use std::sync::Arc;

use countersign_client::home::Home;
use countersign_client::system;
use countersign_core::api::Problem;
use countersign_gate::{Gate, Settings};
use countersign_runtimes::connect::{self, Authority, Client, FileDiff, Plan, Request, Status};
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use tauri::State;
use tokio::runtime::Handle;
use tokio::sync::Mutex;
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::problem::{Result, blocking, problem};
use crate::session::{Session, Setup};

/// The plan on screen, and its id.
#[derive(Default)]
pub struct Planned(Mutex<Option<(String, Plan)>>);

#[derive(Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum ConnectionStep {
    Connect,
    ConnectAndMove,
    Disconnect,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct ConnectionPlan {
    id: String,
    is_empty: bool,
    files: Vec<FileDiff>,
    notes: Vec<String>,
}

/// The demo's gate is a throwaway, and must not get into anyone's real settings.
fn real_session(desktop: &Desktop) -> Result<Arc<Session>> {
    match desktop.demo {
        Some(_) => {
            Err(problem("demo", "the demo connects nothing; start Countersign without --demo"))
        }
        None => desktop.session(),
    }
}

fn failed(error: impl Display) -> Problem {
    problem("connect", format!("{error:#}"))
}

#[tauri::command]
pub async fn connections(desktop: State<'_, Desktop>) -> Result<Vec<Status>> {
    if desktop.demo.is_some() {
        return Ok(Vec::new());
    }
    let session = desktop.session()?;
    let (home, settings) = (session.home.clone(), session.gate.settings());
    let status = move |&client: &Client| Status::read(&home, client, Some(&settings));
    blocking(move || Ok(Client::VARIANTS.iter().map(status).collect())).await
}

#[tauri::command]
pub async fn plan_connection(
    desktop: State<'_, Desktop>,
    client: Client,
    step: ConnectionStep,
) -> Result<ConnectionPlan> {
    let session = real_session(&desktop)?;
    let (home, authority) = (session.home.clone(), Authority::Window(session.gate.settings()));
    let request =
        Request { client, move_mcp: step == ConnectionStep::ConnectAndMove, remote: None };
    let mut planned = session.planned.0.lock().await;
    let plan = blocking(move || {
        match step {
            ConnectionStep::Disconnect => Plan::undo(&home, authority, client),
            _ => Plan::connect(&home, authority, request),
        }
        .map_err(failed)
    })
    .await?;
    let id = system::new_id();
    let shown = ConnectionPlan {
        id: id.clone(),
        is_empty: plan.is_empty(),
        files: plan.diffs(),
        notes: plan.notes.clone(),
    };
    *planned = Some((id, plan));
    Ok(shown)
}

#[tauri::command]
pub async fn apply_connection(desktop: State<'_, Desktop>, id: String) -> Result<Setup> {
    let session = real_session(&desktop)?;
    let mut planned = session.planned.0.lock().await;
    let shown = planned.take_if(|(shown, _)| *shown == id);
    let (_, plan) =
        shown.ok_or_else(|| failed("this is no longer the change on offer; try again"))?;
    let (signing, runtime) = (session.clone(), Handle::current());
    let sign = move |shown: &Settings, next: &Settings| {
        let mut is_unmoved = false;
        runtime.block_on(signing.gate.edit_settings(&signing.signer, |settings| {
            is_unmoved = settings == shown;
            if is_unmoved {
                settings.clone_from(next);
            }
        }))?;
        anyhow::ensure!(is_unmoved, "the settings have changed since the diff was made; try again");
        Ok(())
    };
    blocking(move || plan.apply_signed(sign).map_err(failed)).await?;
    Ok(session.setup())
}

/// Pins the gate's key in connections that are older than it, as their agents are approved.
pub fn pin_gate_key(gate: &Gate, home: Home) -> impl Future<Output = ()> + use<> {
    let (mut settings, key) = (gate.watch_settings(), gate.info().public_key);
    settings.mark_changed();
    async move {
        while settings.changed().await.is_ok() {
            let (home, in_force) = (home.clone(), settings.borrow_and_update().clone());
            let pin = move || connect::pin_gate_key(&home, &in_force, key).map_err(failed);
            if let Err(problem) = blocking(pin).await {
                tracing::warn!("{}", problem.message);
            }
        }
    }
}
