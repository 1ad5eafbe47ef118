//! `--demo`: a gate of its own with a throwaway key, a scratch project and a scripted agent.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use countersign_client::agent::Agent;
use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::text;
use countersign_gate::AgentSettings;
use tauri::AppHandle;

use crate::listener;
use crate::problem::{Result, problem};
use crate::session::Session;
use crate::window::{self, WindowEvent};

pub struct Demo {
    folder: PathBuf,
    /// Every start wipes the folder, so it must not be another running demo's.
    lock: OnceLock<File>,
    story: Arc<Mutex<Vec<String>>>,
}

impl Demo {
    pub fn new(home: &Home) -> Self {
        Self { folder: home.path().join("demo"), lock: OnceLock::new(), story: Arc::default() }
    }

    /// What the scripted agent has said so far.
    pub fn story(&self) -> Vec<String> {
        self.story.lock().expect("no holder panics").clone()
    }

    pub async fn start(&self, app: &AppHandle) -> Result<Session> {
        let (home, scratch) = self.fresh_folders()?;
        let signer = Signer { name: "demo".into(), key: system::new_key() };
        let session = Session::start(app, home, signer, listener::ANY_PORT).await?;
        let token = system::new_token();
        let saved = session.edit_settings(|settings| {
            settings.workspaces.push(scratch.clone());
            settings.agents.push(AgentSettings::new(countersign_demo::AGENT_NAME, &token));
        });
        if let Err(problem) = saved.await {
            session.stop().await;
            return Err(problem);
        }

        self.story.lock().expect("no holder panics").clear();
        let (story, app) = (self.story.clone(), app.clone());
        let say = move |line: String| {
            story.lock().expect("no holder panics").push(text::plain(&line));
            window::tell(&app, WindowEvent::DemoSpoke);
        };
        let url = session.url.clone();
        let script = async move {
            let run = async {
                countersign_demo::run(Agent::new(&url, &token)?, scratch, say.clone()).await
            };
            if let Err(error) = run.await {
                say(format!("{error:#}"));
            }
        };
        session.spawn(script).await;
        Ok(session)
    }

    fn fresh_folders(&self) -> Result<(Home, PathBuf)> {
        let failed = |error: io::Error| {
            problem("demo", format!("cannot prepare {}: {error}", self.folder.display()))
        };
        fs::create_dir_all(&self.folder).map_err(failed)?;
        if self.lock.get().is_none() {
            let file = File::create(self.folder.join("lock")).map_err(failed)?;
            file.try_lock().map_err(|error| match error {
                TryLockError::WouldBlock => problem("already_running", "the demo is already open"),
                TryLockError::Error(error) => failed(error),
            })?;
            self.lock.get_or_init(|| file);
        }
        // Side by side, because no file effect may reach into a gate's home.
        let (gate, scratch) = (self.folder.join("gate"), self.folder.join("scratch"));
        empty(&gate).and_then(|()| empty(&scratch)).map_err(failed)?;
        countersign_demo::prepare(&scratch).map_err(failed)?;
        Ok((Home::at(gate), scratch.canonicalize().map_err(failed)?))
    }
}

fn empty(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Home::at(folder).create(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reset_wipes_the_demo_but_a_second_launch_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        fs::write(home.database(), "the operator's own").unwrap();
        let demo = Demo::new(&home);
        let leftover = demo.fresh_folders().unwrap().1.join("leftover");
        fs::write(&leftover, "").unwrap();

        assert_eq!(Demo::new(&home).fresh_folders().unwrap_err().code, "already_running");
        assert!(leftover.exists());
        demo.fresh_folders().unwrap();
        assert!(!leftover.exists());
        assert!(home.database().exists());
    }
}
