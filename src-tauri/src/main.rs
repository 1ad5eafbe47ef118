//! The desktop shell: start-up, the window, the tray and notifications, around an embedded gate.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod demo;
mod desktop;
mod empty_window;
mod feed;
mod first_request;
mod gates;
mod instance;
mod listener;
mod notifications;
mod preferences;
mod problem;
mod quiet_hours;
mod resting;
mod secrets;
mod session;
mod shown;
mod strings;
mod tray;
mod window;

use std::error::Error;
use std::path::{self, PathBuf};
use std::process::ExitCode;
use std::{env, io};

use clap::Parser;
use countersign_client::home::Home;
use tauri::{AppHandle, Manager, RunEvent, async_runtime};
use tokio::signal;

use crate::desktop::Desktop;
use crate::preferences::Preferences;

/// Approve what AI agents want to do.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Try it with scripted agents, a scratch folder and a throwaway key
    #[arg(long, value_name = "CHAPTER", num_args = 0..=1, default_missing_value = "store")]
    demo: Option<countersign_demo::Chapter>,
    /// Start without a window, unless one is needed to set up or to unlock the key
    #[arg(long)]
    background: bool,
    /// The folder for all data and settings, in place of COUNTERSIGN_HOME or the usual one
    #[arg(long, value_name = "FOLDER")]
    home: Option<PathBuf>,
    /// Open a window with no gate and no pages, for the benchmark
    #[arg(long, hide = true)]
    empty_window: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    #[cfg(target_os = "linux")]
    window::configure_webkit();
    tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).with_writer(io::stderr).init();
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("countersign-desktop: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(
    Arguments { demo, background, home, empty_window }: Arguments,
) -> Result<(), Box<dyn Error>> {
    // The toolkit would panic.
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err("there is no display; try `countersign serve` or `countersign demo`".into());
    }
    let home_chosen = home.is_some() || is_set("COUNTERSIGN_HOME");
    let home = home.map_or_else(Home::locate, |folder| path::absolute(folder).map(Home::at))?;
    home.create().map_err(|error| format!("cannot create {}: {error}", home.path().display()))?;
    let mut context = tauri::generate_context!();
    if empty_window {
        return Ok(empty_window::run(context)?);
    }
    let identifier = &mut context.config_mut().identifier;
    *identifier = instance::identifier(identifier, &home, demo.is_some())?;
    let preferences = if demo.is_some() { "demo/preferences.json" } else { "preferences.json" };
    let app = tauri::Builder::default()
        // First, so that a second launch does nothing else.
        .plugin(instance::raise_the_first())
        .plugin(instance::start_at_login(&home, home_chosen)?)
        .plugin(tauri_plugin_dialog::init())
        .manage(commands::Kept::default())
        .manage(tray::Latest::default())
        .manage(Preferences::load(home.path().join(preferences)))
        .invoke_handler(commands::handler())
        .build(context)?;
    let handle = app.handle().clone();
    app.manage(Desktop::new(handle.clone(), home, demo));
    async_runtime::spawn(quit_on_signal(handle.clone()));
    // The gate opens while the window is built, and agents need not wait for the pages.
    async_runtime::spawn(async move {
        let desktop = handle.state::<Desktop>();
        desktop.launch().await;
        if background && !desktop.needs_no_window() {
            window::raise(&handle);
        } else if background {
            resting::begin(&handle);
        }
    });
    if !background {
        window::open(app.handle())?;
    }
    async_runtime::spawn(tray::draw(app.handle().clone(), !background));
    app.run(|app, event| match event {
        // Without a code, it is the window that has closed.
        RunEvent::ExitRequested { code: None, api, .. }
            if app.state::<Desktop>().needs_no_window() =>
        {
            api.prevent_exit();
            app.state::<Desktop>().explain_closing_once();
        }
        RunEvent::Exit => async_runtime::block_on(app.state::<Desktop>().stop()),
        _ => {}
    });
    Ok(())
}

/// Quitting in order finishes what is being applied and withdraws the notifications.
async fn quit_on_signal(app: AppHandle) -> io::Result<()> {
    let mut terminate = countersign_client::platform::terminations()?;
    tokio::select! {
        interrupted = signal::ctrl_c() => interrupted?,
        _ = terminate.recv() => {}
    }
    app.exit(0);
    Ok(())
}
