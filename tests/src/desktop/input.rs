//! The keyboard and the focus, through the X server as a person's would be.

use std::path::Path;

use super::{Desktop, Process};
use crate::wait_for;

impl Desktop {
    /// Presses and releases each of the space-separated keys, such as `j Return ctrl+a`.
    pub fn press(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    /// Holds a key down, so that the X server repeats it.
    pub fn hold(&self, key: &str) {
        self.xdotool(&format!("keydown {key}"));
    }

    pub fn release(&self, key: &str) {
        self.xdotool(&format!("keyup {key}"));
    }

    /// The X id of the window that gets the keys.
    pub fn focused_window(&self) -> Option<String> {
        self.ask("xdotool", &["getactivewindow"])
    }

    /// Opens and focuses another program's window. The log `xev` records the keys that it gets.
    pub async fn work_elsewhere(&self) -> Process {
        let args = ["-event", "keyboard", "-name", "Elsewhere"];
        let program = self.spawn("xev", self.command("xev").args(args));
        self.focus(&self.find_window(&["--name", "Elsewhere"]).await);
        program
    }

    /// Types a path into the system's save dialog, which is found by its title.
    pub async fn save_as(&self, title: &str, path: &Path) {
        self.focus(&self.find_window(&["--name", title]).await);
        self.press("ctrl+a");
        self.run("xdotool", &["type", &path.to_string_lossy()]);
        self.press("Return");
    }

    pub(super) async fn find_window(&self, filter: &[&str]) -> String {
        let search = [&["search", "--onlyvisible", "--limit", "1"], filter].concat();
        wait_for(&format!("a window with {filter:?}"), async || self.ask("xdotool", &search)).await
    }

    pub(super) fn focus(&self, window: &str) {
        self.xdotool(&format!("windowactivate --sync {window}"));
    }

    pub(super) fn xdotool(&self, words: &str) {
        self.run("xdotool", &words.split(' ').collect::<Vec<_>>());
    }
}
