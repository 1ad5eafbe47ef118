//! The rules screen.

use serde_json::json;

use super::{Window, hook};
use crate::wait_until;

const PASTE_OVER_ALL: &str = "
    const text = document.querySelector(arguments[0])?.shadowRoot?.querySelector('.cm-content');
    if (!text) return false;
    text.focus();
    text.dispatchEvent(new KeyboardEvent('keydown', { key: 'a', keyCode: 65, ctrlKey: true }));
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', arguments[1]);
    text.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
    return true";

impl Window {
    pub async fn open_rules(&self, section: &str) {
        if self.count(&hook("rules-screen")).await == 0 {
            self.click(&hook("rules")).await;
        }
        let tab = hook(&format!("section-{section}"));
        self.click(&tab).await;
        self.see(&format!("{tab}[aria-selected='true']")).await;
    }

    pub async fn close_rules(&self) {
        self.click(&hook("rules-close")).await;
        self.see_no(&hook("rules-screen")).await;
    }

    /// Pastes over all that the policy editor holds.
    pub async fn draft_policy(&self, text: &str) {
        self.open_rules("editor").await;
        let args =
            [json!(format!("{} {}", hook("rules-screen"), hook("text-editor"))), json!(text)];
        wait_until("the policy editor", async || self.script(PASTE_OVER_ALL, &args).await == true)
            .await;
        self.see(&hook("draft-badge")).await;
    }

    /// Takes the draft through its backtest, and waits until it is in force.
    pub async fn save_draft(&self) {
        self.click(&hook("draft-review")).await;
        self.click(&hook("policy-save")).await;
        self.see_no(&hook("policy-review")).await;
        self.see_text(&hook("draft-status"), self.says("Saved", "Gespeichert")).await;
    }
}
