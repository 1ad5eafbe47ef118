//! The embedded gate while it runs, with the key that decides for it.

use std::sync::Arc;
use std::time::Duration;

use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_core::api::Outage;
use countersign_core::text;
use countersign_gate::{Gate, OWN_AGENT, OperatorSettings, Options, Settings, Source, http};
use serde::Serialize;
use tauri::AppHandle;
use tokio::sync::{Mutex, watch};
use tokio::task::JoinSet;
use ts_rs::TS;

use crate::commands::{Batch, Offered, Planned, Reviewed, pin_gate_key};
use crate::feed::Feed;
use crate::gates::{GateView, Gates};
use crate::listener::{self, Listening};
use crate::problem::{Result, problem};
use crate::shown::Shown;
use crate::{feed, notifications, secrets, tray};

/// How long agents' open requests and the notification daemon may hold up quitting.
const GRACE: Duration = Duration::from_secs(2);

pub struct Session {
    pub gate: Gate,
    /// The embedded gate and the paired ones.
    pub gates: Arc<Gates>,
    pub home: Home,
    pub signer: Signer,
    pub url: String,
    pub shown: Shown,
    pub batch: Batch,
    pub offered: Offered,
    pub planned: Planned,
    pub reviewed: Reviewed,
    moved_from: Option<String>,
    /// The settings that stand in for earlier ones, which are still to be approved.
    stopgap: Option<Arc<Settings>>,
    unnotified: watch::Receiver<bool>,
    file_problem: watch::Receiver<Option<String>>,
    stopping: watch::Sender<bool>,
    tasks: Mutex<JoinSet<()>>,
}

/// What the window shows of the gate's settings.
#[derive(Clone, Serialize, TS)]
#[ts(export)]
pub struct Setup {
    url: String,
    moved_from: Option<String>,
    workspaces: Vec<String>,
    agents: Vec<String>,
    paused: bool,
    /// After a new key, the earlier settings wait in the inbox.
    unreviewed: bool,
    /// The last notification could not be shown.
    unnotified: bool,
    /// Why the settings or policy file, as edited on disk, does not load.
    file_problem: Option<String>,
    outages: Vec<Outage>,
    gates: Vec<GateView>,
}

impl Session {
    pub async fn start(app: &AppHandle, home: Home, signer: Signer, port: u16) -> Result<Self> {
        let operator =
            OperatorSettings { name: signer.name.clone(), public_key: signer.key.public() };
        // The gate's lock comes first, so that a second launch leaves the saved URL alone.
        let gate = Gate::open(Options::new(home.clone(), Source::Signed(operator))).await?;
        let opening = async {
            gate.enrol(&signer).await?;
            let stopgap = stopgap(&gate, &home).await?;
            let listening = listener::listen(&home, port).await;
            let refused = |error| problem("listen", format!("cannot listen for agents: {error}"));
            Ok((listening.map_err(refused)?, stopgap))
        };
        let (Listening { listener, url, moved_from }, stopgap) = match opening.await {
            Ok(opened) => opened,
            Err(problem) => {
                gate.close().await;
                return Err(problem);
            }
        };

        let stopping = watch::Sender::new(false);
        let mut tasks = JoinSet::new();
        let (notifier, notifying) = notifications::start(app.clone());
        tasks.spawn(notifying);
        let unnotified = notifier.watch_failing();
        let changes = gate.changes(gate.head().seq);
        let (changed, recount) = watch::channel(());
        let file_problem = gate.watch_settings_file(signer.clone());
        let settings = feed::settings(
            app.clone(),
            gate.watch_settings(),
            gate.watch_policy(),
            gate.watch_health(),
            file_problem.clone(),
            unnotified.clone(),
        );
        tasks.spawn(until(stopped(&stopping), settings));
        let feed = Feed { app: app.clone(), notifier, tray: changed };
        tasks.spawn(until(stopped(&stopping), feed.clone().follow_local(changes)));
        tasks.spawn(until(stopped(&stopping), secrets::sweep(&gate, home.clone())));
        tasks.spawn(until(stopped(&stopping), pin_gate_key(&gate, home.clone())));
        let serving = http::serve(gate.clone(), listener, http::Routes::Agent, stopped(&stopping));
        tasks.spawn(async move {
            if let Err(error) = serving.await {
                tracing::error!("the gate stopped listening: {error}");
            }
        });
        let gates = Arc::new(Gates::open(gate.clone(), home.clone(), signer.clone()).await);
        tasks.spawn(until(stopped(&stopping), feed.follow_remotes(gates.watch_remotes())));
        tasks.spawn(until(stopped(&stopping), tray::follow(app.clone(), gates.clone(), recount)));
        Ok(Self {
            gate,
            gates,
            signer,
            url,
            home,
            moved_from,
            stopgap,
            unnotified,
            file_problem,
            stopping,
            shown: Shown::default(),
            batch: Batch::default(),
            offered: Offered::default(),
            planned: Planned::default(),
            reviewed: Reviewed::default(),
            tasks: Mutex::new(tasks),
        })
    }

    /// Runs `work` until it ends or the session does.
    pub async fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks.lock().await.spawn(until(stopped(&self.stopping), work));
    }

    pub async fn stop(&self) {
        self.stopping.send_replace(true);
        let tasks = std::mem::take(&mut *self.tasks.lock().await);
        let ended = async move {
            let mut tasks = tasks;
            while tasks.join_next().await.is_some() {}
        };
        let _ = tokio::time::timeout(GRACE, ended).await;
        self.gates.close().await;
    }

    pub fn setup(&self) -> Setup {
        let settings = self.gate.settings();
        Setup {
            url: self.url.clone(),
            moved_from: self.moved_from.clone(),
            workspaces: settings.workspaces.iter().map(|path| path.display().to_string()).collect(),
            agents: settings.agents.iter().map(|agent| agent.name.clone()).collect(),
            paused: settings.paused,
            unreviewed: self.stopgap.as_ref().is_some_and(|it| Arc::ptr_eq(it, &settings)),
            unnotified: *self.unnotified.borrow(),
            file_problem: self.file_problem.borrow().as_deref().map(text::plain),
            outages: self.gates.outages(),
            gates: self.gates.remotes().iter().map(|remote| remote.view()).collect(),
        }
    }

    pub async fn edit_settings(&self, edit: impl FnOnce(&mut Settings)) -> Result<Setup> {
        self.gate.edit_settings(&self.signer, edit).await?;
        Ok(self.setup())
    }
}

/// The settings in force, if they have no agents while the file and the history do.
async fn stopgap(gate: &Gate, home: &Home) -> Result<Option<Arc<Settings>>> {
    let has_agents = |it: &Settings| !it.agents.is_empty() || !it.connectors.is_empty();
    let in_force = gate.settings();
    let stands_in = !has_agents(&in_force)
        && Settings::as_written(&home.settings()).is_ok_and(|it| has_agents(&it))
        // With no history, it is a first run after `connect`, whose own screen asks for a review.
        && gate.known_agents().await?.iter().any(|it| it != OWN_AGENT);
    Ok(stands_in.then_some(in_force))
}

fn stopped(stopping: &watch::Sender<bool>) -> impl Future<Output = ()> + use<> {
    let mut stopping = stopping.subscribe();
    async move {
        let _ = stopping.wait_for(|&stopping| stopping).await;
    }
}

async fn until(stop: impl Future<Output = ()>, work: impl Future<Output = ()>) {
    tokio::select! {
        () = stop => {}
        () = work => {}
    }
}
