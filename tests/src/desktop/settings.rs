//! The settings screen.

use std::fs;

use serde_json::Value;

use super::{Desktop, Window, hook, row};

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

    /// Writes them into the settings file, and approves that. The inbox must be empty.
    pub async fn adopt_backends(&self, desktop: &Desktop, backends: Value) {
        let file = desktop.home().settings();
        let mut settings: Value =
            serde_saphyr::from_str(&fs::read_to_string(&file).unwrap()).unwrap();
        settings["backends"] = backends;
        fs::write(file, settings.to_string()).unwrap();
        let adoption = self.attribute(&hook("row"), "data-id").await;
        self.approve(&adoption).await;
        self.see_no(&row(&adoption)).await;
    }

    /// Flips a switch, and waits until the change is in force.
    pub async fn switch(&self, name: &str, on: bool) {
        self.click(&format!("{}[aria-checked='{}']", hook(name), !on)).await;
        self.see(&format!("{}[aria-checked='{on}']", hook(name))).await;
    }
}
