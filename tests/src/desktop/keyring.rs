//! GNOME Keyring as the desktop's Secret Service. Its secrets stay on disk between runs.

use std::process::Stdio;
use std::rc::Rc;

use super::{Desktop, Process};
use crate::wait_until;

const SERVICE: &str = "org.freedesktop.secrets";
const ENTRY: [&str; 2] = ["service", "countersign"];

pub struct Keyring {
    daemon: Process,
    desktop: Rc<Desktop>,
}

impl Keyring {
    pub async fn start(desktop: &Rc<Desktop>) -> Self {
        let mut command = desktop.command("gnome-keyring-daemon");
        command.args(["--foreground", "--unlock", "--components=secrets"]).stdin(Stdio::piped());
        let mut daemon = desktop.spawn("keyring", &mut command);
        daemon.feed("login password");

        let call = [
            "/org/freedesktop/secrets",
            "org.freedesktop.Secret.Service.ReadAlias",
            "string:default",
        ];
        wait_until("the login keyring", async || {
            desktop.call_bus(SERVICE, &call).is_some_and(|path| path.ends_with("/login"))
        })
        .await;
        Self { daemon, desktop: desktop.clone() }
    }

    pub async fn stop(self) {
        drop(self.daemon);
        wait_until("the keyring to leave the bus", async || !self.desktop.bus_has(SERVICE)).await;
    }

    /// Every secret that Countersign keeps here.
    pub fn secrets(&self) -> Vec<String> {
        self.search().expect("the keyring answers")
    }

    pub async fn wait_for_deletion(&self, secret: &str) {
        let gone = |all: Vec<String>| !all.iter().any(|kept| kept == secret);
        wait_until("a secret to be deleted", async || self.search().is_some_and(gone)).await;
    }

    /// Fails if a secret is deleted while it runs.
    fn search(&self) -> Option<Vec<String>> {
        let found =
            self.desktop.ask("secret-tool", &[&["search", "--all"], &ENTRY[..]].concat())?;
        Some(
            found
                .lines()
                .filter_map(|line| line.strip_prefix("secret = "))
                .map(Into::into)
                .collect(),
        )
    }

    /// This desktop has no program to ask for the password, so it stays locked until it restarts.
    pub fn lock(&self) {
        let call = [
            "/org/freedesktop/secrets",
            "org.freedesktop.Secret.Service.Lock",
            "array:objpath:/org/freedesktop/secrets/collection/login",
        ];
        self.desktop.call_bus(SERVICE, &call).expect("the keyring locks");
    }

    pub fn lose_secrets(&self) {
        self.desktop.run("secret-tool", &[&["clear"], &ENTRY[..]].concat());
    }
}
