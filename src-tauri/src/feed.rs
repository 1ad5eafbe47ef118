//! Passes the gate's changes on to the window and the notifications.

use std::time::Duration;

use countersign_gate::Changes;
use tauri::AppHandle;
use tokio::time::sleep;

use crate::notifications::Notifier;
use crate::window::{self, WindowEvent};

/// A change goes out at once; those that follow within this time go out together.
const BURST_PAUSE: Duration = Duration::from_millis(16);
const ERROR_PAUSE: Duration = Duration::from_secs(1);

pub async fn run(app: AppHandle, mut changes: Changes, notifier: Notifier) {
    loop {
        match changes.next().await {
            Ok(batch) => {
                let ids = batch.iter().map(|change| change.action.id.clone()).collect();
                window::tell(&app, WindowEvent::Changed { ids });
                batch.into_iter().for_each(|change| notifier.changed(change.action));
                sleep(BURST_PAUSE).await;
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
