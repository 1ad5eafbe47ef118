//! Lines typed on standard input. A wait for one can be given up without losing it.

use std::{io, thread};

use tokio::sync::mpsc;

pub struct Keyboard(mpsc::Receiver<io::Result<String>>);

impl Keyboard {
    pub fn listen() -> Self {
        let (typed, lines) = mpsc::channel(1);
        thread::spawn(move || io::stdin().lines().try_for_each(|line| typed.blocking_send(line)));
        Self(lines)
    }

    /// `None` once the input has ended.
    pub async fn line(&mut self) -> io::Result<Option<String>> {
        Ok(self.0.recv().await.transpose()?.map(|line| line.trim().to_owned()))
    }
}
