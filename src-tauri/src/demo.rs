//! `--demo`: a gate of its own with a throwaway key, a scratch project and scripted agents.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::api::Problem;
use countersign_core::text;
use countersign_demo::{POLICY, Remark, Story};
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

    /// What the scripted agents and their sinks have said so far.
    pub fn story(&self) -> Vec<String> {
        self.story.lock().expect("no holder panics").clone()
    }

    pub async fn start(&self, app: &AppHandle) -> Result<Session> {
        let (home, scratch) = self.fresh_folders()?;
        let cast = Story::prepare(&scratch).await.map_err(|error| self.failed(error))?;
        let signer = Signer { name: "demo".into(), key: system::new_key() };
        let session = Session::start(app, home, signer, listener::ANY_PORT).await?;
        let saved = async {
            session.edit_settings(|settings| cast.grant(settings)).await?;
            Ok(session.gate.save_policy(&session.signer, POLICY.into()).await?)
        };
        if let Err(problem) = saved.await {
            session.stop().await;
            return Err(problem);
        }

        self.story.lock().expect("no holder panics").clear();
        let (story, app) = (self.story.clone(), app.clone());
        let say = move |turn: Vec<Remark>| {
            let lines = turn.iter().map(|it| format!("{}: {}", it.speaker, text::plain(&it.text)));
            story.lock().expect("no holder panics").extend(lines);
            window::tell(&app, WindowEvent::DemoSpoke);
        };
        let url = session.url.clone();
        let script = async move {
            if let Err(error) = cast.play(&url, &say).await {
                say(vec![Remark { speaker: "demo", text: format!("{error:#}") }]);
            }
            // The sinks stay open for what the operator sends by hand, such as a test mail.
            std::future::pending().await
        };
        session.spawn(script).await;
        Ok(session)
    }

    fn failed(&self, error: io::Error) -> Problem {
        problem("demo", format!("cannot prepare {}: {error}", self.folder.display()))
    }

    fn fresh_folders(&self) -> Result<(Home, PathBuf)> {
        let failed = |error| self.failed(error);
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
        let (gate, scratch) = (self.folder.join("gate"), self.folder.join("acme-shop"));
        empty(&gate).and_then(|()| empty(&scratch)).map_err(failed)?;
        Ok((Home::at(gate), scratch))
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
