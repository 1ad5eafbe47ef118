//! Notifications on macOS and Windows, where one cannot be reworded or withdrawn.

use notify_rust::{Notification, NotificationResponse};
use tokio::sync::{Semaphore, oneshot, watch};

use super::{Ending, Failing, Notice, notification};

/// The `identifier` of tauri.conf.json, under which the installer registers the app.
const APP: &str = "app.countersign.desktop";

/// Waiting for a click holds a thread. Past this many, a notification is shown and not followed.
static WAITERS: Semaphore = Semaphore::const_new(8);

pub async fn show(mut notice: watch::Receiver<Notice>, failing: Failing) -> Ending {
    let Notice { title, body } = notice.borrow_and_update().clone();
    let (clicked, click) = oneshot::channel();
    let waiter = WAITERS.try_acquire();
    std::thread::spawn(move || {
        let handle = match as_this_app().summary(&title).body(&body).show() {
            Ok(handle) => handle,
            Err(error) => return failing.because(error),
        };
        failing.no_longer();
        if waiter.is_ok() {
            // On Windows, `wait_for_action` takes a click on the text for a dismissal.
            let _ = handle.wait_for_response(|response: &NotificationResponse| {
                if !matches!(response, NotificationResponse::Closed(_)) {
                    let _ = clicked.send(());
                }
            });
        }
    });
    tokio::select! {
        Ok(()) = click => Ending::Clicked,
        () = async { while notice.changed().await.is_ok() {} } => Ending::Gone,
    }
}

#[cfg(target_os = "macos")]
fn as_this_app() -> Notification {
    // It can be set only once, and not at all for a build that was never installed.
    let _ = notify_rust::set_application(APP);
    notification()
}

#[cfg(windows)]
fn as_this_app() -> Notification {
    let mut notification = notification();
    // Windows drops a toast from an app that no installer has registered.
    if tauri::utils::platform::bundle_type().is_some() {
        notification.app_id(APP);
    }
    notification
}
