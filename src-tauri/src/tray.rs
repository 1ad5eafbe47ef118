//! The tray icon: how many requests wait, and Open, Pause and Quit. Some desktops show none, so
//! everything here can be done from the window too.

use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use tauri::image::Image;
use tauri::menu::{CheckMenuItem, MenuBuilder, MenuEvent, MenuItem};
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Manager, Wry, async_runtime, include_image};
use tokio::sync::watch;
use tokio::time::sleep;

use crate::commands::count_waiting;
use crate::desktop::Desktop;
use crate::gates::Gates;
use crate::{strings, window};

const IDLE: Image = include_image!("icons/tray.png");
const WAITING: Image = include_image!("icons/tray-waiting.png");
const PAUSED: Image = include_image!("icons/tray-paused.png");

/// A flood of requests is counted this often.
const RECOUNT_PAUSE: Duration = Duration::from_millis(500);
const WINDOW_FIRST: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
struct Status {
    waiting: u64,
    paused: bool,
    down: usize,
}

struct Tray {
    name: String,
    icon: TrayIcon,
    count: MenuItem<Wry>,
    pause: CheckMenuItem<Wry>,
}

/// What the tray is to show. There is none until a gate runs.
#[derive(Default)]
pub struct Latest(watch::Sender<Option<Status>>);

/// Adds the icon and keeps it drawn. Loading its library would hold up a window that is opening.
pub async fn draw(app: AppHandle, window_opens: bool) {
    if window_opens {
        sleep(WINDOW_FIRST).await;
    }
    let handle = app.clone();
    let _ = app.run_on_main_thread(move || add(&handle));
    let mut latest = app.state::<Latest>().0.subscribe();
    loop {
        let status = *latest.borrow_and_update();
        if let Some(status) = status {
            on_tray(&app, move |tray| tray.show(status));
        }
        let Ok(()) = latest.changed().await else { return };
    }
}

/// Call it on the main thread, which is where the library panics if the system's is missing.
fn add(app: &AppHandle) {
    let name = app.state::<Desktop>().name();
    match panic::catch_unwind(AssertUnwindSafe(|| Tray::new(app, name))) {
        Ok(Ok(tray)) => drop(app.manage(tray)),
        Ok(Err(error)) => tracing::warn!("going on without a tray icon: {error}"),
        Err(_) => tracing::warn!("going on without a tray icon"),
    }
}

/// Keeps the tray true to the gates. `changed` tells of changes to their actions and connections.
pub async fn follow(app: AppHandle, gates: Arc<Gates>, mut changed: watch::Receiver<()>) {
    let mut settings = gates.local.watch_settings();
    let mut outages = gates.local.watch_health();
    loop {
        let paused = settings.borrow_and_update().paused;
        outages.mark_unchanged();
        let down = gates.count_down();
        match count_waiting(&gates).await {
            Ok(waiting) => {
                let status = Some(Status { waiting, paused, down });
                app.state::<Latest>().0.send_if_modified(|it| mem::replace(it, status) != status);
            }
            Err(error) => tracing::warn!("cannot count what waits: {error}"),
        }
        sleep(RECOUNT_PAUSE).await;
        tokio::select! {
            Ok(()) = changed.changed() => {}
            Ok(()) = settings.changed() => {}
            Ok(()) = outages.changed() => {}
            else => return,
        }
    }
}

/// Does not wait for the main thread, which may itself be waiting for the gate to stop.
fn on_tray(app: &AppHandle, change: impl FnOnce(&Tray) -> tauri::Result<()> + Send + 'static) {
    let handle = app.clone();
    let _ = app.run_on_main_thread(move || {
        if let Some(Err(error)) = handle.try_state::<Tray>().map(|tray| change(&tray)) {
            tracing::warn!("cannot update the tray: {error}");
        }
    });
}

impl Tray {
    fn new(app: &AppHandle, name: String) -> tauri::Result<Self> {
        let text = |id| strings::text(id, []);
        let count = MenuItem::new(app, text("tray-stopped"), false, None::<&str>)?;
        let pause =
            CheckMenuItem::with_id(app, "pause", text("tray-pause"), false, false, None::<&str>)?;
        let menu = MenuBuilder::new(app)
            .item(&count)
            .separator()
            .text("open", strings::text("tray-open", [("name", name.as_str().into())]))
            .item(&pause)
            .separator()
            .text("quit", text("tray-quit"))
            .build()?;
        let icon = TrayIconBuilder::with_id("countersign").icon(IDLE).tooltip(&name).menu(&menu);
        Ok(Self { icon: icon.on_menu_event(chosen).build(app)?, name, count, pause })
    }

    fn show(&self, Status { waiting, paused, down }: Status) -> tauri::Result<()> {
        let id = match (paused, down) {
            (_, 1..) => "tray-down",
            (true, 0) => "tray-waiting-paused",
            (false, 0) => "tray-waiting",
        };
        let words = strings::text(id, [("count", waiting.into()), ("down", down.into())]);
        self.count.set_text(&words)?;
        self.pause.set_checked(paused)?;
        self.pause.set_enabled(true)?;
        self.icon.set_title(Some(if waiting > 0 { waiting.to_string() } else { String::new() }))?;
        self.icon.set_tooltip(Some(format!("{}\n{words}", self.name)))?;
        self.icon.set_icon(Some(match (paused, waiting) {
            (true, _) => PAUSED,
            (false, 0) => IDLE,
            (false, _) => WAITING,
        }))
    }
}

fn chosen(app: &AppHandle, item: MenuEvent) {
    match item.id.as_ref() {
        "open" => window::raise(app),
        "pause" => drop(async_runtime::spawn(toggle_pause(app.clone()))),
        "quit" => app.exit(0),
        _ => {}
    }
}

async fn toggle_pause(app: AppHandle) {
    let Ok(session) = app.state::<Desktop>().session() else { return };
    if let Err(problem) = session.edit_settings(|settings| settings.paused ^= true).await {
        tracing::error!("cannot pause or resume: {}", problem.message);
        // The menu has moved the tick by itself.
        let paused = session.gate.settings().paused;
        on_tray(&app, move |tray| tray.pause.set_checked(paused));
        window::raise(&app);
    }
}
