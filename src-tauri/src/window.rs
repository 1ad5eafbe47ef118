//! The one window, and the events that it hears.

use serde::Serialize;
use tauri::webview::{NewWindowResponse, PageLoadEvent};
use tauri::{
    AppHandle, Emitter, Manager, Url, WebviewUrl, WebviewWindowBuilder, Wry, async_runtime,
};
use ts_rs::TS;

use crate::commands::Kept;
use crate::desktop::Desktop;
use crate::{resting, strings};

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
    SettingsChanged,
    GatesChanged,
    DemoSpoke,
}

pub fn open(app: &AppHandle) -> tauri::Result<()> {
    let desktop = app.state::<Desktop>();
    desktop.explaining.send_replace(false);
    resting::cancel();
    let window = builder(app, WebviewUrl::default())
        .title(desktop.name())
        .initialization_script(strings::for_window())
        .data_directory(desktop.home.path().join("webview"))
        // If WebKitGTK draws while a page loads, its processes can wait half a second for each other.
        .visible(false)
        .on_page_load(|window, page| {
            if page.event() == PageLoadEvent::Finished
                && let Err(error) = window.show()
            {
                tracing::warn!("cannot show the window: {error}");
            }
        })
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .build()?;
    let app = app.clone();
    window.on_window_event(move |event| {
        if matches!(event, tauri::WindowEvent::Destroyed) {
            resting::begin(&app);
        }
    });
    Ok(())
}

pub fn builder(app: &AppHandle, page: WebviewUrl) -> WebviewWindowBuilder<'_, Wry, AppHandle> {
    WebviewWindowBuilder::new(app, LABEL, page)
        .inner_size(1180.0, 760.0)
        .min_inner_size(760.0, 520.0)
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

pub fn show_card(app: &AppHandle, id: String) {
    match app.get_webview_window(LABEL) {
        Some(_) => tell(app, WindowEvent::Open { id }),
        None => app.state::<Kept>().leave("opened", &id),
    }
    raise(app);
}

/// Opens the window if it is closed. It takes the focus, so it is only for when the operator asked.
pub fn raise(app: &AppHandle) {
    // A launch can arrive while this one is still starting, and about to open its own window.
    if app.try_state::<Desktop>().is_none() {
        return;
    }
    let app = app.clone();
    // On Windows, building a window inside an event handler deadlocks.
    async_runtime::spawn_blocking(move || {
        let raised = match app.get_webview_window(LABEL) {
            Some(window) => window.unminimize().and(window.show()).and(window.set_focus()),
            None => open(&app),
        };
        if let Err(error) = raised {
            tracing::warn!("cannot raise the window: {error}");
        }
    });
}

/// Call this before any thread starts. A variable that the user has set is left alone.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn configure_webkit() {
    let mut devices = std::fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    let has_card = devices.any(|device| device.file_name().to_string_lossy().starts_with("render"));
    let is_nvidia = std::path::Path::new("/sys/module/nvidia").exists();
    for (switch, value, wanted) in [
        // It can draw nothing on NVIDIA's driver. With no graphics card it emulates one, at several
        // times the cost of drawing directly.
        ("WEBKIT_DISABLE_DMABUF_RENDERER", "1", is_nvidia || !has_card),
        // Its thread polls for the life of the process, long after the window has closed.
        ("WEBKIT_DISABLE_MEMORY_PRESSURE_MONITOR", "1", true),
        // The page only draws, so compiling it gains little, and doubles the web process's memory.
        ("JSC_useJIT", "0", true),
    ] {
        if wanted && std::env::var_os(switch).is_none() {
            // SAFETY: the process has one thread, so nothing else is reading the environment.
            unsafe { std::env::set_var(switch, value) };
        }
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
