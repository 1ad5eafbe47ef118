//! Passes the gate's changes on to the window, the notifications and the tray.

use std::sync::Arc;
use std::time::Duration;

use countersign_core::api::Outage;
use countersign_core::policy::Policy;
use countersign_gate::{Changes, Settings};
use tauri::AppHandle;
use tokio::sync::watch;
use tokio::time::sleep;

use crate::notifications::Notifier;
use crate::window::{self, WindowEvent};

/// A change goes out at once, and those in the pause after it go out together. The pause grows
/// with the batch, so that redrawing does not compete with a flood of agents.
const PAUSE_PER_CHANGE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(60);
const ERROR_PAUSE: Duration = Duration::from_secs(1);

pub async fn run(
    app: AppHandle,
    mut changes: Changes,
    notifier: Notifier,
    tray: watch::Sender<()>,
) {
    loop {
        match changes.next().await {
            Ok(batch) => {
                let pause = PAUSE_PER_CHANGE.mul_f64(batch.len() as f64).min(LONGEST_PAUSE);
                let ids = batch.iter().map(|change| change.action.id.clone()).collect();
                window::tell(&app, WindowEvent::Changed { ids });
                batch.into_iter().for_each(|change| notifier.changed(change.action));
                tray.send_replace(());
                sleep(pause).await;
            }
            Err(error) => {
                tracing::warn!("cannot read the gate's changes: {error}");
                // The window then asks for its list, and shows the error that it gets.
                window::tell(&app, WindowEvent::Changed { ids: Vec::new() });
                sleep(ERROR_PAUSE).await;
            }
        }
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
) {
    loop {
        tokio::select! {
            Ok(()) = settings.changed() => {}
            Ok(()) = policy.changed() => {}
            Ok(()) = outages.changed() => {}
            Ok(()) = file_problem.changed() => {}
            else => return,
        }
        window::tell(&app, WindowEvent::SettingsChanged);
    }
}
