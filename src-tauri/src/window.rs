//! The one window, and the events that it hears.

use countersign_client::home::Home;
use serde::Serialize;
use tauri::webview::NewWindowResponse;
use tauri::{AppHandle, Emitter, Manager, Url, WebviewUrl, WebviewWindowBuilder};
use ts_rs::TS;

use crate::strings;

const LABEL: &str = "main";

/// A hint: the window answers by asking for what it shows.
#[derive(Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export)]
pub enum WindowEvent {
    Changed {
        ids: Vec<String>,
    },
    /// A notification was clicked.
    Open {
        id: String,
    },
    DemoSpoke,
}

pub fn open(app: &AppHandle, home: &Home, demo: bool) -> tauri::Result<()> {
    WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title(strings::text(if demo { "app-name-demo" } else { "app-name" }, []))
        .inner_size(1180.0, 760.0)
        .min_inner_size(760.0, 520.0)
        .data_directory(home.path().join("webview"))
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .build()
        .map(drop)
}

fn is_own_page(url: &Url) -> bool {
    let own = if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    (url.scheme(), url.host_str().unwrap_or_default()) == own && url.port().is_none()
}

pub fn tell(app: &AppHandle, event: WindowEvent) {
    if let Err(error) = app.emit("window-event", event) {
        tracing::warn!("cannot reach the window: {error}");
    }
}

/// Takes the focus, so it is only for when the operator asked.
pub fn show_card(app: &AppHandle, id: String) {
    tell(app, WindowEvent::Open { id });
    let Some(window) = app.get_webview_window(LABEL) else { return };
    if let Err(error) = window.unminimize().and(window.show()).and(window.set_focus()) {
        tracing::warn!("cannot raise the window: {error}");
    }
}

/// WebKit's DMA-BUF renderer can draw nothing on NVIDIA's driver. Call this before any thread starts.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn avoid_blank_window_on_nvidia() {
    const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
    if std::path::Path::new("/sys/module/nvidia").exists() && std::env::var_os(SWITCH).is_none() {
        // SAFETY: the process has one thread, so nothing else is reading the environment.
        unsafe { std::env::set_var(SWITCH, "1") };
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_the_bundled_pages_can_load() {
        let loads = |url: &str| is_own_page(&url.parse().unwrap());
        assert!(loads("tauri://localhost/index.html"));
        for url in ["https://example.com", "http://tauri.localhost", "file:///tmp/a", "data:,a"] {
            assert!(!loads(url), "{url}");
        }
    }
}
