//! The settings screen.

use super::{Window, hook};

impl Window {
    pub async fn open_settings(&self, section: &str) {
        if self.count(&hook("settings-screen")).await == 0 {
            self.click(&hook("settings")).await;
        }
        self.click(&hook(&format!("section-{section}"))).await;
    }

    pub async fn close_settings(&self) {
        self.click(&hook("settings-close")).await;
        self.see_no(&hook("settings-screen")).await;
    }

    /// Flips a switch, and waits until the change is in force.
    pub async fn switch(&self, name: &str, on: bool) {
        self.click(&format!("{}[aria-checked='{}']", hook(name), !on)).await;
        self.see(&format!("{}[aria-checked='{on}']", hook(name))).await;
    }
}
