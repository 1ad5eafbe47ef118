//! `--demo`: a gate of its own with a throwaway key, a scratch folder and scripted agents.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::api::Problem;
use countersign_core::text;
use countersign_demo::shop::TourView;
use countersign_demo::{Chapter, GUIDE, Remark, Story};
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use crate::listener;
use crate::problem::{Result, problem};
use crate::session::Session;
use crate::window::{self, WindowEvent};

pub struct Demo {
    folder: PathBuf,
    /// Every start wipes the folder, so it must not be another running demo's.
    lock: OnceLock<File>,
    playing: Arc<Mutex<Playing>>,
}

#[derive(Clone, Default)]
struct Playing {
    chapter: Chapter,
    story: Option<Arc<Story>>,
    said: Vec<String>,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct DemoView {
    /// What the scripted agents and their surroundings have said so far.
    said: Vec<String>,
    /// In the store chapter.
    tour: Option<TourView>,
}

impl Demo {
    pub fn new(home: &Home, chapter: Chapter) -> Self {
        let playing = Arc::new(Mutex::new(Playing { chapter, ..Playing::default() }));
        Self { folder: home.path().join("demo"), lock: OnceLock::new(), playing }
    }

    /// For the next start.
    pub fn choose(&self, chapter: Chapter) {
        self.playing().chapter = chapter;
    }

    pub async fn view(&self) -> Result<DemoView> {
        let Playing { story, said, .. } = self.playing().clone();
        let Some(Story::Store(tour)) = story.as_deref() else {
            return Ok(DemoView { said, tour: None });
        };
        let tour = tour.view().await.map_err(|error| problem("demo", error.to_string()))?;
        Ok(DemoView { said, tour: Some(tour) })
    }

    pub async fn start(&self, app: &AppHandle) -> Result<Session> {
        let chapter = self.playing().chapter;
        // The last story lets go of its files before they are wiped.
        *self.playing() = Playing { chapter, ..Playing::default() };
        let (home, scratch) = self.fresh_folders()?;
        let signer = Signer { name: "demo".into(), key: system::new_key() };
        let session = Session::start(app, home, signer, listener::ANY_PORT).await?;
        let prepared = async {
            let signers = [session.signer.key.public(), session.gate.info().public_key];
            let story = Story::prepare(chapter, &scratch, signers).await;
            let story = story.map_err(|error| self.failed(error))?;
            session.edit_settings(|settings| story.grant(settings)).await?;
            session.gate.save_policy(&session.signer, story.policy().into()).await?;
            Ok(Arc::new(story))
        };
        match prepared.await {
            Ok(story) => self.play(app, &session, story).await,
            Err(problem) => {
                session.stop().await;
                return Err(problem);
            }
        }
        Ok(session)
    }

    /// The store and the sinks outlive the script, for an undo or a test mail.
    async fn play(&self, app: &AppHandle, session: &Session, story: Arc<Story>) {
        self.playing().story = Some(story.clone());
        if let Story::Store(tour) = &*story {
            let (mut changes, app) = (tour.shop.store.changes(), app.clone());
            let watching = async move {
                while changes.changed().await.is_ok() {
                    window::tell(&app, WindowEvent::DemoSpoke);
                }
            };
            session.spawn(watching).await;
        }

        let (playing, app) = (self.playing.clone(), app.clone());
        let say = move |turn: Vec<Remark>| {
            let spoken = turn.iter().filter(|remark| remark.speaker != GUIDE);
            let lines = spoken.map(|it| format!("{}: {}", it.speaker, text::plain(&it.text)));
            playing.lock().expect("no holder panics").said.extend(lines);
            window::tell(&app, WindowEvent::DemoSpoke);
        };
        let url = session.url.clone();
        let script = async move {
            if let Err(error) = story.play(&url, &say).await {
                say(vec![Remark { speaker: "demo", text: format!("{error:#}") }]);
            }
        };
        session.spawn(script).await;
    }

    fn playing(&self) -> MutexGuard<'_, Playing> {
        self.playing.lock().expect("no holder panics")
    }

    fn failed(&self, error: impl Display) -> Problem {
        problem("demo", format!("cannot prepare {}: {error}", self.folder.display()))
    }

    fn fresh_folders(&self) -> Result<(Home, PathBuf)> {
        let failed = |error: io::Error| self.failed(error);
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
        let demo = Demo::new(&home, Chapter::Store);
        let leftover = demo.fresh_folders().unwrap().1.join("leftover");
        fs::write(&leftover, "").unwrap();

        assert_eq!(
            Demo::new(&home, Chapter::Store).fresh_folders().unwrap_err().code,
            "already_running"
        );
        assert!(leftover.exists());
        demo.fresh_folders().unwrap();
        assert!(!leftover.exists());
        assert!(home.database().exists());
    }
}
