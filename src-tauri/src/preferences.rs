//! How the app behaves on this desktop. None of it grants anything, so none of it is signed.

use std::path::PathBuf;
use std::{fs, io};

use countersign_client::home;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::problem::{Result, problem};
use crate::quiet_hours::QuietHours;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub quiet_hours: Option<QuietHours>,
    /// The operator has been told that closing the window leaves the gate running.
    pub closing_explained: bool,
}

pub struct Preferences {
    path: PathBuf,
    choices: watch::Sender<Choices>,
}

impl Preferences {
    /// A damaged file must not keep the gate from starting, and the defaults silence nothing.
    pub fn load(path: PathBuf) -> Self {
        let read = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        let choices = read.unwrap_or_else(|error| {
            if error.kind() != io::ErrorKind::NotFound {
                tracing::warn!("ignoring {}: {error}", path.display());
            }
            Choices::default()
        });
        Self { path, choices: watch::Sender::new(choices) }
    }

    pub fn get(&self) -> Choices {
        self.choices.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Choices> {
        self.choices.subscribe()
    }

    /// A change takes effect only if it could be saved. Blocks.
    pub fn change(&self, change: impl FnOnce(&mut Choices)) -> Result<()> {
        let mut saved = Ok(());
        self.choices.send_if_modified(|choices| {
            let mut changed = choices.clone();
            change(&mut changed);
            let json = serde_json::to_vec_pretty(&changed).expect("choices are plain data");
            saved = home::write_private(&self.path, &json).map(|()| *choices = changed);
            saved.is_ok()
        });
        let path = self.path.display();
        saved.map_err(|error| problem("preferences", format!("cannot write {path}: {error}")))
    }
}
