//! Passes the gates' changes on to the window, the notifications and the tray.

use std::sync::Arc;
use std::time::Duration;

use countersign_core::api::{Outage, Problem};
use countersign_core::policy::Policy;
use countersign_core::{Action, State};
use countersign_gate::replica::Status;
use countersign_gate::{Changes, Query, Settings};
use tauri::AppHandle;
use tokio::sync::watch;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::sleep;

use crate::gates::Remote;
use crate::notifications::Notifier;
use crate::window::{self, WindowEvent};

/// A change goes out at once, and those in the pause after it go out together. The pause grows
/// with the batch, so that redrawing does not compete with a flood of agents.
const PAUSE_PER_CHANGE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(60);
const ERROR_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Feed {
    pub app: AppHandle,
    pub notifier: Notifier,
    pub tray: watch::Sender<()>,
}

impl Feed {
    pub async fn follow_local(self, mut changes: Changes) {
        loop {
            match changes.next().await {
                Ok(batch) => self.pass(batch.into_iter().map(|it| it.action).collect(), true).await,
                Err(error) => self.failed(&error.into()).await,
            }
        }
    }

    /// Follows each paired gate until it is forgotten.
    pub async fn follow_remotes(self, mut paired: watch::Receiver<Vec<Arc<Remote>>>) {
        let mut tasks = JoinSet::new();
        let mut followed: Vec<(Arc<Remote>, AbortHandle)> = Vec::new();
        loop {
            let now = paired.borrow_and_update().clone();
            followed.retain(|(remote, task)| {
                let stays = now.iter().any(|other| Arc::ptr_eq(other, remote));
                if !stays {
                    task.abort();
                    self.notifier.caught_up(remote.name(), Vec::new());
                }
                stays
            });
            for remote in now {
                if !followed.iter().any(|(other, _)| Arc::ptr_eq(other, &remote)) {
                    let task = tasks.spawn(self.clone().follow_remote(remote.clone()));
                    followed.push((remote, task));
                }
            }
            if paired.changed().await.is_err() {
                return;
            }
            self.gates_changed();
        }
    }

    async fn follow_remote(self, remote: Arc<Remote>) {
        let Ok(replica) = remote.replica() else { return };
        let mut changes = replica.changes(replica.head().seq);
        let (mut status, mut unlocked) = (replica.watch_status(), remote.unlocked.subscribe());
        let mut told = None;
        let mut caught_up = false;
        loop {
            let Status { finding_out, down, .. } = status.borrow_and_update().clone();
            let view = remote.view();
            let is_live = view.is_live();
            let down: Vec<_> =
                down.into_iter().map(|it| (it.source, it.problem, it.partial)).collect();
            let now = Some((view, finding_out, down));
            if told != now {
                told = now;
                self.gates_changed();
            }
            caught_up = is_live && (caught_up || self.catch_up(remote.clone()).await);
            tokio::select! {
                Ok(()) = status.changed() => {}
                Ok(()) = unlocked.changed() => {}
                batch = changes.next() => match batch {
                    // The cache was replaced.
                    Ok(batch) if batch.is_empty() => (told, caught_up) = (None, false),
                    Ok(batch) => {
                        let actions = batch.into_iter().map(|it| remote.adopt(it.action));
                        self.pass(actions.collect(), caught_up).await;
                    }
                    Err(problem) => self.failed(&problem).await,
                },
            }
        }
    }

    /// What arrived while a gate could not be heard is announced together. Says whether it was.
    async fn catch_up(&self, remote: Arc<Remote>) -> bool {
        let Ok(origin) = remote.clone().origin() else { return false };
        let mut waiting = Vec::new();
        let staged = Query { states: vec![State::Staged], ..Query::default() };
        let collect = |action| {
            waiting.push(action);
            Ok(())
        };
        let read = origin.each(staged, collect).await;
        match &read {
            Ok(()) => self.notifier.caught_up(remote.name(), waiting),
            Err(problem) => self.failed(problem).await,
        }
        read.is_ok()
    }

    async fn pass(&self, actions: Vec<Action>, notify: bool) {
        let pause = PAUSE_PER_CHANGE.mul_f64(actions.len() as f64).min(LONGEST_PAUSE);
        let ids = actions.iter().map(|action| action.id.clone()).collect();
        window::tell(&self.app, WindowEvent::Changed { ids });
        if notify {
            actions.into_iter().for_each(|action| self.notifier.changed(action));
        }
        self.tray.send_replace(());
        sleep(pause).await;
    }

    fn gates_changed(&self) {
        window::tell(&self.app, WindowEvent::GatesChanged);
        self.tray.send_replace(());
    }

    async fn failed(&self, problem: &Problem) {
        tracing::warn!("cannot read a gate's changes: {problem}");
        // The window then asks for its list, and shows the error that it gets.
        window::tell(&self.app, WindowEvent::Changed { ids: Vec::new() });
        sleep(ERROR_PAUSE).await;
    }
}

/// The settings and the policy change in the window, from the tray, and when an edit on disk is approved.
/// The window reads the outages along with them.
pub async fn settings(
    app: AppHandle,
    mut settings: watch::Receiver<Arc<Settings>>,
    mut policy: watch::Receiver<Arc<Policy>>,
    mut outages: watch::Receiver<Vec<Outage>>,
    mut file_problem: watch::Receiver<Option<String>>,
    mut unnotified: watch::Receiver<bool>,
) {
    loop {
        tokio::select! {
            Ok(()) = settings.changed() => {}
            Ok(()) = policy.changed() => {}
            Ok(()) = outages.changed() => {}
            Ok(()) = file_problem.changed() => {}
            Ok(()) = unnotified.changed() => {}
            else => return,
        }
        window::tell(&app, WindowEvent::SettingsChanged);
    }
}
