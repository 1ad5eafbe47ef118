//! Gives back what only the window needed, once the app has been left in the tray.

#[cfg(target_os = "linux")]
mod linux;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tauri::{AppHandle, Manager, async_runtime};

use crate::desktop::Desktop;

/// Long enough for the webview to save its storage and end.
const SETTLING: Duration = Duration::from_secs(3);

static OPENINGS: AtomicU64 = AtomicU64::new(0);

/// Call it before a window is built.
pub fn cancel() {
    OPENINGS.fetch_add(1, Ordering::SeqCst);
}

pub fn begin(app: &AppHandle) {
    let (app, openings) = (app.clone(), OPENINGS.load(Ordering::SeqCst));
    async_runtime::spawn(async move {
        tokio::time::sleep(SETTLING).await;
        let Ok(session) = app.state::<Desktop>().session() else { return };
        let has_window = !app.webview_windows().is_empty();
        // Windows are built on the main thread, so none can open halfway through.
        let _ = app.run_on_main_thread(move || {
            if OPENINGS.load(Ordering::SeqCst) == openings && !has_window {
                session.shown.clear();
                countersign_preview::unload_grammars();
                #[cfg(target_os = "linux")]
                linux::give_back();
            }
        });
    });
}
