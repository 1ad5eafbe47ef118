//! The part of the accessibility tour that shows a gate on a server. It also takes the way of an
//! operator who has no agent of their own, and whose access is revoked in the end.

use countersign_tests::desktop::{Desktop, Keyring, Theme, Tour, Window, hook};
use countersign_tests::serve::remote::Remote;

use crate::remote::{OPERATOR, Server, alert};

#[tokio::test]
async fn accessibility_in_light() {
    through_a_remote_gate(Theme::Light).await;
}

#[tokio::test]
async fn accessibility_in_dark_german() {
    through_a_remote_gate(Theme::DarkGerman).await;
}

async fn through_a_remote_gate(theme: Theme) {
    let desktop = Desktop::start().await;
    let _keyring = Keyring::start(&desktop).await;
    let (tour, window) = (&mut Tour::new(theme), &Window::open_with(&desktop, &[], theme).await);
    tour.enter(window).await;
    window.click(&hook("setup-create-key")).await;
    window.click(&hook("setup-pair")).await;
    window.fill(&hook("gate-invitation"), "hello").await;
    tour.stop(window, "gates-none", &hook("error")).await;

    let serve = Remote::start().await;
    window.enter_invitation(&serve.invite("unused").await).await;
    tour.stop(window, "gates-invitation", &hook("gate-pins")).await;
    window.close_settings().await;
    let mut server = Server::paired(window, serve).await;

    let (_, first) = server.stage(window, "release-notes.txt").await;
    let (_, second) = server.stage(window, "robots.txt").await;
    window.review(&first).await;
    tour.stop(window, "remote-card", &hook("gate-tag")).await;
    window.click(&hook("approve")).await;
    tour.stop(window, "remote-unlock", &hook("passphrase-dialog")).await;
    window.give_passphrase().await;
    window.armed(&second).await;
    window.open_settings("gates").await;
    tour.stop(window, "gates-paired", &hook("gate-lock")).await;
    window.close_settings().await;

    server.serve.kill().await;
    tour.stop(window, "remote-offline", &alert("offline")).await;
    server.serve.restart().await;
    window.armed(&second).await;

    server.serve.admin(&["operator", "revoke", OPERATOR]).await;
    tour.stop(window, "remote-revoked", &alert("revoked")).await;
    window.see_no(&hook("approve")).await;
}
