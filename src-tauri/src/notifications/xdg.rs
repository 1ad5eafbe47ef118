//! Notifications over D-Bus, which can be reworded and withdrawn. Waiting takes no thread.

use notify_rust::{Notification, NotificationResponse};
use tokio::sync::watch;

use super::{Ending, Notice, notification};

/// Shows the notice and follows its changes. It is withdrawn when the sender is dropped.
pub async fn show(notice: watch::Receiver<Notice>) -> Ending {
    follow(notice).await.unwrap_or_else(|error| {
        tracing::warn!("cannot show a notification: {error}");
        Ending::Gone
    })
}

async fn follow(
    mut notice: watch::Receiver<Notice>,
) -> Result<Ending, Box<dyn std::error::Error + Send + Sync>> {
    let mut first = notification();
    word(&mut first, &notice.borrow_and_update());
    let mut handle = first.show_async().await?;
    let mut ending = Ending::Gone;
    loop {
        let answered = handle.wait_for_action_async(|response| {
            if !matches!(response, NotificationResponse::Closed(_)) {
                ending = Ending::Clicked;
            }
        });
        let reworded = tokio::select! {
            () = answered => false,
            changed = notice.changed() => changed.is_ok(),
        };
        if !reworded {
            // Some daemons leave a clicked notification on screen.
            handle.close_async().await;
            return Ok(ending);
        }
        word(&mut handle, &notice.borrow_and_update());
        handle = tokio::task::spawn_blocking(move || handle.update().map(|()| handle)).await??;
    }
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
