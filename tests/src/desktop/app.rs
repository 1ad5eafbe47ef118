//! The app from outside: its process, its window and its tray icon. Tests of closing need this, as
//! a driver keeps a closed webview alive and cannot reach the next one.

use std::process::Command;
use std::rc::Rc;

use serde_json::Value;

use super::{Desktop, Process};
use crate::{desktop_binary, wait_for, wait_until};

const TRAY: &str = "/org/ayatana/NotificationItem/tray_icon_tray_app_countersign";

pub struct App {
    pub process: Process,
    desktop: Rc<Desktop>,
}

/// The tray icon, as a panel reads it from the desktop's bus.
pub struct Tray {
    connection: String,
    desktop: Rc<Desktop>,
}

impl App {
    pub fn launch(desktop: &Rc<Desktop>, args: &[&str]) -> Self {
        Self::start(desktop, desktop.command(desktop_binary()).args(args))
    }

    pub fn start(desktop: &Rc<Desktop>, command: &mut Command) -> Self {
        Self { process: desktop.spawn("app", command), desktop: desktop.clone() }
    }

    /// The X id of its window.
    pub fn window(&self) -> Option<String> {
        let id = self.process.id().to_string();
        self.desktop.ask("xdotool", &["search", "--onlyvisible", "--limit", "1", "--pid", &id])
    }

    pub async fn wait_for_focus(&self) {
        wait_until("the app's window to have the focus", async || {
            self.window().is_some_and(|window| self.desktop.focused_window() == Some(window))
        })
        .await;
    }

    pub async fn close_window(&self) {
        self.wait_for_focus().await;
        self.desktop.press("alt+F4");
        wait_until("the window to close", async || self.window().is_none()).await;
    }

    pub fn has_web_process(&self) -> bool {
        let id = self.process.id().to_string();
        let children = self.desktop.ask("ps", &["--ppid", &id, "-o", "comm="]);
        children.is_some_and(|names| names.contains("WebKit"))
    }

    pub async fn tray(&self) -> Tray {
        wait_for("the tray icon", async || {
            let listed = self.desktop.busctl(&["list", "--unique"])?;
            let names = listed.as_array()?.iter().filter_map(|peer| peer["name"].as_str());
            names
                .filter(|name| self.desktop.process_behind(name) == Some(self.process.id().into()))
                .map(|name| Tray { connection: name.into(), desktop: self.desktop.clone() })
                .find(|tray| tray.title().is_some())
        })
        .await
    }
}

impl Tray {
    pub fn title(&self) -> Option<String> {
        let property = [TRAY, "org.kde.StatusNotifierItem", "XAyatanaLabel"];
        let call = [&["get-property", &self.connection], &property[..]].concat();
        self.desktop.busctl(&call)?["data"].as_str().map(Into::into)
    }

    /// Waits for a menu item, and gives its number and properties.
    pub async fn item(&self, label: &str) -> (String, Value) {
        wait_for(&format!("{label:?} in the tray's menu"), async || {
            let layout = self.menu(&["GetLayout", "iias", "0", "1", "0"])?;
            let mut items = layout["data"][1][2].as_array()?.iter().map(|item| &item["data"]);
            let item = items.find(|item| item[1]["label"]["data"] == label)?;
            Some((item[0].to_string(), item[1].clone()))
        })
        .await
    }

    pub async fn choose(&self, label: &str) {
        let (number, _) = self.item(label).await;
        self.menu(&["Event", "isvu", &number, "clicked", "i", "0", "0"]);
    }

    fn menu(&self, call: &[&str]) -> Option<Value> {
        let path = format!("{TRAY}/Menu");
        let menu = ["call", &self.connection, &path, "com.canonical.dbusmenu"];
        self.desktop.busctl(&[&menu, call].concat())
    }
}

impl Desktop {
    /// `busctl list` leaves out the process where it finds no cgroups, as in a chroot.
    fn process_behind(&self, connection: &str) -> Option<u64> {
        let (bus, method) = ("org.freedesktop.DBus", "GetConnectionUnixProcessID");
        self.busctl(&["call", bus, "/", bus, method, "s", connection])?["data"][0].as_u64()
    }

    /// Some of the app's connections serve nothing, and never answer.
    fn busctl(&self, args: &[&str]) -> Option<Value> {
        let args = [&["--user", "--json=short", "--timeout=2"], args].concat();
        serde_json::from_str(&self.ask("busctl", &args)?).ok()
    }
}
