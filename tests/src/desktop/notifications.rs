//! The desktop's notification daemon, dunst: what it was sent, and what it shows.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};

use super::{Desktop, Process};
use crate::wait_until;

const SERVICE: &str = "org.freedesktop.Notifications";

/// Markup is on, as on most desktops. Nothing merges or times out, so only the app clears them.
const CONFIG: &str = "[global]
markup = full
stack_duplicates = false
[everything]
summary = *
timeout = 0
";

#[derive(Debug)]
pub struct Notification {
    pub summary: String,
    /// As sent, so still in markup.
    pub body: String,
    /// The key and label of each button.
    pub actions: String,
}

impl Notification {
    fn parse(printed: &str) -> Option<Self> {
        let between = |start, end| Some(printed.split_once(start)?.1.split_once(end)?.0.to_owned());
        Some(Self {
            summary: between("\tsummary: '", "'\n\tbody: ")?,
            body: between("\tbody: '", "'\n\ticon: ")?,
            actions: between("\tactions:", "\tscript_count: ")?,
        })
    }
}

impl Desktop {
    pub(super) async fn start_notifications(&mut self) {
        fs::write(self.path("home/dunstrc"), CONFIG).unwrap();
        let daemon = self.start_dunst().await;
        self.daemons.push(daemon);
    }

    pub async fn start_dunst(&self) -> Process {
        let daemon =
            self.spawn("dunst", self.command("dunst").args(["-print", "-config", "dunstrc"]));
        wait_until("dunst", async || self.bus_has(SERVICE)).await;
        daemon
    }

    /// Ends the daemon that the desktop started with.
    pub async fn crash_dunst(&self) {
        let daemon = self.daemons.last().expect("dunst starts last");
        kill_process(Pid::from_raw(daemon.id().cast_signed()).unwrap(), Signal::KILL).unwrap();
        wait_until("dunst to leave the bus", async || !self.bus_has(SERVICE)).await;
    }

    /// Every notification so far, oldest first. An update counts as another.
    pub fn notifications_sent(&self) -> Vec<Notification> {
        self.log("dunst").split("{\n\tappname: ").filter_map(Notification::parse).collect()
    }

    pub fn notifications_showing(&self) -> usize {
        self.run("dunstctl", &["count", "displayed"]).parse().unwrap()
    }

    pub async fn wait_for_notifications(&self, count: usize) {
        let what = format!("{count} notifications on screen");
        wait_until(&what, async || self.notifications_showing() == count).await;
    }

    pub fn dismiss_notifications(&self) {
        self.run("dunstctl", &["close-all"]);
    }

    pub fn click_notification(&self) {
        self.run("dunstctl", &["action", "0"]);
    }
}
