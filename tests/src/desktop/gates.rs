//! Pairing the window with a gate on a server, and its passphrase.

use super::{Window, hook};

const PASSPHRASE: &str = "seven quiet herons";

impl Window {
    /// Fills the form in Settings, and stops before the button.
    pub async fn enter_invitation(&self, invitation: &str) {
        self.open_settings("gates").await;
        let paste = "const field = document.querySelector(arguments[0]);
            field.value = arguments[1];
            field.dispatchEvent(new Event('input', { bubbles: true }))";
        self.see(&hook("gate-invitation")).await;
        self.script(paste, &[hook("gate-invitation").into(), invitation.into()]).await;
        self.fill(&hook("gate-passphrase"), PASSPHRASE).await;
        self.fill(&hook("gate-passphrase-repeat"), PASSPHRASE).await;
    }

    /// Gives the name of the gate, once it is connected.
    pub async fn pair(&self, invitation: &str) -> String {
        let names = async || self.texts(&format!("{} .name", hook("gate-entry"))).await;
        self.enter_invitation(invitation).await;
        let before = names().await;
        self.click(&hook("gate-pair")).await;
        let is_new = |name: &String| !before.contains(name);
        let name =
            crate::wait_for("the gate", async || names().await.into_iter().find(is_new)).await;
        self.see(&format!("[data-name='{name}'] [data-reach='live']")).await;
        self.close_settings().await;
        name
    }

    /// Answers the dialog that a decision has opened.
    pub async fn give_passphrase(&self) {
        self.fill(&hook("passphrase"), &format!("{PASSPHRASE}\n")).await;
        self.see_no(&hook("passphrase-dialog")).await;
    }
}
