//! Notifications on macOS and Windows, where one cannot be reworded or withdrawn.

use tokio::sync::{Semaphore, oneshot, watch};

use super::{Ending, Notice, notification};

/// Waiting for a click holds a thread. Past this many, a notification is shown and not followed.
static WAITERS: Semaphore = Semaphore::const_new(8);

pub async fn show(mut notice: watch::Receiver<Notice>) -> Ending {
    let Notice { title, body } = notice.borrow_and_update().clone();
    let (clicked, click) = oneshot::channel();
    let waiter = WAITERS.try_acquire();
    std::thread::spawn(move || match notification().summary(&title).body(&body).show() {
        Ok(handle) if waiter.is_ok() => handle.wait_for_action(|action| {
            if action != "__closed" {
                let _ = clicked.send(());
            }
        }),
        Ok(_) => {}
        Err(error) => tracing::warn!("cannot show a notification: {error}"),
    });
    tokio::select! {
        Ok(()) = click => Ending::Clicked,
        () = async { while notice.changed().await.is_ok() {} } => Ending::Gone,
    }
}
