//! Lines typed on standard input. A wait for one can be given up without losing it.

use std::io;
use std::time::Duration;

use tokio::task::{JoinHandle, spawn_blocking};

/// Longer than a key takes to arrive over a slow link, and shorter than anything takes to read.
const ARMING: Duration = Duration::from_millis(400);

/// It reads only when it is asked to, so a passphrase prompt has the terminal to itself.
#[derive(Default)]
pub struct Keyboard(Option<JoinHandle<Option<io::Result<String>>>>);

impl Keyboard {
    /// `None` once the input has ended.
    pub async fn line(&mut self) -> io::Result<Option<String>> {
        let read =
            self.0.get_or_insert_with(|| spawn_blocking(|| io::stdin().lines().next())).await;
        self.0 = None;
        Ok(read?.transpose()?.map(|line| line.trim().to_owned()))
    }

    /// Drops what was typed before the screen could have been read.
    pub async fn forget_type_ahead(&mut self) -> io::Result<()> {
        let armed = tokio::time::sleep(ARMING);
        let mut armed = std::pin::pin!(armed);
        loop {
            tokio::select! {
                biased;
                line = self.line() => if line?.is_none() { break },
                () = &mut armed => break,
            }
        }
        crate::platform::forget_unfinished_line()
    }
}
