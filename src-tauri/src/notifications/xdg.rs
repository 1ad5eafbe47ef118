//! Notifications over D-Bus, which can be reworded and withdrawn. Waiting takes no thread.

use std::time::Duration;

use notify_rust::{Hint, Notification, NotificationResponse};
use tokio::sync::watch;
use tokio::time::timeout;

use super::{Ending, Notice, notification};

/// As the package names them. By its entry, a desktop groups the app's notifications and lists it.
const DESKTOP_ENTRY: &str = "Countersign";
const ICON: &str = "countersign-desktop";
/// Some daemons pop a notification up again each time it is reworded.
const REWORD_PAUSE: Duration = Duration::from_secs(1);
/// Every wait adds two match rules to the notification's connection, and a bus may allow only 512.
const MAX_WAITS: usize = 200;

/// Shows the notice and follows its changes. It is withdrawn when the sender is dropped.
pub async fn show(mut notice: watch::Receiver<Notice>) -> Ending {
    loop {
        match follow(&mut notice).await {
            Ok(Some(ending)) => return ending,
            Ok(None) => {}
            Err(error) => {
                tracing::warn!("cannot show a notification: {error}");
                return Ending::Gone;
            }
        }
    }
}

/// `None` if it has to be shown anew.
async fn follow(
    notice: &mut watch::Receiver<Notice>,
) -> Result<Option<Ending>, Box<dyn std::error::Error + Send + Sync>> {
    let mut first = notification();
    first.icon(ICON).hint(Hint::DesktopEntry(DESKTOP_ENTRY.into()));
    word(&mut first, &notice.borrow_and_update());
    let mut handle = first.show_async().await?;
    let mut ending = None;
    for _ in 0..MAX_WAITS {
        let answered = handle.wait_for_action_async(|response| {
            if !matches!(response, NotificationResponse::Closed(_)) {
                ending = Some(Ending::Clicked);
            }
        });
        let reworded = tokio::select! {
            () = answered => false,
            reworded = has_new_words(notice) => reworded,
        };
        if !reworded {
            ending.get_or_insert(Ending::Gone);
            break;
        }
        word(&mut handle, &notice.borrow_and_update());
        handle = tokio::task::spawn_blocking(move || handle.update().map(|()| handle)).await??;
    }
    // Some daemons leave a clicked notification on screen.
    handle.close_async().await;
    Ok(ending)
}

/// False once the notice is withdrawn.
async fn has_new_words(notice: &mut watch::Receiver<Notice>) -> bool {
    if notice.changed().await.is_err() {
        return false;
    }
    let withdrawn = async { while notice.changed().await.is_ok() {} };
    timeout(REWORD_PAUSE, withdrawn).await.is_err()
}

/// A body is read as markup. A summary is not.
fn word(notification: &mut Notification, notice: &Notice) {
    let body = notice.body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    notification.summary(&notice.title).body(&body);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_from_an_agent_stays_text() {
        let mut shown = notification();
        word(&mut shown, &Notice { title: String::new(), body: "<img src=x> &amp;".into() });
        assert_eq!(shown.body, "&lt;img src=x&gt; &amp;amp;");
    }
}
