//! Checks of the services that the desktop app uses. Agents and `serve` need none of them.

use std::io;
use std::time::Duration;

use countersign_client::home::Home;
use countersign_client::keystore::Keystore;

use super::{Finding, Report};

const SERVICE_TIMEOUT: Duration = Duration::from_secs(20);

pub async fn services(report: &mut Report) -> io::Result<()> {
    report.add("keyring", bounded(keyring).await)?;
    #[cfg(all(unix, not(target_os = "macos")))]
    {
        report.add("notifications", bounded(notifications).await)?;
        report.add("display", display())?;
    }
    Ok(())
}

/// These calls block, for as long as a stuck service likes.
async fn bounded(check: fn() -> Finding) -> Finding {
    match tokio::time::timeout(SERVICE_TIMEOUT, tokio::task::spawn_blocking(check)).await {
        Ok(Ok(finding)) => finding,
        _ => Finding::warning("it did not answer", "log out of the desktop and in again"),
    }
}

fn keyring() -> Finding {
    match keyring::Entry::store_status() {
        Ok(()) => match Home::locate().map(|home| Keystore::new(home).stored()) {
            Ok(Err(error)) => Finding::problem(error, "open the app, which shows the way back"),
            _ => Finding::Fine("available".to_owned()),
        },
        Err(error) => Finding::warning(
            format!("none is available ({error})"),
            "start GNOME Keyring or KWallet; with none, the app keeps its key under a passphrase",
        ),
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
fn notifications() -> Finding {
    match notify_rust::get_server_information() {
        Ok(daemon) => Finding::Fine(format!("{} {}", daemon.name, daemon.version)),
        Err(error) => Finding::warning(
            format!("no daemon answers ({error})"),
            "start one, such as dunst or mako; with none, requests show only in the window",
        ),
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
fn display() -> Finding {
    let setting = |name| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty())?;
        Some(Finding::Fine(format!("{name} is {value}")))
    };
    setting("WAYLAND_DISPLAY").or_else(|| setting("DISPLAY")).unwrap_or_else(|| {
        Finding::warning(
            "neither WAYLAND_DISPLAY nor DISPLAY is set",
            "open the app from a desktop, or use `countersign serve`, which needs none",
        )
    })
}
