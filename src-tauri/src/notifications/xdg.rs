//! Notifications over D-Bus, which can be reworded and withdrawn. Waiting takes no thread.

use std::time::Duration;

use futures_util::StreamExt;
use notify_rust::{Hint, Notification, NotificationResponse};
use tokio::sync::watch;
use tokio::time::timeout;
use zbus::proxy::OwnerChangedStream;

use super::{Ending, Failing, Notice, notification};

/// As the package names them. By its entry, a desktop groups the app's notifications and lists it.
const DESKTOP_ENTRY: &str = "Countersign";
const ICON: &str = "countersign-desktop";
/// Some daemons pop a notification up again each time it is reworded.
const REWORD_PAUSE: Duration = Duration::from_secs(1);
/// Every wait adds two match rules to the notification's connection, and a bus may allow only 512.
const MAX_WAITS: usize = 200;
const DAEMON: &str = "org.freedesktop.Notifications";

/// Shows the notice and follows its changes. It is withdrawn when the sender is dropped, and shown
/// anew by a daemon that starts late or restarts.
pub async fn show(mut notice: watch::Receiver<Notice>, failing: Failing) -> Ending {
    loop {
        let mut daemons = match watch_daemons().await {
            Ok(daemons) => daemons,
            Err(error) => {
                failing.because(error);
                return Ending::Gone;
            }
        };
        match follow(&mut notice, &mut daemons, &failing).await {
            Ok(Some(ending)) => return ending,
            Ok(None) => {}
            Err(error) => {
                failing.because(error);
                tokio::select! {
                    Some(_) = daemons.next() => {}
                    () = withdrawal(&mut notice) => return Ending::Gone,
                }
            }
        }
        // A daemon that this very notification crashes must not be restarted in a tight loop.
        if timeout(REWORD_PAUSE, withdrawal(&mut notice)).await.is_ok() {
            return Ending::Gone;
        }
    }
}

/// Gives each daemon that starts, and `None` when one ends.
async fn watch_daemons() -> zbus::Result<OwnerChangedStream<'static>> {
    let bus = zbus::Connection::session().await?;
    let daemon = zbus::Proxy::new(&bus, DAEMON, "/org/freedesktop/Notifications", DAEMON).await?;
    daemon.receive_owner_changed().await
}

/// `None` if it has to be shown anew.
async fn follow(
    notice: &mut watch::Receiver<Notice>,
    daemons: &mut OwnerChangedStream<'static>,
    failing: &Failing,
) -> Result<Option<Ending>, Box<dyn std::error::Error + Send + Sync>> {
    let mut first = notification();
    first.icon(ICON).hint(Hint::DesktopEntry(DESKTOP_ENTRY.into()));
    word(&mut first, &notice.borrow_and_update());
    let mut handle = first.show_async().await?;
    failing.no_longer();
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
            // It is not closed: the next daemon gives its number to another notification.
            () = departure(daemons) => return Ok(None),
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
    timeout(REWORD_PAUSE, withdrawal(notice)).await.is_err()
}

async fn withdrawal(notice: &mut watch::Receiver<Notice>) {
    while notice.changed().await.is_ok() {}
}

/// The bus may have started the daemon for this very notification, so a start says nothing.
async fn departure(daemons: &mut OwnerChangedStream<'static>) {
    while let Some(Some(_)) = daemons.next().await {}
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
