//! The app as it lives on the desktop: pausing, quiet hours, starting at login and quitting.

use tauri::{AppHandle, Manager, State};
use tauri_plugin_autostart::ManagerExt;

use crate::desktop::Desktop;
use crate::preferences::Preferences;
use crate::problem::{Result, blocking, problem};
use crate::quiet_hours::QuietHours;
use crate::session::Setup;

#[tauri::command]
pub async fn set_paused(desktop: State<'_, Desktop>, paused: bool) -> Result<Setup> {
    desktop.session()?.edit_settings(|settings| settings.paused = paused).await
}

/// `typed` is the start and the end.
#[tauri::command]
pub async fn set_quiet_hours(app: AppHandle, typed: Option<(String, String)>) -> Result<()> {
    let hours = typed.map(|(from, until)| QuietHours::parse(&from, &until)).transpose()?;
    blocking(move || app.state::<Preferences>().change(|choices| choices.quiet_hours = hours)).await
}

#[tauri::command]
pub async fn set_start_at_login(app: AppHandle, wanted: bool) -> Result<()> {
    blocking(move || {
        let entry = app.autolaunch();
        let changed = if wanted { entry.enable() } else { entry.disable() };
        changed.map_err(|error| problem("login", format!("cannot change the login entry: {error}")))
    })
    .await
}

#[tauri::command]
pub fn quit(app: AppHandle) {
    app.exit(0);
}
