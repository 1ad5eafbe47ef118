//! The desktop shell: start-up, the window's commands and notifications, around an embedded gate.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod demo;
mod desktop;
mod feed;
mod first_request;
mod listener;
mod notifications;
mod problem;
mod session;
mod shown;
mod strings;
mod window;

use std::error::Error;
use std::process::ExitCode;
use std::{env, io};

use clap::Parser;
use countersign_client::home::Home;
use tauri::{AppHandle, Manager, RunEvent, async_runtime};
use tokio::signal;

use crate::desktop::Desktop;

/// Approve what AI agents want to do.
#[derive(Parser)]
#[command(version, after_help = "COUNTERSIGN_HOME moves all data and settings.")]
struct Arguments {
    /// Try it with a scripted agent, a scratch folder and a throwaway key
    #[arg(long)]
    demo: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    #[cfg(target_os = "linux")]
    window::avoid_blank_window_on_nvidia();
    tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).with_writer(io::stderr).init();
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("countersign-desktop: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { demo }: Arguments) -> Result<(), Box<dyn Error>> {
    // The toolkit would panic.
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err("there is no display; try `countersign serve` or `countersign demo`".into());
    }
    let home = Home::locate()?;
    home.create().map_err(|error| format!("cannot create {}: {error}", home.path().display()))?;
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(commands::Kept::default())
        .invoke_handler(commands::handler())
        .build(tauri::generate_context!())?;
    let handle = app.handle().clone();
    app.manage(Desktop::new(handle.clone(), home.clone(), demo));
    window::open(&handle, &home, demo)?;
    async_runtime::spawn(quit_on_signal(handle.clone()));
    // Agents need not wait for the pages to load.
    async_runtime::spawn(async move { handle.state::<Desktop>().launch().await });
    app.run(|app, event| {
        if let RunEvent::Exit = event {
            async_runtime::block_on(app.state::<Desktop>().stop());
        }
    });
    Ok(())
}

/// Quitting in order finishes what is being applied and withdraws the notifications.
async fn quit_on_signal(app: AppHandle) -> io::Result<()> {
    #[cfg(unix)]
    let mut terminate = signal::unix::signal(signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = signal::windows::ctrl_close()?;
    tokio::select! {
        interrupted = signal::ctrl_c() => interrupted?,
        _ = terminate.recv() => {}
    }
    app.exit(0);
    Ok(())
}
