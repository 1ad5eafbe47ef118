//! The kernel's own account of what is done in the workspace.

use std::fs;
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use countersign_client::system;
use countersign_tests::wait_until;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};
use rustix::process::{Pid, Signal, kill_process};

pub struct Disk {
    workspace: PathBuf,
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    deeds: Vec<String>,
    doomed: Option<Pid>,
}

/// What is counted when a file is replaced or made, or else removed.
pub fn deed(name: &str, is_written: bool) -> String {
    format!("{name} {}", if is_written { "written" } else { "removed" })
}

impl Disk {
    pub fn watch(workspace: &Path) -> Self {
        let watcher = inotify::init(CreateFlags::CLOEXEC).unwrap();
        // The kernel merges equal events that follow each other, so what lies between is heard too.
        let events = WatchFlags::MOVE | WatchFlags::CREATE | WatchFlags::DELETE;
        inotify::add_watch(&watcher, workspace, events).unwrap();
        let seen = Arc::<Mutex<Seen>>::default();
        let disk = Self { workspace: workspace.into(), seen: seen.clone() };
        thread::spawn(move || {
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut reader = Reader::new(watcher, &mut buffer);
            loop {
                let event = rustix::io::retry_on_intr(|| {
                    let event = reader.next()?;
                    Ok((event.events(), event.file_name().map(|it| it.to_owned())))
                });
                match event.unwrap() {
                    (what, Some(name)) => seen.lock().unwrap().note(what, name.to_str().unwrap()),
                    (what, None) => return assert_eq!(what, ReadFlags::IGNORED),
                }
            }
        });
        disk
    }

    /// Returns once the process is killed, which is when it has swapped in a file of a patch.
    pub async fn kill_at_next_patch(&self, process: u32) {
        self.seen.lock().unwrap().doomed = Pid::from_raw(process.cast_signed());
        wait_until("a patch", async || self.seen.lock().unwrap().doomed.is_none()).await;
    }

    /// One for each time that it was done, up to now.
    pub async fn deeds(&self) -> Vec<String> {
        let last = system::new_id();
        self.swap_in(&last);
        let last = deed(&last, true);
        wait_until("the watcher", async || self.seen.lock().unwrap().deeds.contains(&last)).await;
        self.seen.lock().unwrap().deeds.clone()
    }

    pub fn swap_in(&self, name: &str) {
        fs::write(self.workspace.join("aside"), "").unwrap();
        fs::rename(self.workspace.join("aside"), self.workspace.join(name)).unwrap();
    }
}

impl Seen {
    fn note(&mut self, what: ReadFlags, name: &str) {
        let is_written = what.contains(ReadFlags::MOVED_TO);
        if let Some(gate) = self.doomed.take_if(|_| is_written && name.starts_with("patch")) {
            kill_process(gate, Signal::KILL).unwrap();
        }
        if is_written || what.contains(ReadFlags::DELETE) {
            self.deeds.push(deed(name, is_written));
        }
    }
}
