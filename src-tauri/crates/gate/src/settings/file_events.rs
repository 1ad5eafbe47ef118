//! Hears from the system that a file may have changed, so that nobody has to keep looking.

#[cfg(target_os = "linux")]
pub use linux::FileEvents;

#[cfg(target_os = "linux")]
mod linux {
    use std::path::Path;

    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
    use tokio::io::AsyncReadExt;
    use tokio::net::unix::pipe::Receiver;

    pub struct FileEvents(Receiver);

    impl FileEvents {
        /// An account can run out of these.
        pub fn new() -> Option<Self> {
            let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
            // It is read as a pipe is.
            Receiver::from_owned_fd_unchecked(events).ok().map(Self)
        }

        /// Whether the next change will be heard. A file that was replaced must be watched anew.
        pub fn watch(&self, file: &Path) -> bool {
            let watch = |path, flags| inotify::add_watch(&self.0, path, flags).is_ok();
            // Not every write in the folder, which holds the database too.
            let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
            let contents = WatchFlags::MODIFY | WatchFlags::ATTRIB | WatchFlags::MOVE_SELF;
            file.parent().is_some_and(|folder| watch(folder, names))
                && (watch(file, contents) || file.symlink_metadata().is_err())
        }

        pub async fn next(&mut self) {
            let _ = self.0.read(&mut [0; 4096]).await;
        }
    }
}

/// Elsewhere there are none, and the files are polled.
#[cfg(not(target_os = "linux"))]
pub enum FileEvents {}

#[cfg(not(target_os = "linux"))]
impl FileEvents {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn watch(&self, _: &std::path::Path) -> bool {
        match *self {}
    }

    pub async fn next(&mut self) {}
}
